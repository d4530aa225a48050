package dev.carryover.avro.random;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

/** Random generic values. Each record's tag is its own, so a test can find the record again. */
final class RandomValues {
  private final Random random;
  private int tags;

  RandomValues(Random random) {
    this.random = random;
  }

  GenericRecord record(Schema schema) {
    return (GenericRecord) value(schema, 0);
  }

  private Object value(Schema schema, int depth) {
    String logical = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> random.nextBoolean();
      case INT -> random.nextInt() >> random.nextInt(32);
      case LONG -> random.nextLong() >> random.nextInt(64);
      case FLOAT -> random.nextInt(9) == 0 ? Float.NaN : random.nextFloat();
      case DOUBLE -> random.nextInt(9) == 0 ? -0.0 : random.nextGaussian();
      case STRING ->
          new Utf8(
              logical.isEmpty()
                  ? text()
                  : new UUID(random.nextLong(), random.nextLong()).toString());
      case BYTES ->
          ByteBuffer.wrap(
              logical.isEmpty()
                  ? bytes(random.nextInt(6))
                  : BigInteger.valueOf(random.nextLong() >> random.nextInt(64)).toByteArray());
      case FIXED -> new GenericData.Fixed(schema, bytes(schema.getFixedSize()));
      case ENUM ->
          new GenericData.EnumSymbol(
              schema, schema.getEnumSymbols().get(random.nextInt(schema.getEnumSymbols().size())));
      case UNION ->
          depth > 6 && schema.isNullable()
              ? null
              : value(schema.getTypes().get(random.nextInt(schema.getTypes().size())), depth);
      case ARRAY -> {
        List<Object> items = new ArrayList<>();
        for (int i = size(depth); i > 0; i--) {
          items.add(value(schema.getElementType(), depth + 1));
        }
        yield items;
      }
      case MAP -> {
        Map<Utf8, Object> entries = new LinkedHashMap<>();
        for (int i = size(depth); i > 0; i--) {
          entries.put(new Utf8(text()), value(schema.getValueType(), depth + 1));
        }
        yield entries;
      }
      case RECORD -> {
        GenericRecord record = new GenericData.Record(schema);
        schema
            .getFields()
            .forEach(field -> record.put(field.pos(), value(field.schema(), depth + 1)));
        record.put("tag", new Utf8("t" + tags++));
        yield record;
      }
    };
  }

  private int size(int depth) {
    return depth > 6 ? 0 : depth == 1 && random.nextInt(30) == 0 ? 70 : random.nextInt(4);
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    boolean ascii = random.nextInt(4) > 0;
    for (int i = random.nextInt(10) == 0 ? 80 : random.nextInt(8); i > 0; i--) {
      text.appendCodePoint(
          ascii
              ? 'a' + random.nextInt(26)
              : new int[] {'a', 0xE9, 0x4E2D, 0x1F600}[random.nextInt(4)]);
    }
    return text.toString();
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
