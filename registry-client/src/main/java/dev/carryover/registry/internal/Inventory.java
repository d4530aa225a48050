package dev.carryover.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the server and the copy command ask of a registry beyond {@link SchemaRegistry}. The
 * defaults answer from that interface alone.
 */
public interface Inventory {
  /** The parameter with which Carryover's server also lists types that Confluent's tools lack. */
  String ALL_TYPES = "allTypes";

  /** A registry with an inventory of its own. */
  interface Owner {
    Inventory inventory();
  }

  /**
   * A version, with all that is known about it.
   *
   * @param timestamp when it was registered, in milliseconds since the epoch
   */
  record Entry(
      SchemaVersion version,
      @Nullable SchemaMetadata metadata,
      @Nullable UUID guid,
      boolean deleted,
      @Nullable Long timestamp,
      List<String> rules) {
    public SchemaContent content() {
      return new SchemaContent(version.schema(), metadata);
    }
  }

  /**
   * The ids that have been given out.
   *
   * @param highest a new schema gets an id above this
   * @param retired the GUID that each id had which no longer resolves, as far as is known
   */
  record Ids(int highest, Map<Integer, UUID> retired) {
    /** Where Carryover's server has them. */
    public static final String PATH = "/v1/carryover/ids";

    public static Ids read(JsonNode json) {
      Map<Integer, UUID> retired = new HashMap<>();
      json.path("retired")
          .forEach(item -> retired.put(Json.integer(item, "id"), Json.guid(item.path("guid"))));
      return new Ids(Json.integer(json, "highest"), retired);
    }

    public JsonNode json() {
      ObjectNode json = Json.object().put("highest", highest);
      ArrayNode items = json.putArray("retired");
      retired.forEach((id, guid) -> items.addObject().put("id", id).put("guid", guid.toString()));
      return json;
    }
  }

  /** The rules and other settings of a subject or registry, apart from its level and policy. */
  record Extras(List<String> rules, List<String> settings) {
    /** Finds them in a configuration of the REST API. A setting that is off is no setting. */
    public static Extras of(JsonNode config) {
      List<String> rules = new ArrayList<>();
      List<String> settings = new ArrayList<>();
      config.forEachEntry(
          (key, value) -> {
            if (key.endsWith("RuleSet")) {
              rules.addAll(Metadata.rules(value));
            } else if (!key.matches("compatibility(Level|Policy)?") && Json.holdsAnything(value)) {
              settings.add(key);
            }
          });
      return new Extras(rules, settings);
    }
  }

  static Inventory of(SchemaRegistry registry) {
    return registry instanceof Owner owner ? owner.inventory() : () -> registry;
  }

  SchemaRegistry registry();

  /** The version, even if it is soft-deleted. */
  default Optional<Entry> entry(String subject, int number) {
    SchemaRegistry registry = registry();
    return registry
        .version(subject, number, true)
        .map(
            version ->
                new Entry(
                    version,
                    registry.metadata(version.id()).orElse(null),
                    registry.guid(version.id()).orElse(null),
                    registry.version(subject, number).isEmpty(),
                    null,
                    List.of()));
  }

  /** The subject's versions, soft-deleted ones too, oldest first. */
  default List<Entry> entries(String subject) {
    return registry().versions(subject, true).stream()
        .flatMap(number -> entry(subject, number).stream())
        .toList();
  }

  /** The same for every subject, in order of subject. */
  default List<Entry> entries() {
    return registry().subjects(true).stream().flatMap(name -> entries(name).stream()).toList();
  }

  default Ids ids() {
    return new Ids(
        entries().stream().mapToInt(entry -> entry.version.id()).max().orElse(0), Map.of());
  }

  /** Makes new schemas get ids above this one. The registry must be in the mode IMPORT. */
  default void reserveIds(int highest) {
    // The REST API has no call for this, but a registry counts on from an id that it once held.
    // No bytes decode as an enum without symbols, so no record is misread in the meantime.
    String subject = "carryover-reserved-" + highest;
    String text = "{\"type\":\"enum\",\"name\":\"Reserved%d\",\"symbols\":[]}".formatted(highest);
    var placeholder = new SchemaText("AVRO", text);
    registry().importVersion(new SchemaVersion(subject, 1, highest, placeholder), null);
    registry().deleteSubject(subject, false);
    registry().deleteSubject(subject, true);
  }

  /** The types of schema that the registry takes. */
  default List<String> types() {
    return Formats.types();
  }

  /** Those of the subject or, for null, of the registry. */
  default Extras extras(@Nullable String subject) {
    return new Extras(List.of(), List.of());
  }

  /** The id of the Kafka cluster that keeps the schemas, if it is known. */
  default Optional<String> kafkaCluster() {
    return Optional.empty();
  }

  /** Fails for a {@code kafka:} registry without a topic, which otherwise reads as empty. */
  default void requireExists() {}
}
