package dev.carryover.thrift;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TMemoryInputTransport;

/** Bodies as libthrift writes and reads them. A value's Java type gives its Thrift type. */
final class Libthrift {
  /** A struct's fields by id. Text stands for strings and binary alike, in ISO 8859-1. */
  record Fields(Map<Integer, Object> byId) {
    Fields with(int id, Object value) {
      Map<Integer, Object> next = new LinkedHashMap<>(byId);
      next.compute(id, (unused, old) -> value);
      return new Fields(next);
    }
  }

  private Libthrift() {}

  static Fields struct(Object... idsAndValues) {
    Map<Integer, Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < idsAndValues.length; i += 2) {
      fields.put((Integer) idsAndValues[i], idsAndValues[i + 1]);
    }
    return new Fields(fields);
  }

  static TProtocolFactory protocol(boolean compact) {
    return compact ? new TCompactProtocol.Factory() : new TBinaryProtocol.Factory();
  }

  static byte[] encode(Fields struct, boolean compact) {
    try {
      TMemoryBuffer out = new TMemoryBuffer(64);
      write(protocol(compact).getProtocol(out), struct);
      return Arrays.copyOf(out.getArray(), out.length());
    } catch (TException e) {
      throw new AssertionError(e);
    }
  }

  static Fields decode(byte[] body, boolean compact) {
    try {
      TMemoryInputTransport in = new TMemoryInputTransport(body);
      Fields struct = (Fields) read(protocol(compact).getProtocol(in), TType.STRUCT);
      assertThat(in.getBytesRemainingInBuffer()).isZero();
      return struct;
    } catch (TException e) {
      throw new AssertionError(e);
    }
  }

  private static byte typeOf(Object value) {
    Map<Class<?>, Byte> types =
        Map.ofEntries(
            Map.entry(Boolean.class, TType.BOOL),
            Map.entry(Byte.class, TType.BYTE),
            Map.entry(Short.class, TType.I16),
            Map.entry(Integer.class, TType.I32),
            Map.entry(Long.class, TType.I64),
            Map.entry(Double.class, TType.DOUBLE),
            Map.entry(String.class, TType.STRING),
            Map.entry(UUID.class, TType.UUID),
            Map.entry(List.class, TType.LIST),
            Map.entry(Set.class, TType.SET),
            Map.entry(Map.class, TType.MAP),
            Map.entry(Fields.class, TType.STRUCT));
    return types.get(types.keySet().stream().filter(t -> t.isInstance(value)).findAny().get());
  }

  private static void write(TProtocol out, Object value) throws TException {
    switch (typeOf(value)) {
      case TType.BOOL -> out.writeBool((Boolean) value);
      case TType.BYTE -> out.writeByte((Byte) value);
      case TType.I16 -> out.writeI16((Short) value);
      case TType.I32 -> out.writeI32((Integer) value);
      case TType.I64 -> out.writeI64((Long) value);
      case TType.DOUBLE -> out.writeDouble((Double) value);
      case TType.STRING -> out.writeBinary(ISO_8859_1.encode((String) value));
      case TType.UUID -> out.writeUuid((UUID) value);
      case TType.STRUCT -> {
        out.writeStructBegin(new TStruct());
        for (var field : ((Fields) value).byId().entrySet()) {
          out.writeFieldBegin(
              new TField("", typeOf(field.getValue()), field.getKey().shortValue()));
          write(out, field.getValue());
        }
        out.writeFieldStop();
        out.writeStructEnd();
      }
      case TType.MAP -> {
        Map<?, ?> map = (Map<?, ?>) value;
        var first = map.entrySet().iterator().next();
        out.writeMapBegin(new TMap(typeOf(first.getKey()), typeOf(first.getValue()), map.size()));
        for (var entry : map.entrySet()) {
          write(out, entry.getKey());
          write(out, entry.getValue());
        }
        out.writeMapEnd();
      }
      default -> {
        // A set is written as a list is.
        Collection<?> items = (Collection<?>) value;
        out.writeListBegin(new TList(typeOf(items.iterator().next()), items.size()));
        for (Object item : items) {
          write(out, item);
        }
        out.writeListEnd();
      }
    }
  }

  private static Object read(TProtocol in, byte type) throws TException {
    return switch (type) {
      case TType.BOOL -> in.readBool();
      case TType.BYTE -> in.readByte();
      case TType.I16 -> in.readI16();
      case TType.I32 -> in.readI32();
      case TType.I64 -> in.readI64();
      case TType.DOUBLE -> in.readDouble();
      case TType.STRING -> ISO_8859_1.decode(in.readBinary()).toString();
      case TType.UUID -> in.readUuid();
      case TType.STRUCT -> {
        Map<Integer, Object> fields = new LinkedHashMap<>();
        in.readStructBegin();
        for (TField field = in.readFieldBegin();
            field.type != TType.STOP;
            field = in.readFieldBegin()) {
          assertThat(fields.put((int) field.id, read(in, field.type))).isNull();
        }
        in.readStructEnd();
        yield new Fields(fields);
      }
      case TType.MAP -> {
        TMap header = in.readMapBegin();
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < header.size; i++) {
          map.put(read(in, header.keyType), read(in, header.valueType));
        }
        in.readMapEnd();
        yield map;
      }
      default -> {
        TList header = in.readListBegin();
        Collection<Object> items = type == TType.SET ? new LinkedHashSet<>() : new ArrayList<>();
        for (int i = 0; i < header.size; i++) {
          items.add(read(in, header.elemType));
        }
        in.readListEnd();
        yield items;
      }
    };
  }
}
