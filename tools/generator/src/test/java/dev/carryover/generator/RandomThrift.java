package dev.carryover.generator;

import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;

/** See {@link RandomSchema}. */
final class RandomThrift extends RandomSchema<TProtocol> {
  private final Map<String, Byte> wireTypes = new HashMap<>();
  private final List<Type<TProtocol>> scalars =
      List.of(
          of("bool", TType.BOOL, "1", out -> out.writeBool(values.nextBoolean())),
          of("i8", TType.BYTE, "-7", out -> out.writeByte((byte) number())),
          of("i16", TType.I16, "7", out -> out.writeI16((short) number())),
          of("i32", TType.I32, "7", out -> out.writeI32((int) number())),
          of("i64", TType.I64, "7", out -> out.writeI64(number())),
          of("double", TType.DOUBLE, "7", out -> out.writeDouble(values.nextGaussian())),
          of("string", TType.STRING, "\"12\"", out -> out.writeString(string())),
          of("binary", TType.STRING, "\"\"", out -> out.writeBinary(ByteBuffer.wrap(bytes(3)))));
  private final StringBuilder idl = new StringBuilder("namespace java random\n");
  private final List<Type<TProtocol>> defined = new ArrayList<>();
  private final Type<TProtocol> root = struct("Root", 0, false);

  RandomThrift(long seed, boolean newer) {
    super(seed, newer);
  }

  @Override
  SchemaText text() {
    return new SchemaText("THRIFT", idl.toString());
  }

  @Override
  byte[] body() throws Exception {
    var bytes = new ByteArrayOutputStream();
    bytes.write(0x11);
    bytes.write(defined.indexOf(root));
    root.writer().write(new TCompactProtocol(new TIOStreamTransport(bytes)));
    return bytes.toByteArray();
  }

  private Type<TProtocol> of(
      String text, byte wireType, String byDefault, Writer<TProtocol> writer) {
    wireTypes.put(text, wireType);
    return new Type<>(text, byDefault, writer);
  }

  private Type<TProtocol> type(int depth) {
    return switch (random.nextInt(depth > 2 ? 4 : 9)) {
      case 0 -> symbols();
      case 1 -> defined.isEmpty() ? symbols() : pick(defined);
      case 4 -> list(type(depth + 1), random.nextBoolean());
      case 5 -> map(random.nextInt(4) == 0 ? symbols() : pick(scalars), type(depth + 1));
      case 6, 7, 8 -> struct(typeName(), depth, random.nextBoolean());
      default -> pick(scalars);
    };
  }

  private Type<TProtocol> symbols() {
    String name = typeName();
    idl.append("enum %s { A = 1, inTransit = 2%s }\n".formatted(name, newer ? ", NEW = 3" : ""));
    return of(name, TType.I32, "2", out -> out.writeI32(1 + values.nextInt(newer ? 3 : 2)));
  }

  private Type<TProtocol> list(Type<TProtocol> item, boolean isSet) {
    return of(
        "%s<%s>".formatted(isSet ? "set" : "list", item.text()),
        isSet ? TType.SET : TType.LIST,
        "[" + Objects.toString(item.byDefault(), "") + "]",
        out -> {
          int size = values.nextInt(isSet ? 2 : 3);
          out.writeListBegin(new TList(wireTypes.get(item.text()), size));
          for (int i = 0; i < size; i++) {
            item.writer().write(out);
          }
        });
  }

  private Type<TProtocol> map(Type<TProtocol> key, Type<TProtocol> value) {
    return of(
        "map<%s, %s>".formatted(key.text(), value.text()),
        TType.MAP,
        value.byDefault() == null ? "{}" : "{%s: %s}".formatted(key.byDefault(), value.byDefault()),
        out -> {
          out.writeMapBegin(new TMap(wireTypes.get(key.text()), wireTypes.get(value.text()), 1));
          key.writer().write(out);
          value.writer().write(out);
        });
  }

  private Type<TProtocol> struct(String name, int depth, boolean mayBeUnion) {
    List<String> names = fieldNames(depth);
    boolean isUnion = mayBeUnion && !names.isEmpty();
    boolean ofStructs = isUnion && random.nextBoolean();
    List<String> fields = new ArrayList<>();
    List<Type<TProtocol>> types = new ArrayList<>();
    Set<Integer> required = new HashSet<>();
    for (String field : names) {
      Type<TProtocol> type = ofStructs ? struct(typeName(), depth + 1, false) : type(depth + 1);
      String label = isUnion ? "" : pick(List.of("", "optional", "required"));
      boolean hasDefault = random.nextBoolean() && !isUnion && type.byDefault() != null;
      if (label.equals("required")) {
        required.add(types.size());
      }
      types.add(type);
      fields.add(
          "%d: %s %s %s%s"
              .formatted(
                  types.size(),
                  label,
                  type.text(),
                  field,
                  hasDefault ? " = " + type.byDefault() : ""));
    }
    if (newer) {
      types.add(scalars.get(3));
      fields.add(types.size() + ": i32 added");
    }
    idl.append(
        "%s %s {\n%s\n}\n"
            .formatted(isUnion ? "union" : "struct", name, String.join("\n", fields)));
    Type<TProtocol> struct =
        of(
            name,
            TType.STRUCT,
            null,
            out -> {
              int chosen = isUnion ? values.nextInt(types.size()) : -1;
              out.writeStructBegin(new TStruct(name));
              for (int i = 0; i < types.size(); i++) {
                if (isUnion ? i == chosen : required.contains(i) || values.nextInt(4) > 0) {
                  out.writeFieldBegin(
                      new TField("", wireTypes.get(types.get(i).text()), (short) (i + 1)));
                  types.get(i).writer().write(out);
                }
              }
              out.writeFieldStop();
              out.writeStructEnd();
            });
    defined.add(struct);
    return struct;
  }
}
