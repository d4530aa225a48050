package dev.carryover.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.SchemaMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A schema's metadata: its JSON, which the Kafka journal stores too, and when it matches. */
public final class Metadata {
  private static final String FIELD = "metadata";
  private static final SchemaMetadata EMPTY = new SchemaMetadata(Map.of(), Map.of(), Set.of());

  /** Where a schema has this property, Confluent's registry keeps it equal to the version. */
  private static final String VERSION = "confluent:version";

  private Metadata() {}

  /** The metadata of a schema in JSON, if it has any. */
  public static @Nullable SchemaMetadata read(JsonNode schema) {
    if (!schema.hasNonNull(FIELD)) {
      return null;
    }
    JsonNode json = requireObject(schema.path(FIELD));
    return new SchemaMetadata(
        map(json, "tags", Metadata::set),
        map(json, "properties", Json::text),
        json.hasNonNull("sensitive") ? set(json.path("sensitive")) : Set.of());
  }

  /** Adds the metadata, if there is any, to a schema in JSON, and returns that schema. */
  public static ObjectNode write(ObjectNode schema, @Nullable SchemaMetadata metadata) {
    if (metadata != null) {
      ObjectNode json = schema.putObject(FIELD);
      metadata
          .tags()
          .forEach(
              (path, tags) ->
                  json.withObjectProperty("tags").set(path, Json.array(List.copyOf(tags))));
      metadata
          .properties()
          .forEach((key, value) -> json.withObjectProperty("properties").put(key, value));
      metadata.sensitive().forEach(name -> json.withArrayProperty("sensitive").add(name));
    }
    return schema;
  }

  /** Whether a request finds a stored schema. A serde names no metadata, and so matches any. */
  public static boolean matches(@Nullable SchemaMetadata asked, @Nullable SchemaMetadata stored) {
    return asked == null
        || withoutVersion(asked).equals(withoutVersion(Objects.requireNonNullElse(stored, EMPTY)));
  }

  /** The metadata to store with a new version; null if nothing is in it. */
  public static @Nullable SchemaMetadata forVersion(@Nullable SchemaMetadata metadata, int number) {
    if (metadata == null || metadata.equals(EMPTY)) {
      return null;
    }
    Map<String, String> properties = new HashMap<>(metadata.properties());
    properties.replace(VERSION, String.valueOf(number));
    return new SchemaMetadata(metadata.tags(), properties, metadata.sensitive());
  }

  private static SchemaMetadata withoutVersion(SchemaMetadata metadata) {
    Map<String, String> properties = new HashMap<>(metadata.properties());
    properties.remove(VERSION);
    return new SchemaMetadata(metadata.tags(), properties, metadata.sensitive());
  }

  /** Each rule of a rule set in JSON, such as {@code "checkAge" (CEL)}. */
  public static List<String> rules(JsonNode ruleSet) {
    return ruleSet
        .valueStream()
        .flatMap(JsonNode::valueStream)
        .map(
            rule -> "\"%s\" (%s)".formatted(rule.path("name").asText(), rule.path("type").asText()))
        .toList();
  }

  private static <T> Map<String, T> map(JsonNode json, String field, Function<JsonNode, T> read) {
    Map<String, T> map = new HashMap<>();
    if (json.hasNonNull(field)) {
      requireObject(json.path(field)).forEachEntry((key, value) -> map.put(key, read.apply(value)));
    }
    return map;
  }

  private static Set<String> set(JsonNode json) {
    return Set.copyOf(Json.texts(json));
  }

  private static JsonNode requireObject(JsonNode json) {
    if (!json.isObject()) {
      throw new Json.ShapeException("expected JSON objects as metadata, its tags and properties");
    }
    return json;
  }
}
