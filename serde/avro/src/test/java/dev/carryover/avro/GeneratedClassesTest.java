package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.carryover.Carried;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import shop.typed.Address;
import shop.typed.Parcel;
import shop.typed.Seal;
import shop.typed.Shipment;
import shop.typed.Stage;

/**
 * Enhanced classes from Avro's generator: {@code shop.typed} with String and BigDecimal, and its
 * defaults.
 */
class GeneratedClassesTest {
  private static final Schema WRITER =
      schema(
          """
          record Shipment {
            string carrier = ""; string id; Stage stage; Address? to = null; array<Parcel> parcels; map<Parcel> spares;
            decimal(9,2) price; Seal seal; timestamp_ms? at = null; union { null, decimal(10,2) } fee = null; uuid? ref = null;
          }
          enum Stage { LOST, PACKED, OTHER } = OTHER;
          record Address { string street; string door = ""; }
          record Parcel { string code; string bin = ""; int grams; }
          fixed Seal(2);
          """);
  private static final String X = "{code:'x',bin:'north',grams:1}";
  private static final String Y = "{code:'y',bin:'south',grams:2}";
  private static final String SHIPMENT =
      "{carrier:'ship',id:'a',stage:'LOST',to:{street:'high',door:'4711'},parcels:["
          + X
          + ","
          + Y
          + "],spares:{k:{code:'z',bin:'east',grams:3}},price:'d',seal:'st',at:1000,fee:'e',ref:'00000000-0000-0001-0000-000000000002'}";

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(WRITER, SHIPMENT);
  private final Serde<Carried<Shipment>> typed = topics.wrapping(Shipment.class);
  private final Serde<Carried<shop.generated.Shipment>> plain =
      topics.wrapping(shop.generated.Shipment.class);

  @Test
  void fieldsHaveTheTypesThatTheGeneratorChose() {
    Shipment shipment = read(typed, in).value();
    shop.generated.Shipment other = read(plain, in).value();

    assertThat(shipment)
        .isEqualTo(
            new Shipment(
                "a",
                Stage.OTHER,
                new Address("high"),
                List.of(new Parcel("x", 1), new Parcel("y", 2)),
                Map.of("k", new Parcel("z", 3)),
                new BigDecimal("1.00"),
                new Seal("st".getBytes(UTF_8)),
                Instant.ofEpochSecond(1),
                new BigDecimal("1.01"),
                new UUID(1, 2)));
    assertThat(other.getId()).isEqualTo(new Utf8("a"));
    assertThat(other.getSpares()).containsOnlyKeys(new Utf8("k"));
    assertThat(other.getPrice()).isEqualTo(ByteBuffer.wrap(new byte[] {100}));
    assertThat(other.getAt()).isEqualTo(Instant.ofEpochSecond(1));
  }

  @Test
  void untouchedValueIsIdentical() {
    assertThat(republish(typed, in)).isEqualTo(in);
    assertThat(republish(plain, in)).isEqualTo(in);
  }

  @Test
  void buildersCopyIsIdentical() {
    assertThat(republish(typed, in, c -> c.map(s -> Shipment.newBuilder(s).build()))).isEqualTo(in);
    assertThat(republish(plain, in, c -> c.map(s -> shop.generated.Shipment.newBuilder(s).build())))
        .isEqualTo(in);
  }

  @Test
  void buildersCopyWithAChangeKeepsTheRest() {
    assertChanged(
        republish(typed, in, c -> c.map(s -> Shipment.newBuilder(s).setId("b").build())),
        "id:'a'",
        "id:'b'");
    assertChanged(
        republish(
            plain, in, c -> c.map(s -> shop.generated.Shipment.newBuilder(s).setId("b").build())),
        "id:'a'",
        "id:'b'");
  }

  @Test
  void nestedBuildersKeepTheirRecordsFields() {
    byte[] out =
        republish(
            topics.serde(Shipment.class),
            in,
            s -> {
              Shipment.Builder builder = Shipment.newBuilder(s);
              builder.getToBuilder().setStreet("low");
              return Shipment.newBuilder(builder).build();
            });

    assertChanged(out, "high", "low");
  }

