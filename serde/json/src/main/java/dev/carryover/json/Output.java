package dev.carryover.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A body being written, in either syntax. */
abstract class Output extends Body {
  private JsonSchema schema;
  private boolean undeclared;
  private int depth;

  Output(JsonSchema schema) {
    this.schema = schema;
  }

  @Override
  public final JsonSchema schema() {
    return schema;
  }

  @Override
  public final boolean hasUndeclared() {
    return undeclared;
  }

  /** Puts the body under a schema that admits its properties without declaring them all. */
  final void moveUnder(JsonSchema open) {
    schema = open;
    undeclared = true;
  }

  /** Whether the document has this syntax, so that its bytes can be copied. */
  abstract boolean canCopy(Document document);

  abstract void begin(JsonNodeType container);

  abstract void end(JsonNodeType container, int mark, int size);

  /** Comes before each element or member. */
  abstract void next();

  /** Begins a member. */
  abstract void key(String name);

  void key(PropertyName name) {
    key(name.text);
  }

  abstract void text(String text);

  abstract void number(JsonNode number);

  abstract void bool(boolean value);

  abstract void binary(byte[] bytes);

  abstract void nil();

  final void put(int next) {
    reserve(1)[position++] = (byte) next;
  }

  final void put(byte[] bytes) {
    putRange(bytes, 0, bytes.length);
  }

  /** Begins an object or array, and returns the mark that ends or replaces it. */
  final int open(JsonNodeType container) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    int mark = position;
    begin(container);
    return mark;
  }

  final void close(JsonNodeType container, int mark, int size) {
    depth--;
    end(container, mark, size);
  }

  /** Replaces a container that turned out unchanged with its bytes, white space and all. */
  final void restore(int mark, Document document, int node) {
    if (canCopy(document)) {
      position = mark;
      copy(document, node);
    }
  }

  /** The same for a whole body. */
  final void restore(Document document) {
    if (canCopy(document)) {
      position = START;
      putRange(document.bytes, document.start, document.bytes.length);
    }
  }

  final void copy(Document document, int node) {
    if (canCopy(document)) {
      putRange(document.bytes, document.from(node), document.to(node));
    } else {
      tree(document.tree(node), false);
    }
  }

  /** Copies neighbouring members, given the first key and the last. */
  final void copyMembers(Document document, int first, int last) {
    if (canCopy(document)) {
      next();
      putRange(document.bytes, document.from(first), document.to(last + 1));
      return;
    }
    for (int key = first; key <= last; key = document.nextKey(key)) {
      key(document.text(key));
      copy(document, key + 1);
    }
  }

  final void tree(JsonNode tree, boolean sorted) {
    JsonNodeType kind = tree.getNodeType();
    switch (kind) {
      case OBJECT -> {
        int mark = open(kind);
        List<Map.Entry<String, JsonNode>> members = new ArrayList<>(tree.properties());
        if (sorted) {
          members.sort(Map.Entry.comparingByKey());
        }
        for (Map.Entry<String, JsonNode> member : members) {
          key(member.getKey());
          tree(member.getValue(), sorted);
        }
        close(kind, mark, tree.size());
      }
      case ARRAY -> {
        int mark = open(kind);
        for (JsonNode element : tree) {
          next();
          tree(element, sorted);
        }
        close(kind, mark, tree.size());
      }
      case STRING -> text(tree.textValue());
      case NUMBER -> number(tree);
      case BOOLEAN -> bool(tree.booleanValue());
      case BINARY -> binary(((BinaryNode) tree).binaryValue());
      case NULL -> nil();
      default -> throw new Fault("the tree holds a " + kind + " node, which is no JSON value");
    }
  }

  final Document document() {
    return Document.of(Arrays.copyOfRange(buffer, START, position), 0);
  }

  /** What has been written, as a reader will see it. */
  final JsonNode written() {
    return document().trees(schema.vocabulary()).tree(Document.ROOT);
  }

  final void replace(JsonNode tree) {
    position = START;
    tree(tree, false);
  }
}
