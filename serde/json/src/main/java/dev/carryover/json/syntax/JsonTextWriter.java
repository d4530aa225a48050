package dev.carryover.json.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.Base64;

/** Writes JSON without white space. */
public final class JsonTextWriter extends DocumentWriter {
  private boolean escapesHalfPairs;

  public JsonTextWriter(ParsedSchema schema) {
    super(schema);
  }

  /** Prints a schema, whose patterns may name half of a surrogate pair. */
  public static String print(JsonNode tree, boolean sorted, ParsedSchema schema) {
    JsonTextWriter out = new JsonTextWriter(schema);
    out.escapesHalfPairs = true;
    out.tree(tree, sorted);
    return new String(out.finish(START), UTF_8);
  }

  private static String withHalfPairsEscaped(String text) {
    StringBuilder out = new StringBuilder();
    text.codePoints()
        .forEach(
            code ->
                out.append(
                    Character.getType(code) == Character.SURROGATE
                        ? "\\u%04X".formatted(code)
                        : Character.toString(code)));
    return out.toString();
  }

  @Override
  public Syntax syntax() {
    return Syntax.JSON;
  }

  @Override
  void begin() {}

  /** Every member and element begins with a comma, and the first of those becomes the bracket. */
  @Override
  void end(JsonNodeType container, int mark) {
    byte[] out = reserve(2);
    int last = Math.max(position, mark + 1);
    out[mark] = (byte) (container == JsonNodeType.OBJECT ? '{' : '[');
    out[last] = (byte) (container == JsonNodeType.OBJECT ? '}' : ']');
    position = last + 1;
  }

  @Override
  void next(int count) {
    put(',');
  }

  @Override
  public void key(String name) {
    put(',');
    text(name);
    put(':');
  }

  @Override
  public void encodedKey(EncodedKey key) {
    put(',');
    put(key.json());
  }

  static byte[] spellKey(String name) {
    return utf8('"' + escaped(name) + "\":");
  }

  private static String escaped(String text) {
    return new String(JsonStringEncoder.getInstance().quoteAsString(text));
  }

  @Override
  @SuppressWarnings("deprecation") // For ASCII this method is right, and allocates nothing.
  public void text(String text) {
    if (isLatin1(text)) {
      byte[] out = reserve(text.length() + 2);
      int from = position + 1;
      int to = from + text.length();
      text.getBytes(0, text.length(), out, from);
      out[from - 1] = '"';
      out[to] = '"';
      if (JsonTextReader.pastPlain(out, from) == to) {
        position = to + 1;
        return;
      }
    }
    otherText(text);
  }

  private void otherText(String text) {
    byte[] bytes = utf8(escapesHalfPairs ? withHalfPairsEscaped(escaped(text)) : text);
    boolean isReady = escapesHalfPairs || JsonTextReader.pastUnescaped(bytes, 0) == bytes.length;
    put('"');
    put(isReady ? bytes : utf8(escaped(text)));
    put('"');
  }

  @Override
  public void integer(long value) {
    byte[] out = reserve(Digits.ROOM);
    position =
        Digits.canPrint(value)
            ? Digits.print(value, out, position)
            : NumberOutput.outputLong(value, out, position);
  }

  @Override
  public void real(double value) {
    if (Digits.canPrint(value)) {
      position = Digits.print(value, 52, reserve(Digits.ROOM), position);
    } else {
      requireFinite(value);
      ascii(NumberOutput.toString(value, true));
    }
  }

  @Override
  public void single(float value) {
    if (Digits.canPrint(value)) {
      position = Digits.print(value, 23, reserve(Digits.ROOM), position);
    } else {
      requireFinite(value);
      ascii(NumberOutput.toString(value, true));
    }
  }

  private static void requireFinite(double value) {
    if (!Double.isFinite(value)) {
      throw new Fault("JSON has no NaN or infinity");
    }
  }

  @Override
  void exactly(JsonNode number) {
    ascii(number.asText());
  }

  @Override
  public void bool(boolean value) {
    Cursor.LONG.set(reserve(8), position, value ? JsonTextReader.TRUE : JsonTextReader.FALSE);
    position += value ? 4 : 5;
  }

  @Override
  public void binary(byte[] bytes) {
    put('"');
    put(Base64.getEncoder().encode(bytes));
    put('"');
  }

  @Override
  public void nil() {
    Cursor.LONG.set(reserve(8), position, JsonTextReader.NULL);
    position += 4;
  }

  private void ascii(String text) {
    put(text.getBytes(ISO_8859_1));
  }
}
