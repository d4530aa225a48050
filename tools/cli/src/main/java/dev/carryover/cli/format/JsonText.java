package dev.carryover.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.console.Terminal;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lines of JSON as trees, in which every number keeps its spelling, as Jackson's own do not. */
public final class JsonText {
  public static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Arithmetic on a few characters such as {@code 1e999999999} would take minutes. */
  private static final int MAX_SCALE = 10_000;

  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          // Map keys are data, and would fill a table of names.
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          // The formats limit depth, in records, each of which may take several levels here.
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(4_000).build())
          .streamWriteConstraints(StreamWriteConstraints.builder().maxNestingDepth(4_000).build())
          .characterEscapes(new TerminalEscapes())
          .build();

  private JsonText() {}

  /** The line's one value. Throws a {@link Fault} if it has anything else. */
  public static JsonNode parse(String line) {
    try (JsonParser parser = FACTORY.createParser(line)) {
      JsonNode value = read(parser, parser.nextToken());
      if (parser.nextToken() != null) {
        throw new Fault("more follows the value; put each record on a line of its own");
      }
      return value;
    } catch (JsonEOFException e) {
      throw new Fault("the JSON is cut short; each record must be whole on one line", e);
    } catch (JsonProcessingException e) {
      String where = e.getLocation() == null ? "" : " at column " + e.getLocation().getColumnNr();
      String why =
          e.getOriginalMessage()
              .replaceFirst(" \\((for \\w+ starting|start marker).*|: enable `.*", "");
      throw new Fault("it is not JSON%s: %s".formatted(where, why), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode read(JsonParser parser, JsonToken token) throws IOException {
    return switch (token) {
      case START_OBJECT -> {
        ObjectNode object = NODES.objectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          try {
            if (object.replace(name, read(parser, parser.nextToken())) != null) {
              throw new Fault("the field is given twice");
            }
          } catch (Fault fault) {
            throw fault.in(name);
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          try {
            array.add(read(parser, parser.currentToken()));
          } catch (Fault fault) {
            throw fault.inElement(array.size());
          }
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT -> integer(parser);
      case VALUE_NUMBER_FLOAT -> number(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  private static JsonNode integer(JsonParser parser) throws IOException {
    if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      return NODES.numberNode(parser.getBigIntegerValue());
    }
    long value = parser.getLongValue();
    return value == 0 && parser.getTextLength() > 1 ? number("-0") : NODES.numberNode(value);
  }

  /** The number with exactly this spelling. */
  public static JsonNode number(String spelling) {
    try {
      BigDecimal value = new BigDecimal(spelling);
      if (Math.abs((long) value.scale()) <= MAX_SCALE) {
        return new Spelled(value, spelling);
      }
    } catch (NumberFormatException e) {
      // The same fault.
    }
    throw new Fault("expected a number, with an exponent within " + MAX_SCALE);
  }

  /** The tree as it is after printing and parsing. */
  public static JsonNode reparsed(JsonNode tree) {
    return parse(toString(tree));
  }

  public static String toString(JsonNode tree) {
    var line = new ByteArrayOutputStream();
    println(tree, line);
    return line.toString(UTF_8).stripTrailing();
  }

  /** Prints one line that is safe on a terminal. */
  public static void println(JsonNode tree, OutputStream out) {
    try (JsonGenerator generator = FACTORY.createGenerator(out)) {
      write(tree, generator);
      generator.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(JsonNode tree, JsonGenerator out) throws IOException {
    if (tree instanceof ObjectNode object) {
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        out.writeFieldName(member.getKey());
        write(member.getValue(), out);
      }
      out.writeEndObject();
    } else if (tree instanceof ArrayNode array) {
      out.writeStartArray();
      for (JsonNode element : array) {
        write(element, out);
      }
      out.writeEndArray();
    } else if (tree instanceof DecimalNode) {
      out.writeNumber(tree.asText());
    } else if (tree.isNull()) {
      out.writeNull();
    } else {
      tree.serialize(out, null);
    }
  }

  private static final class Spelled extends DecimalNode {
    private static final long serialVersionUID = 1;

    private final String text;

    Spelled(BigDecimal value, String text) {
      super(value);
      this.text = text;
    }

    @Override
    public String asText() {
      return text;
    }
  }

  private static final class TerminalEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    private final int[] ascii = standardAsciiEscapesForJSON();

    TerminalEscapes() {
      ascii[0x7F] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return ascii;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Terminal.steers(c)
          ? new SerializedString(Terminal.escape(Character.toString(c)))
          : null;
    }
  }
}
