package dev.carryover.registry.internal.http;

import static dev.carryover.registry.internal.http.HttpRegistry.configPath;
import static dev.carryover.registry.internal.http.HttpRegistry.segment;
import static dev.carryover.registry.internal.http.HttpRegistry.versionsPath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Metadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The REST calls that no serde makes: modes, imports, metadata and the inventory. */
record HttpInventory(SchemaRegistry registry, RestClient rest, UrlContext home, SchemaCache cache)
    implements Inventory {
  int register(String subject, SchemaText schema, SchemaMetadata metadata, boolean normalize) {
    return post(subject, schema, Metadata.write(Json.object(), metadata), normalize);
  }

  void importVersion(SchemaVersion version, @Nullable SchemaMetadata metadata) {
    ObjectNode body = Json.object().put("id", version.id()).put("version", version.version());
    int given = post(version.subject(), version.schema(), Metadata.write(body, metadata), false);
    if (given != version.id()) {
      throw new RegistryException(
          "The registry does not keep ids: it gave version %d of subject \"%s\" the id %d, not %d"
              .formatted(version.version(), version.subject(), given, version.id()),
          null);
    }
  }

  private int post(String subject, SchemaText schema, ObjectNode body, boolean normalize) {
    body.setAll(Json.of(home.toSend(schema, subject)));
    String path = versionsPath(subject) + "?normalize=" + normalize;
    Answer answer = rest.write(new Call("POST", path, body));
    cache.noteRegistration();
    return answer.unlessSchemaRefused(schema.type()).value(json -> Json.integer(json, "id"));
  }

  Optional<SchemaMetadata> metadata(String pathOfId) {
    return rest.read(Call.get(pathOfId))
        .ifFound(json -> Optional.ofNullable(Metadata.read(json)))
        .flatMap(metadata -> metadata);
  }

  Optional<RegistryMode> mode(@Nullable String subject) {
    return rest.read(Call.get(subject == null ? home.inForce("/mode") : modePath(subject)))
        .ifFound(
            json ->
                json.path("mode").asText().equals("READONLY_OVERRIDE")
                    ? RegistryMode.READONLY
                    : Json.mode(json));
  }

  void setMode(@Nullable String subject, @Nullable RegistryMode mode) {
    if (subject != null && mode == null) {
      rest.write(Call.delete(modePath(subject))).ifFound(json -> json);
      return;
    }
    // Without force, Confluent's registry enters IMPORT only if it has no live subject, and then
    // removes the soft-deleted ones for good.
    JsonNode body =
        Json.object().put("mode", (mode == null ? RegistryMode.READWRITE : mode).name());
    rest.write(new Call("PUT", modePath(subject) + "?force=true", body)).value(Json::mode);
  }

  private static String modePath(@Nullable String subject) {
    return subject == null ? "/mode" : "/mode/" + segment(subject);
  }

  @Override
  public Optional<Entry> entry(String subject, int number) {
    return entry(subject, number, false).or(() -> entry(subject, number, true));
  }

  private Optional<Entry> entry(String subject, int number, boolean deleted) {
    Answer answer =
        rest.read(Call.get(versionsPath(subject) + "/" + number + "?deleted=" + deleted));
    List<String> rules = Metadata.rules(answer.body().path("ruleSet"));
    return withoutRules(answer)
        .ifFound(
            json ->
                new Entry(
                    home.version(json),
                    Metadata.read(json),
                    json.hasNonNull("guid") ? Json.guid(json.path("guid")) : null,
                    deleted,
                    json.hasNonNull("ts") ? json.path("ts").longValue() : null,
                    rules))
        .filter(entry -> !Contexts.strayed(subject, entry.version().subject()));
  }

  /** An encryption rule fails an answer, and here it is to be reported with the others. */
  private static Answer withoutRules(Answer answer) {
    if (!answer.body().has("ruleSet")) {
      return answer;
    }
    var body = Json.object();
    answer.body().forEachEntry(body::set);
    return new Answer(answer.registry(), answer.call(), answer.status(), body.without("ruleSet"));
  }

  @Override
  public Ids ids() {
    Answer own = rest.read(Call.get(Ids.PATH));
    return own.status() == 200 ? own.value(Ids::read) : new Ids(maxId(), Map.of());
  }

  /** Confluent's registry tells its highest id, but only along with a schema. Others never do. */
  private int maxId() {
    List<String> subjects =
        registry.subjects(true).stream().filter(name -> Contexts.of(name).isEmpty()).toList();
    int highest = 0;
    for (String subject : subjects) {
      for (Entry entry : entries(subject)) {
        int id = entry.version().id();
        if (highest == 0) {
          JsonNode told =
              withoutRules(rest.read(Call.get("/schemas/ids/" + id + "?fetchMaxId=true")))
                  .value(json -> json.path("maxId"));
          if (told.isInt()) {
            return told.intValue();
          }
        }
        highest = Math.max(highest, id);
      }
    }
    return highest;
  }

  @Override
  public void reserveIds(int highest) {
    if (rest.read(Call.get(Ids.PATH)).status() == 200) {
      rest.write(new Call("PUT", Ids.PATH, Json.object().put("highest", highest))).value(Ids::read);
    } else {
      Inventory.super.reserveIds(highest);
    }
  }

  @Override
  public List<String> types() {
    return rest.read(Call.get("/schemas/types?" + ALL_TYPES + "=true")).value(Json::texts);
  }

  @Override
  public Extras extras(@Nullable String subject) {
    ObjectNode config = Json.object();
    rest.read(Call.get(subject == null ? home.inForce("/config") : configPath(subject)))
        .ifFound(json -> json)
        .ifPresent(json -> json.forEachEntry(config::set));
    if (subject != null) {
      // Only Confluent's newer servers have this call.
      Answer associations = rest.read(Call.get("/associations/subjects/" + segment(subject)));
      if (associations.status() == 200) {
        config.set("associations", associations.body());
      }
    }
    return Extras.of(config);
  }
}
