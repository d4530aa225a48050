package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.children;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericArray;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the application has not touched is copied as bytes, which it must never be able to tell. */
@SuppressWarnings("UnusedMethod") // The serde calls them.
class CopiedPartsTest {
  private static final Schema ORDER =
      schema(
          """
          record Order { string id; string gift; long total; Card card; array<Item> items;
            bytes seal; Card? spare; map<Item> extras; int rank; }
          record Card { string number; string bank; int pin; }
          record Item { string sku; string shelf; int count; }""");
  private static final String OLDER =
      """
      record Order { map<Item> extras; Card? spare; bytes seal; long total; array<Item> items;
        Card card; string id; }
      record Card { int pin; string number; } record Item { int count; string sku; }""";
  private static final String VALUES =
      """
      {id: 'o', gift: 'g', total: 5000000000, card: {number: '12', bank: 'b', pin: 7},
       items: [{sku: 'a', shelf: 's', count: 1}, {sku: 'b', shelf: 't', count: 2}], seal: 'xy',
       spare: {number: '34', bank: 'c', pin: 8}, extras: {k: {sku: 'c', shelf: 'u', count: 3}},
       rank: 9}""";

  /** More than it takes for a part that the application reads to be decoded at once. */
  private static final int RECORDS = 1500;

  private static final List<Consumer<GenericRecord>> EDITS =
      List.of(
          order -> order.put("id", "a longer id than fits in the four words of a short copy"),
          order -> ((Utf8) order.get("id")).set("changed"),
          order -> order.put("total", 1L),
          order -> ((ByteBuffer) order.get("seal")).put(0, (byte) 1),
          order -> ((Utf8) child(order, "card").get("number")).set(""),
          order -> child(order, "card").put("pin", 100_000),
          order -> children(order, "items").get(0).put("count", -1),
          order -> children(order, "items").add(children(order, "items").get(0)),
          order -> ((Map<?, ?>) order.get("extras")).clear(),
          order -> order.put("spare", null),
          order -> order.put("spare", order.get("card")),
          order -> order.put("gift", "unknown to the older reader"),
          order -> child(order, "card").put("bank", "and so is this"),
          order -> order.get("items"));

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(ORDER, VALUES);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void editsOfAGenericRecordMatchApacheAvrosInEarlyAndLateRecords(boolean older) {
    var serde = older ? topics.generic(schema(OLDER)) : topics.serde(GenericRecord.class);
    Random random = new Random(1);
    for (int i = 0; i < RECORDS; i++) {
      byte[] buffer = in.clone();
      GenericRecord order = read(serde, buffer);
      Arrays.fill(buffer, (byte) -1);
      GenericRecord model = (GenericRecord) topics.oracle(in, ORDER);
      // Last to first, since the first puts a String, which the second could not change.
      for (int edit = EDITS.size() - 1; edit >= 0; edit--) {
        if (random.nextInt(5) == 0) {
          EDITS.get(edit).accept(order);
          EDITS.get(edit).accept(model);
        }
      }

      assertThat(topics.oracle(write(serde, order), ORDER)).isEqualTo(model);
    }
  }

