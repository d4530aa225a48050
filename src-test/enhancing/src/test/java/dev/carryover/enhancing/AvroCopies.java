package dev.carryover.enhancing;

import static dev.carryover.enhancing.Marks.mark;
import static dev.carryover.enhancing.Marks.markOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.util.Utf8;
import shop.Address;
import shop.Customer;
import shop.Item;
import shop.Order;
import shop.Refusal;
import shop.Seal;
import shop.Tier;

/** What enhanced Avro classes do. It uses only the methods that every compiler option leaves. */
public final class AvroCopies {
  private static final List<String> ALL =
      List.of("order", "customer", "home", "a", "part", "b", "z", "y", "target", "refusal", "why");

  private AvroCopies() {}

  private static Item item(String mark) {
    return mark(new Item(1, null), mark); // They are all equal, but for their marks.
  }

  private static Order order() {
    Map<String, Item> gifts = new LinkedHashMap<>();
    gifts.put("z", item("z"));
    gifts.put("y", item("y"));
    Order order =
        Order.newBuilder()
            .setId(1)
            .setCustomer(mark(new Customer(2, Tier.GOLD, mark(new Address(3), "home")), "customer"))
            .setItems(List.of(mark(new Item(1, item("part")), "a"), item("b")))
            .setTarget(List.of(item("target")))
            .setRefusal(mark(Refusal.newBuilder().setItem(item("why")).build(), "refusal"))
            .setPhoto(ByteBuffer.wrap(new byte[] {1, 2}))
            .setPlaced(Instant.ofEpochMilli(5))
            .setPrice(new BigDecimal("1.50"))
            .build();
    order.put("gifts", gifts);
    return mark(order, "order");
  }

  /** The marks of a value's records, in the order in which they would be written. */
  private static List<String> marks(Object value) {
    List<String> marks = new ArrayList<>();
    if (value instanceof IndexedRecord record) {
      marks.add(markOf(record));
      record.getSchema().getFields().forEach(f -> marks.addAll(marks(record.get(f.pos()))));
    } else if (value instanceof Iterable<?> items) {
      items.forEach(item -> marks.addAll(marks(item)));
    } else if (value instanceof Map<?, ?> map) {
      map.values().forEach(item -> marks.addAll(marks(item)));
    }
    return marks;
  }

  private static void assertCopies(BiFunction<Schema, Order, Order> copier) {
    Order order = order();
    Order copy = copier.apply(Order.getClassSchema(), order);
    assertThat(copy).isNotSameAs(order).hasToString(order.toString());
    assertThat(copy.get("customer")).isNotSameAs(order.get("customer"));
    assertThat(marks(copy)).isEqualTo(ALL);
  }

  @SuppressWarnings("unchecked")
  private static List<Object> asObjects(Object list) {
    return (List<Object>) list;
  }

  public static void aBuilderFromARecord() {
    assertCopies((schema, order) -> Order.newBuilder(order).build());
  }

  public static void aBuilderFromABuilder() {
    assertCopies((schema, order) -> Order.newBuilder(Order.newBuilder(order)).build());
  }

  public static void aBuilderThatBuildsTwice() {
    Order.Builder builder = Order.newBuilder(order());
    assertThat(marks(builder.build())).isEqualTo(ALL);
    assertThat(marks(builder.setId(9).build())).isEqualTo(ALL);
  }

  public static void nestedBuilders() {
    Order.Builder builder = Order.newBuilder(order());
    builder.getCustomerBuilder().getHomeBuilder().setId(9);
    assertThat(marks(Order.newBuilder(builder).build())).isEqualTo(ALL);

    Customer other = mark(new Customer(7, Tier.PLAIN, new Address(8)), "other");
    Order moved = builder.setCustomerBuilder(Customer.newBuilder(other)).build();
    assertThat(marks(moved)).startsWith("order", "other", "", "a");
  }

  public static void aChangedRecord() {
    Order order = order();
    order.put("id", 9);
    assertThat(marks(order)).isEqualTo(ALL);
  }

  public static void newRecordsAndTheirDefaultsHaveNone() {
    Order first = Order.newBuilder().setId(1).build();
    mark(first.get("customer"), "not the default's");
    assertThat(marks(Order.newBuilder().setId(1).build())).containsExactly("", "", "");
    assertThat(marks(Order.newBuilder((Order) null).setId(1).build())).containsOnly("");
  }

  public static void anErrorsBuilders() {
    Refusal refusal = (Refusal) order().get("refusal");
    Refusal.Builder builder = Refusal.newBuilder(Refusal.newBuilder(refusal));
    assertThat(marks(builder.build())).containsExactly("refusal", "why");
    assertThat(marks(builder.clearItem().build())).containsExactly("refusal", "");
  }

  public static void deepCopyThroughTheClasssModel() {
    assertCopies((schema, order) -> order.getSpecificData().deepCopy(schema, order));
  }

