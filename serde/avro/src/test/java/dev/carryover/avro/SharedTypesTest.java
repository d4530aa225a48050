package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One writer type in several roles, and one Java type for several of the writer's. */
class SharedTypesTest {
  private static final Schema TRIP =
      schema(
          "record Trip { Place from; Place to; array<Place> via = []; } record Place { string name; string zip = \"\"; string door = \"\"; }");
  private static final String PLACES =
      "{from:{name:'a',zip:'1',door:'x'},to:{name:'b',zip:'2',door:'y'},via:[{name:'c',zip:'3',door:'z'}]}";

  record Place(String name, UnknownFields unknown) {}

  record Trip(Place from, Place to, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(TRIP, PLACES);

  @BeforeEach
  void takeAnySchema() {
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
  }

  @Test
  void withoutAffectsOnlyThePathGiven() {
    byte[] out =
        republish(
            topics.serde(Trip.class),
            in,
            t -> new Trip(t.from(), t.to(), t.unknown().without("from.door")));

    topics.assertHolds(out, PLACES.replace("'x'", "''"));
  }

  @Test
  void withoutGoesByThePathInTheValueThatIsWritten() {
    byte[] out =
        republish(
            topics.serde(Trip.class),
            in,
            t -> new Trip(t.to(), t.from(), t.unknown().without("from.door")));

    topics.assertHolds(
        out,
        "{from:{name:'b',zip:'2',door:''},to:{name:'a',zip:'1',door:'x'},via:[{name:'c',zip:'3',door:'z'}]}");
  }

  @Test
  void fieldWithNoDefaultBecomesOptionalWhenRemovedFromOneUseOfItsType() {
    Schema writer =
        schema("record Trip { Place from; Place to; } record Place { string name; string door; }");
    Serde<Trip> serde = topics.serde(Trip.class);
    Trip trip =
        read(serde, topics.message(writer, "{from:{name:'a',door:'x'},to:{name:'b',door:'y'}}"));
    UnknownFields less = trip.unknown().without("from.door");

    topics.assertHolds(
        write(serde, new Trip(trip.from(), trip.to(), less)),
        "{from:{name:'a',door:null},to:{name:'b',door:'y'}}");
    topics.assertHolds(
        write(serde, new Trip(trip.from(), trip.to(), less.without("to.door"))),
        "{from:{name:'a'},to:{name:'b'}}");
  }

  @Test
  void withoutIsHonouredWhenTheInputIsUnusuallySpelled() {
    byte[] unusual = topics.raw(TRIP, "8200 61 00 0278  0262 00 00  00");

    byte[] out =
        republish(
            topics.serde(Trip.class),
            unusual,
            t -> new Trip(t.from(), t.to(), t.unknown().without("from.door")));

    topics.assertHolds(out, "{from:{name:'a',zip:'',door:''},to:{name:'b',zip:'',door:''},via:[]}");
  }

  @Test
  void withoutTakesItsDefaultFromAPinnedSchema() {
    int id =
        topics.register(
            "pinned",
            schema(
                "record Trip { array<Place> via; Place to; Place from; } record Place { string door = \"?\"; string zip; string name; }"));
    Serde<Carried<Trip>> serde = topics.wrapping(Trip.class, "use.schema.id", id);
    Carried<Trip> trip = read(serde, in);

    topics.assertHolds(
        write(serde, trip.without("from.door").without("via.door")),
        PLACES.replace("'x'", "'?'").replace("'z'", "'?'"));
    assertBadRecord(
        () -> write(serde, trip.without("via.zip")),
        "Trip.via[0].zip",
        "neither a value nor a default");
  }

  @Test
  void twoJavaTypesMayKnowDifferentPartsOfOneWriterType() {
    record Zipped(String zip, UnknownFields unknown) {}
    @SchemaName("shop.Trip")
    record Mixed(Place from, Zipped to, UnknownFields unknown) {}

    byte[] out =
        republish(
            topics.serde(Mixed.class),
            in,
            t -> new Mixed(t.from(), new Zipped("9", t.to().unknown()), t.unknown()));

    assertThat(out).isEqualTo(topics.message(TRIP, PLACES.replace("'2'", "'9'")));
  }

  @Test
  void oneJavaTypeForTwoWriterTypesKeepsEachRecordsFieldsWhenSwapped() {
    Schema writer =
        schema(
            "record Trip { Port from; Town to; } record Port { string name; int dock = 0; } record Town { string name; string zip = \"\"; }");
    byte[] message = topics.message(writer, "{from:{name:'a',dock:7},to:{name:'b',zip:'2'}}");

    byte[] out =
        republish(topics.serde(Trip.class), message, t -> new Trip(t.to(), t.from(), t.unknown()));

    GenericRecord trip = (GenericRecord) topics.oracle(out, topics.schemaOf(out));
    assertThat(child(trip, "from").get("zip")).hasToString("2");
    assertThat(child(trip, "to").get("dock")).isEqualTo(7);
  }

  @Test
  void redactedFieldStaysInUsesThatTheReaderNeverSaw() {
    record Full(String name, String door, UnknownFields unknown) {}
    @SchemaName("shop.Trip")
    record Start(Full from, UnknownFields unknown) {}
    @SchemaName("shop.Place")
    record Redacted(String name, UnknownFields unknown) {}
    @SchemaName("shop.Trip")
    record Public(Redacted from, UnknownFields unknown) {}
    Start trip = read(topics.serde(Start.class), in);

    byte[] out =
        write(
            topics.serde(Public.class),
            new Public(new Redacted("a", trip.from().unknown()), trip.unknown()));

    topics.assertHolds(out, PLACES.replace("'x'", "''"));
  }

  @Test
  void knownFieldNeverReturnsThroughANestedRecordOfAnotherType() {
    record Full(String name, String door, UnknownFields unknown) {}
    record Private(Full from, Full to, UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Private { Place from; Place to; } record Place { string name; string zip; string door; }");
    Private trip =
        read(
            topics.serde(Private.class),
            topics.message(
                writer, "{from:{name:'a',zip:'1',door:'x'},to:{name:'b',zip:'2',door:'y'}}"));

    byte[] out =
        write(
            topics.serde(Trip.class),
            new Trip(
                new Place("a", trip.from().unknown()),
                new Place("b", trip.to().unknown()),
                trip.unknown()));

    topics.assertHolds(out, "{from:{name:'a',zip:'1'},to:{name:'b',zip:'2'}}");
  }

  @Test
  void recordMovedToAFieldThatTheWriterLacksKeepsItsFields() {
    record Stops(List<Place> stops, UnknownFields unknown) {}
    Trip trip = read(topics.serde(Trip.class), in);

    byte[] out =
        write(
            topics.serde(Stops.class), new Stops(List.of(trip.to(), trip.from()), trip.unknown()));

    topics.assertHolds(
        out,
        "{stops:[{name:'b',zip:'2',door:'y'},{name:'a',zip:'1',door:'x'}],via:[{name:'c',zip:'3',door:'z'}]}");
  }

  @Test
  void valueWrappedInAnEnvelopeKeepsItsFields() {
    record Leg(Place from, Place to, UnknownFields unknown) {}
    record Envelope(long at, Leg leg) {}
    Carried<Leg> leg =
        read(
            topics.wrapping(Leg.class),
            topics.message(
                schema(
                    "record Leg { Place from; Place to; string mode; } record Place { string name; string zip; }"),
                "{from:{name:'a',zip:'1'},to:{name:'b',zip:'2'},mode:'bus'}"));

    byte[] out = write(topics.wrapping(Envelope.class), Carried.of(new Envelope(5, leg.value())));

    topics.assertHolds(
        out, "{at:5,leg:{from:{name:'a',zip:'1'},to:{name:'b',zip:'2'},mode:'bus'}}");
  }

  @Test
  void wholeMessagesOfSeveralVersionsCanBeBatched() {
    record Batch(List<Trip> trips, UnknownFields unknown) {}
    Serde<Trip> trips = topics.serde(Trip.class);
    Trip older =
        read(
            trips,
            topics.message(
                schema(
                    "record Trip { Place from; Place to; } record Place { string zip; string name; }"),
                "{from:{name:'p',zip:'8'},to:{name:'q',zip:'9'}}"));

    byte[] out =
        write(
            topics.serde(Batch.class),
            new Batch(List.of(older, read(trips, in)), UnknownFields.none()));

    topics.assertHolds(
        out,
        "{trips:[{from:{name:'p',zip:'8',door:''},to:{name:'q',zip:'9',door:''},via:[]},"
            + PLACES
            + "]}");
  }

  @Test
  void oneValueCanBeWrittenAgainAfterAFailure() {
    Serde<Trip> serde = topics.serde(Trip.class);
    Trip trip = read(serde, in);

    assertBadRecord(
        () -> write(serde, new Trip(trip.from(), new Place("new", null), trip.unknown())),
        "Trip.to",
        "\"unknown\" is null");
    assertThat(write(serde, trip)).isEqualTo(in);
  }

  @Test
  void ownTypeWithTheNameOfAnUnknownFieldsTypeIsToldSo() {
    record Part(UnknownFields unknown) {}
    @SchemaName("shop.Maker")
    record Maker(String code) {}
    record Joined(Part part, Maker mine, UnknownFields unknown) {}
    Part part =
        read(
            topics.serde(Part.class),
            topics.message(
                schema("record Part { Maker maker; } record Maker { string name; }"),
                "{maker:{name:'n'}}"));

    assertBadRecord(
        () ->
            write(
                topics.serde(Object.class), new Joined(part, new Maker("c"), UnknownFields.none())),
        "shop.Maker",
        "@SchemaName");
  }
}
