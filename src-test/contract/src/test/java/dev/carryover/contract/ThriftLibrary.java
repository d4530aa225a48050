package dev.carryover.contract;

import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * libthrift reads the body. It has no parser, so names are picked from the lines of the IDL.
 *
 * @param marker the byte that names the protocol in a record
 */
record ThriftLibrary(TProtocolFactory protocol, int marker) implements Library {
  private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();
  private static final String BODY = " \\{((?:[^{}]++|\\{})*+)";
  private static final String STRUCT = "struct (\\w+)" + BODY;
  private static final String FIELD = ": (?:optional |required )?(\\w+<.*>|\\S+) (\\w+)";

  @Override
  public SchemaText schema(Shape shape) {
    StringBuilder text = new StringBuilder("namespace * shop\n");
    for (Type definition : shape.definitions()) {
      if (definition instanceof Shape struct) {
        text.append("struct %s {\n".formatted(struct.name()));
        for (Field field : struct.fields()) {
          String presence = field.type() == Type.Text.REQUIRED ? "required" : "optional";
          text.append(
              "  %d: %s %s %s\n"
                  .formatted(field.tag(), presence, nameOf(field.type()), field.name()));
        }
      } else if (definition instanceof Symbols symbols) {
        text.append("enum State {\n");
        for (String name : symbols.names()) {
          text.append("  %s = %d\n".formatted(name, symbols.names().indexOf(name)));
        }
      }
      text.append("}\n");
    }
    return new SchemaText("THRIFT", text.toString());
  }

  private static String nameOf(Type type) {
    if (type instanceof Shape shape) {
      return shape.name();
    } else if (type instanceof ListOf) {
      return "list<%s>".formatted(nameOf(type.element()));
    } else if (type instanceof MapOf) {
      return "map<string, %s>".formatted(nameOf(type.element()));
    }
    return type instanceof Symbols ? "State" : "string";
  }

  private static byte wireOf(Type type) {
    if (type instanceof Shape) {
      return TType.STRUCT;
    } else if (type instanceof ListOf) {
      return TType.LIST;
    } else if (type instanceof MapOf) {
      return TType.MAP;
    }
    return type instanceof Symbols ? TType.I32 : TType.STRING;
  }

  @Override
  public byte[] write(Shape shape, Map<String, ?> value) throws TException {
    var out = new ByteArrayOutputStream();
    out.write(marker);
    out.write(0);
    write(protocol.getProtocol(new TIOStreamTransport(out)), shape, value);
    return out.toByteArray();
  }

