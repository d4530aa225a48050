package dev.carryover.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** The main job, through each kind of value: change the id, and every other byte arrives. */
class RepublishTest {
  private static final Schema WRITER =
      new Schema.Parser()
          .parse(
              """
              {"type":"record","name":"Order","namespace":"shop","fields":[
                {"name":"id","type":"string"},
                {"name":"note","type":["null","string"],"default":null},
                {"name":"status","type":{"type":"enum","name":"Status","symbols":["OTHER","NEW","REFUNDED"],"default":"OTHER"}},
                {"name":"items","type":{"type":"array","items":{"type":"record","name":"Item","fields":[
                  {"name":"sku","type":"string"},{"name":"warehouse","type":"string","default":""}]}}}]}
              """);
  private static final String READER =
      """
      {"type":"record","name":"Order","namespace":"shop","fields":[
        {"name":"id","type":"string"},
        {"name":"status","type":{"type":"enum","name":"Status","symbols":["OTHER","NEW"],"default":"OTHER"}},
        {"name":"items","type":{"type":"array","items":{"type":"record","name":"Item","fields":[
          {"name":"sku","type":"string"}]}}}]}
      """;

  @Default("OTHER")
  enum Status {
    OTHER,
    NEW
  }

  record Item(String sku) {}

  record Order(String id, Status status, List<Item> items, UnknownFields unknown) {}

  private final Map<String, Object> config =
      new HashMap<>(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));
  private final int id =
      SchemaRegistry.open(config).register("in-value", new SchemaText("AVRO", WRITER.toString()));

  @Test
  void javaRecord() {
    check(
        CarryoverSerde.of(Order.class, config),
        o -> new Order("b", o.status(), o.items(), o.unknown()));
  }

  @Test
  void javaRecordWithRebuiltItems() {
    check(
        CarryoverSerde.of(Order.class, config),
        o ->
            new Order(
                "b",
                o.status(),
                o.items().stream().map(i -> new Item(i.sku())).toList(),
                o.unknown()));
  }

  @Test
  void genericRecordChangedInPlace() {
    config.put("carryover.value.schema", READER);
    check(CarryoverSerde.of(GenericRecord.class, config), RepublishTest::withNewId);
  }

  @Test
  void genericRecordCopiedDeeply() {
    config.put("carryover.value.schema", READER);
    check(
        CarryoverSerde.of(GenericRecord.class, config),
        o -> withNewId(GenericData.get().deepCopy(o.getSchema(), o)));
  }

  @Test
  void genericRecordFromBuilder() {
    config.put("carryover.value.schema", READER);
    check(
        CarryoverSerde.of(GenericRecord.class, config),
        o -> new GenericRecordBuilder((GenericData.Record) o).set("id", "b").build());
  }

  @Test
  void wrappedRecordEdited() {
    config.put("carryover.value.schema", READER);
    check(
        CarryoverSerde.wrapping(GenericRecord.class, config),
        (Carried<GenericRecord> o) -> o.edit(copy -> copy.put("id", "b")));
  }

  @Test
  void generatedClassChangedInPlace() {
    check(
        CarryoverSerde.wrapping(shop.generated.Order.class, config),
        o -> {
          o.value().setId("b");
          return o;
        });
  }

  private static GenericRecord withNewId(GenericRecord order) {
    order.put("id", "b");
    return order;
  }

  private <T> void check(Serde<T> serde, UnaryOperator<T> change) {
    for (String status : List.of("NEW", "REFUNDED")) {
      byte[] in = order("a", status);
      assertThat(serde.serializer().serialize("out", serde.deserializer().deserialize("in", in)))
          .isEqualTo(in);
      assertThat(
              serde
                  .serializer()
                  .serialize("out", change.apply(serde.deserializer().deserialize("in", in))))
          .isEqualTo(order("b", status));
    }
  }

  private byte[] order(String orderId, String status) {
    String json =
        """
        {"id":"%s","note":{"string":"gift"},"status":"%s","items":[{"sku":"x","warehouse":"north"},{"sku":"y","warehouse":"south"}]}
        """
            .formatted(orderId, status);
    try {
      Object value =
          new GenericDatumReader<>(WRITER)
              .read(null, DecoderFactory.get().jsonDecoder(WRITER, json));
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
      new GenericDatumWriter<>(WRITER)
          .write(value, EncoderFactory.get().directBinaryEncoder(out, null));
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
