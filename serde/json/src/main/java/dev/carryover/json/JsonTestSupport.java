package dev.carryover.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.syntax.SchemaDocument;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.TestSupport;
import dev.carryover.spi.TestSupport.Additions;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON's and MessagePack's part of the test kit. */
final class JsonTestSupport implements TestSupport {
  private static final ObjectMapper TREES = new ObjectMapper();

  @Override
  public SchemaText grown(ParsedSchema schema, Additions additions) {
    JsonNode root = new SchemaDocument(schema.text().text()).tree();
    for (JsonNode part : ResolvedRefs.schemasIn(root).toList()) {
      if (part.get("properties") instanceof ObjectNode properties) {
        properties.putObject(additions.field()).put("type", "string");
      }
      if (part.get("enum") instanceof ArrayNode values
          && values.valueStream().anyMatch(JsonNode::isTextual)) {
        additions.symbols().keySet().forEach(values::add);
      }
    }
    return new SchemaText(schema.text().type(), root.toString(), schema.text().references());
  }

  @Override
  public @Nullable Object open(Object value) {
    JsonNode node = (JsonNode) value;
    return switch (node.getNodeType()) {
      case OBJECT -> {
        Map<String, JsonNode> properties = new LinkedHashMap<>();
        node.forEachEntry(properties::put);
        yield properties;
      }
      case ARRAY -> node.valueStream().toList();
      case STRING -> node.textValue();
      case NUMBER -> node.numberValue();
      case BOOLEAN -> node.booleanValue();
      case BINARY -> ByteBuffer.wrap(((BinaryNode) node).binaryValue());
      default -> null;
    };
  }

  @Override
  public Object rebuild(@Nullable Object old, Object content) {
    if (old instanceof ObjectNode object) {
      ObjectNode copy = object.deepCopy();
      ((Map<?, ?>) content).forEach((name, part) -> copy.set(name.toString(), (JsonNode) part));
      return copy;
    } else if (content instanceof List<?> elements) {
      return TREES.createArrayNode().addAll(elements.stream().map(JsonNode.class::cast).toList());
    }
    return TREES.valueToTree(content);
  }
}
