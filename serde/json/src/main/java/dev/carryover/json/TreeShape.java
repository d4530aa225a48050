package dev.carryover.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.spi.Fault;
import java.util.stream.IntStream;

/** Jackson's tree, which knows all that it holds. */
record TreeShape(Class<?> type) implements Shape {
  @Override
  public JsonNode read(Reading reading, int node) {
    JsonNode tree = reading.document().tree(node);
    if (!type.isInstance(tree)) {
      throw new Fault(
          "the value is "
              + Reading.describe(tree.getNodeType())
              + ", which is no "
              + type.getSimpleName());
    }
    return tree;
  }

  @Override
  public boolean write(Writing writing, Object value, int place, Outline outline) {
    if (place != Document.NONE
        && isSame((JsonNode) value, writing.reading().document().tree(place))) {
      return writing.copy(place);
    }
    writing.out.tree((JsonNode) value, writing.isKey());
    return false;
  }

  /** Jackson's equality, but {@code 1.5} is not {@code 1.50}. */
  static boolean isSame(JsonNode one, JsonNode other) {
    if (one.getNodeType() != other.getNodeType() || one.size() != other.size()) {
      return false;
    }
    if (one.isObject()) {
      return one.properties().stream()
          .allMatch(member -> isSame(member.getValue(), other.path(member.getKey())));
    }
    if (one.isArray()) {
      return IntStream.range(0, one.size()).allMatch(i -> isSame(one.get(i), other.get(i)));
    }
    return one.isNumber() ? one.asText().equals(other.asText()) : one.equals(other);
  }

  @Override
  public ObjectNode describe(Derivation derivation) {
    return JsonNodeFactory.instance.objectNode();
  }
}
