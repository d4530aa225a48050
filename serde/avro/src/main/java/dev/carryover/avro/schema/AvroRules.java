package dev.carryover.avro.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.Finding;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;

/**
 * Avro for the registries. Identity is Avro's own compact printing, as in Confluent's registry, and
 * not Parsing Canonical Form: docs, defaults, aliases and custom properties all count.
 */
public final class AvroRules implements SchemaRules {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> HOLDS_TYPES = Set.of("type", "fields", "items", "values");
  private static final Set<String> PLAIN_ATTRIBUTES =
      Set.of("name", "namespace", "doc", "symbols", "size", "default", "order");

  @Override
  public String type() {
    return "AVRO";
  }

  @Override
  @SuppressWarnings("deprecation") // No other Avro call prints referenced types as names.
  public String canonical(Source source, boolean normalize) {
    SchemaLimits.checkSize(source.text(), source.referenced());
    Collection<Schema> referenced = AvroSchemaParser.namedTypes(source.referenced());
    String text = new AvroSchemaParser(referenced).parse(source.text()).toString(referenced, false);
    // Avro prints the sorted text once more, so that the result is its own canonical form.
    return normalize ? canonical(new Source(normalized(text), source.referenced()), false) : text;
  }

  @Override
  public String structure(Source source) {
    return normalized(AvroSchemaParser.parse(source.text(), source.referenced()).toString());
  }

  @Override
  public List<Finding> incompatibilities(Source reader, Source writer) {
    return AvroIncompatibilities.of(
        AvroSchemaParser.parse(reader.text(), reader.referenced()),
        AvroSchemaParser.parse(writer.text(), writer.referenced()));
  }

  @Override
  public List<Finding> warnings(
      Source schema, SortedMap<Integer, Source> earlier, IntFunction<String> names) {
    SortedMap<Integer, Schema> history = new TreeMap<>();
    earlier.forEach(
        (version, old) ->
            history.put(version, AvroSchemaParser.parse(old.text(), old.referenced())));
    return AvroWarnings.of(
        AvroSchemaParser.parse(schema.text(), schema.referenced()), history, names);
  }

  public static List<String> incompatibilities(Schema reader, Schema writer) {
    return AvroIncompatibilities.of(reader, writer).stream().map(Finding::message).toList();
  }

  private static String normalized(String text) {
    try {
      return sortProperties(JSON.readTree(text)).toString();
    } catch (JsonProcessingException e) {
      throw new SchemaParseException(e);
    }
  }

  /** Standard attributes as Avro printed them, then custom properties and aliases, each sorted. */
  private static JsonNode sortProperties(JsonNode node) {
    if (node.isArray()) {
      return array(node.valueStream().map(AvroRules::sortProperties).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode sorted = JSON.createObjectNode();
    node.forEachEntry(
        (key, value) -> {
          if (HOLDS_TYPES.contains(key)) {
            sorted.set(key, sortProperties(value));
          } else if (PLAIN_ATTRIBUTES.contains(key)) {
            sorted.set(key, value);
          }
        });
    JsonNode aliases = node.path("aliases");
    node.propertyStream()
        .filter(property -> !(aliases.isArray() && property.getKey().equals("aliases")))
        .sorted(Map.Entry.comparingByKey())
        .forEach(property -> sorted.putIfAbsent(property.getKey(), property.getValue()));
    if (aliases.isArray()) {
      sorted.set(
          "aliases",
          array(aliases.valueStream().sorted(Comparator.comparing(JsonNode::asText)).toList()));
    }
    return sorted;
  }

  private static ArrayNode array(List<JsonNode> items) {
    return JSON.createArrayNode().addAll(items);
  }
}
