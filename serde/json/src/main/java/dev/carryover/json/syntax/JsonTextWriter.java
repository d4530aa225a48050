package dev.carryover.json.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.Base64;

/** Writes JSON without white space. */
public final class JsonTextWriter extends DocumentWriter {
  private static final int LONGEST_LONG = 20;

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
  boolean canCopy(IndexedDocument document) {
    return document instanceof JsonDocument;
  }

  @Override
  void begin(JsonNodeType container) {
    put(container == JsonNodeType.OBJECT ? '{' : '[');
  }

  @Override
  void end(JsonNodeType container, int mark, int size) {
    put(container == JsonNodeType.OBJECT ? '}' : ']');
  }

  @Override
  public void next() {
    if (buffer[position - 1] != '{' && buffer[position - 1] != '[') {
      put(',');
    }
  }

  @Override
  public void key(String name) {
    next();
    text(name);
    put(':');
  }

  @Override
  public void key(String name, byte[] opening) {
    next();
    put(opening);
  }

  public static byte[] opening(String name) {
    return utf8('"' + escaped(name) + "\":");
  }

  private static String escaped(String text) {
    return new String(JsonStringEncoder.getInstance().quoteAsString(text));
  }

  @Override
  public void text(String text) {
    byte[] out = reserve(text.length() + 2);
    int at = position;
    out[at++] = '"';
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || next > '~' || next == '"' || next == '\\') {
        put('"');
        put(utf8(escapesHalfPairs ? withHalfPairsEscaped(escaped(text)) : escaped(text)));
        put('"');
        return;
      }
      out[at++] = (byte) next;
    }
    out[at++] = '"';
    position = at;
  }

  @Override
  public void number(JsonNode number) {
    if (number.isInt() || number.isLong()) {
      position = NumberOutput.outputLong(number.longValue(), reserve(LONGEST_LONG), position);
    } else if (!number.isDouble() && !number.isFloat()) {
      ascii(number.asText());
    } else if (!Double.isFinite(number.doubleValue())) {
      throw new Fault("JSON has no NaN or infinity");
    } else {
      ascii(
          number.isFloat()
              ? NumberOutput.toString(number.floatValue(), true)
              : NumberOutput.toString(number.doubleValue(), true));
    }
  }

  @Override
  public void bool(boolean value) {
    ascii(String.valueOf(value));
  }

  @Override
  public void binary(byte[] bytes) {
    text(Base64.getEncoder().encodeToString(bytes));
  }

  @Override
  public void nil() {
    ascii("null");
  }

  private void ascii(String text) {
    put(text.getBytes(ISO_8859_1));
  }
}
