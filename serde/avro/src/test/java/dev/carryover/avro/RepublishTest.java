package dev.carryover.avro;

import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** The main job, through each kind of value: change the id, and every other byte arrives. */
class RepublishTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { string id; string? note = null; Status status; array<Item> items; }
          enum Status { OTHER, NEW, REFUNDED } = OTHER;
          record Item { string sku; string warehouse = ""; }
          """);
  private static final Schema READER =
      schema(
          """
          record Order { string id; Status status; array<Item> items; }
          enum Status { OTHER, NEW } = OTHER;
          record Item { string sku; }
          """);

  @Default("OTHER")
  enum Status {
    OTHER,
    NEW
  }

  record Item(String sku, UnknownFields unknown) {}

  record Order(String id, Status status, List<Item> items, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void javaRecord() {
    check(topics.serde(Order.class), o -> new Order("b", o.status(), o.items(), o.unknown()));
  }

  @Test
  void javaRecordWithRebuiltItems() {
    check(
        topics.serde(Order.class),
        o ->
            new Order(
                "b",
                o.status(),
                o.items().stream().map(i -> new Item(i.sku(), i.unknown())).toList(),
                o.unknown()));
  }

  @Test
  void genericRecordChangedInPlace() {
    check(topics.generic(READER), RepublishTest::withNewId);
  }

  @Test
  void genericRecordCopiedDeeply() {
    check(topics.generic(READER), o -> withNewId(GenericData.get().deepCopy(o.getSchema(), o)));
  }

  @Test
  void genericRecordFromBuilder() {
    check(
        topics.generic(READER),
        o -> new GenericRecordBuilder((GenericData.Record) o).set("id", "b").build());
  }

  @Test
  void wrappedRecordEdited() {
    check(
        topics.wrapping(GenericRecord.class, "carryover.value.schema", READER.toString()),
        (Carried<GenericRecord> o) -> o.edit(copy -> copy.put("id", "b")));
  }

  @Test
  void generatedClassChangedInPlace() {
    check(
        topics.serde(shop.generated.Order.class),
        o -> {
          o.setId("b");
          return o;
        });
  }

  @Test
  void generatedClassFromBuilder() {
    check(
        topics.serde(shop.generated.Order.class),
        o -> shop.generated.Order.newBuilder(o).setId("b").build());
  }

  @Test
  void wrappedGeneratedClassEdited() {
    check(topics.wrapping(shop.generated.Order.class), o -> o.edit(copy -> copy.setId("b")));
  }

  private static GenericRecord withNewId(GenericRecord order) {
    order.put("id", "b");
    return order;
  }

  private <T> void check(Serde<T> serde, UnaryOperator<T> change) {
    for (String status : List.of("NEW", "REFUNDED")) {
      byte[] in = order("a", status);
      assertThat(republish(serde, in)).isEqualTo(in);
      assertThat(republish(serde, in, change)).isEqualTo(order("b", status));
    }
  }

  private byte[] order(String id, String status) {
    String items = "[{sku:'x',warehouse:'north'},{sku:'y',warehouse:'south'}]";
    return topics.message(
        WRITER, "{id:'%s',note:'gift',status:'%s',items:%s}".formatted(id, status, items));
  }
}
