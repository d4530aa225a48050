package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jackson's tree, which knows all that it holds. */
record JsonTreeCodec(Class<?> type) implements JsonCodec {
  @Override
  public JsonNode read(DecodedDocument reading, int node, SchemaOutline outline) {
    return checked(reading.trees().tree(node));
  }

  /** Reads a body that is an object, which then remembers its source. */
  JsonNode readSourced(DecodedDocument reading) {
    JsonNode tree =
        new ObjectNodeWithOrigin(
            reading.trees().members(IndexedDocument.ROOT), new JsonOrigin(reading, null));
    reading.know(IndexedDocument.ROOT, tree);
    return checked(tree);
  }

  private JsonNode checked(JsonNode tree) {
    if (!type.isInstance(tree)) {
      throw new Fault(
          "the value is "
              + DecodedDocument.describe(tree.getNodeType())
              + ", which is no "
              + type.getSimpleName());
    }
    return tree;
  }

  @Override
  public boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline) {
    JsonNode tree = (JsonNode) value;
    boolean unchanged = node != IndexedDocument.NONE && write(writing, tree, node);
    if (node == IndexedDocument.NONE) {
      writing.out.tree(tree, writing.isKey());
    }
    if (writing.mayMove && !writing.isOwnSchema && (!unchanged || writing.isForeign)) {
      writing.outgrown |= !outline.admitsAllOf(tree);
    }
    return unchanged;
  }

  /** Copies the bytes of whatever is as it was read at the node. */
  private static boolean write(JsonWriteContext writing, JsonNode tree, int node) {
    if (isSame(writing.reading(), tree, node)) {
      return writing.copy(node);
    }
    DocumentWriter out = writing.out;
    JsonNodeType kind = tree.getNodeType();
    if (!tree.isContainerNode() || kind != writing.reading().document().kind(node)) {
      out.tree(tree, false);
      return false;
    }
    int mark = out.open(kind);
    if (tree.isObject()) {
      writeMembers(writing, tree, node);
    } else {
      writeElements(writing, tree, node);
    }
    out.close(kind, mark, tree.size());
    return false;
  }

  private static void writeMembers(JsonWriteContext writing, JsonNode tree, int node) {
    DecodedDocument reading = writing.reading();
    Keys keys = new Keys(reading, node);
    for (Map.Entry<String, JsonNode> member : tree.properties()) {
      int key = keys.find(member.getKey());
      if (key == IndexedDocument.NONE) {
        writing.out.key(member.getKey());
        writing.out.tree(member.getValue(), false);
      } else if (isSame(reading, member.getValue(), key + 1)) {
        writing.out.copyMembers(reading.document(), key, key);
      } else {
        writing.out.key(member.getKey());
        write(writing, member.getValue(), key + 1);
      }
    }
  }

  private static void writeElements(JsonWriteContext writing, JsonNode tree, int node) {
    int[] places = writing.reading().document().elements(node);
    for (int i = 0; i < tree.size(); i++) {
      writing.out.next();
      if (i < places.length) {
        write(writing, tree.get(i), places[i]);
      } else {
        writing.out.tree(tree.get(i), false);
      }
    }
  }

  /** Jackson's equality, but {@code 1.5} is not {@code 1.50}, nor a float a double. */
  private static boolean isSame(DecodedDocument reading, JsonNode tree, int node) {
    IndexedDocument document = reading.document();
    if (tree instanceof ObjectNode) {
      return document.kind(node) == JsonNodeType.OBJECT && hasSameMembers(reading, tree, node);
    }
    if (tree instanceof ArrayNode) {
      return document.kind(node) == JsonNodeType.ARRAY && hasSameElements(reading, tree, node);
    }
    // Of all values but containers, only bytes change in place.
    if (tree == reading.treePart(node) && !(tree instanceof BinaryNode)) {
      return true;
    }
    if (tree.getNodeType() != document.kind(node)) {
      return false;
    }
    JsonNode read = document.tree(node);
    return tree.isNumber()
        ? tree.isFloat() == read.isFloat() && tree.asText().equals(read.asText())
        : tree.equals(read);
  }

  private static boolean hasSameMembers(DecodedDocument reading, JsonNode tree, int node) {
    Keys keys = new Keys(reading, node);
    for (Map.Entry<String, JsonNode> member : tree.properties()) {
      int key = keys.find(member.getKey());
      if (key == IndexedDocument.NONE || !isSame(reading, member.getValue(), key + 1)) {
        return false;
      }
    }
    return tree.size() == reading.document().members(node);
  }

  private static boolean hasSameElements(DecodedDocument reading, JsonNode tree, int node) {
    IndexedDocument document = reading.document();
    int element = node + 1;
    for (int i = 0; i < tree.size(); i++, element = document.after(element)) {
      if (element == document.after(node) || !isSame(reading, tree.get(i), element)) {
        return false;
      }
    }
    return element == document.after(node);
  }

  /** Finds an object's keys by their text, and needs no table while they are asked for in order. */
  private static final class Keys {
    private DecodedDocument reading;
    private int object;
    private int next;
    private @Nullable Map<String, Integer> all;

    Keys(DecodedDocument reading, int object) {
      this.reading = reading;
      this.object = object;
      this.next = object + 1;
    }

    int find(String name) {
      IndexedDocument document = reading.document();
      int key = next < document.after(object) && name.equals(textOf(next)) ? next : search(name);
      next = key == IndexedDocument.NONE ? next : document.nextKey(key);
      return key;
    }

    private int search(String name) {
      if (all == null) {
        IndexedDocument document = reading.document();
        all = new HashMap<>();
        for (int key = object + 1; key < document.after(object); key = document.nextKey(key)) {
          all.put(textOf(key), key);
        }
      }
      return all.getOrDefault(name, IndexedDocument.NONE);
    }

    private String textOf(int key) {
      return reading.treePart(key) instanceof String text ? text : reading.document().text(key);
    }
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver derivation) {
    return JsonNodeFactory.instance.objectNode();
  }
}
