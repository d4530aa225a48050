package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A body being written, in either syntax. */
public abstract class DocumentWriter extends Body {
  private ParsedSchema schema;
  private boolean undeclared;
  private int depth;

  DocumentWriter(ParsedSchema schema) {
    this.schema = schema;
  }

  @Override
  public final ParsedSchema schema() {
    return schema;
  }

  @Override
  public final boolean hasUndeclared() {
    return undeclared;
  }

  /** Puts the body under a schema that admits its properties without declaring them all. */
  public final void moveUnder(ParsedSchema open) {
    schema = open;
    undeclared = true;
  }

  public abstract Syntax syntax();

  abstract void begin();

  abstract void end(JsonNodeType container, int mark);

  /** Comes before each element, or before that many members which are copied. */
  abstract void next(int count);

  /** Comes before each element. */
  public final void next() {
    next(1);
  }

  /** Begins a member. */
  public abstract void key(String name);

  /** The same for a name that is known beforehand. */
  public abstract void encodedKey(EncodedKey key);

  public abstract void text(String text);

  public abstract void integer(long value);

  public abstract void real(double value);

  public abstract void single(float value);

  /** Writes a decimal or a big integer. */
  abstract void exactly(JsonNode number);

  public final void number(JsonNode number) {
    if (number.isInt() || number.isLong()) {
      integer(number.longValue());
    } else if (number.isFloat()) {
      single(number.floatValue());
    } else if (number.isDouble()) {
      real(number.doubleValue());
    } else {
      exactly(number);
    }
  }

  public abstract void bool(boolean value);

  public abstract void binary(byte[] bytes);

  public abstract void nil();

  final void put(int next) {
    reserve(1)[position++] = (byte) next;
  }

  final void put(byte[] bytes) {
    putRange(bytes, 0, bytes.length);
  }

  final void put(EncodedKey.Spelling key) {
    if (key.length() > EncodedKey.Spelling.IN_WORDS) {
      put(key.bytes());
      return;
    }
    byte[] out = reserve(EncodedKey.Spelling.IN_WORDS);
    Cursor.LONG.set(out, position, key.low());
    Cursor.LONG.set(out, position + 8, key.high());
    position += key.length();
  }

  /** Counts a container whose own bytes are copied, until {@link #leave}. */
  public final void enter() {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
  }

  public final void leave() {
    depth--;
  }

  final int depth() {
    return depth;
  }

  /** Begins an object or array, and returns the mark that ends or replaces it. */
  public final int open() {
    enter();
    int mark = position;
    begin();
    return mark;
  }

  public final void close(JsonNodeType container, int mark) {
    end(container, mark);
    leave();
  }

  private boolean canCopy(IndexedDocument document) {
    return document.syntax() == syntax();
  }

  /** Replaces a container that turned out unchanged with its bytes, white space and all. */
  public final void restore(int mark, IndexedDocument document, int node) {
    if (canCopy(document)) {
      position = mark;
      copy(document, node);
    }
  }

  /** The same for a whole body. */
  public final void restore(byte[] body, int start) {
    if (Syntax.of(body, start) == syntax()) {
      position = START;
      putRange(body, start, body.length);
    }
  }

  public final void copy(IndexedDocument document, int node) {
    if (canCopy(document)) {
      putRange(document.bytes, document.from(node), document.to(node));
    } else {
      tree(document.tree(node), false);
    }
  }

  /** Copies neighbouring members, given the first key, the last, and how many they are. */
  public final void copyMembers(IndexedDocument document, int first, int last, int count) {
    if (canCopy(document)) {
      next(count);
      putRange(document.bytes, document.from(first), document.to(last + 1));
      return;
    }
    for (int key = first; key <= last; key = document.nextKey(key)) {
      key(document.text(key));
      copy(document, key + 1);
    }
  }

  public final void tree(JsonNode tree, boolean sorted) {
    JsonNodeType kind = tree.getNodeType();
    switch (kind) {
      case OBJECT -> {
        int mark = open();
        List<Map.Entry<String, JsonNode>> members = new ArrayList<>(tree.properties());
        if (sorted) {
          members.sort(Map.Entry.comparingByKey());
        }
        for (Map.Entry<String, JsonNode> member : members) {
          key(member.getKey());
          tree(member.getValue(), sorted);
        }
        close(kind, mark);
      }
      case ARRAY -> {
        int mark = open();
        for (JsonNode element : tree) {
          next();
          tree(element, sorted);
        }
        close(kind, mark);
      }
      case STRING -> text(tree.textValue());
      case NUMBER -> number(tree);
      case BOOLEAN -> bool(tree.booleanValue());
      case BINARY -> binary(((BinaryNode) tree).binaryValue());
      case NULL -> nil();
      default -> throw new Fault("the tree holds a " + kind + " node, which is no JSON value");
    }
  }

  public final IndexedDocument document() {
    return IndexedDocument.of(Arrays.copyOfRange(buffer, START, position), 0);
  }

  /** How the body differs from the one at the reader, or null if that has the other syntax. */
  public final @Nullable Edit editOf(DocumentReader read) {
    return read.syntax() == syntax()
        ? Edit.between(read, Arrays.copyOfRange(buffer, START, position))
        : null;
  }

  public final void clear() {
    position = START;
  }

  public final void replace(JsonNode tree) {
    clear();
    tree(tree, false);
  }
}
