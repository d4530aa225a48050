package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.UnknownFields;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Records far down in containers and in recursive types keep their unknown fields too. */
class DeepRecordsTest {
  private static final String ADDRESS = " record Address { string street; string door = \"\"; }";

  record Address(String street, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void freshRecordFailsWhereTheWriterHasNoDefault() {
    record Trip(List<Address> stops, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema(
                "record Trip { array<Address> stops; } record Address { string street; string door; }"),
            "{stops:[{street:'a',door:'1'}]}");

    assertBadRecord(
        () ->
            republish(
                topics.serde(Trip.class),
                in,
                t -> new Trip(List.of(t.stops().get(0), new Address("b", none())), t.unknown())),
        "stops[1]",
        "door",
        "default");
  }

  @Test
  void recordsDeepInListsOfMapsOfUnionsKeepTheirFields() {
    record Atlas(List<Map<String, List<@Nullable Address>>> pages, UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Atlas { array<map<array<Address?>>> pages; } record Address { string door; string street; }");
    byte[] in =
        topics.message(
            writer, "{pages:[{},{k:[null,{door:'1',street:'a'},{door:'2',street:'b'}]}]}");

    byte[] out =
        republish(
            topics.serde(Atlas.class),
            in,
            a ->
                new Atlas(
                    List.of(Map.of("m", Arrays.asList(a.pages().get(1).get("k").get(2), null))),
                    a.unknown()));

    topics.assertHolds(out, "{pages:[{m:[{door:'2',street:'b'},null]}]}");
  }

  @Test
  void recursiveRecordKeepsTheFieldsOfEveryLevel() {
    record Node(int n, @Nullable Node next, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Node { string tag; int n; Node? next = null; }"),
            "{tag:'a',n:1,next:{tag:'b',n:2,next:{tag:'c',n:3}}}");

    byte[] out =
        republish(
            topics.serde(Node.class),
            in,
            first -> {
              Node last = first.next().next();
              return new Node(30, new Node(10, null, first.unknown()), last.unknown());
            });

    topics.assertHolds(out, "{tag:'c',n:30,next:{tag:'a',n:10,next:null}}");
  }

  @Test
  void innerLevelOfAWrappedRecursiveRecordKeepsItsOwnFields() {
    record Node(int n, @Nullable Node next, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Node { string tag; int n; Node? next = null; }"),
            "{tag:'a',n:1,next:{tag:'b',n:2,next:{tag:'c',n:3}}}");

    byte[] out = republish(topics.wrapping(Node.class), in, first -> first.map(Node::next));
    byte[] leaf =
        republish(topics.wrapping(Node.class), in, first -> first.map(node -> node.next().next()));

    topics.assertHolds(out, "{tag:'b',n:2,next:{tag:'c',n:3,next:null}}");
    topics.assertHolds(leaf, "{tag:'c',n:3,next:null}");
  }

  @Test
  void keptChildKeepsItsFieldsUnderARebuiltParent() {
    record Stop(Address at, int minutes, UnknownFields unknown) {}
    record Tour(List<Stop> stops, UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Tour { array<Stop> stops; } record Stop { Address at; int minutes; }"
                + ADDRESS);
    byte[] in =
        topics.message(
            writer,
            "{stops:[{at:{street:'a',door:'1'},minutes:1},{at:{street:'a',door:'2'},minutes:1}]}");

    byte[] out =
        republish(
            topics.serde(Tour.class),
            in,
            t -> new Tour(List.of(new Stop(t.stops().get(1).at(), 5, none())), t.unknown()));

    topics.assertHolds(out, "{stops:[{at:{street:'a',door:'2'},minutes:5}]}");
  }

  @Test
  void recordWithNoKnownFieldsStillFollowsItsObject() {
    record Blank(UnknownFields unknown) {}
    record Sheet(List<Blank> cells, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Sheet { array<Blank> cells; } record Blank { int n; }"),
            "{cells:[{n:1},{n:2}]}");

    byte[] out =
        republish(
            topics.serde(Sheet.class),
            in,
            s -> new Sheet(List.of(s.cells().get(1), s.cells().get(0)), s.unknown()));

    topics.assertHolds(out, "{cells:[{n:2},{n:1}]}");
  }

  @Test
  void optionalRecordKeepsItsFields() {
    record Person(int age, Optional<Address> home, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Person { int age; Address? home; }" + ADDRESS),
            "{age:1,home:{street:'a',door:'1'}}");

    topics.assertHolds(
        republish(
            topics.serde(Person.class),
            in,
            p -> new Person(2, Optional.of(p.home().orElseThrow()), p.unknown())),
        "{age:2,home:{street:'a',door:'1'}}");
  }

  @Test
  void nestedRecordThatCarriesCanBePublishedAlone() {
    record Stop(Address at, UnknownFields unknown) {}
    record Tour(List<Stop> stops, UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Tour { string guide; array<Stop> stops; } record Stop { int minutes; Address at; }"
                + ADDRESS);
    Tour tour =
        read(
            topics.serde(Tour.class),
            topics.message(
                writer,
                "{guide:'g',stops:[{minutes:1,at:{street:'a',door:'1'}},{minutes:2,at:{street:'b',door:'2'}}]}"));

    byte[] out = write(topics.serde(Stop.class), tour.stops().get(1));

    topics.assertHolds(out, "{minutes:2,at:{street:'b',door:'2'}}");
    assertThat(topics.schemaOf(out)).isEqualTo(writer.getField("stops").schema().getElementType());
  }

  @Test
  void nestedGenericRecordCanBePublishedAlone() {
    Serde<GenericRecord> serde =
        topics.generic(schema("record Tour { Address at; } record Address { string street; }"));
    byte[] in =
        topics.message(
            schema("record Tour { string guide; Address at; }" + ADDRESS),
            "{guide:'g',at:{street:'a',door:'1'}}");

    topics.assertHolds(republish(serde, in, tour -> child(tour, "at")), "{street:'a',door:'1'}");
  }

  @Test
  void recordTakenOutOfAWrappedValueKeepsItsOwnFieldsOnly() {
    record Tour(Address at) {}
    byte[] in =
        topics.message(
            schema("record Tour { string guide; Address at; }" + ADDRESS),
            "{guide:'g',at:{street:'a',door:'1'}}");

    byte[] out =
        write(topics.serde(Address.class), read(topics.wrapping(Tour.class), in).value().at());

    topics.assertHolds(out, "{street:'a',door:'1'}");
  }

  @Test
  void recordsExchangedBetweenTwoMessagesOfOneValueKeepTheirFields() {
    record Tour(List<Address> stops, UnknownFields unknown) {}
    Schema writer = schema("record Tour { array<Address> stops; }" + ADDRESS);
    Serde<Tour> serde = topics.serde(Tour.class);
    Tour one = read(serde, topics.message(writer, "{stops:[{street:'a',door:'1'}]}"));
    Tour other = read(serde, topics.message(writer, "{stops:[{street:'b',door:'2'}]}"));
    record Pair(Tour one, Tour other, UnknownFields unknown) {}

    byte[] out =
        write(
            topics.serde(Pair.class),
            new Pair(
                new Tour(other.stops(), one.unknown()),
                new Tour(one.stops(), other.unknown()),
                UnknownFields.none()));

    topics.assertHolds(
        out, "{one:{stops:[{street:'b',door:'2'}]},other:{stops:[{street:'a',door:'1'}]}}");
  }

  @Test
  void elementsOfATopLevelListKeepTheirFields() {
    Serde<Carried<Object>> serde =
        topics.wrapping(
            Object.class,
            "carryover.value.schema",
            schema("schema array<Address>; record Address { string street; }").toString());
    byte[] in =
        topics.message(
            schema("schema array<Address>;" + ADDRESS),
            "[{street:'a',door:'1'},{street:'b',door:'2'}]");

    byte[] out = republish(serde, in, c -> c.edit(list -> Collections.reverse((List<?>) list)));

    topics.assertHolds(out, "[{street:'b',door:'2'},{street:'a',door:'1'}]");
  }

  @Test
  void removedFieldOfARecursiveTypeIsGoneAtTheLevelNamed() {
    record Node(int n, @Nullable Node next, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Node { string tag = \"\"; int n; Node? next = null; }"),
            "{tag:'a',n:1,next:{tag:'b',n:2,next:{tag:'c',n:3}}}");

    byte[] out =
        republish(topics.wrapping(Node.class), in, c -> c.without("next.tag").edit(copy -> {}));

    topics.assertHolds(out, "{tag:'a',n:1,next:{tag:'',n:2,next:{tag:'c',n:3,next:null}}}");
  }
}
