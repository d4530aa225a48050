package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;

/** libthrift reads the body. It has no parser, so names are picked from the lines of the IDL. */
record ThriftOracle(String idl, TProtocol in) {
  static Object decode(SchemaText schema, byte[] record, TProtocolFactory protocol)
      throws IOException {
    assertThat(record[6]).as("the position of the first struct").isZero();
    try {
      TProtocol in = protocol.getProtocol(new TMemoryInputTransport(record, 7, record.length - 7));
      return new ThriftOracle(schema.text(), in)
          .read(TType.STRUCT, find("struct (\\w+)", schema.text()).group(1));
    } catch (TException e) {
      throw new IOException(e);
    }
  }

  private Object read(byte wire, String type) throws TException {
    return switch (wire) {
      case TType.STRING -> in.readString();
      case TType.I64 -> in.readI64();
      case TType.I32 ->
          type.equals("i32")
              ? in.readI32()
              : find("(\\w+) = " + in.readI32() + "\n", definition(type)).group(1);
      case TType.LIST -> {
        TList header = in.readListBegin();
        List<Object> items = new ArrayList<>();
        while (items.size() < header.size) {
          items.add(read(header.elemType, find("<(.*)>", type).group(1)));
        }
        in.readListEnd();
        yield items;
      }
      case TType.STRUCT -> {
        Map<String, Object> fields = new HashMap<>();
        in.readStructBegin();
        for (TField field = in.readFieldBegin();
            field.type != TType.STOP;
            field = in.readFieldBegin()) {
          Matcher line = find(" " + field.id + ": (?:optional )?(\\S+) (\\w+)", definition(type));
          fields.put(line.group(2), read(field.type, line.group(1)));
        }
        in.readStructEnd();
        yield fields;
      }
      default -> throw new AssertionError("the contract uses no " + type);
    };
  }

  private String definition(String type) {
    return find(" " + type + " \\{([^}]*)", idl).group(1);
  }

  private static Matcher find(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return matcher;
  }
}