  @Test
  void aPartFromAnotherMessageBringsItsOwnFields() {
    var serde = topics.generic(schema(OLDER));
    byte[] other = topics.message(ORDER, VALUES.replace("'b', pin", "'other', pin"));
    for (int i = 0; i < 3; i++) {
      GenericRecord order = read(serde, in);
      order.put("card", read(serde, other).get("card"));

      assertThat(topics.oracle(write(serde, order), ORDER)).isEqualTo(topics.oracle(other, ORDER));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void avrosCopyConstructorGetsEveryField(boolean deep) {
    var serde = topics.serde(GenericRecord.class);
    GenericRecord copy = new GenericData.Record((GenericData.Record) read(serde, in), deep);

    assertThat(child(copy, "card").get("pin")).isEqualTo(7);
    assertThat(copy).isEqualTo(topics.oracle(in, ORDER));
    child(copy, "spare").put("pin", 1);
    topics.assertHolds(write(serde, copy), VALUES.replace("pin: 8", "pin: 1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void changesThroughAShallowCopyShowInTheOriginal(boolean older) {
    var serde = older ? topics.generic(schema(OLDER)) : topics.serde(GenericRecord.class);
    for (int i = 0; i < 3; i++) {
      for (Consumer<GenericRecord> edit : EDITS) {
        GenericRecord order = read(serde, in);
        GenericRecord model = (GenericRecord) topics.oracle(in, ORDER);
        for (GenericRecord original : List.of(order, model)) {
          edit.accept(new GenericData.Record((GenericData.Record) original, false));
        }

        assertThat(topics.oracle(write(serde, order), ORDER)).isEqualTo(model);
      }
    }
  }

  @Test
  void aShallowCopyHoldsAvrosOwnTypes() {
    GenericRecord order = read(topics.serde(GenericRecord.class), in);

    GenericRecord copy = new GenericData.Record((GenericData.Record) order, false);

    assertThat(copy.get("card")).isInstanceOf(GenericData.Record.class).isSameAs(order.get("card"));
    assertThat(((GenericArray<?>) copy.get("items")).getSchema())
        .isEqualTo(ORDER.getField("items").schema());
  }

  @Test
  void anUnknownFieldThatAShallowCopyMasksIsPassedOnMasked() {
    record Receipt(UnknownFields unknown) {}
    Schema writer = schema("record Order { string id; union { null, bytes } pin = null; }");
    GenericRecord order =
        read(
            topics.generic(schema("record Order { string id; }")),
            topics.message(writer, "{id: 'o', pin: '7'}"));

    GenericRecord copy = new GenericData.Record((GenericData.Record) order, false);
    ((ByteBuffer) copy.get("pin")).put(0, (byte) '*');

    topics.assertHolds(
        write(topics.serde(Receipt.class), new Receipt(UnknownFields.of(order))), "{pin: '*'}");
  }

  @Test
  void aHandWrittenSpecificRecordInAListRunsItsCode() {
    var serde = topics.serde(Basket.class);
    byte[] valid = topics.message(Basket.SCHEMA$, "{counts: [{value: -1}]}");
    byte[] refused = topics.message(Basket.SCHEMA$, "{counts: [{value: 2}]}");

    assertBadRecord(() -> read(serde, refused), "Basket.counts[0]");
    topics.assertHolds(republish(serde, valid), "{counts: [{value: 0}]}");
  }

  /** The build enhances these two, as it does every {@code SpecificRecord}. */
  public static final class Basket extends SpecificRecordBase {
    public static final Schema SCHEMA$ =
        SchemaBuilder.record("Basket")
            .namespace(CopiedPartsTest.class.getName())
            .fields()
            .name("counts")
            .type(Schema.createArray(Count.SCHEMA$))
            .noDefault()
            .endRecord();

    private Object counts;

    @Override
    public Schema getSchema() {
      return SCHEMA$;
    }

    @Override
    public Object get(int field) {
      return counts;
    }

    @Override
    public void put(int field, Object value) {
      counts = value;
    }
  }

  public static final class Count extends SpecificRecordBase {
    public static final Schema SCHEMA$ =
        SchemaBuilder.record("Count")
            .namespace(CopiedPartsTest.class.getName())
            .fields()
            .requiredInt("value")
            .endRecord();

    private int value;

    @Override
    public Schema getSchema() {
      return SCHEMA$;
    }

    @Override
    public Object get(int field) {
      return value;
    }

    @Override
    public void put(int field, Object given) {
      if ((int) given > 1) {
        throw new IllegalArgumentException("too many");
      }
      value = Math.max(0, (int) given);
    }
  }

  @Test
  void damagedPartsAreRefusedJustWhenReadOnesAre() {
    enum Size {
      S,
      L
    }
    record Part(
        short count,
        Size size,
        boolean isGift,
        UUID ref,
        LocalTime at,
        BigDecimal price,
        Map<String, List<String>> tags,
        UnknownFields unknown) {}
    record Order(List<Part> parts, Map<String, Part> spares, UnknownFields unknown) {}
    Schema writer =
        schema(
            """
            record Order { array<Part> parts; map<Part> spares; } enum Size { S, L, XL }
            record Part { int count; Size size; boolean? isGift; uuid ref; time_ms at;
              decimal(4,2) price; map<array<string>> tags; long? more; }""");
    String part =
        """
        {count: 30000, size: 'L', isGift: true, ref: '%s', at: 86000000, price: 'a',
         tags: {a: ['x'], b: []}, more: 5}"""
            .formatted(new UUID(1, 2));
    byte[] valid = topics.message(writer, "{parts: [%s], spares: {k: %1$s}}".formatted(part));
    for (Class<?> type : List.of(Order.class, GenericRecord.class)) {
      assertRefusesAsADroppingSerdeDoes(type, valid);
    }
  }

  private <T> void assertRefusesAsADroppingSerdeDoes(Class<T> type, byte[] valid) {
    var carrying = topics.serde(type);
    var reading = topics.dropping(type);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 1500; i++) {
      byte[] message = valid.clone();
      message[5 + random.nextInt(message.length - 5)] ^= (byte) (1 << random.nextInt(8));
      if (catchThrowable(() -> read(reading, message)) == null) {
        assertThat(republish(carrying, message)).isEqualTo(message);
      } else {
        assertBadRecord(() -> read(carrying, message), "Order");
        refused++;
      }
    }
    assertThat(refused).isBetween(150, 1350);
  }

  @Test
  void longRecordsAreCopiedAloneAndWithinOthers() {
    var serde = topics.serde(GenericRecord.class);
    String values = VALUES.replace("'xy'", "'" + "x".repeat(3000) + "'");
    byte[] message = topics.message(ORDER, values);
    Schema pair =
        SchemaBuilder.record("shop.Pair")
            .fields()
            .name("one")
            .type(ORDER)
            .noDefault()
            .name("other")
            .type(ORDER)
            .noDefault()
            .endRecord();
    for (int i = 0; i < 3; i++) {
      GenericRecord renamed = read(serde, message);
      renamed.put("id", "p");
      byte[] alone = write(serde, renamed);
      GenericRecord both = new GenericData.Record(pair);
      both.put("one", read(serde, message));
      both.put("other", renamed);
      byte[] within = serde.serializer().serialize("pairs", both);

      topics.assertHolds(alone, values.replace("'o'", "'p'"));
      topics.assertHolds(
          within, "{one: %s, other: %s}".formatted(values, values.replace("'o'", "'p'")));
    }
  }

  @Test
  void aSerdeThatDropsStripsUndecodedParts() {
    GenericRecord order = read(topics.generic(schema(OLDER)), in);

    byte[] out = write(topics.dropping(GenericRecord.class), order);

    assertThat(topics.oracle(out, topics.schemaOf(out)).toString()).doesNotContain("bank", "shelf");
  }

  @Test
  void threadsThatOnlyReadHideNoChangeFromTheWriter() {
    var serde = topics.generic(schema(OLDER));
    for (int i = 0; i < 200; i++) {
      GenericRecord order = read(serde, in);
      List<Object> seen = IntStream.range(0, 7).parallel().mapToObj(order::get).toList();
      ((Utf8) seen.get(6)).set("p");
      ((GenericRecord) seen.get(5)).put("pin", 1);

      topics.assertHolds(
          write(serde, order), VALUES.replace("'o'", "'p'").replace("pin: 7", "pin: 1"));
    }
  }

  @Test
  void whatAPartCannotHoldFailsTheRead() {
    Schema writer =
        schema("record Order { array<Item> items; } record Item { Size size; } enum Size { S, L }");
    Schema reader =
        schema("record Order { array<Item> items; } record Item { Size size; } enum Size { S }");

    assertBadRecord(
        () -> read(topics.generic(reader), topics.message(writer, "{items: [{size: 'L'}]}")),
        "Order.items[0].size",
        "symbol L");
    assertBadRecord(
        () -> read(topics.generic(reader), topics.raw(writer, "02 04 00")), "Order.items[0].size");
  }

  @Test
  void aConstructorInAListRefusesDuringTheRead() {
    record Item(int count, UnknownFields unknown) {
      Item {
        if (count > 1) {
          throw new IllegalArgumentException("too many");
        }
      }
    }
    record Order(List<Item> items, UnknownFields unknown) {}

    assertBadRecord(() -> read(topics.serde(Order.class), in), "Order.items[1]");
  }

  @Test
  void whatAnAccessorInAListMasksStaysMasked() {
    record Item(String sku, String shelf, UnknownFields unknown) {
      @Override
      public String shelf() {
        return sku;
      }
    }
    record Order(List<Item> items, UnknownFields unknown) {}

    topics.assertHolds(
        republish(topics.serde(Order.class), in),
        VALUES.replace("'s'", "'a'").replace("'t'", "'b'"));
  }

  @Test
  void aListOfJavaRecordsChangesInPlace() {
    record Item(int count, UnknownFields unknown) {}
    record Order(List<Item> items, UnknownFields unknown) {}
    CarryoverSerde<Order> serde = topics.serde(Order.class);
    for (int i = 0; i < 300; i++) {
      assertThat(republish(serde, in)).isEqualTo(in);
      Order order = read(serde, in);
      order.items().set(1, new Item(5, order.items().get(1).unknown()));

      topics.assertHolds(write(serde, order), VALUES.replace("count: 2", "count: 5"));
    }
  }

  @Test
  void aValueWithNothingUnknownOutlivesItsBuffer() {
    record Card(String number, List<Double> rates, UnknownFields unknown) {}
    CarryoverSerde<Card> serde = topics.serde(Card.class);
    Schema writer = schema("record Card { string number; array<double> rates; }");
    byte[] valid = topics.message(writer, "{number: 'n', rates: [1.5]}");
    byte[] notUtf8 = topics.raw(writer, "02 ff 00");
    byte[] padded = topics.raw(writer, "82 00 6e 00");
    for (int i = 0; i < 300; i++) {
      assertThat(read(serde, valid).rates()).containsExactly(1.5);
    }
    List<byte[]> messages = List.of(valid, notUtf8, padded);
    List<byte[]> buffers = messages.stream().map(byte[]::clone).toList();
    List<Card> cards = buffers.stream().map(buffer -> read(serde, buffer)).toList();
    buffers.forEach(buffer -> Arrays.fill(buffer, (byte) -1));

    assertThat(cards.stream().map(card -> write(serde, card))).containsExactlyElementsOf(messages);
  }

  @Test
  void skippedNumbersAreRefusedJustWhenReadOnesAre() {
    record Known(List<Integer> ints, List<Long> longs, UnknownFields unknown) {}
    Schema writer = schema("record Known { array<int> ints; array<long> longs; }");
    var reading = topics.dropping(Known.class);
    var skipping = topics.generic(schema("record Known { }"));
    int id = topics.register("in-value", writer);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      for (int longest : new int[] {5, 10}) {
        int count = 1 + random.nextInt(30);
        body.write(2 * count);
        for (int n = 0; n < count; n++) {
          for (int more = random.nextInt(random.nextInt(12) == 0 ? longest + 1 : 3);
              more > 0;
              more--) {
            body.write(0x80 | random.nextInt(128));
          }
          body.write(random.nextInt(random.nextBoolean() ? 2 : 128));
        }
        body.write(0);
      }
      byte[] message = Fixture.framed(id, body.toByteArray());
      if (catchThrowable(() -> read(reading, message)) == null) {
        assertThat(republish(skipping, message)).isEqualTo(message);
      } else {
        assertBadRecord(() -> read(skipping, message), "Known.");
        refused++;
      }
    }
    assertThat(refused).isBetween(300, 2700);
  }

  @Test
  void textOfEveryWidthAndLengthIsWrittenAsApacheAvroWritesIt() throws IOException {
    var serde = topics.serde(String.class);
    int[] edges = {
      0, 0x7F, 0x80, 0xFF, 0x100, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF, 0x2A6B5,
      0x4E2D
    };
    Random random = new Random(1);
    for (int length = 0; length < 5000; length += 1 + length / 8) {
      int[] points = random.ints(length, 0, edges.length).map(at -> edges[at]).toArray();
      String text = new String(points, 0, length);
      ByteArrayOutputStream expected = new ByteArrayOutputStream();
      Encoder encoder = EncoderFactory.get().directBinaryEncoder(expected, null);
      encoder.writeBytes(text.getBytes(UTF_8));

      assertThat(write(serde, text)).endsWith(expected.toByteArray()).hasSize(5 + expected.size());
    }
  }
}
