package dev.carryover.cli.format.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.cli.console.Words;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.Listing.Fate;
import dev.carryover.thrift.ThriftType;
import dev.carryover.thrift.ThriftType.Field;
import dev.carryover.thrift.ThriftType.Kind;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.jspecify.annotations.Nullable;

/** Lists Thrift's framing and struct, as libthrift's protocols read them. */
final class ThriftWalk {
  static final byte BINARY = 0x10;
  private static final byte COMPACT = 0x11;

  /** A value's type for the writer and for the reader, where they declare it. */
  private record Place(
      @Nullable ThriftType type, @Nullable ThriftType own, Fate fate, String path, String note) {
    Place part(String name, String step) {
      return new Place(partOf(type, name), partOf(own, name), fate, path + step, "");
    }

    private static @Nullable ThriftType partOf(@Nullable ThriftType type, String name) {
      return type == null ? null : type.parts().get(name);
    }
  }

  private final Listing out;
  private final TMemoryInputTransport transport;
  private final TProtocol in;

  private ThriftWalk(Listing out, boolean compact) throws TException {
    int left = out.bytes.length - out.position();
    this.out = out;
    this.transport = new TMemoryInputTransport(out.bytes, out.position(), left);
    this.in =
        compact
            ? new TCompactProtocol(transport, left, left)
            : new TBinaryProtocol(transport, left, left);
  }

  static void list(Listing out, List<ThriftType> writer, List<ThriftType> reader)
      throws TException {
    byte protocol = out.bytes[out.position()];
    if (protocol != BINARY && protocol != COMPACT) {
      return;
    }
    int at = out.position() + 1;
    out.frame(at, protocol == COMPACT ? "compact protocol" : "binary protocol");
    // The struct's position in the file is a varint.
    int index = 0;
    for (int shift = 0; shift == 0 || out.bytes[at - 1] < 0; shift += 7) {
      index |= (out.bytes[at++] & 0x7F) << shift;
    }
    ThriftType type = writer.get(index);
    out.frame(at, "struct " + type.name());
    ThriftType own =
        reader.stream().filter(each -> each.name().equals(type.name())).findAny().orElse(null);
    new ThriftWalk(out, protocol == COMPACT)
        .struct(new Place(type, own, own == null ? Fate.NONE : Fate.READ, "", ""));
  }

  private void row(Place place, String text) {
    out.add(transport.getBufferPosition(), place.fate(), place.path(), text + place.note());
  }

  private static @Nullable Field field(@Nullable ThriftType struct, int id) {
    List<Field> fields = struct == null ? List.of() : struct.fields();
    return fields.stream().filter(field -> field.id() == id).findAny().orElse(null);
  }

  private void struct(Place place) throws TException {
    Set<Integer> present = new HashSet<>();
    in.readStructBegin();
    for (TField next = in.readFieldBegin(); next.type != TType.STOP; next = in.readFieldBegin()) {
      present.add((int) next.id);
      Field field = field(place.type(), next.id);
      Field own = field(place.own(), next.id);
      boolean renamed = field != null && own != null && !own.name().equals(field.name());
      value(
          next.type,
          new Place(
              field == null ? null : field.type(),
              field == null || own == null ? null : own.type(),
              place.fate().inside(field != null && own != null),
              Listing.path(place.path(), field == null ? Short.toString(next.id) : field.name()),
              field == null && place.type() != null
                  ? ", not in the writer's schema"
                  : own != null && renamed ? " (as " + own.name() + ")" : ""));
    }
    in.readStructEnd();
    ThriftType own = place.own();
    for (Field field : own == null || own.kind() == Kind.UNION ? List.<Field>of() : own.fields()) {
      if (!present.contains(field.id()) && !field.isRequired()) {
        out.unset(Listing.path(place.path(), field.name()), field.byDefault());
      }
    }
    Fate fate = place.path().isEmpty() ? Fate.NONE : place.fate();
    out.add(transport.getBufferPosition(), fate, place.path(), "end");
  }

  private void value(byte wire, Place place) throws TException {
    switch (wire) {
      case TType.STRUCT -> {
        row(place, place.type() == null ? "struct" : place.type().name());
        struct(place);
      }
      case TType.LIST, TType.SET -> {
        // Both protocols write a set as they write a list.
        TList list = in.readListBegin();
        row(place, Words.count(list.size, "item"));
        for (int i = 0; i < list.size; i++) {
          value(list.elemType, place.part("element", "[" + i + "]"));
        }
      }
      case TType.MAP -> {
        TMap map = in.readMapBegin();
        row(place, Words.count(map.size, "item"));
        for (int i = 0; i < map.size; i++) {
          value(map.keyType, place.part("key", "[" + i + "].key"));
          value(map.valueType, place.part("value", "[" + i + "].value"));
        }
      }
      case TType.I32 -> number(in.readI32(), place);
      case TType.BOOL -> row(place, Boolean.toString(in.readBool()));
      case TType.BYTE -> row(place, Byte.toString(in.readByte()));
      case TType.I16 -> row(place, Short.toString(in.readI16()));
      case TType.I64 -> row(place, Long.toString(in.readI64()));
      case TType.DOUBLE -> row(place, Double.toString(in.readDouble()));
      case TType.UUID -> row(place, in.readUuid().toString());
      case TType.STRING -> {
        ByteBuffer bytes = in.readBinary();
        boolean isText = place.type() != null && place.type().kind() == Kind.STRING;
        row(
            place,
            isText
                ? Listing.quoted(UTF_8.decode(bytes).toString())
                : Words.count(bytes.remaining(), "byte"));
      }
      default -> throw new TException("there is no type " + wire);
    }
  }

  private void number(int number, Place place) {
    Map<String, Integer> symbols = place.type() == null ? Map.of() : place.type().symbols();
    String text =
        symbols.entrySet().stream()
            .filter(symbol -> symbol.getValue() == number)
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(Integer.toString(number));
    ThriftType own = place.own();
    if (own != null && own.kind() == Kind.ENUM && !own.symbols().containsValue(number)) {
      int end = transport.getBufferPosition();
      out.add(end, Fate.CARRIED, place.path(), text + ", which the reader lacks");
    } else {
      row(place, text);
    }
  }
}