  @Test
  void deepCopyKeepsEveryRecordsFields() {
    Serde<Shipment> serde = topics.serde(Shipment.class);

    assertThat(republish(serde, in, s -> SpecificData.get().deepCopy(s.getSchema(), s)))
        .isEqualTo(in);
    assertThat(republish(serde, in, s -> s.getSpecificData().deepCopy(s.getSchema(), s)))
        .isEqualTo(in);
  }

  @Test
  void recordsOfSeveralMessagesKeepTheirOwnFieldsInOneValue() {
    record History(List<Shipment> shipments, UnknownFields unknown) {}
    Serde<Shipment> serde = topics.serde(Shipment.class);
    String second =
        SHIPMENT.replace("4711", "0815").replace("'ship'", "'air'").replace("LOST", "PACKED");
    List<Shipment> both = List.of(read(serde, in), read(serde, topics.message(WRITER, second)));

    byte[] out = write(topics.serde(History.class), new History(both, UnknownFields.none()));

    topics.assertHolds(
        out, ("{shipments:[" + SHIPMENT + "," + second + "]}").replace("'st'", "[115,116]"));
  }

  @Test
  void fieldsPassToAnotherClassOnlyWhenAttached() {
    Address to = read(topics.serde(Shipment.class), in).getTo();
    Serde<Parcel> parcels = topics.serde(Parcel.class);

    assertThat(UnknownFields.of(to).names()).containsExactly("door");
    assertThat(UnknownFields.of(new Parcel("p", 1))).isEqualTo(UnknownFields.none());
    topics.assertHolds(
        write(parcels, UnknownFields.attach(new Parcel("p", 1), UnknownFields.of(to))),
        "{door:'4711',code:'p',grams:1}");
  }

  @Test
  void removingLeavesTheApplicationsValueAlone() {
    Serde<Shipment> serde = topics.serde(Shipment.class);
    Shipment shipment = read(serde, in);

    assertChanged(write(typed, Carried.of(shipment).without("to.door")), "4711", "");
    assertThat(write(serde, shipment)).isEqualTo(in);
    UnknownFields.attach(shipment, UnknownFields.of(shipment).without("parcels[1].bin"));
    assertChanged(write(serde, shipment), "south", "");
  }

  static Stream<Arguments> changes() {
    return Stream.of(
        change("high", "low", s -> s.getTo().setStreet("low")),
        change("grams:2", "grams:9", s -> s.getParcels().get(1).setGrams(9)),
        change("code:'z'", "code:'w'", s -> s.getSpares().get("k").setCode("w")),
        change(X + "," + Y, Y + "," + X, s -> Collections.reverse(s.getParcels())),
        change(X + ",", "", s -> s.getParcels().remove(0)),
        change(Y, Y + ",{code:'n',grams:5}", s -> s.getParcels().add(new Parcel("n", 5))),
        change("spares:{k:", "spares:{m:", s -> s.getSpares().put("m", s.getSpares().remove("k"))),
        change("LOST", "PACKED", s -> s.setStage(Stage.PACKED)),
        change("price:'d'", "price:'n'", s -> s.setPrice(new BigDecimal("1.1"))),
        change("seal:'st'", "seal:'so'", s -> s.getSeal().bytes()[1] = 'o'),
        change("at:1000", "at:null", s -> s.setAt(null)),
        change("fee:'e'", "fee:'f'", s -> s.setFee(new BigDecimal("1.02"))));
  }

  private static Arguments change(String before, String after, Consumer<Shipment> mutator) {
    return arguments(before, after, mutator);
  }

  @ParameterizedTest(name = "{0} to {1}")
  @MethodSource("changes")
  void changeInPlaceKeepsTheRest(String before, String after, Consumer<Shipment> mutator) {
    Carried<Shipment> shipment = read(typed, in);

    mutator.accept(shipment.value());

    assertChanged(write(typed, shipment), before, after);
  }

  @ParameterizedTest(name = "{0} to {1}")
  @MethodSource("changes")
  void editKeepsTheRestAndLeavesTheOriginal(
      String before, String after, Consumer<Shipment> mutator) {
    Carried<Shipment> shipment = read(typed, in);

    Carried<Shipment> edited = shipment.edit(mutator).edit(s -> s.setId("a"));

    assertChanged(write(typed, edited), before, after);
    assertThat(write(typed, shipment)).isEqualTo(in);
  }

