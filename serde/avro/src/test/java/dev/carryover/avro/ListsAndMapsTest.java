package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;

/** Lists and maps of scalars are decoded late or kept unboxed, which no application may notice. */
class ListsAndMapsTest {
  record Bag(
      List<String> texts,
      List<Integer> ints,
      List<Long> longs,
      List<Float> floats,
      List<Double> doubles,
      Map<String, String> tags,
      UnknownFields unknown) {}

  record Tagged(Map<String, String> tags) {}

  private static final Schema BAG =
      schema(
          """
          record Bag { array<string> texts; array<int> ints; array<long> longs; array<float> floats;
            array<double> doubles; map<string> tags; string note; }""");
  private static final String VALUES =
      """
      {texts: ['b', 'é', 'a'], ints: [3, -1, 2], longs: [5000000000, 1], floats: [1.5, 2.5],
       doubles: [0.25, 4.0], tags: {z: '1', a: '2'}, note: 'n'}""";

  /** More than it takes for a field that the application reads to be decoded at once. */
  private static final int RECORDS = 600;

  private final Fixture fixture = new Fixture();
  private final CarryoverSerde<Bag> bags = fixture.serde(Bag.class);
  private final byte[] message = fixture.message(BAG, VALUES);

  @Test
  void theyChangeAsTheJdksDoInEarlyAndLateRecords() {
    Random random = new Random(1);
    CarryoverSerde<Bag> plain = fixture.dropping(Bag.class);
    for (int i = 0; i < RECORDS; i++) {
      Bag bag = read(bags, message);
      Bag model =
          new Bag(
              new ArrayList<>(List.of("b", "é", "a")),
              new ArrayList<>(List.of(3, -1, 2)),
              new ArrayList<>(List.of(5_000_000_000L, 1L)),
              new ArrayList<>(List.of(1.5f, 2.5f)),
              new ArrayList<>(List.of(0.25, 4.0)),
              new LinkedHashMap<>(Map.of("z", "1", "a", "2")),
              UnknownFields.none());
      long seed = random.nextLong();
      change(bag, new Random(seed));
      change(model, new Random(seed));

      assertThat(read(plain, write(bags, bag))).isEqualTo(model);
      assertThat(
              new Bag(
                  bag.texts, bag.ints, bag.longs, bag.floats, bag.doubles, bag.tags, model.unknown))
          .isEqualTo(model)
          .hasSameHashCodeAs(model)
          .extracting(Bag::doubles)
          .hasToString(model.doubles.toString());
    }
    assertThat(republish(bags, message)).isEqualTo(message);
  }

  private static void change(Bag bag, Random random) {
    for (int steps = random.nextInt(4); steps > 0; steps--) {
      change(bag.texts(), random, r -> "t" + r.nextInt(9));
      change(bag.ints(), random, Random::nextInt);
      change(bag.longs(), random, Random::nextLong);
      change(bag.floats(), random, Random::nextFloat);
      change(bag.doubles(), random, Random::nextDouble);
      switch (random.nextInt(5)) {
        case 0 -> bag.tags().put("k" + random.nextInt(3), "v");
        case 1 -> bag.tags().remove("z");
        case 2 -> bag.tags().replaceAll((key, value) -> value + key);
        case 3 -> bag.tags().values().removeIf("2"::equals);
        default -> {}
      }
    }
  }

  private static <T> void change(List<T> list, Random random, Function<Random, T> item) {
    switch (list.isEmpty() ? 0 : random.nextInt(9)) {
      case 0 -> list.add(random.nextInt(list.size() + 1), item.apply(random));
      case 1 -> list.set(random.nextInt(list.size()), item.apply(random));
      case 2 -> list.remove(random.nextInt(list.size()));
      case 3 -> list.removeIf(each -> each.hashCode() % 2 == 0);
      case 4 -> list.sort(null);
      case 5 -> list.subList(0, 1).clear();
      case 6 -> list.replaceAll(each -> item.apply(random));
      case 7 -> list.addAll(List.copyOf(list));
      default -> {}
    }
  }

  @Test
  void changingOneListLeavesWhatItsMessageSaysAlone() {
    for (int i = 0; i < RECORDS; i++) {
      Bag bag = read(bags, message);
      double first = bag.doubles().set(0, 9.0);
      assertThat(write(bags, bag)).isNotEqualTo(message);
      bag.doubles().set(0, first);
      assertThat(write(bags, bag)).isEqualTo(message);
    }
  }

  @Test
  void iteratorsNoticeAChange() {
    List<Long> longs = read(bags, message).longs();
    Iterator<Long> iterator = longs.iterator();
    longs.add(7L);

    assertThatThrownBy(iterator::next).isInstanceOf(ConcurrentModificationException.class);
  }

  @Test
  void genericRecordsHoldAvrosOwnTypes() {
    CarryoverSerde<GenericRecord> generic = fixture.serde(GenericRecord.class);
    GenericRecord bag = read(generic, message);

    assertThat(bag.get("tags")).isInstanceOf(HashMap.class).isSameAs(bag.get("tags"));
    ((Utf8) ((GenericData.Array<?>) bag.get("texts")).get(0)).set("changed");

    fixture.assertHolds(write(generic, bag), VALUES.replace("'b'", "'changed'"));
  }

  @Test
  @SuppressWarnings("unchecked")
  void aMaskNeverGoesOutBesideTheEntryThatItMissed() {
    var generic = fixture.serde(GenericRecord.class);
    GenericRecord copy = GenericData.get().deepCopy(BAG, read(generic, message));
    var tags = (Map<CharSequence, CharSequence>) copy.get("tags");

    tags.put("new", "3");
    fixture.assertHolds(write(generic, copy), VALUES.replace("a: '2'", "a: '2', new: '3'"));
    tags.put("z", "***");
    assertBadRecord(() -> write(generic, copy), "tags", "a key twice");
  }

  @Test
  void anUnreadListIsConvertedForAnotherType() {
    List<Float> unread = read(bags, message).floats();
    Schema doubles = schema("record Wider { array<double> ints; }");
    GenericRecord record = new GenericData.Record(doubles);
    record.put("ints", unread);

    fixture.assertHolds(write(fixture.serde(GenericRecord.class), record), "{ints: [1.5, 2.5]}");
  }

  @Test
  void anUnreadMapIsSortedInAKey() {
    Tagged key = new Tagged(read(bags, message).tags());

    assertThat(body(write(CarryoverSerde.forKeys(Tagged.class, fixture.config()), key)))
        .isEqualTo("04 02 61 02 32 02 7a 02 31 00");
  }

  @Test
  void aBrokenListFailsTheReadAndNotALaterLook() {
    assertBadRecord(
        () -> read(bags, fixture.raw(BAG, "00 04 02 ff ff ff ff 7f 00")),
        "Bag.ints",
        "does not fit an int");
  }

  @Test
  void keysThatWouldMergeFailTheReadToo() {
    assertBadRecord(
        () -> read(bags, fixture.raw(BAG, "00 00 00 00 00 04 02 9f 00 02 94 00 00 00")),
        "Bag.tags",
        "UTF-8");
  }

  @Test
  void theyAreSerializable() throws Exception {
    Bag bag = read(bags, message);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(List.of(bag.texts(), bag.tags()));
    }

    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(List.of(List.of("b", "é", "a"), Map.of("z", "1", "a", "2")));
  }
}