  public static void deepCopyThroughTheSharedModel() {
    assertCopies((schema, order) -> SpecificData.get().deepCopy(schema, order));
    GenericData declaredGeneric = new SpecificData();
    assertCopies((schema, order) -> declaredGeneric.deepCopy(schema, order));
    assertCopies(Copier::copy);
  }

  private interface Copier {
    static Order copy(Schema schema, Order order) {
      return SpecificData.get().deepCopy(schema, order);
    }
  }

  private interface UnboundCopier {
    Order copy(SpecificData model, Schema schema, Order order);
  }

  public static void deepCopyByMethodReference() {
    assertCopies(SpecificData.get()::deepCopy);
    UnboundCopier unbound = SpecificData::deepCopy;
    assertCopies((schema, order) -> unbound.copy(SpecificData.get(), schema, order));
  }

  public static void deepCopyOfAList() {
    Schema items = Order.getClassSchema().getField("items").schema();
    assertThat(marks(SpecificData.get().deepCopy(items, order().get("items"))))
        .containsExactly("a", "part", "b");
  }

  private static final class CountingModel extends SpecificData {
    int records;

    @Override
    public Object newRecord(Object old, Schema schema) {
      records++;
      return new Item();
    }
  }

  public static void deepCopyThroughAnApplicationsOwnModel() {
    CountingModel model = new CountingModel();
    Schema items = Order.getClassSchema().getField("items").schema();
    assertThat(marks(model.deepCopy(items, order().get("items"))))
        .containsExactly("a", "part", "b");
    assertThat(model.records).isEqualTo(3);
  }

  public static void deepCopyStillConvertsToAndFromGenericRecords() {
    Schema schema = Item.getClassSchema();
    Object generic = GenericData.get().deepCopy(schema, (Object) item("a"));
    assertThat(generic).isInstanceOf(GenericData.Record.class);
    assertThat(((GenericRecord) generic).get("id")).isEqualTo(1);
    assertThat(new Item().getSpecificData().deepCopy(schema, generic)).isEqualTo(item("a"));
  }

  public static void aCopySharesNothingThatCanChange() {
    Order order = order();
    order.put("note", new Utf8("note"));
    Order copy = Order.newBuilder(order).build();
    String before = copy.toString();

    if (order.get("note") instanceof Utf8 note) {
      note.set("changed");
    }
    ((ByteBuffer) order.get("photo")).put(0, (byte) 9);
    ((Seal) order.get("seal")).bytes()[0] = 9;
    ((Map<?, ?>) order.get("gifts")).clear();
    ((Item) ((List<?>) order.get("items")).get(0)).put("id", 9);

    assertThat(copy).hasToString(before);
  }

  /** The serde reads lists and maps of scalars lazily, and these are copied undecoded. */
  public static void listsAndMapsThatWereReadChangeOnTheirOwn() {
    Order written = Order.newBuilder().setId(1).build();
    written.put("tags", List.of("a", "b"));
    written.put("counts", List.of(1L, 2L));
    written.put("weights", List.of(1.5, 2.5));
    written.put("labels", Map.of("a", 1));
    var config = Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
    try (var serde = CarryoverSerde.of(Order.class, config)) {
      byte[] bytes = serde.serializer().serialize("orders", written);
      Order read = serde.deserializer().deserialize("orders", bytes);
      Order untouched = Order.newBuilder(read).build();
      Order changed = Order.newBuilder(read).build();

      for (Order order : List.of(changed, read)) {
        assertThat(order).hasToString(written.toString());
        for (String list : List.of("tags", "counts", "weights")) {
          ((List<?>) order.get(list)).remove(0);
        }
        ((Map<?, ?>) order.get("labels")).clear();
      }
      Order copyOfChanged = Order.newBuilder(changed).build();
      String expected = changed.toString();
      ((List<?>) changed.get("weights")).clear();
      Collections.fill(asObjects(changed.get("counts")), 9L);

      assertThat(serde.serializer().serialize("orders", untouched)).isEqualTo(bytes);
      byte[] again = serde.serializer().serialize("orders", copyOfChanged);
      assertThat(serde.deserializer().deserialize("orders", again)).hasToString(expected);
    }
  }

  public static void aRecordThatAvroRefillsLosesItsOldFields() throws IOException {
    Item used = item("old");
    assertThat(Item.getDecoder().decode(new Item(2, null).toByteBuffer(), used)).isSameAs(used);
    assertThat(markOf(used)).isEmpty();
  }

  public static void avrosFastReaderStaysOn() {
    assertThat(new Item().getSpecificData().isFastReaderEnabled()).isTrue();
  }

  public static void avrosListOfTrustedClassesIsNotWidened() {
    Order.newBuilder(order()).build();
    assertThatThrownBy(() -> new SpecificData().getClass(Order.getClassSchema()))
        .isInstanceOf(SecurityException.class);
    assertThatThrownBy(() -> new Item().getSpecificData().getClass(Order.getClassSchema()))
        .isInstanceOf(SecurityException.class);
  }
}