  private static void write(TProtocol out, Type type, Object value) throws TException {
    if (type instanceof Shape shape) {
      out.writeStructBegin(new TStruct());
      for (Map.Entry<String, Object> member : Trees.members(value).entrySet()) {
        Field field = shape.field(member.getKey());
        out.writeFieldBegin(new TField("", wireOf(field.type()), (short) field.tag()));
        write(out, field.type(), member.getValue());
      }
      out.writeFieldStop();
      out.writeStructEnd();
    } else if (value instanceof List<?> items) {
      out.writeListBegin(new TList(wireOf(type.element()), items.size()));
      for (Object item : items) {
        write(out, type.element(), item);
      }
    } else if (value instanceof Map<?, ?> entries) {
      out.writeMapBegin(new TMap(TType.STRING, wireOf(type.element()), entries.size()));
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        out.writeString((String) entry.getKey());
        write(out, type.element(), entry.getValue());
      }
    } else if (type instanceof Symbols symbols) {
      out.writeI32(symbols.names().indexOf((String) value));
    } else {
      out.writeString((String) value);
    }
  }

  @Override
  public Object read(SchemaText writer, SchemaText reader, byte[] body) throws TException {
    if (body[0] != marker) {
      throw new TException("the record names another protocol");
    }
    TProtocol in = reading(new TMemoryInputTransport(body, 2, body.length - 2));
    String struct = matches(STRUCT, writer.text()).toList().get(body[1]).group(1);
    return new Reading(reader.text(), in, reader.equals(writer)).read(TType.STRUCT, struct);
  }

  /** libthrift checks a container's size against the bytes left, and knows no size for a uuid. */
  private TProtocol reading(TTransport body) {
    return protocol instanceof TCompactProtocol.Factory
        ? new TCompactProtocol(body) {
          @Override
          public int getMinSerializedSize(byte type) throws TTransportException {
            return type == TType.UUID ? 16 : super.getMinSerializedSize(type);
          }
        }
        : new TBinaryProtocol(body) {
          @Override
          public int getMinSerializedSize(byte type) throws TTransportException {
            return type == TType.UUID ? 16 : super.getMinSerializedSize(type);
          }
        };
  }

  private record Reading(String idl, TProtocol in, boolean declaresAll) {
    Object read(byte wire, String type) throws TException {
      return switch (wire) {
        case TType.BOOL -> in.readBool();
        case TType.BYTE -> in.readByte();
        case TType.I16 -> in.readI16();
        case TType.DOUBLE -> in.readDouble();
        case TType.UUID -> in.readUuid();
        case TType.STRING -> in.readString();
        case TType.I64 -> in.readI64();
        case TType.I32 ->
            type.equals("i32")
                ? in.readI32()
                : find("(\\w+) = " + in.readI32() + "\\b", definition(type)).group(1);
        case TType.LIST, TType.SET -> {
          // Both protocols write a set as they do a list.
          TList header = in.readListBegin();
          List<Object> items = new ArrayList<>();
          while (items.size() < header.size) {
            items.add(read(header.elemType, find("<(.*)>", type).group(1)));
          }
          yield items;
        }
        case TType.MAP -> {
          TMap header = in.readMapBegin();
          Map<String, Object> entries = new HashMap<>();
          for (int i = 0; i < header.size; i++) {
            Object key = read(header.keyType, find("<(\\w+),", type).group(1));
            entries.put(key.toString(), read(header.valueType, find(", ?(.*)>", type).group(1)));
          }
          yield entries;
        }
        case TType.STRUCT -> struct(type);
        default -> throw new AssertionError("the contract uses no " + type);
      };
    }

    private Object struct(String type) throws TException {
      Map<String, Object> fields = new HashMap<>();
      in.readStructBegin();
      for (TField field = in.readFieldBegin();
          field.type != TType.STOP;
          field = in.readFieldBegin()) {
        Optional<MatchResult> line = matches(" " + field.id + FIELD, definition(type)).findFirst();
        if (line.isEmpty() && !declaresAll) {
          TProtocolUtil.skip(in, field.type);
        } else if (line.isEmpty()
            || fields.put(line.get().group(2), read(field.type, line.get().group(1))) != null) {
          throw new TException(
              "field %d of %s is undeclared or repeated".formatted(field.id, type));
        }
      }
      in.readStructEnd();
      for (MatchResult line : matches("required \\S+ (\\w+)\\n", definition(type)).toList()) {
        if (!fields.containsKey(line.group(1))) {
          throw new TException("%s lacks its required field %s".formatted(type, line.group(1)));
        }
      }
      return fields;
    }

    private String definition(String type) {
      return find(" " + type + BODY, idl).group(1);
    }
  }

  @Override
  public List<List<List<String>>> fieldNames(SchemaText schema) {
    return matches(STRUCT, schema.text())
        .map(struct -> matches(FIELD, struct.group(2)).map(line -> List.of(line.group(2))).toList())
        .toList();
  }

  private static MatchResult find(String pattern, String text) {
    return matches(pattern, text)
        .findFirst()
        .orElseThrow(() -> new AssertionError("no %s in %s".formatted(pattern, text)));
  }

  private static Stream<MatchResult> matches(String pattern, String text) {
    return PATTERNS.computeIfAbsent(pattern, Pattern::compile).matcher(text).results();
  }
}
