package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaText;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Which schema a value goes out under, against a registry that really refuses. */
class OutputSchemaTest {
  private static final Schema V1 = order("string id;");
  private static final Schema V2 = order("string id; string? coupon = null;");
  private static final Schema V3 = order("string id; string? coupon = null; int points = 0;");

  record Order(String id, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Checked(@Default("false") boolean checked, String id, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Serde<Order> orders = topics.serde(Order.class);
  private final Serde<Order> unregistering =
      topics.serde(Order.class, "auto.register.schemas", false);

  @Test
  void replayRegistersEarlierVersionsFirst() {
    List<byte[]> messages =
        Stream.of(
                order("int n; string id;"),
                order("long n; string id;"),
                order("double n; string id;"))
            .map(writer -> topics.message(writer, "{n:1,id:'a'}"))
            .toList();

    for (int i : new int[] {2, 0, 1}) {
      assertThat(republish(orders, messages.get(i))).isEqualTo(messages.get(i));
    }

    assertThat(
            topics.registry.versions("out-value").stream()
                .map(v -> topics.registry.version("out-value", v).orElseThrow().id()))
        .containsExactlyElementsOf(messages.stream().map(Fixture::idOf).toList());
  }

  @Test
  void replayRegistersEarlierVersionsFirstForChangedValuesToo() {
    byte[] older = topics.message(order("int n; string id;"), "{n:1,id:'a'}");
    byte[] newer = topics.message(order("long n; string id;"), "{n:2,id:'b'}");
    Serde<Checked> serde = topics.serde(Checked.class);

    topics.assertHolds(
        republish(serde, newer, o -> new Checked(true, o.id(), o.unknown())),
        "{n:2,id:'b',checked:true}");
    topics.assertHolds(
        republish(serde, older, o -> new Checked(true, o.id(), o.unknown())),
        "{n:1,id:'a',checked:true}");
  }

  @Test
  void replaySkipsAnEarlierVersionThatWouldLockTheSubject() {
    topics.register("in-value", V1);
    byte[] in = topics.message(order("string id; string owner;"), "{id:'a',owner:'o'}");

    assertThat(republish(orders, in)).isEqualTo(in);
    assertThat(topics.registry.versions("out-value")).containsExactly(1);
  }

  @Test
  void refusedSchemaGivesWayToALatestThatHoldsEverything() {
    int latest = topics.register("out-value", order("string region = \"eu\"; long n; string id;"));

    byte[] out = republish(orders, topics.message(order("string id; int n;"), "{id:'a',n:7}"));

    assertThat(idOf(out)).isEqualTo(latest);
    topics.assertHolds(out, "{region:'eu',n:7,id:'a'}");
  }

  @Test
  void refusalPrintsTheSchemaToRegister() {
    topics.register("out-value", order("int id;"));
    Schema writer = order("string id; string owner;");
    byte[] in = topics.message(writer, "{id:'a',owner:'SECRET'}");

    assertRefused(
        () -> republish(orders, in),
        "topic \"out\"",
        "out-value",
        "BACKWARD",
        "Order.id",
        writer.toString());
    assertThatThrownBy(() -> republish(orders, in)).hasMessageNotContaining("SECRET");

    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    assertThat(republish(orders, in)).isEqualTo(in);
  }

  @Test
  void oneRegisteredSupersetServesEveryVersion() {
    int superset = topics.register("out-value", V3);

    byte[] first = republish(unregistering, topics.message(V1, "{id:'a'}"));
    byte[] second =
        republish(
            unregistering,
            topics.message(V2, "{id:'a',coupon:'X'}"),
            o -> new Order("b", o.unknown()));
    byte[] fresh = write(unregistering, new Order("c", UnknownFields.none()));

    topics.assertHolds(first, "{id:'a',coupon:null,points:0}");
    topics.assertHolds(second, "{id:'b',coupon:'X',points:0}");
    topics.assertHolds(fresh, "{id:'c',coupon:null,points:0}");
    assertThat(Stream.of(first, second, fresh).map(Fixture::idOf)).containsOnly(superset);
    assertThat(topics.registry.versions("out-value")).containsExactly(1);
  }

  @Test
  void latestIsFetchedAfreshBeforeGivingUp() {
    topics.register("out-value", V1);
    byte[] in = topics.message(V2, "{id:'a',coupon:'X'}");
    assertRefused(
        () -> republish(unregistering, in), "auto.register.schemas", "Order.coupon", V2.toString());

    topics.register("out-value", V3);

    topics.assertHolds(republish(unregistering, in), "{id:'a',coupon:'X',points:0}");
  }

  @Test
  void emptySubjectWithRegistrationOffIsRefused() {
    assertRefused(
        () -> republish(unregistering, topics.message(V1, "{id:'a'}")),
        "out-value",
        "auto.register.schemas",
        V1.toString());
    assertThat(topics.registry.subjects()).containsExactly("in-value");
  }

  @Test
  void carriedValueThatEqualsItsDefaultNeedsNoPlace() {
    topics.register("out-value", V1);

    topics.assertHolds(republish(unregistering, topics.message(V3, "{id:'a'}")), "{id:'a'}");
    assertRefused(
        () -> republish(unregistering, topics.message(V3, "{id:'a',points:1}")), "Order.points");
  }

  @Test
  void unplacedFieldsAreDroppedOnRequest() {
    topics.register("out-value", V2);
    Serde<Order> serde =
        topics.serde(
            Order.class, "auto.register.schemas", false, "carryover.unplaced.fields", "drop");

    topics.assertHolds(
        republish(serde, topics.message(V3, "{id:'a',coupon:'X',points:9}")),
        "{id:'a',coupon:'X'}");
  }

  @Test
  void droppingUnplacedFieldsReachesNestedRecordsAndIsALastResort() {
    topics.register(
        "out-value", schema("record Order { string id; array<Tag> tags; } record Tag { int n; }"));
    byte[] in =
        topics.message(
            schema("record Order { string id; array<Tag> tags; } record Tag { int n; int m = 0; }"),
            "{id:'a',tags:[{n:1,m:2}]}");

    topics.assertHolds(
        republish(
            topics.serde(
                Order.class, "carryover.unplaced.fields", "drop", "auto.register.schemas", false),
            in),
        "{id:'a',tags:[{n:1}]}");
    assertThat(republish(topics.serde(Order.class, "carryover.unplaced.fields", "drop"), in))
        .isEqualTo(in);
  }

  @Test
  void carriedValuesAreResolvedIntoTheLatestAtEveryDepth() {
    Schema writer =
        schema(
            "record Order { string id; map<array<Tag>> tags; } record Tag { Hue hue; int n; timestamp_ms at; } enum Hue { RED, BLUE }");
    topics.register(
        "out-value",
        schema(
            "record Order { map<array<Tag?>> tags; string id; } record Tag { @logicalType(\"timestamp-micros\") long at; double n; Hue hue; int extra = 4; } enum Hue { BLUE, GREEN, RED }"));

    byte[] out =
        republish(
            unregistering, topics.message(writer, "{id:'a',tags:{k:[{hue:'RED',n:2,at:3}]}}"));

    topics.assertHolds(out, "{id:'a',tags:{k:[{hue:'RED',n:2.0,at:3000,extra:4}]}}");
  }

  @Test
  void carriedValueIsNeverBentToFitTheLatest() {
    topics.register(
        "out-value",
        schema("record Order { string id; int n; Hue hue; } enum Hue { RED, OTHER } = OTHER;"));
    Schema writer = schema("record Order { string id; long n; Hue hue; } enum Hue { RED, BLUE }");

    assertRefused(
        () -> republish(unregistering, topics.message(writer, "{id:'a',n:4294967297,hue:'RED'}")),
        "Order.n");
    assertRefused(
        () -> republish(unregistering, topics.message(writer, "{id:'a',n:1,hue:'BLUE'}")),
        "Order.hue",
        "BLUE");
  }

  @Test
  void absentValueThatDiffersFromTheLatestsDefaultIsStillWritten() {
    topics.register("out-value", order("string id; int points = 5;"));

    topics.assertHolds(
        republish(unregistering, topics.message(V3, "{id:'a'}")), "{id:'a',points:0}");
  }

  @Test
  void referencesThatShareATypeLoadAndKeepTheirId() {
    Schema whole =
        schema(
            "record Order { string id; Billing billing; Shipping shipping; } record Billing { Address to; } record Shipping { Address to; } record Address { string street; }");
    topics.register("Address", schema("record Address { string street; }"));
    for (String name : List.of("Billing", "Shipping")) {
      topics.registry.register(name, referring(name, "{'name':'to','type':'Address'}", "Address"));
    }
    SchemaText text =
        referring(
            "Order",
            "{'name':'id','type':'string'},{'name':'billing','type':'Billing'},{'name':'shipping','type':'Shipping'}",
            "Billing",
            "Shipping");
    int id = topics.registry.register("in-value", text);
    byte[] in = Fixture.framed(id, HexFormat.of().parseHex("026102780279"));

    byte[] out = republish(orders, in, o -> new Order("b", o.unknown()));

    assertThat(idOf(out)).isEqualTo(id);
    assertThat(body(out)).isEqualTo("02 62 02 78 02 79");
    assertThat(topics.registry.latest("out-value").orElseThrow().schema().references())
        .isEqualTo(text.references());
    assertThat(read(topics.serde(GenericRecord.class), in).getSchema()).isEqualTo(whole);
    assertThat(republish(topics.serde(GenericRecord.class), in)).isEqualTo(in);
    topics.assertHolds(
        republish(topics.serde(Checked.class), in, o -> new Checked(true, "a", o.unknown())),
        "{id:'a',billing:{to:{street:'x'}},shipping:{to:{street:'y'}},checked:true}");
  }

  @Test
  void valueReadFromOneRegistryGetsAnIdOfTheOther() {
    Fixture other = new Fixture();
    other.register("unrelated", V1);
    Order order = read(orders, topics.message(V2, "{id:'a',coupon:'X'}"));

    other.assertHolds(write(other.serde(Order.class), order), "{id:'a',coupon:'X'}");
    other.assertHolds(
        other.serde(Order.class).serializer().serialize("app-changelog", order),
        "{id:'a',coupon:'X'}");
  }

  private static SchemaText referring(String name, String fields, String... subjects) {
    String text =
        "{'type':'record','name':'%s','namespace':'shop','fields':[%s]}".formatted(name, fields);
    return new SchemaText(
        "AVRO",
        text.replace('\'', '"'),
        Stream.of(subjects)
            .map(subject -> new SchemaText.Reference("shop." + subject, subject, 1))
            .toList());
  }

  private static Schema order(String fields) {
    return schema("record Order { " + fields + " }");
  }
}