  @Test
  void textAndBuffersChangedInPlaceAreNoticed() {
    Carried<shop.generated.Shipment> shipment = read(plain, in);

    ((Utf8) shipment.value().getId()).set("b");
    shipment.value().getPrice().put(shipment.value().getPrice().position(), (byte) 'n');

    assertThat(write(plain, shipment))
        .isEqualTo(
            topics.message(
                WRITER, SHIPMENT.replace("id:'a'", "id:'b'").replace("price:'d'", "price:'n'")));
  }

  @Test
  void unconvertedDecimalIsRescaledToTheClassesScale() {
    Schema coarse =
        new Schema.Parser()
            .parse(
                WRITER
                    .toString()
                    .replace("\"precision\":9,\"scale\":2", "\"precision\":9,\"scale\":1"));
    byte[] message = topics.message(coarse, SHIPMENT.replace("price:'d'", "price:'\\u000c'"));

    assertThat(read(plain, message).value().getPrice())
        .isEqualTo(ByteBuffer.wrap(new byte[] {120}));
    assertThat(republish(plain, message, c -> c.edit(s -> s.setId("b"))))
        .isEqualTo(
            topics.message(
                coarse,
                SHIPMENT.replace("price:'d'", "price:'\\u000c'").replace("id:'a'", "id:'b'")));
  }

  @Test
  void freshValueGoesOutUnderItsOwnSchemaAndComesBackEqual() {
    Shipment fresh = read(topics.dropping(Shipment.class), in);

    byte[] out = write(typed, Carried.of(fresh));

    assertThat(topics.schemaOf(out)).isEqualTo(Shipment.getClassSchema());
    assertThat(read(typed, out)).isEqualTo(Carried.of(fresh));
  }

  @Test
  void stringHintsDoNotHideTheRegisteredSchema() {
    int id =
        topics.register(
            "out-value",
            new Schema.Parser()
                .parse(
                    "{\"type\":\"record\",\"name\":\"Address\",\"namespace\":\"shop.typed\",\"fields\":[{\"name\":\"street\",\"type\":\"string\"}]}"));
    topics.register("out-value", schema("record Address { int floor = 0; }"));

    byte[] out =
        write(topics.dropping(Address.class, "auto.register.schemas", false), new Address("high"));

    assertThat(idOf(out)).isEqualTo(id);
    topics.assertHolds(out, "{street:'high'}");
  }

  @Test
  void missingRequiredValueIsNamed() {
    assertBadRecord(
        () -> republish(typed, in, c -> c.edit(s -> s.getParcels().get(1).setCode(null))),
        "Shipment.parcels[1].code",
        "null");
  }

  @Test
  void generatedClassCanBeAComponentOfAJavaRecord() {
    record Label(Address to, Stage stage, UnknownFields unknown) {}
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    Schema writer =
        schema(
            "record Label { Address to; Stage stage; } record Address { string street; string door; } enum Stage { LOST, PACKED }");

    byte[] out =
        republish(
            topics.serde(Label.class),
            topics.message(writer, "{to:{street:'high',door:'1'},stage:'LOST'}"),
            label -> {
              label.to().setStreet("low");
              return label;
            });

    topics.assertHolds(out, "{to:{street:'low',door:'1'},stage:'LOST'}");
  }

  @Test
  void generatedValueMapsToAJavaRecord() {
    record Manifest(List<Parcel> parcels) {}

    Carried<Shipment> shipment = read(typed, in);

    byte[] out =
        write(
            topics.wrapping(Manifest.class),
            shipment.moveTo(new Manifest(shipment.value().getParcels())));

    topics.assertHolds(out, "{carrier:'ship',parcels:[" + X + "," + Y + "]}");
  }

  private void assertChanged(byte[] out, String before, String after) {
    assertThat(SHIPMENT).contains(before);
    assertThat(out).isEqualTo(topics.message(WRITER, SHIPMENT.replace(before, after)));
  }
}
