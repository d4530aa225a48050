package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jackson's tree, which knows all that it holds. */
record JsonTreeCodec(Class<?> type) implements JsonCodec {
  @Override
  public Memo read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    IndexedDocument document = in.index();
    @Nullable Object[] parts = new Object[document.size()];
    JsonNode tree =
        document.trees(decoded.writer().vocabulary()).noting(parts).tree(IndexedDocument.ROOT);
    return new Memo(Memo.Kind.TREE, checked(tree), parts, parts.length);
  }

  /** Reads a body that is an object, which then remembers its origin. */
  Memo readWithOrigin(DocumentReader in, DecodedDocument decoded) {
    IndexedDocument document = in.index();
    @Nullable Object[] parts = new Object[document.size()];
    Map<String, JsonNode> members =
        document.trees(decoded.writer().vocabulary()).noting(parts).members(IndexedDocument.ROOT);
    JsonOrigin origin = new JsonOrigin(decoded, null);
    JsonNode tree = checked(new ObjectNodeWithOrigin(members, origin));
    Memo memo = new Memo(Memo.Kind.TREE, tree, parts, parts.length);
    origin.value = tree;
    origin.memos[0] = memo;
    return memo;
  }

  private JsonNode checked(JsonNode tree) {
    if (!type.isInstance(tree)) {
      throw new Fault(
          "the value is "
              + DocumentReader.describe(tree.getNodeType())
              + ", which is no "
              + type.getSimpleName());
    }
    return tree;
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    JsonNode tree = (JsonNode) value;
    boolean unchanged = node != IndexedDocument.NONE && write(context, tree, node);
    if (node == IndexedDocument.NONE) {
      context.out.tree(tree, context.isKey());
    }
    if (context.mayMove && !context.isOwnSchema && (!unchanged || context.isForeign)) {
      context.outgrown |= !outline.admitsAllOf(tree);
    }
    return unchanged;
  }

  /** Copies the bytes of whatever is as it was read at the node. */
  private static boolean write(JsonWriteContext context, JsonNode tree, int node) {
    if (isSame(context.decoded(), tree, node)) {
      return context.copy(node);
    }
    DocumentWriter out = context.out;
    JsonNodeType kind = tree.getNodeType();
    if (!tree.isContainerNode() || kind != context.decoded().document().kind(node)) {
      out.tree(tree, false);
      return false;
    }
    int mark = out.open();
    if (tree.isObject()) {
      writeMembers(context, tree, node);
    } else {
      writeElements(context, tree, node);
    }
    out.close(kind, mark);
    return false;
  }

  private static void writeMembers(JsonWriteContext context, JsonNode tree, int node) {
    DecodedDocument decoded = context.decoded();
    Keys keys = new Keys(decoded, node);
    for (Map.Entry<String, JsonNode> member : tree.properties()) {
      int key = keys.find(member.getKey());
      if (key == IndexedDocument.NONE) {
        context.out.key(member.getKey());
        context.out.tree(member.getValue(), false);
      } else if (isSame(decoded, member.getValue(), key + 1)) {
        context.out.copyMembers(decoded.document(), key, key, 1);
      } else {
        context.out.key(member.getKey());
        write(context, member.getValue(), key + 1);
      }
    }
  }

  private static void writeElements(JsonWriteContext context, JsonNode tree, int node) {
    int[] places = context.decoded().document().elements(node);
    for (int i = 0; i < tree.size(); i++) {
      context.out.next();
      if (i < places.length) {
        write(context, tree.get(i), places[i]);
      } else {
        context.out.tree(tree.get(i), false);
      }
    }
  }

  /** Jackson's equality, but {@code 1.5} is not {@code 1.50}, nor a float a double. */
  private static boolean isSame(DecodedDocument decoded, JsonNode tree, int node) {
    IndexedDocument document = decoded.document();
    if (tree instanceof ObjectNode) {
      return document.kind(node) == JsonNodeType.OBJECT && hasSameMembers(decoded, tree, node);
    }
    if (tree instanceof ArrayNode) {
      return document.kind(node) == JsonNodeType.ARRAY && hasSameElements(decoded, tree, node);
    }
    // Of all values but containers, only bytes change in place.
    if (tree == decoded.value(node) && !(tree instanceof BinaryNode)) {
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

  private static boolean hasSameMembers(DecodedDocument decoded, JsonNode tree, int node) {
    Keys keys = new Keys(decoded, node);
    for (Map.Entry<String, JsonNode> member : tree.properties()) {
      int key = keys.find(member.getKey());
      if (key == IndexedDocument.NONE || !isSame(decoded, member.getValue(), key + 1)) {
        return false;
      }
    }
    return tree.size() == decoded.document().members(node);
  }

  private static boolean hasSameElements(DecodedDocument decoded, JsonNode tree, int node) {
    IndexedDocument document = decoded.document();
    int element = node + 1;
    for (int i = 0; i < tree.size(); i++, element = document.after(element)) {
      if (element == document.after(node) || !isSame(decoded, tree.get(i), element)) {
        return false;
      }
    }
    return element == document.after(node);
  }

  /** Finds an object's keys by their text, and needs no table while they are asked for in order. */
  private static final class Keys {
    private DecodedDocument decoded;
    private int object;
    private int next;
    private @Nullable Map<String, Integer> all;

    Keys(DecodedDocument decoded, int object) {
      this.decoded = decoded;
      this.object = object;
      this.next = object + 1;
    }

    int find(String name) {
      IndexedDocument document = decoded.document();
      int key = next < document.after(object) && name.equals(textOf(next)) ? next : search(name);
      next = key == IndexedDocument.NONE ? next : document.nextKey(key);
      return key;
    }

    private int search(String name) {
      if (all == null) {
        IndexedDocument document = decoded.document();
        all = new HashMap<>();
        for (int key = object + 1; key < document.after(object); key = document.nextKey(key)) {
          all.put(textOf(key), key);
        }
      }
      return all.getOrDefault(name, IndexedDocument.NONE);
    }

    private String textOf(int key) {
      return decoded.value(key) instanceof String text ? text : decoded.document().text(key);
    }
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return JsonNodeFactory.instance.objectNode();
  }
}
