package dev.carryover.cli.format.json;

import static dev.carryover.cli.format.JsonText.NODES;
import static dev.carryover.cli.format.Plain.BASE64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Plain;
import dev.carryover.spi.Decoder;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * JSON as it is, and MessagePack with a tag for each kind of value that JSON lacks.
 *
 * @param pruning drops what the schema does not declare
 */
record TreeJson(boolean isMessagePack, Decoder pruning) implements JsonMapping {
  private static final String DOUBLE = "@double";

  /** For an object that would pass for a tag. */
  private static final String OBJECT = "@object";

  private static final Set<String> TAGS = Set.of(BASE64, DOUBLE, OBJECT);

  @Override
  public JsonNode toJson(Object value) {
    return isMessagePack ? print((JsonNode) value) : (JsonNode) value;
  }

  @Override
  public Object fromJson(JsonNode json, @Nullable String type) {
    return isMessagePack ? read(json) : json;
  }

  @Override
  public void requireDeclared(JsonNode json) {
    Object declared = pruning.read(JsonText.toString(json).getBytes(UTF_8), 0);
    pruned(
        json,
        (JsonNode) requireNonNull(declared),
        "",
        path -> {
          throw new Fault(
                  "the schema has no such property. If it is meant, give --allow-undeclared")
              .in(path);
        });
  }

  /** Reports the dotted path of each property that a pruned copy of the tree has lost. */
  static void pruned(JsonNode whole, JsonNode copy, String prefix, Consumer<String> paths) {
    for (int i = 0; whole.isArray() && i < whole.size(); i++) {
      pruned(whole.get(i), copy.get(i), prefix, paths);
    }
    for (Map.Entry<String, JsonNode> member : whole.properties()) {
      JsonNode kept = copy.get(member.getKey());
      if (kept == null) {
        paths.accept(prefix + member.getKey());
      } else if (kept.isContainerNode()) {
        pruned(member.getValue(), kept, prefix + member.getKey() + ".", paths);
      }
    }
  }

  static JsonNode print(JsonNode value) {
    if (value instanceof BinaryNode binary) {
      return Plain.tagged(BASE64, Plain.of(binary.binaryValue()));
    } else if (value.isFloat() || value.isDouble()) {
      JsonNode real = Plain.of(value.doubleValue());
      return real.isNumber() ? real : Plain.tagged(DOUBLE, real);
    }
    JsonNode plain = withParts(value, TreeJson::print);
    boolean passesForTag = value.size() == 1 && TAGS.stream().anyMatch(value::has);
    return passesForTag ? Plain.tagged(OBJECT, plain) : plain;
  }

  private static JsonNode read(JsonNode json) {
    if (Plain.untagged(BASE64, json) != null) {
      return NODES.binaryNode(Plain.bytes(json.get(BASE64)));
    } else if (Plain.untagged(DOUBLE, json) != null) {
      return NODES.numberNode(Plain.real(json.get(DOUBLE), false));
    } else if (json.isFloatingPointNumber()) {
      // Digits that no double has are left for the serializer to refuse.
      double nearest = Plain.real(json, false);
      var digits = new BigDecimal(NumberOutput.toString(nearest, true));
      return digits.compareTo(json.decimalValue()) == 0 ? NODES.numberNode(nearest) : json;
    }
    JsonNode object = Plain.untagged(OBJECT, json);
    return withParts(object != null ? object : json, TreeJson::read);
  }

  private static JsonNode withParts(JsonNode tree, UnaryOperator<JsonNode> change) {
    if (tree.isArray()) {
      return NODES.arrayNode().addAll(Plain.elements(tree, change));
    } else if (!tree.isObject()) {
      return tree;
    }
    ObjectNode object = NODES.objectNode();
    Plain.members(tree, (name, member) -> object.set(name, change.apply(member)));
    return object;
  }
}
