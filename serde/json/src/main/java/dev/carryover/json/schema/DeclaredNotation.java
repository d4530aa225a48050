package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a schema says about how a time or decimal is spelled, since those have several notations.
 *
 * @param types the JSON types that are named, in all the alternatives. None means that any is
 *     allowed
 * @param connectName the name of a logical type of Kafka Connect's or Debezium's
 * @param connectParameters that type's parameters, such as a decimal's scale
 * @param isMillis whether it has the format {@code utc-millisec}, which Jackson gives a {@code
 *     Date}
 */
public record DeclaredNotation(
    Set<String> types, @Nullable String connectName, JsonNode connectParameters, boolean isMillis) {

  public static final String CONNECT_DECIMAL = "org.apache.kafka.connect.data.Decimal";

  static DeclaredNotation of(List<JsonNode> schemas) {
    Set<String> types = new HashSet<>();
    String name = null;
    JsonNode parameters = MissingNode.getInstance();
    boolean isMillis = false;
    for (JsonNode schema : schemas) {
      JsonNode type = schema.path("type");
      (type.isTextual() ? List.of(type) : type).forEach(each -> types.add(each.asText()));
      name = name != null ? name : connectNameOf(schema);
      parameters = parameters.isMissingNode() ? schema.path("connect.parameters") : parameters;
      isMillis |= schema.path("format").asText().equals("utc-millisec");
    }
    return new DeclaredNotation(types, name, parameters, isMillis);
  }

  /** Confluent's converter puts the name in the title, where other schemas have prose. */
  static @Nullable String connectNameOf(JsonNode schema) {
    String name = schema.path(schema.has("connect.name") ? "connect.name" : "title").asText();
    return name.startsWith("io.debezium.") || name.startsWith("org.apache.kafka.connect.")
        ? name
        : null;
  }

  public boolean allows(String type) {
    return types.isEmpty() || types.contains(type);
  }

  public boolean allowsNumbers() {
    return allows("number") || allows("integer");
  }
}
