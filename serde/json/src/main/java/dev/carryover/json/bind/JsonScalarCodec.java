package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQuery;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Booleans, numbers, bytes, and whatever is written as a string. */
record JsonScalarCodec(
    String type, JsonNodeType kind, Reader reader, BiConsumer<DocumentWriter, Object> writer)
    implements JsonCodec {
  interface Reader {
    Object read(IndexedDocument document, int node);
  }

  private static final Map<Class<?>, JsonScalarCodec> ALL = new HashMap<>();

  static {
    add(
        new JsonScalarCodec(
            "boolean",
            JsonNodeType.BOOLEAN,
            IndexedDocument::isTrue,
            (out, value) -> out.bool((Boolean) value)),
        boolean.class,
        Boolean.class);
    add(integer(Byte.SIZE, value -> (byte) value), byte.class, Byte.class);
    add(integer(Short.SIZE, value -> (short) value), short.class, Short.class);
    add(integer(Integer.SIZE, value -> (int) value), int.class, Integer.class);
    add(integer(Long.SIZE, value -> value), long.class, Long.class);
    add(
        number(
            "integer",
            (in, node) -> ExactNumbers.whole(in.number(node)),
            value -> BigIntegerNode.valueOf((BigInteger) value)),
        BigInteger.class);
    add(
        number(
            "number",
            (in, node) -> ExactNumbers.decimal(in.number(node)),
            value -> DecimalNode.valueOf((BigDecimal) value)),
        BigDecimal.class);
    add(
        number("number", IndexedDocument::real, value -> DoubleNode.valueOf((Double) value)),
        double.class,
        Double.class);
    add(
        number("number", JsonScalarCodec::single, value -> FloatNode.valueOf((Float) value)),
        float.class,
        Float.class);
    add(
        new JsonScalarCodec(
            "string",
            JsonNodeType.BINARY,
            IndexedDocument::binary,
            (out, value) -> out.binary((byte[]) value)),
        byte[].class);
    add(
        new JsonScalarCodec(
            "string",
            JsonNodeType.BINARY,
            (in, node) -> ByteBuffer.wrap(in.binary(node)),
            (out, value) -> out.binary(Values.bytes((ByteBuffer) value))),
        ByteBuffer.class);
    add(
        new JsonScalarCodec(
            "string",
            JsonNodeType.STRING,
            IndexedDocument::text,
            (out, value) -> out.text((String) value)),
        String.class);
    addText(UUID.class, Values::uuid);
    addText(Instant.class, Instant::parse);
    addText(LocalDate.class, LocalDate::parse);
    addText(Duration.class, Duration::parse);
    // Their toString leaves out zero seconds, which RFC 3339 requires.
    addTime(LocalTime.class, LocalTime::from, DateTimeFormatter.ISO_LOCAL_TIME);
    addTime(LocalDateTime.class, LocalDateTime::from, DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    addTime(OffsetDateTime.class, OffsetDateTime::from, DateTimeFormatter.ISO_OFFSET_DATE_TIME);
  }

  static @Nullable JsonScalarCodec of(Class<?> type) {
    return ALL.get(type);
  }

  @Override
  public Object read(DecodedDocument reading, int node, SchemaOutline outline) {
    IndexedDocument document = reading.document();
    if (document.kind(node) != kind) {
      reading.expect(node, kind == JsonNodeType.BINARY ? JsonNodeType.STRING : kind);
    }
    return reader.read(document, node);
  }

  @Override
  public boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline) {
    if (node != IndexedDocument.NONE && isIntact(writing.reading(), value, node)) {
      return writing.copy(node);
    }
    writer.accept(writing.out, value);
    return false;
  }

  @Override
  public boolean isIntact(DecodedDocument reading, Object value, int node) {
    Object before = reading.value(node);
    if (kind != JsonNodeType.BINARY) {
      return value == before || value.equals(before);
    }
    // Bytes change in place.
    return (before instanceof byte[] || before instanceof ByteBuffer)
        && Objects.deepEquals(value, read(reading, node, SchemaOutline.ANY));
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver derivation) {
    return JsonSchemaDeriver.typed(type);
  }

  private static float single(IndexedDocument document, int node) {
    float value = document.single(node);
    if (Float.isInfinite(value) && Double.isFinite(document.real(node))) {
      throw new Fault("the number does not fit a float");
    }
    return value;
  }

  private static JsonScalarCodec integer(int bits, LongFunction<Object> box) {
    Reader reader =
        (document, node) -> {
          long value = document.plainInteger(node);
          BigInteger large =
              value == IndexedDocument.NOT_PLAIN ? ExactNumbers.whole(document.number(node)) : null;
          value = large == null ? value : large.longValue();
          if ((large != null && large.bitLength() >= bits) || value >> (bits - 1) != value >> 63) {
            throw new Fault("the number does not fit an integer of " + bits + " bits");
          }
          return box.apply(value);
        };
    return number("integer", reader, value -> LongNode.valueOf(((Number) value).longValue()));
  }

  private static JsonScalarCodec number(
      String type, Reader reader, Function<Object, JsonNode> node) {
    return new JsonScalarCodec(
        type, JsonNodeType.NUMBER, reader, (out, value) -> out.number(node.apply(value)));
  }

  private static void addTime(Class<?> type, TemporalQuery<?> query, DateTimeFormatter format) {
    addText(
        type, text -> format.parse(text, query), value -> format.format((TemporalAccessor) value));
  }

  private static void addText(Class<?> type, Function<String, Object> parser) {
    addText(type, parser, Object::toString);
  }

  private static void addText(
      Class<?> type, Function<String, Object> parser, Function<Object, String> printer) {
    Reader reader =
        (document, node) -> {
          try {
            return parser.apply(document.text(node));
          } catch (DateTimeException | IllegalArgumentException quotesPayload) {
            throw new Fault("the text is no " + type.getSimpleName());
          }
        };
    add(
        new JsonScalarCodec(
            "string", JsonNodeType.STRING, reader, (out, value) -> out.text(printer.apply(value))),
        type);
  }

  private static void add(JsonScalarCodec scalar, Class<?>... types) {
    for (Class<?> type : types) {
      ALL.put(type, scalar);
    }
  }
}
