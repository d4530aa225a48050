package dev.carryover.testkit;

import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import post.Door;
import post.Parcel;
import post.State;

/** Generated classes and generic records. */
class AvroTypesTest {
  private static final Parcel PARCEL =
      new Parcel("a", State.SENT, new Door("High Street"), Instant.EPOCH);

  private final Map<String, String> config = new HashMap<>(Shop.freshRegistry());
  private final Serde<Carried<Parcel>> parcels = CarryoverSerde.wrapping(Parcel.class, config);
  private final FutureRecords future = FutureRecords.of(PARCEL, config);

  @Test
  void generatedClassPassesWhileItKeepsItsWrapper() {
    future.assertCarriedBy(parcels, carried -> carried.edit(p -> p.getTo().setStreet("Low")));

    assertThat(problems(() -> future.assertCarriedBy(parcels, c -> Carried.of(c.value()))))
        .containsExactly(
            "futureField: the new field was lost",
            "to.futureField: the new field was lost",
            "state: a new enum symbol was replaced by the default, OTHER");
  }

  @Test
  void rebuiltRecordThatCannotBeMatchedIsNamedWithItsRemedy() {
    assertThat(problems(() -> future.assertCarriedBy(parcels, AvroTypesTest::rebuildDoor)))
        .first()
        .asString()
        .contains("to holds a record that may be new", "carryover.identity");

    config.put("carryover.identity", "Door:place");
    config.put("carryover.types", Parcel.class.getName());
    FutureRecords.of(Carried.of(PARCEL), config)
        .assertCarriedBy(CarryoverSerde.wrapping(Parcel.class, config), AvroTypesTest::rebuildDoor);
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

  private static Carried<Parcel> rebuildDoor(Carried<Parcel> carried) {
    return carried.map(p -> new Parcel(p.getId(), p.getState(), new Door("Low"), p.getAt()));
  }

  private static GenericRecord inOldSchema(GenericRecord from) {
    GenericRecord copy = new GenericData.Record(Parcel.getClassSchema());
    copy.getSchema().getFields().forEach(field -> copy.put(field.pos(), from.get(field.name())));
    return copy;
  }
}
