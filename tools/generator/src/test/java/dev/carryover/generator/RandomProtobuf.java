package dev.carryover.generator;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Int64Value;
import com.google.protobuf.Timestamp;
import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** See {@link RandomSchema}. */
final class RandomProtobuf extends RandomSchema<RandomProtobuf.Field> {
  /** Where a value goes. */
  record Field(CodedOutputStream out, int number) {}

  private final boolean isProto3 = random.nextBoolean();
  private final List<Type<Field>> keys =
      List.of(
          new Type<>("int32", "-7", to -> to.out.writeInt32(to.number, (int) number())),
          new Type<>("uint32", "4000000000", to -> to.out.writeUInt32(to.number, (int) number())),
          new Type<>("fixed32", "1", to -> to.out.writeFixed32(to.number, (int) number())),
          new Type<>("sint64", "7", to -> to.out.writeSInt64(to.number, number())),
          new Type<>(
              "uint64", "18446744073709551615", to -> to.out.writeUInt64(to.number, number())),
          new Type<>("sfixed64", "1", to -> to.out.writeSFixed64(to.number, number())),
          new Type<>("bool", "true", to -> to.out.writeBool(to.number, values.nextBoolean())),
          new Type<>("string", "\"a\\\"b\"", to -> to.out.writeString(to.number, string())));
  private final List<Type<Field>> others =
      List.of(
          new Type<>("float", "inf", to -> to.out.writeFloat(to.number, values.nextFloat())),
          new Type<>("double", "1.5", to -> to.out.writeDouble(to.number, values.nextGaussian())),
          new Type<>("bytes", "\"\"", to -> to.out.writeByteArray(to.number, bytes(3))),
          new Type<>(
              "google.protobuf.Int64Value",
              null,
              to -> to.out.writeMessage(to.number, Int64Value.of(number()))),
          new Type<>(
              "google.protobuf.Timestamp",
              null,
              to ->
                  to.out.writeMessage(
                      to.number,
                      Timestamp.newBuilder().setSeconds(values.nextInt()).setNanos(5).build())));
  private final List<String> declarations = new ArrayList<>();
  private final List<Type<Field>> defined = new ArrayList<>();
  private final Writer<Field> root = fields("Root", 0);

  RandomProtobuf(long seed, boolean newer) {
    super(seed, newer);
  }

  @Override
  SchemaText text() {
    return new SchemaText(
        "PROTOBUF",
        """
        syntax = "proto%d";
        package random;
        import "google/protobuf/timestamp.proto";
        import "google/protobuf/wrappers.proto";
        %s
        """
            .formatted(isProto3 ? 3 : 2, String.join("\n", declarations)));
  }

  @Override
  byte[] body() throws Exception {
    return encode(
        to -> {
          to.out.writeUInt32NoTag(0); // The first message of the file.
          root.write(to);
        });
  }

  private static byte[] encode(Writer<Field> content) throws Exception {
    var bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, 64);
    content.write(new Field(out, 0));
    out.flush();
    return bytes.toByteArray();
  }

  private Type<Field> type(int depth) {
    return switch (random.nextInt(depth > 2 ? 5 : 7)) {
      case 0 -> symbols();
      case 1 -> defined.isEmpty() ? symbols() : pick(defined);
      case 2 -> pick(others);
      case 5, 6 -> message(depth);
      default -> pick(keys);
    };
  }

  private Type<Field> symbols() {
    String name = typeName();
    declarations.add(
        "enum %1$s { %1$s_none = 0; %1$s_A = 1; %2$s }"
            .formatted(name, newer ? name + "_NEW = 2;" : ""));
    return new Type<>(
        name, name + "_A", to -> to.out.writeEnum(to.number, values.nextInt(newer ? 3 : 2)));
  }

  private Type<Field> message(int depth) {
    String name = typeName();
    Writer<Field> content = fields(name, depth);
    var type = new Type<Field>(name, null, to -> to.out.writeByteArray(to.number, encode(content)));
    defined.add(type);
    return type;
  }

  private Writer<Field> fields(String owner, int depth) {
    var text = new StringBuilder();
    List<Writer<Field>> writers = new ArrayList<>();
    int next = 1;
    for (String name : fieldNames(depth)) {
      int number = next;
      next += 2;
      Type<Field> type = type(depth + 1);
      Writer<Field> one = to -> type.writer().write(new Field(to.out, number));
      switch (random.nextInt(6)) {
        case 0 -> {
          text.append("repeated %s %s = %d;\n".formatted(type.text(), name, number));
          writers.addAll(List.of(one, one));
        }
        case 1 -> {
          Type<Field> key = pick(keys);
          text.append("map<%s, %s> %s = %d;\n".formatted(key.text(), type.text(), name, number));
          Writer<Field> entry =
              to -> {
                key.writer().write(new Field(to.out, 1));
                type.writer().write(new Field(to.out, 2));
              };
          writers.add(to -> to.out.writeByteArray(number, encode(entry)));
        }
        case 2 -> {
          Type<Field> other = depth > 1 ? pick(keys) : message(depth + 1);
          text.append(
              "oneof choice%d { %s %s = %1$d; %s other%1$d = %d; }\n"
                  .formatted(number, type.text(), name, other.text(), number + 1));
          writers.add(
              to ->
                  (values.nextBoolean() ? one : other.writer())
                      .write(new Field(to.out, number + 1)));
        }
        default -> {
          boolean hasDefault = random.nextBoolean() && !isProto3 && type.byDefault() != null;
          String label = random.nextBoolean() && isProto3 ? "" : "optional";
          text.append(
              "%s %s %s = %d%s;\n"
                  .formatted(
                      label,
                      type.text(),
                      name,
                      number,
                      hasDefault ? " [default = " + type.byDefault() + "]" : ""));
          writers.add(one);
        }
      }
    }
    if (newer) {
      text.append("optional string added = 99;\n");
      writers.add(to -> to.out.writeString(99, string()));
    }
    declarations.add(0, "message %s {\n%s}".formatted(owner, text));
    return to -> {
      for (Writer<Field> each : writers) {
        if (values.nextInt(4) > 0) {
          each.write(to);
        }
      }
    };
  }
}
