package dev.carryover.languages;

import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRegistry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;

/** A registry of its own, with a producer that knows more fields than the tested classes do. */
public final class Topics implements AutoCloseable {
  private static final int HEADER = 5;

  @SchemaName("Order")
  public record NewOrder(
      @Tag(1) String id,
      @Tag(2) String status,
      @Tag(3) List<NewItem> items,
      @Tag(90) @Default("") String ssn,
      UnknownFields unknown) {}

  @SchemaName("Item")
  public record NewItem(
      @Tag(1) String sku, @Tag(90) @Default("") String serial, UnknownFields unknown) {}

  private final Map<String, Object> config;
  private final SchemaRegistry registry;

  public Topics(String format) {
    config =
        Map.of("schema.registry.url", "mock://" + UUID.randomUUID(), "carryover.format", format);
    registry = SchemaRegistry.open(config);
  }

  public static List<String> formats() {
    return List.of("avro", "json", "protobuf", "thrift-compact");
  }

  /** An order with an unknown field of its own, and one in its item. */
  public static NewOrder newOrder(String status) {
    UnknownFields none = UnknownFields.none();
    return new NewOrder("o1", status, List.of(new NewItem("mug", "S1", none)), "secret", none);
  }

  public byte[] write(String topic, Object value) {
    try (var serializer = new CarryoverSerializer<>()) {
      serializer.configure(config, false);
      return serializer.serialize(topic, value);
    }
  }

  public <T> T read(Class<T> type, byte[] record) {
    try (var serde = serde(type)) {
      return serde.deserializer().deserialize("in", record);
    }
  }

  public <T> CarryoverSerde<T> serde(Class<T> type) {
    return CarryoverSerde.of(type, config);
  }

  /** What Apache Avro reads, with the schema that was registered for the record. */
  public GenericRecord readWithAvro(byte[] record) throws IOException {
    int id = ByteBuffer.wrap(record).getInt(1);
    Schema schema = new Schema.Parser().parse(registry.schema(id).orElseThrow().text());
    return new GenericDatumReader<GenericRecord>(schema)
        .read(
            null, DecoderFactory.get().binaryDecoder(record, HEADER, record.length - HEADER, null));
  }

  /**
   * Each field of an Avro record's schema, as {@code name: type} or {@code name: type = default}.
   */
  public static List<String> describe(GenericRecord record) {
    return record.getSchema().getFields().stream().map(Topics::describe).toList();
  }

  private static String describe(Schema.Field field) {
    Object given =
        field.defaultVal() instanceof byte[] bytes ? Arrays.toString(bytes) : field.defaultVal();
    return field.name()
        + ": "
        + describe(field.schema())
        + (given == null ? "" : " = " + (given == Schema.NULL_VALUE ? "null" : given));
  }

  private static String describe(Schema schema) {
    return switch (schema.getType()) {
      case UNION -> String.join("|", schema.getTypes().stream().map(Topics::describe).toList());
      case ARRAY -> "[" + describe(schema.getElementType()) + "]";
      case MAP -> "{" + describe(schema.getValueType()) + "}";
      default ->
          schema.getLogicalType() == null ? schema.getName() : schema.getLogicalType().getName();
    };
  }

  @Override
  public void close() {
    registry.close();
  }
}
