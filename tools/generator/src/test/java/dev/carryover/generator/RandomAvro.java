package dev.carryover.generator;

import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** See {@link RandomSchema}. */
final class RandomAvro extends RandomSchema<BinaryEncoder> {
  private final List<Type<BinaryEncoder>> scalars =
      List.of(
          new Type<>("'boolean'", "true", out -> out.writeBoolean(values.nextBoolean())),
          new Type<>("'int'", "7", out -> out.writeInt((int) number())),
          new Type<>("'long'", "-9223372036854775808", out -> out.writeLong(number())),
          new Type<>("'float'", "1.5", out -> out.writeFloat(values.nextFloat())),
          new Type<>("'double'", "2", out -> out.writeDouble(values.nextGaussian())),
          new Type<>("'string'", "'null'", out -> out.writeString(string())),
          new Type<>("'bytes'", "''", out -> out.writeBytes(bytes(3))),
          logical("int", "date", "19753", out -> out.writeInt(values.nextInt(99_999))),
          logical("int", "time-millis", "5", out -> out.writeInt(values.nextInt(99_999))),
          logical("long", "time-micros", "5", out -> out.writeLong(values.nextInt(99_999))),
          logical("long", "timestamp-millis", "5", out -> out.writeLong(values.nextInt())),
          logical("long", "timestamp-nanos", "-5", out -> out.writeLong(number())),
          logical("long", "local-timestamp-micros", "5", out -> out.writeLong(values.nextInt())),
          logical("string", "uuid", null, out -> out.writeString(new UUID(number(), 1).toString())),
          new Type<>(
              "{'type':'bytes','logicalType':'decimal','precision':20,'scale':3}",
              "'a'",
              out -> out.writeBytes(BigInteger.valueOf(number()).toByteArray())));
  private final List<Type<BinaryEncoder>> defined = new ArrayList<>();
  private final Type<BinaryEncoder> root = record("Root", 0);

  RandomAvro(long seed, boolean newer) {
    super(seed, newer);
  }

  @Override
  SchemaText text() {
    return new SchemaText("AVRO", root.text().replace('\'', '"'));
  }

  @Override
  byte[] body() throws Exception {
    var bytes = new ByteArrayOutputStream();
    root.writer().write(EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private static Type<BinaryEncoder> logical(
      String stored, String name, String byDefault, Writer<BinaryEncoder> writer) {
    return new Type<>(
        "{'type':'%s','logicalType':'%s'}".formatted(stored, name), byDefault, writer);
  }

  private Type<BinaryEncoder> type(int depth) {
    return switch (random.nextInt(depth > 2 ? 6 : 12)) {
      case 0 -> symbols();
      case 1 ->
          new Type<>(
              "{'type':'fixed','name':'%s','size':2}".formatted(typeName()),
              null,
              out -> out.writeFixed(bytes(2)));
      case 2 -> defined.isEmpty() ? symbols() : pick(defined);
      case 6 -> container(type(depth + 1), random.nextBoolean());
      case 7, 8 -> {
        Type<BinaryEncoder> type = type(depth + 1);
        yield type.text().startsWith("[")
            ? type
            : union(List.of(new Type<>("'null'", "null", out -> {}), type));
      }
      case 9 ->
          union(
              List.of(
                  record(typeName(), depth),
                  record(typeName(), depth),
                  random.nextInt(9) == 0 ? pick(scalars) : symbols()));
      case 10, 11 -> record(typeName(), depth);
      default -> pick(scalars);
    };
  }

  private Type<BinaryEncoder> symbols() {
    int count = newer ? 3 : 2;
    return new Type<>(
        "{'type':'enum','name':'%s','default':'A','symbols':['A','inTransit'%s]}"
            .formatted(typeName(), newer ? ",'NEW'" : ""),
        "'inTransit'",
        out -> out.writeEnum(values.nextInt(count)));
  }

  private Type<BinaryEncoder> container(Type<BinaryEncoder> item, boolean isMap) {
    return new Type<>(
        (isMap ? "{'type':'map','values':%s}" : "{'type':'array','items':%s}")
            .formatted(item.text()),
        isMap ? "{}" : "[" + Objects.toString(item.byDefault(), "") + "]",
        out -> {
          int size = values.nextInt(3);
          out.setItemCount(size);
          for (int i = 0; i < size; i++) {
            if (isMap) {
              out.writeString(string());
            }
            item.writer().write(out);
          }
          out.writeArrayEnd();
        });
  }

  private Type<BinaryEncoder> union(List<Type<BinaryEncoder>> branches) {
    return new Type<>(
        branches.stream().map(Type::text).toList().toString(),
        branches.get(0).byDefault(),
        out -> {
          int index = values.nextInt(branches.size());
          out.writeIndex(index);
          branches.get(index).writer().write(out);
        });
  }

  private Type<BinaryEncoder> record(String name, int depth) {
    List<String> fields = new ArrayList<>();
    List<Writer<BinaryEncoder>> writers = new ArrayList<>();
    if (newer) {
      fields.add("{'name':'added','type':'string'}");
      writers.add(out -> out.writeString(string()));
    }
    for (String field : fieldNames(depth)) {
      Type<BinaryEncoder> type = type(depth + 1);
      boolean hasDefault = random.nextBoolean() && type.byDefault() != null;
      fields.add(
          "{'name':'%s','type':%s%s}"
              .formatted(field, type.text(), hasDefault ? ",'default':" + type.byDefault() : ""));
      writers.add(type.writer());
    }
    Writer<BinaryEncoder> writer =
        out -> {
          for (Writer<BinaryEncoder> each : writers) {
            each.write(out);
          }
        };
    var byName = new Type<>("'" + name + "'", null, writer);
    defined.add(byName);
    if (random.nextInt(4) == 0) {
      Type<BinaryEncoder> next = union(List.of(new Type<>("'null'", "null", out -> {}), byName));
      fields.add("{'name':'next','type':%s}".formatted(next.text()));
      writers.add(next.writer());
    }
    return new Type<>(
        "{'type':'record','namespace':'random','name':'%s','fields':%s}".formatted(name, fields),
        null,
        writer);
  }
}
