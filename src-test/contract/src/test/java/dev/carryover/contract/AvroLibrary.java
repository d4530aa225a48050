package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.contract.Type.Text;
import dev.carryover.registry.SchemaText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

final class AvroLibrary implements Library {
  private static final Map<String, Schema> PARSED = new ConcurrentHashMap<>();

  @Override
  public SchemaText schema(Shape shape) {
    return new SchemaText("AVRO", schemaOf(shape).toString());
  }

  static Schema schemaOf(Type type) {
    if (type instanceof Shape shape) {
      List<Schema.Field> fields = shape.fields().stream().map(AvroLibrary::fieldOf).toList();
      return Schema.createRecord(shape.name(), null, "shop", false, fields);
    } else if (type instanceof Symbols symbols) {
      return Schema.createEnum("State", null, "shop", symbols.names(), symbols.names().get(0));
    } else if (type instanceof ListOf) {
      return Schema.createArray(schemaOf(type.element()));
    } else if (type instanceof MapOf) {
      return Schema.createMap(schemaOf(type.element()));
    }
    return Schema.create(Schema.Type.STRING);
  }

  private static Schema.Field fieldOf(Field field) {
    Schema schema = schemaOf(field.type());
    Object absent =
        switch (schema.getType()) {
          case ARRAY -> List.of();
          case MAP -> Map.of();
          case ENUM -> schema.getEnumDefault();
          default -> "";
        };
    if (field.type() == Text.NULLABLE || field.type() instanceof Shape) {
      schema = Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
      absent = Schema.Field.NULL_DEFAULT_VALUE;
    }
    Schema.Field result =
        new Schema.Field(field.name(), schema, null, field.type() == Text.REQUIRED ? null : absent);
    field.aliases().forEach(result::addAlias);
    return result;
  }

  @Override
  public byte[] write(Shape shape, Map<String, ?> value) throws IOException {
    var out = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schemaOf(shape))
        .write(datum(shape, value), EncoderFactory.get().directBinaryEncoder(out, null));
    return out.toByteArray();
  }

  private static Object datum(Type type, Object value) {
    if (type instanceof Shape shape) {
      GenericRecord record = new GenericData.Record(schemaOf(shape));
      Trees.members(value)
          .forEach((name, part) -> record.put(name, datum(shape.field(name).type(), part)));
      return record;
    } else if (type instanceof Symbols) {
      return new GenericData.EnumSymbol(schemaOf(type), value);
    }
    return type instanceof Text ? value : Trees.each(value, part -> datum(type.element(), part));
  }

  @Override
  public Object read(SchemaText writer, SchemaText reader, byte[] body) throws IOException {
    // Avro 1.12.2 takes a list's least size from the reader's schema, and so refuses valid bodies.
    int padding = 1000;
    var bytes = new ByteArrayInputStream(Arrays.copyOf(body, body.length + padding));
    BinaryDecoder in = DecoderFactory.get().directBinaryDecoder(bytes, null);
    Object datum =
        new GenericDatumReader<>(parsed(writer), parsed(reader), new GenericData()).read(null, in);
    assertThat(bytes.available()).as("the body is used up").isEqualTo(padding);
    return tree(datum);
  }

  private static Schema parsed(SchemaText schema) {
    return PARSED.computeIfAbsent(schema.text(), text -> new Schema.Parser().parse(text));
  }

  private static Object tree(Object datum) {
    if (datum instanceof GenericRecord record) {
      Map<String, Object> members = new HashMap<>();
      for (Schema.Field field : record.getSchema().getFields()) {
        members.put(field.name(), tree(record.get(field.pos())));
      }
      return members;
    }
    return datum instanceof List || datum instanceof Map
        ? Trees.each(datum, AvroLibrary::tree)
        : datum;
  }

  @Override
  public List<List<List<String>>> fieldNames(SchemaText schema) {
    Schema.Parser parser = new Schema.Parser();
    parser.parse(schema.text());
    return parser.getTypes().values().stream()
        .filter(type -> type.getType() == Schema.Type.RECORD)
        .map(type -> type.getFields().stream().map(AvroLibrary::namesOf).toList())
        .toList();
  }

  private static List<String> namesOf(Schema.Field field) {
    return Stream.concat(Stream.of(field.name()), field.aliases().stream()).toList();
  }
}
