package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.ParsedSchema;
import java.util.Arrays;

/** The two ways to spell a document. */
public enum Syntax {
  JSON,
  MESSAGE_PACK;

  /** JSON begins with ASCII, and MessagePack does not, unless it is one small integer. */
  public static Syntax of(byte[] bytes, int start) {
    return start < bytes.length && bytes[start] < 0 ? MESSAGE_PACK : JSON;
  }

  /** A reader of the value that begins there. */
  public DocumentReader reader(byte[] bytes, int at) {
    return this == JSON ? new JsonTextReader(bytes, at) : new MessagePackReader(bytes, at);
  }

  public DocumentWriter writer(ParsedSchema schema) {
    return this == JSON ? new JsonTextWriter(schema) : new MessagePackWriter(schema);
  }

  /** The kind of the value that begins with this byte. */
  JsonNodeType kindOf(int first) {
    return this == JSON ? JsonTextReader.kindOf(first) : MessagePackReader.kindOf(first);
  }

  /** Whether the string in this range, which has no escapes, consists of these bytes. */
  boolean spells(byte[] bytes, int from, int to, byte[] name) {
    return this == JSON
        ? Arrays.equals(bytes, from + 1, to - 1, name, 0, name.length)
        : Arrays.equals(bytes, MessagePackReader.contentOf(bytes, from), to, name, 0, name.length);
  }
}
