package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Makes Jackson's trees of a document's nodes. */
public final class JsonNodeBuilder {
  private IndexedDocument document;
  private KeyInterner vocabulary;
  private IntPredicate isLeftOut = key -> false;
  private @Nullable Object @Nullable [] parts;

  JsonNodeBuilder(IndexedDocument document, KeyInterner vocabulary) {
    this.document = document;
    this.vocabulary = vocabulary;
  }

  /** Leaves out the members whose keys pass the test. */
  public JsonNodeBuilder without(IntPredicate keys) {
    isLeftOut = keys;
    return this;
  }

  /** Puts what it makes of each node, and each key's text, at that node's index. */
  public JsonNodeBuilder noting(@Nullable Object @Nullable [] made) {
    parts = made;
    return this;
  }

  public JsonNode tree(int node) {
    return note(
        node,
        switch (document.kind(node)) {
          case OBJECT -> new ObjectNode(JsonNodeFactory.instance, members(node));
          case ARRAY -> array(node);
          case STRING -> TextNode.valueOf(document.text(node));
          case NUMBER -> document.number(node);
          case BOOLEAN -> BooleanNode.valueOf(document.isTrue(node));
          case BINARY -> BinaryNode.valueOf(document.binary(node));
          default -> NullNode.getInstance();
        });
  }

  public Map<String, JsonNode> members(int object) {
    Map<String, JsonNode> members = new LinkedHashMap<>(document.members(object) * 4 / 3 + 1);
    for (int key = object + 1; key < document.after(object); key = document.nextKey(key)) {
      if (!isLeftOut.test(key)) {
        members.put(note(key, vocabulary.textOf(document, key)), tree(key + 1));
      }
    }
    return members;
  }

  private ArrayNode array(int node) {
    ArrayNode array = new ArrayNode(JsonNodeFactory.instance, document.length(node));
    for (int element = node + 1;
        element < document.after(node);
        element = document.after(element)) {
      array.add(tree(element));
    }
    return array;
  }

  private <T> T note(int node, T part) {
    if (parts != null) {
      parts[node] = part;
    }
    return part;
  }
}
