package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DynamicMessage;
import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import example.old.Order;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values that hold other records' parts, in maps too, and that are read back from state. */
class AggregatesTest extends Fixture {
  private static final String STATE = "app-store-changelog";
  private static final UnknownFields NONE = UnknownFields.none();

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 100) / 10);
  }

  /** Orders of both versions, each as the newer class reads it. */
  private List<Map.Entry<byte[], example.next.Order>> randomOrders(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    int older = source("in-value", "old", "order");
    int newer = source("in-value", "next", "order");
    List<Map.Entry<byte[], example.next.Order>> orders = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      boolean old = random.nextBoolean();
      byte[] body =
          new RandomMessages(random)
              .message(old ? Order.getDescriptor() : example.next.Order.getDescriptor())
              .toByteArray();
      orders.add(Map.entry(framed(old ? older : newer, body), example.next.Order.parseFrom(body)));
    }
    return orders;
  }

  private static <T> T stored(Serde<T> serde, T value) {
    return serde.deserializer().deserialize(STATE, serde.serializer().serialize(STATE, value));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void wrappedAggregateKeepsItsPartsThroughState(int seed) throws IOException {
    Carried<Order> all = Carried.of(Order.getDefaultInstance());
    var expected = example.next.Order.newBuilder();

    for (var input : randomOrders(seed)) {
      Order order = read(carrying(Order.class), input.getKey());
      all =
          stored(
              wrapping(Order.class),
              all.map(
                  o ->
                      o.toBuilder()
                          .addAllItems(order.getItemsList())
                          .putAllExtras(order.getExtrasMap())
                          .build()));
      expected
          .addAllItems(input.getValue().getItemsList())
          .putAllExtras(input.getValue().getExtrasMap());
    }

    assertThat(arrived(write(wrapping(Order.class), all))).isEqualTo(expected.build());
  }

  @Default("NEW")
  enum Status {
    PAID,
    NEW
  }

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Entry(
      @Tag(1) int qty,
      @Tag(3) Status status,
      @Tag(6) Map<String, Item> extras,
      UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Wide(
      @Tag(7) String card,
      @Tag(9) Instant at,
      @Tag(10) List<Long> deltas,
      @Tag(11) List<Status> history,
      @Tag(12) double rate,
      @Tag(14) Integer priority,
      @Tag(16) Map<Integer, Status> steps,
      @Tag(17) List<Integer> codes,
      UnknownFields unknown) {}

  record Pile(@Tag(1) List<Wide> orders, UnknownFields unknown) {}

  @ParameterizedTest
  @MethodSource("seeds")
  void recordTakenOutOfAnAggregateMeansTheSameToItsWritersClass(int seed) throws IOException {
    var body =
        new RandomMessages(new Random(seed * 7919L)).message(example.next.Order.getDescriptor());
    Wide order =
        read(carrying(Wide.class), framed(source("in-value", "next", "order"), body.toByteArray()));

    Wide back = stored(carrying(Pile.class), new Pile(List.of(order), NONE)).orders().get(0);
    DynamicMessage alone = byRegistry(write(carrying(Wide.class), back));

    assertThat(back).usingRecursiveComparison().ignoringFields("unknown").isEqualTo(order);
    assertThat(example.next.Order.parseFrom(alone.toByteString()))
        .isEqualTo(example.next.Order.parseFrom(body.toByteString()));
  }

  record Bill(
      @Tag(7) @Nullable String card, @Tag(14) @Nullable Integer priority, UnknownFields unknown) {}

  record Bills(@Tag(1) List<Bill> bills, UnknownFields unknown) {}

  @Test
  void settingAMemberStillClearsTheCarriedOneAfterState() {
    int id =
        proto3(
            "in-value", "message Bill { oneof payment { string card = 7; string wallet = 8; } }");
    Bill bill = read(carrying(Bill.class), framed(id, "42 01 58"));

    Bills empty = stored(carrying(Bills.class), new Bills(List.of(), NONE));

    for (UnknownFields before : List.of(NONE, empty.unknown())) {
      Bill back = stored(carrying(Bills.class), new Bills(List.of(bill), before)).bills().get(0);

      assertThat(shown(write(carrying(Bill.class), back))).isEqualTo("wallet: \"X\"");
      assertThat(shown(write(carrying(Bill.class), new Bill("visa", null, back.unknown()))))
          .isEqualTo("card: \"visa\"");
    }
  }

  @Test
  void wrapperGoesIntoAnAggregateThatWasStoredEmpty() {
    int id =
        proto3(
            "in-value",
            "import \"google/protobuf/wrappers.proto\"; message Bill { google.protobuf.Int32Value priority = 14; }");
    Bill bill = read(carrying(Bill.class), framed(id, "72 02 08 05"));
    Bills empty = stored(carrying(Bills.class), new Bills(List.of(), NONE));

    Bills one = stored(carrying(Bills.class), new Bills(List.of(bill), empty.unknown()));

    assertThat(one.bills()).extracting(Bill::priority).containsExactly(5);
  }

  record Hash(@Tag(1) long bits, @Tag(2) Map<Integer, Long> parts, UnknownFields unknown) {}

  record Hashes(@Tag(1) List<Hash> hashes, UnknownFields unknown) {}

  @Test
  void unsignedNumberStaysUnsigned() {
    int id = proto3("in-value", "message Hash { uint64 bits = 1; map<uint32, sint64> parts = 2; }");
    Hash hash =
        read(
            carrying(Hash.class),
            framed(id, "08 ff ff ff ff ff ff ff ff ff 01 12 08 08 ff ff ff ff 0f 10 01"));

    Hashes back = stored(carrying(Hashes.class), new Hashes(List.of(hash), NONE));

    assertThat(shown(write(carrying(Hashes.class), back)))
        .isEqualTo("hashes { bits: 18446744073709551615 parts { key: 4294967295 value: -1 } }");
  }

  @Test
  void zeroThatTheWriterSetIsStillSetAfterState() {
    int id = proto3("in-value", "message Order { optional int32 qty = 1; }");
    Order order = read(carrying(Order.class), framed(id, "08 00"));

    Order item =
        read(
            carrying(Order.class),
            framed(
                proto3(
                    "items-value",
                    "message Order { repeated Item items = 5; message Item { optional string sku = 1; } }"),
                "2a 02 0a 00"));
    Order both = stored(carrying(Order.class), order.toBuilder().mergeFrom(item).build());

    assertThat(shown(write(carrying(Order.class), both))).isEqualTo("qty: 0 items { sku: \"\" }");
  }

  record Ledger(@Tag(1) Map<Integer, Entry> entries, UnknownFields unknown) {}

  @ParameterizedTest
  @MethodSource("seeds")
  void recordAggregateKeepsItsPartsThroughState(int seed) throws IOException {
    Ledger ledger = new Ledger(Map.of(), NONE);
    List<example.next.Order> expected = new ArrayList<>();

    for (var input : randomOrders(seed)) {
      Entry order = read(carrying(Entry.class), input.getKey());
      Map<String, Item> moved = new HashMap<>();
      order.extras().forEach((key, item) -> moved.put(key + "!", item));
      Map<Integer, Entry> entries = new HashMap<>(ledger.entries());
      entries.put(expected.size(), new Entry(7, order.status(), moved, order.unknown()));
      ledger = stored(carrying(Ledger.class), new Ledger(entries, ledger.unknown()));

      var edited = input.getValue().toBuilder().setQty(7).clearExtras();
      input.getValue().getExtrasMap().forEach((key, item) -> edited.putExtras(key + "!", item));
      expected.add(edited.build());
    }

    assertDeclared(write(carrying(Ledger.class), ledger));
    for (int i = 0; i < expected.size(); i++) {
      byte[] alone =
          carrying(Entry.class).serializer().serialize("entries", ledger.entries().get(i));
      assertThat(example.next.Order.parseFrom(byRegistry(alone).toByteString()))
          .isEqualTo(expected.get(i));
      assertDeclared(alone);
    }
  }

  @Test
  void mapEntryThatALaterOneReplacedDoesNotReturn() throws IOException {
    ByteString body =
        order("extras { key: 'k' value { warehouse: 'old' } }")
            .toByteString()
            .concat(order("extras { key: 'k' value { sku: 's' } }").toByteString());
    byte[] in = framed(source("in-value", "next", "order"), body.toByteArray());
    byte[] expected = order("extras { key: 'k' value { sku: 's' } }").toByteArray();

    assertThat(body(republish(wrapping(Entry.class), in, c -> c.without("extras.warehouse"))))
        .isEqualTo(expected);
    assertThat(
            arrived(republish(wrapping(Order.class), in, c -> c.without("extras.warehouse")))
                .toByteArray())
        .isEqualTo(expected);
  }
}
