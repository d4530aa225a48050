package dev.carryover.testkit;

import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Reducer;
import org.junit.jupiter.api.Test;
import post.Door;
import post.Parcel;
import post.State;

/** Enhanced classes and generic records. */
class AvroTypesTest {
  private static final Parcel PARCEL =
      new Parcel("a", State.SENT, new Door("High Street"), new Door("Mill Lane"), Instant.EPOCH);

  private static final List<String> SWAPPED =
      List.of(
          "from.futureField: the new field came out on to",
          "to.futureField: the new field came out on from");

  private final Map<String, String> config = new HashMap<>(Shop.freshRegistry("avro"));
  private final Serde<Parcel> parcels = CarryoverSerde.of(Parcel.class, config);
  private final FutureRecords future = FutureRecords.of(PARCEL, config);

  @Test
  void enhancedClassPassesUnlessItIsRebuiltFieldByField() {
    future.assertCarriedBy(parcels, parcel -> Parcel.newBuilder(parcel).setId("b").build());

    assertThat(problems(() -> future.assertCarriedBy(parcels, AvroTypesTest::rebuild)))
        .containsExactly(
            "futureField: the new field was lost",
            "to.futureField: the new field was lost",
            "state: a new enum symbol was replaced by the default, OTHER");
  }

  @Test
  void generatedClassMayBeNamedAsDroppingOnPurpose() {
    config.put("carryover.drop.unknown.in", "post.Door");
    var records = FutureRecords.of(PARCEL, config);
    var serde = CarryoverSerde.of(Parcel.class, config);

    records.assertCarriedBy(serde, p -> Parcel.newBuilder(p).setTo(new Door("Low")).build());
    assertThat(problems(() -> records.assertCarriedBy(serde, AvroTypesTest::rebuild)))
        .contains("futureField: the new field was lost")
        .noneMatch(problem -> problem.startsWith("to."));
  }

  @Test
  void sampleAndValueMayBeWrapped() {
    FutureRecords.of(Carried.of(PARCEL), config)
        .assertCarriedBy(
            CarryoverSerde.wrapping(Parcel.class, config),
            carried -> carried.edit(parcel -> parcel.getTo().setStreet("Low")));
  }

  @Test
  void enhancedRecordsMayChangePlacesButNotOnlyTheirKnownValues() {
    future.assertCarriedBy(
        parcels, p -> Parcel.newBuilder(p).setTo(p.getFrom()).setFrom(p.getTo()).build());

    assertThat(problems(() -> future.assertCarriedBy(parcels, AvroTypesTest::swapStreets)))
        .containsExactlyInAnyOrderElementsOf(SWAPPED);
  }

  @Test
  void genericRecordsMayChangePlacesButNotOnlyTheirKnownValues() {
    var generic = CarryoverSerde.of(GenericRecord.class, config);

    future.assertCarriedBy(generic, parcel -> swap(parcel, "to", parcel, "from"));
    assertThat(problems(() -> future.assertCarriedBy(generic, AvroTypesTest::swapStreets)))
        .containsExactlyInAnyOrderElementsOf(SWAPPED);
  }

  @Test
  void reduceThatCopiesEveryKnownValueOntoTheOlderRecordFails() {
    reduce((older, newer) -> Parcel.newBuilder(older).setAt(newer.getAt()).build());

    assertThat(
            problems(
                () ->
                    reduce((older, newer) -> UnknownFields.attach(newer, UnknownFields.of(older)))))
        .containsExactly(
            "futureField: the new field came out on the top-level record of another message");
  }

  private void reduce(Reducer<Parcel> reducer) {
    var builder = new StreamsBuilder();
    builder.<String, Parcel>stream("in").groupByKey().reduce(reducer).toStream().to("out");
    try (var driver = Shop.driver(builder, Parcel.class, config)) {
      future
          .ignoring("state")
          .withKey("k", new StringSerializer())
          .assertCarriedThrough(driver, "in", "out");
    }
  }

  @Test
  void genericRecordPassesUnlessItIsCopiedIntoTheOldSchema() {
    config.put("carryover.value.schema", Parcel.getClassSchema().toString());
    var generic = CarryoverSerde.of(GenericRecord.class, config);
    var records = FutureRecords.of(inOldSchema(PARCEL), config);

    records.assertCarriedBy(
        generic,
        record -> {
          record.put("id", "b");
          return record;
        });
    assertThat(problems(() -> records.assertCarriedBy(generic, AvroTypesTest::inOldSchema)))
        .contains("futureField: the new field was lost");
  }

  private static Parcel rebuild(Parcel p) {
    return new Parcel(p.getId(), p.getState(), new Door("Low"), p.getFrom(), p.getAt());
  }

  private static <T extends GenericRecord> T swapStreets(T parcel) {
    swap((GenericRecord) parcel.get("to"), "street", (GenericRecord) parcel.get("from"), "street");
    return parcel;
  }

  private static GenericRecord swap(GenericRecord a, String ofA, GenericRecord b, String ofB) {
    Object first = a.get(ofA);
    a.put(ofA, b.get(ofB));
    b.put(ofB, first);
    return a;
  }

  private static GenericRecord inOldSchema(GenericRecord from) {
    GenericRecord copy = new GenericData.Record(Parcel.getClassSchema());
    copy.getSchema().getFields().forEach(field -> copy.put(field.pos(), from.get(field.name())));
    return copy;
  }
}
