package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Booleans, numbers and bytes, and as its text any scalar that JSON has no type for. */
record JsonScalarCodec(
    String type, JsonNodeType kind, Reader reader, BiConsumer<DocumentWriter, Object> writer)
    implements JsonCodec {
  interface Reader {
    Object read(IndexedDocument document, int node);
  }

  static JsonScalarCodec of(ScalarType type) {
    Scalar kind = type.kind();
    return switch (kind) {
      case BOOLEAN ->
          new JsonScalarCodec(
              "boolean",
              JsonNodeType.BOOLEAN,
              IndexedDocument::isTrue,
              (out, value) -> out.bool((Boolean) value));
      case BYTE -> integer(Byte.SIZE, value -> (byte) value);
      case SHORT -> integer(Short.SIZE, value -> (short) value);
      case INT -> integer(Integer.SIZE, value -> (int) value);
      case LONG -> integer(Long.SIZE, value -> value);
      case BIG_INTEGER ->
          number(
              "integer",
              (in, node) -> ExactNumbers.whole(in.number(node)),
              value -> BigIntegerNode.valueOf((BigInteger) value));
      case FLOAT ->
          number("number", JsonScalarCodec::single, value -> FloatNode.valueOf((Float) value));
      case DOUBLE ->
          number("number", IndexedDocument::real, value -> DoubleNode.valueOf((Double) value));
      case BYTES ->
          new JsonScalarCodec(
              "string",
              JsonNodeType.BINARY,
              IndexedDocument::binary,
              (out, value) -> out.binary((byte[]) value));
      case BUFFER ->
          new JsonScalarCodec(
              "string",
              JsonNodeType.BINARY,
              (in, node) -> ByteBuffer.wrap(in.binary(node)),
              (out, value) -> out.binary(Values.bytes((ByteBuffer) value)));
      case STRING ->
          new JsonScalarCodec(
              "string",
              JsonNodeType.STRING,
              IndexedDocument::text,
              (out, value) -> out.text((String) value));
      default ->
          new JsonScalarCodec(
              "string",
              JsonNodeType.STRING,
              (in, node) -> kind.parse(in.text(node)),
              (out, value) -> out.text(kind.print(type.fit(kind.valueClass().cast(value)))));
    };
  }

  @Override
  public Object read(DecodedDocument decoded, int node, SchemaOutline outline) {
    IndexedDocument document = decoded.document();
    if (document.kind(node) != kind) {
      decoded.expect(node, kind == JsonNodeType.BINARY ? JsonNodeType.STRING : kind);
    }
    return reader.read(document, node);
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    if (node != IndexedDocument.NONE && isIntact(context.decoded(), value, node)) {
      return context.copy(node);
    }
    writer.accept(context.out, value);
    return false;
  }

  @Override
  public boolean isIntact(DecodedDocument decoded, Object value, int node) {
    Object before = decoded.value(node);
    if (kind != JsonNodeType.BINARY) {
      return value == before || value.equals(before);
    }
    // Bytes change in place.
    return (before instanceof byte[] || before instanceof ByteBuffer)
        && Objects.deepEquals(value, read(decoded, node, SchemaOutline.ANY));
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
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
}
