package dev.carryover.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.carryover.protobuf.ProtobufRules;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** Each format's own library, reading a record with nothing but its schema from the registry. */
enum Oracle {
  AVRO {
    @Override
    Object decode(SchemaText schema, byte[] record) throws IOException {
      return new GenericDatumReader<>(new Schema.Parser().parse(schema.text()))
          .read(null, DecoderFactory.get().binaryDecoder(record, 5, record.length - 5, null));
    }
  },
  JSON {
    @Override
    Object decode(SchemaText schema, byte[] record) throws IOException {
      return valid(schema, new ObjectMapper(), record);
    }
  },
  MSGPACK {
    @Override
    Object decode(SchemaText schema, byte[] record) throws IOException {
      return valid(schema, new ObjectMapper(new MessagePackFactory()), record);
    }
  },
  PROTOBUF {
    @Override
    Object decode(SchemaText schema, byte[] record)
        throws IOException, DescriptorValidationException {
      String serialized =
          new ProtobufRules()
              .formatted(new SchemaRules.Source(schema.text(), Map.of()), "serialized");
      FileDescriptor file =
          FileDescriptor.buildFrom(
              FileDescriptorProto.parseFrom(Base64.getDecoder().decode(serialized)),
              new FileDescriptor[0]);
      assertThat(record[5]).as("the index of the first message").isZero();
      return DynamicMessage.parseFrom(
          file.getMessageTypes().get(0), Arrays.copyOfRange(record, 6, record.length));
    }
  },
  THRIFT_COMPACT {
    @Override
    Object decode(SchemaText schema, byte[] record) throws IOException {
      return ThriftOracle.decode(schema, record, new TCompactProtocol.Factory());
    }
  },
  THRIFT_BINARY {
    @Override
    Object decode(SchemaText schema, byte[] record) throws IOException {
      return ThriftOracle.decode(schema, record, new TBinaryProtocol.Factory());
    }
  };

  abstract Object decode(SchemaText schema, byte[] record)
      throws IOException, DescriptorValidationException;

  /** The values that the schema declares and that are not empty, by path, in the order of paths. */
  String show(SchemaText schema, byte[] record) {
    Map<String, Object> values = new TreeMap<>();
    try {
      flatten("", decode(schema, record), values);
    } catch (IOException | DescriptorValidationException e) {
      throw new AssertionError(e);
    }
    return values.entrySet().stream()
        .map(entry -> entry.getKey().substring(1) + "=" + entry.getValue())
        .collect(joining(" "));
  }

  private static Object valid(SchemaText schema, ObjectMapper mapper, byte[] record)
      throws IOException {
    JsonNode tree = mapper.readTree(Arrays.copyOfRange(record, 5, record.length));
    assertThat(
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(schema.text())
                .validate(tree))
        .isEmpty();
    return new ObjectMapper().convertValue(tree, Map.class);
  }

  private static void flatten(String path, Object value, Map<String, Object> values) {
    if (value instanceof GenericRecord record) {
      record
          .getSchema()
          .getFields()
          .forEach(field -> flatten(path + "." + field.name(), record.get(field.pos()), values));
    } else if (value instanceof Message message) {
      message
          .getAllFields()
          .forEach((field, part) -> flatten(path + "." + field.getName(), part, values));
    } else if (value instanceof Map<?, ?> members) {
      members.forEach((name, part) -> flatten(path + "." + name, part, values));
    } else if (value instanceof List<?> items) {
      IntStream.range(0, items.size()).forEach(i -> flatten(path + "." + i, items.get(i), values));
    } else if (value != null && !value.toString().matches("|0|OTHER")) {
      values.put(path, value);
    }
  }
}
