package dev.carryover.cli.records;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.Plain;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SubjectVersion;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.schema.FieldView;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Turns plain JSON into a topic's keys, or its values, choosing the schema for each. */
final class PayloadWriter implements AutoCloseable {
  /** What the options say, which wins over what a line says. The schemas are oldest first. */
  record Choices(
      List<LoadedSchema> schemas,
      @Nullable String type,
      @Nullable String format,
      boolean allowsUndeclared) {}

  /** What a line says. */
  record Hints(@Nullable JsonNode schema, @Nullable String type, @Nullable String format) {
    static final Hints NONE = new Hints(null, null, null);
  }

  private final Encoding.Target target;
  private final Choices choices;

  /** Newest first. */
  private final Map<Hints, List<Encoding>> candidates = new HashMap<>();

  PayloadWriter(Encoding.Target target, Choices choices) {
    this.target = target;
    this.choices = choices;
  }

  /** Whether the options name a schema. */
  boolean hasSchema() {
    return !choices.schemas().isEmpty();
  }

  /**
   * Of several schemas it takes the newest under which the JSON is printed as it stands, or else
   * the newest that holds it. If none does, the {@link Fault} is the newest one's.
   */
  byte[] write(JsonNode json, Hints hints, Headers headers) {
    List<Encoding> all = candidates.computeIfAbsent(hints, this::candidates);
    for (int i = 0; all.size() > 1 && i < all.size(); i++) {
      try {
        Object value = all.get(i).read(json);
        if (all.get(i).prints(value, json)) {
          return all.get(i).write(value, json, headers);
        }
      } catch (Fault notThisOne) {
        // It is reported below, if no other holds the value.
      }
    }
    Fault newest = null;
    for (Encoding encoding : all) {
      try {
        return encoding.write(encoding.read(json), json, headers);
      } catch (Fault fault) {
        newest = newest == null ? fault : newest;
      }
    }
    throw requireNonNull(newest);
  }

  /** The top-level fields of its schemas. Of those with one name, it is the newest. */
  List<FieldView> fields() {
    Map<String, FieldView> byName = new LinkedHashMap<>();
    for (Encoding encoding : candidates.computeIfAbsent(Hints.NONE, this::candidates)) {
      encoding.fields().forEach(field -> byName.putIfAbsent(field.name(), field));
    }
    return List.copyOf(byName.values());
  }

  private List<Encoding> candidates(Hints hints) {
    SchemaRegistry registry = target.connection().registry();
    if (hasSchema()) {
      return given(hints);
    } else if (hints.schema() != null) {
      LoadedSchema named =
          schemaNamed(target.connection().registry(target.topic(), target.isKey()), hints.schema());
      return List.of(encoding(named, () -> before(named.version()), hints));
    }
    String subject = target.subject(choices.type() != null ? choices.type() : hints.type());
    SchemaVersion latest =
        registry
            .latest(subject)
            .orElseThrow(
                () ->
                    new Fault(
                        "the registry has no subject \"%s\". Name a schema with %s"
                            .formatted(subject, target.isKey() ? "--key-schema" : "--schema")));
    return List.of(encoding(LoadedSchema.of(registry, latest), List::of, hints));
  }

  private List<Encoding> given(Hints hints) {
    List<Encoding> found = new ArrayList<>();
    Fault newest = null;
    for (int i = 0; i < choices.schemas().size(); i++) {
      List<LoadedSchema> earlier = choices.schemas().subList(0, i);
      try {
        found.add(0, encoding(choices.schemas().get(i), () -> earlier, hints));
      } catch (Fault lacksTheType) {
        newest = lacksTheType;
      }
    }
    if (found.isEmpty()) {
      throw requireNonNull(newest);
    }
    return found;
  }

  private List<LoadedSchema> before(@Nullable SchemaVersion version) {
    return version == null
        ? List.of()
        : versions(target.connection().registry(), version.subject()).stream()
            .filter(other -> requireNonNull(other.version()).version() < version.version())
            .toList();
  }

  /** Oldest first. */
  static List<LoadedSchema> versions(SchemaRegistry registry, String subject) {
    return registry.versions(subject).stream()
        .flatMap(number -> registry.version(subject, number).stream())
        .map(version -> LoadedSchema.of(registry, version))
        .toList();
  }

  private Encoding encoding(
      LoadedSchema schema, Supplier<List<LoadedSchema>> history, Hints hints) {
    List<String> formats = FormatTool.of(schema).encodings();
    String asked = choices.format() != null ? choices.format() : hints.format();
    if (asked != null && !formats.contains(asked)) {
      throw new Fault(
          "the format of %s is %s, not %s"
              .formatted(schema.name(), String.join(" or ", formats), asked));
    }
    String configured =
        String.valueOf(target.connection().config().get("carryover.format")).strip();
    return new Encoding(
        target,
        schema,
        history,
        choices.type() != null ? choices.type() : hints.type(),
        asked != null ? asked : formats.contains(configured) ? configured : formats.get(0),
        // A line that names its schema was printed from a record, and may have all that it allows.
        choices.allowsUndeclared() || hints.schema() != null);
  }

  /** Never a file: what a line says must not make the command open one. */
  private static LoadedSchema schemaNamed(SchemaRegistry registry, JsonNode name) {
    var version = SubjectVersion.parse(name.asText());
    if (version.isPresent()) {
      return LoadedSchema.of(registry, version.get().fetch(registry));
    }
    Optional<SchemaText> found;
    try {
      found =
          name.isNumber()
              ? registry.schema((int) Plain.signed(name, Integer.SIZE))
              : registry.schema(Plain.uuid(name));
    } catch (Fault neither) {
      throw new Fault("a schema is named as \"SUBJECT:VERSION\", or by its id or GUID");
    }
    SchemaText text = found.orElseThrow(() -> new Fault("the registry has no schema " + name));
    return new LoadedSchema("schema " + name, text, registry.referenced(text), null);
  }

  @Override
  public void close() {
    candidates.values().stream().flatMap(List::stream).forEach(Encoding::close);
  }
}
