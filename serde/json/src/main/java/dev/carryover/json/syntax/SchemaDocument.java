package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;

/**
 * The JSON text of a schema. Unlike a body it is no payload, so errors may quote it, and it is
 * taken as people save it: with a byte order mark, or with a repeated key, whose last value counts.
 */
public final class SchemaDocument {
  /** A key that its object has had before. */
  public record RepeatedKey(String key, int line) {}

  private final List<Integer> repeated = new ArrayList<>();
  private final IndexedDocument document;
  private final byte[] bytes;

  public SchemaDocument(String text) {
    bytes = Body.utf8(text.startsWith("\uFEFF") ? text.substring(1) : text);
    DocumentReader in = new JsonTextReader(bytes, 0);
    in.repeatedKeys = repeated;
    in.skipSpace();
    try {
      document = IndexedDocument.ofRest(in);
    } catch (Fault fault) {
      throw new Fault(fault.getMessage() + ", in line " + (1 + lineEnds(0, in.position)))
          .atByte(in.position);
    }
  }

  /** How many keys and values it has. */
  public int size() {
    return document.size();
  }

  public JsonNode tree() {
    return document.tree(IndexedDocument.ROOT);
  }

  public List<RepeatedKey> repeatedKeys() {
    List<RepeatedKey> keys = new ArrayList<>();
    int line = 1;
    int counted = 0;
    for (int key : repeated.stream().sorted().toList()) {
      line += lineEnds(counted, key);
      counted = key;
      keys.add(new RepeatedKey(document.text(document.nodeAt(key)), line));
    }
    return keys;
  }

  private int lineEnds(int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += bytes[at] == '\n' ? 1 : 0;
    }
    return count;
  }
}
