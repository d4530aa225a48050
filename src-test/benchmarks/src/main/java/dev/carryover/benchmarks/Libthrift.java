package dev.carryover.benchmarks;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TMemoryInputTransport;

/**
 * Makes the workloads' Thrift records and what a republish must give. It calls libthrift's
 * protocols over a tree of values, so that it needs no Thrift compiler.
 */
final class Libthrift {
  private record Field(TField header, Object value) {}

  private record Items(byte keyType, byte type, List<Object> values) {}

  private static final TStruct STRUCT = new TStruct();

  private final TMemoryInputTransport source = new TMemoryInputTransport();
  private final ByteArrayOutputStream sink = new ByteArrayOutputStream();
  private final TProtocol in;
  private final TProtocol out;

  Libthrift(TProtocolFactory protocol) throws TException {
    in = protocol.getProtocol(source);
    out = protocol.getProtocol(new TIOStreamTransport(sink));
  }

  /** The body with another text in its first field. */
  byte[] republish(byte[] body) throws TException {
    source.reset(body);
    List<Field> fields = readStruct();
    fields.set(0, new Field(fields.get(0).header(), Contender.NEW_NAME));
    return encode(fields);
  }

  byte[] encode(Object struct) throws TException {
    sink.reset();
    write(TType.STRUCT, struct);
    return sink.toByteArray();
  }

  private List<Field> readStruct() throws TException {
    List<Field> fields = new ArrayList<>();
    in.readStructBegin();
    for (TField field = in.readFieldBegin();
        field.type != TType.STOP;
        field = in.readFieldBegin()) {
      fields.add(new Field(field, read(field.type)));
    }
    in.readStructEnd();
    return fields;
  }

  private Object read(byte type) throws TException {
    return switch (type) {
      case TType.BOOL -> in.readBool();
      case TType.I32 -> in.readI32();
      case TType.I64 -> in.readI64();
      case TType.DOUBLE -> in.readDouble();
      case TType.STRING -> in.readString();
      case TType.STRUCT -> readStruct();
      case TType.MAP -> {
        TMap map = in.readMapBegin();
        List<Object> values = new ArrayList<>(2 * map.size);
        for (int i = 0; i < map.size; i++) {
          values.add(read(map.keyType));
          values.add(read(map.valueType));
        }
        in.readMapEnd();
        yield new Items(map.keyType, map.valueType, values);
      }
      default -> {
        TList list = in.readListBegin();
        List<Object> values = new ArrayList<>(list.size);
        for (int i = 0; i < list.size; i++) {
          values.add(read(list.elemType));
        }
        in.readListEnd();
        yield new Items(TType.STOP, list.elemType, values);
      }
    };
  }

  private void write(byte type, Object value) throws TException {
    switch (type) {
      case TType.BOOL -> out.writeBool((Boolean) value);
      case TType.I32 -> out.writeI32((Integer) value);
      case TType.I64 -> out.writeI64((Long) value);
      case TType.DOUBLE -> out.writeDouble((Double) value);
      case TType.STRING -> out.writeString((String) value);
      case TType.STRUCT -> {
        out.writeStructBegin(STRUCT);
        for (Object part : (List<?>) value) {
          Field field = (Field) part;
          out.writeFieldBegin(field.header());
          write(field.header().type, field.value());
        }
        out.writeFieldStop();
        out.writeStructEnd();
      }
      case TType.MAP -> {
        Items map = (Items) value;
        out.writeMapBegin(new TMap(map.keyType(), map.type(), map.values().size() / 2));
        for (int i = 0; i < map.values().size(); i++) {
          write(i % 2 == 0 ? map.keyType() : map.type(), map.values().get(i));
        }
        out.writeMapEnd();
      }
      default -> {
        Items list = (Items) value;
        out.writeListBegin(new TList(list.type(), list.values().size()));
        for (Object item : list.values()) {
          write(list.type(), item);
        }
        out.writeListEnd();
      }
    }
  }

  /** An Avro value as a tree. A field's id is its position, from 1. */
  static Object tree(Object value, Schema declared) {
    Schema schema = nonNull(declared);
    List<Object> parts = new ArrayList<>();
    if (value instanceof GenericRecord record) {
      for (Schema.Field field : schema.getFields()) {
        Object part = record.get(field.pos());
        if (part != null) {
          TField header = new TField("", wire(field.schema()), (short) (field.pos() + 1));
          parts.add(new Field(header, tree(part, field.schema())));
        }
      }
      return parts;
    } else if (value instanceof List<?> items) {
      items.forEach(item -> parts.add(tree(item, schema.getElementType())));
      return new Items(TType.STOP, wire(schema.getElementType()), parts);
    } else if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, item) -> parts.addAll(List.of(key.toString(), tree(item, schema.getValueType()))));
      return new Items(TType.STRING, wire(schema.getValueType()), parts);
    }
    return switch (schema.getType()) {
      case ENUM -> schema.getEnumOrdinal(value.toString());
      case FLOAT -> ((Float) value).doubleValue();
      case STRING -> value.toString();
      default -> value;
    };
  }

  /** The same for its schema, with the record's own struct first. */
  static String idl(Schema record) {
    Map<String, String> definitions = new LinkedHashMap<>();
    spell(record, definitions);
    return String.join("\n", definitions.values());
  }

  private static String spell(Schema declared, Map<String, String> definitions) {
    Schema schema = nonNull(declared);
    String name = schema.getName();
    return switch (schema.getType()) {
      case RECORD -> {
        definitions.put(name, "");
        StringJoiner fields = new StringJoiner(", ", "struct " + name + " {", "}");
        for (Schema.Field field : schema.getFields()) {
          String presence = field.schema().isUnion() ? "optional " : "";
          String type = spell(field.schema(), definitions);
          fields.add((field.pos() + 1) + ": " + presence + type + " " + field.name());
        }
        definitions.put(name, fields.toString());
        yield name;
      }
      case ENUM -> {
        definitions.put(
            name, "enum " + name + " {" + String.join(", ", schema.getEnumSymbols()) + "}");
        yield name;
      }
      case ARRAY -> "list<" + spell(schema.getElementType(), definitions) + ">";
      case MAP -> "map<string, " + spell(schema.getValueType(), definitions) + ">";
      case BOOLEAN -> "bool";
      case INT -> "i32";
      case LONG -> "i64";
      case FLOAT -> "double";
      default -> name;
    };
  }

  private static byte wire(Schema declared) {
    return switch (nonNull(declared).getType()) {
      case RECORD -> TType.STRUCT;
      case ARRAY -> TType.LIST;
      case MAP -> TType.MAP;
      case BOOLEAN -> TType.BOOL;
      case INT, ENUM -> TType.I32;
      case LONG -> TType.I64;
      case FLOAT, DOUBLE -> TType.DOUBLE;
      default -> TType.STRING;
    };
  }

  private static Schema nonNull(Schema schema) {
    return schema.isUnion() ? schema.getTypes().get(1) : schema;
  }
}
