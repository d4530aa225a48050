package dev.carryover.registry.internal;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * The JSON shapes of Confluent's REST API, for the client and the server. The Kafka journal stores
 * them too, so a change here is a change to stored data.
 */
public final class Json {
  public static final String POLICY = "compatibilityPolicy";

  /** JSON of another shape than expected. The message repeats none of it. */
  public static final class ShapeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ShapeException(String message) {
      super(message);
    }
  }

  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Json() {}

  /** The missing node if the bytes are not JSON. */
  public static JsonNode parse(byte[] bytes) {
    try {
      return MAPPER.readTree(bytes);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static JsonNode array(List<?> items) {
    return MAPPER.valueToTree(items);
  }

  public static ObjectNode of(SchemaText schema) {
    ObjectNode json = object().put("schemaType", schema.type()).put("schema", schema.text());
    if (!schema.references().isEmpty()) {
      ArrayNode references = json.putArray("references");
      for (Reference to : schema.references()) {
        references
            .addObject()
            .put("name", to.name())
            .put("subject", to.subject())
            .put("version", to.version());
      }
    }
    return json;
  }

  public static ObjectNode of(SchemaVersion version) {
    return object()
        .put("subject", version.subject())
        .put("version", version.version())
        .put("id", version.id())
        .setAll(of(version.schema()));
  }

  public static SchemaText schema(JsonNode json) {
    return new SchemaText(
        json.hasNonNull("schemaType") ? text(json, "schemaType") : "AVRO",
        text(json, "schema"),
        json.hasNonNull("references") ? list(json.path("references"), Json::reference) : List.of());
  }

  private static Reference reference(JsonNode json) {
    return new Reference(text(json, "name"), text(json, "subject"), integer(json, "version"));
  }

  public static SchemaVersion version(JsonNode json) {
    return new SchemaVersion(
        text(json, "subject"), integer(json, "version"), integer(json, "id"), schema(json));
  }

  public static Compatibility level(JsonNode json, String field) {
    return constant(json, field, Compatibility.values());
  }

  public static CompatibilityPolicy policy(JsonNode json, String field) {
    return constant(json, field, CompatibilityPolicy.values());
  }

  public static RegistryMode mode(JsonNode json) {
    return constant(json, "mode", RegistryMode.values());
  }

  private static <E extends Enum<E>> E constant(JsonNode json, String field, E[] constants) {
    String name = json.path(field).asText();
    return Arrays.stream(constants)
        .filter(constant -> constant.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> expected("one of " + Arrays.toString(constants), field));
  }

  public static String text(JsonNode json) {
    if (!json.isTextual()) {
      throw new ShapeException("expected a JSON string");
    }
    return json.textValue();
  }

  public static String text(JsonNode json, String field) {
    if (!json.path(field).isTextual()) {
      throw expected("a string", field);
    }
    return json.path(field).textValue();
  }

  public static UUID guid(JsonNode json) {
    try {
      return UUID.fromString(text(json));
    } catch (IllegalArgumentException e) {
      throw expected("a UUID", "guid");
    }
  }

  /** False for null, false, an empty string, and containers that hold only such values. */
  public static boolean holdsAnything(JsonNode json) {
    return json.isContainerNode()
        ? json.valueStream().anyMatch(Json::holdsAnything)
        : !json.isNull() && !json.asText().matches("|false");
  }

  public static int integer(JsonNode json) {
    if (!json.isInt()) {
      throw new ShapeException("expected a JSON integer");
    }
    return json.intValue();
  }

  public static int integer(JsonNode json, String field) {
    if (!json.path(field).isInt()) {
      throw expected("an integer", field);
    }
    return json.path(field).intValue();
  }

  public static boolean bool(JsonNode json, String field) {
    if (!json.path(field).isBoolean()) {
      throw expected("true or false", field);
    }
    return json.path(field).booleanValue();
  }

  public static List<Integer> integers(JsonNode json) {
    return list(json, Json::integer);
  }

  public static List<String> texts(JsonNode json) {
    return list(json, Json::text);
  }

  public static <T> List<T> list(JsonNode json, Function<JsonNode, T> readItem) {
    if (!json.isArray()) {
      throw new ShapeException("expected a JSON array");
    }
    List<T> items = new ArrayList<>();
    json.forEach(item -> items.add(readItem.apply(item)));
    return List.copyOf(items);
  }

  private static ShapeException expected(String what, String field) {
    return new ShapeException("expected JSON with %s as \"%s\"".formatted(what, field));
  }
}
