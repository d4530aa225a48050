package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Booleans, numbers and bytes, and as its text any scalar that JSON has no type for. */
record JsonScalarCodec(
    String type, JsonNodeType kind, Reader reader, BiConsumer<DocumentWriter, Object> writer)
    implements JsonCodec {
  interface Reader {
    Object read(DocumentReader in);
  }

  static JsonScalarCodec of(ScalarType type) {
    Scalar kind = type.kind();
    return switch (kind) {
      case BOOLEAN ->
          new JsonScalarCodec(
              "boolean",
              JsonNodeType.BOOLEAN,
              DocumentReader::bool,
              (out, value) -> out.bool((Boolean) value));
      case BYTE -> integer(in -> (byte) whole(in, Byte.SIZE));
      case SHORT -> integer(in -> (short) whole(in, Short.SIZE));
      case INT -> integer(in -> (int) whole(in, Integer.SIZE));
      case LONG -> integer(in -> whole(in, Long.SIZE));
      case BIG_INTEGER ->
          new JsonScalarCodec(
              "integer",
              JsonNodeType.NUMBER,
              in -> ExactNumbers.whole(in.number()),
              (out, value) -> out.number(BigIntegerNode.valueOf((BigInteger) value)));
      case FLOAT ->
          new JsonScalarCodec(
              "number",
              JsonNodeType.NUMBER,
              JsonScalarCodec::single,
              (out, value) -> out.single((Float) value));
      case DOUBLE ->
          new JsonScalarCodec(
              "number",
              JsonNodeType.NUMBER,
              DocumentReader::real,
              (out, value) -> out.real((Double) value));
      case BYTES -> binary(bytes -> bytes);
      case BUFFER -> binary(ByteBuffer::wrap);
      case STRING ->
          new JsonScalarCodec(
              "string",
              JsonNodeType.STRING,
              DocumentReader::text,
              (out, value) -> out.text((String) value));
      default ->
          new JsonScalarCodec(
              "string",
              JsonNodeType.STRING,
              in -> kind.parse(in.text()),
              (out, value) -> out.text(kind.print(type.fit(kind.valueClass().cast(value)))));
    };
  }

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    return reader.read(in);
  }

  @Override
  public boolean isOwnMemo() {
    return kind != JsonNodeType.BINARY;
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    if (node != IndexedDocument.NONE && context.decoded().isIntact(this, value, node)) {
      return context.copy(node);
    }
    writer.accept(context.out, value);
    return false;
  }

  @Override
  public boolean learnsFromNode() {
    return false;
  }

  @Override
  public boolean isIntact(Object value, Object memo) {
    return isOwnMemo() ? value.equals(memo) : Memo.hasBytes(memo, bytesOf(value));
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return JsonSchemaDeriver.typed(type);
  }

  private static float single(DocumentReader in) {
    int from = in.position;
    float value = in.single();
    if (Float.isInfinite(value) && Double.isFinite(in.syntax().reader(in.bytes, from).real())) {
      throw new Fault("the number does not fit a float");
    }
    return value;
  }

  private static long whole(DocumentReader in, int bits) {
    long value = in.plainInteger();
    BigInteger large = value == DocumentReader.NOT_PLAIN ? ExactNumbers.whole(in.number()) : null;
    value = large == null ? value : large.longValue();
    if ((large != null && large.bitLength() >= bits) || value >> (bits - 1) != value >> 63) {
      throw new Fault("the number does not fit an integer of " + bits + " bits");
    }
    return value;
  }

  private static JsonScalarCodec integer(Reader reader) {
    return new JsonScalarCodec(
        "integer",
        JsonNodeType.NUMBER,
        reader,
        (out, value) -> out.integer(((Number) value).longValue()));
  }

  private static JsonScalarCodec binary(Function<byte[], Object> wrap) {
    Reader reader =
        in -> {
          byte[] bytes = in.binary();
          return Memo.ofBytes(wrap.apply(bytes), bytes);
        };
    return new JsonScalarCodec(
        "string", JsonNodeType.BINARY, reader, (out, value) -> out.binary(bytesOf(value)));
  }

  private static byte[] bytesOf(Object value) {
    return value instanceof ByteBuffer buffer ? Values.bytes(buffer) : (byte[]) value;
  }
}
