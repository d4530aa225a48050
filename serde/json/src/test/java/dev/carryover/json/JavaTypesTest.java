package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.Carried;
import dev.carryover.CarryoverDeserializer;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** Records, beans and their scalars, in both syntaxes. */
class JavaTypesTest {
  record Person(String userName, @Nullable Long favoriteNumber, List<String> interests) {}

  record Scalars(
      boolean flag,
      byte tiny,
      short small,
      float single,
      double real,
      BigInteger large,
      BigDecimal price,
      ByteBuffer blob,
      UUID id,
      Instant at,
      LocalDate day,
      LocalTime time,
      OffsetDateTime local,
      Duration took,
      Optional<String> note,
      Map<String, @Nullable Integer> counts,
      JsonNode any,
      UnknownFields unknown) {}

  record Narrow(int n, UnknownFields unknown) {}

  record Price(BigDecimal amount, double ratio, UnknownFields unknown) {}

  record Coded(@JsonValue String code, UnknownFields unknown) {}

  sealed interface Payment {}

  record Cash(int cents, UnknownFields unknown) implements Payment {}

  record Paid(Payment payment, UnknownFields unknown) {}

  static class Parcel {
    @JsonProperty("tracking_id")
    public String id;

    public List<Stop> stops;
  }

  static class Stop {
    private String city = "unset";

    @SuppressWarnings("UnusedVariable") // The place.
    private UnknownFields unknown;

    public String getCity() {
      return city;
    }

    public void setCity(String city) {
      this.city = city;
    }
  }

  private static final ObjectMapper PACK = new ObjectMapper(new MessagePackFactory());

  private final Fixture topics = new Fixture();

  @ParameterizedTest
  @CsvSource({"json, 81", "msgpack, 66"})
  void personIsWhatJacksonWrites(String format, int size) throws IOException {
    Person person = new Person("Martin", 1337L, List.of("daydreaming", "hacking"));

    byte[] record =
        write(
            CarryoverSerde.dropping(Person.class, topics.config("carryover.format", format)),
            person);

    assertThat(body(record))
        .hasSize(size)
        .isEqualTo((format.equals("json") ? new ObjectMapper() : PACK).writeValueAsBytes(person));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "msgpack"})
  void everyScalarComesBackToAReaderThatIsToldNoSyntax(String format) {
    Scalars value =
        new Scalars(
            true,
            Byte.MIN_VALUE,
            Short.MAX_VALUE,
            0.1f,
            -0.0,
            new BigInteger("18446744073709551615"),
            new BigDecimal("12.25"),
            ByteBuffer.wrap(new byte[] {0, -1}),
            new UUID(1, 2),
            Instant.ofEpochSecond(1, 1),
            LocalDate.EPOCH,
            LocalTime.NOON,
            Instant.EPOCH.atOffset(ZoneOffset.ofHours(2)),
            Duration.ofMillis(1500),
            Optional.of("é\"\n😀"),
            Collections.singletonMap("a", null),
            NullNode.getInstance(),
            none());
    byte[] record = write(topics.serde(Scalars.class, "carryover.format", format), value);

    assertThat(read(topics.serde(Scalars.class), record)).isEqualTo(value);
    assertThat(republish(topics.serde(Scalars.class), record, same -> same)).isEqualTo(record);
  }

  @Test
  void messagePackCarriesBinaryAndWideIntegers() throws IOException {
    ObjectNode tree =
        PACK.createObjectNode()
            .put("blob", new byte[] {1, -1})
            .put("n", 1)
            .put("min", Long.MIN_VALUE)
            .put("max", new BigInteger("18446744073709551615"));
    byte[] in =
        topics.message(
            "{'properties':{'blob':{'type':'string','minLength':1}}}",
            PACK.writeValueAsBytes(tree));
    UnaryOperator<Narrow> change = old -> new Narrow(2, old.unknown());
    byte[] expected = PACK.writeValueAsBytes(tree.put("n", 2));

    assertThat(body(republish(topics.serde(Narrow.class), in, change))).isEqualTo(expected);
    assertThat(body(republish(topics.serde(ObjectNode.class), in, old -> old.put("n", 2))))
        .isEqualTo(expected);
    assertThat(text(republish(topics.serde(Narrow.class, "carryover.format", "json"), in, change)))
        .isEqualTo("{'blob':'Af8=','n':2,'min':-9223372036854775808,'max':18446744073709551615}");
  }

  @Test
  void numberThatASyntaxCannotHoldIsRefused() {
    assertBadRecord(
        () ->
            write(
                topics.serde(Price.class, "carryover.format", "msgpack"),
                new Price(new BigDecimal("0.123456789012345678901"), 1, none())),
        "Price.amount",
        "MessagePack has no number");
    assertBadRecord(
        () -> write(topics.serde(Price.class), new Price(BigDecimal.ONE, Double.NaN, none())),
        "Price.ratio",
        "NaN");
  }

  @Test
  void smallIntegerAloneIsNotTakenForJson() {
    Serde<Long> serde = topics.serde(Long.class, "carryover.format", "msgpack");

    assertThat(read(serde, write(serde, (long) '7'))).isEqualTo('7');
  }

  @Test
  void beanIsEditedAsACopyThatKeepsItsFields() {
    Serde<Carried<Parcel>> serde = CarryoverSerde.wrapping(Parcel.class, topics.config());
    byte[] in =
        topics.message(
            "{'kg':1.50,'tracking_id':'a','stops':[{'city':'Oslo','door':1},{'door':2}]}");
    Carried<Parcel> parcel = read(serde, in);

    Carried<Parcel> edited =
        parcel.edit(
            copy -> {
              copy.id = "b";
              copy.stops.get(0).setCity("Rome");
              Collections.reverse(copy.stops);
            });

    assertThat(text(write(serde, edited)))
        .isEqualTo("{'kg':1.50,'tracking_id':'b','stops':[{'door':2},{'city':'Rome','door':1}]}");
    assertThat(write(serde, parcel)).isEqualTo(in);
  }

  @Test
  void confluentsKeyNamesTheType() {
    try (var deserializer = new CarryoverDeserializer<Object>()) {
      deserializer.configure(
          topics.config(
              "json.value.type", Parcel.class.getName(), "carryover.unknown.fields", "drop"),
          false);

      assertThat(deserializer.deserialize("in", topics.message("{'tracking_id':'a','x':1}")))
          .isInstanceOfSatisfying(Parcel.class, parcel -> assertThat(parcel.id).isEqualTo("a"));
    }
  }

  @Test
  void whatCannotBeHonouredFailsBeforeAnyRecordIsRead() {
    Map.of(
            Coded.class,
            "@JsonValue",
            Paid.class,
            "Paid.payment: JSON can hold the sealed type",
            Parcel.class,
            "no place for unknown fields")
        .forEach(
            (type, words) ->
                assertThatThrownBy(() -> read(topics.serde(type), new byte[0]))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining(words));
  }

  enum Size {
    S,
    M
  }

  record Defaults(
      @Default("EUR") String currency,
      @Default("1.50") BigDecimal price,
      @Default("M") Size size,
      @Default("[1]") List<Integer> counts,
      @Default("{\"a\":1.0}") JsonNode extra,
      @Nullable Size other,
      Optional<Instant> at,
      Map<String, @Nullable Defaults> parts,
      @Nullable Stop stop,
      UnknownFields unknown) {}

  /** The ids of these texts are in stored records. */
  @Test
  void derivedSchemaStaysTheSameToTheByte() {
    Serde<Defaults> serde = topics.serde(Defaults.class);
    Defaults read = read(serde, topics.message("{'parts':{}}"));
    byte[] out =
        write(
            serde,
            new Defaults(
                read.currency,
                read.price,
                read.size,
                read.counts,
                read.extra,
                null,
                Optional.empty(),
                Map.of(),
                null,
                none()));

    assertThat(topics.schemaOf(out))
        .isEqualTo(
            "{'$schema':'http://json-schema.org/draft-07/schema#','title':'dev.carryover.json.Defaults','type':'object','properties':{"
                + "'currency':{'type':'string','default':'EUR'},'price':{'type':'number','default':1.50},"
                + "'size':{'type':'string','enum':['S','M'],'default':'M'},'counts':{'type':'array','items':{'type':'integer'},'default':[1]},"
                + "'extra':{'default':{'a':1.0}},'other':{'anyOf':[{'type':'null'},{'type':'string','enum':['S','M']}]},"
                + "'at':{'type':['null','string']},'parts':{'type':'object','additionalProperties':{'anyOf':[{'type':'null'},{'$ref':'#'}]}},"
                + "'stop':{'anyOf':[{'type':'null'},{'$ref':'#/definitions/Stop'}]}},'required':['parts'],'additionalProperties':false,"
                + "'definitions':{'Stop':{'type':'object','properties':{'city':{'type':['null','string']}},'additionalProperties':false}}}");
  }

  record Respelled(
      @Default("19723") LocalDate day,
      @Default("\"1.50\"") BigDecimal price,
      @Default("[1]") Object any,
      UnknownFields unknown) {}

  @Test
  void schemaStatesADefaultInItsOwnNotation() {
    Serde<Respelled> serde = topics.serde(Respelled.class);
    Respelled read = read(serde, topics.message("{}"));

    assertThat(read.any).isEqualTo(List.of(1));
    assertThat(topics.schemaOf(write(serde, new Respelled(read.day, read.price, read.any, none()))))
        .contains("'default':'2024-01-01'", "'default':1.50");
  }

  static class Trip {
    public Stop start = new Stop();
    public int km;
  }

  @Test
  void beanThatStartsWithANestedOneIsUntouchedUntilThatChanges() {
    Serde<Carried<Trip>> serde = CarryoverSerde.wrapping(Trip.class, topics.config());
    byte[] in = topics.message("{'km':1}");

    assertThat(republish(serde, in, same -> same)).isEqualTo(in);
    assertThat(text(republish(serde, in, old -> old.edit(trip -> trip.start.setCity("Rome")))))
        .isEqualTo("{'km':1,'start':{'city':'Rome'}}");
  }

  static class Account {
    public String name;
    @JsonIgnore public String session;
    private UnknownFields rest;

    public UnknownFields getExtra() {
      return rest;
    }

    public void setExtra(UnknownFields extra) {
      rest = extra;
    }
  }

  static class Guest {
    public String name = "g";
    public UnknownFields unknown;
  }

  @Test
  void beansPlaceIsNoProperty() {
    Serde<Account> accounts = topics.serde(Account.class);
    Account account = read(accounts, topics.message("{'name':'a','extra':1,'rest':2}"));
    account.name = "b";
    byte[] fresh = topics.serde(Guest.class).serializer().serialize("guests", new Guest());

    assertThat(account.getExtra().names()).containsExactly("extra", "rest");
    assertThat(text(write(accounts, account))).isEqualTo("{'name':'b','extra':1,'rest':2}");
    assertThat(text(fresh)).isEqualTo("{'name':'g'}");
    assertThat(topics.schemaOf(fresh)).doesNotContain("unknown");
  }

  @Test
  void copyOfABeanKeepsItsPlaceAndWhatJacksonIgnores() {
    Account account = read(topics.serde(Account.class), topics.message("{'name':'a','x':1}"));
    account.session = "s";

    Account copy = Carried.of(account).edit(same -> {}).value();

    assertThat(copy).isNotSameAs(account);
    assertThat(copy.session).isEqualTo("s");
    assertThat(UnknownFields.of(copy).names()).containsExactly("x");
  }

  @Test
  void removalLeadsThroughBeansAndLeavesThemAsTheyAre() {
    Serde<Carried<Parcel>> serde = CarryoverSerde.wrapping(Parcel.class, topics.config());
    byte[] in = topics.message("{'kg':1,'stops':[{'city':'Oslo','door':1}]}");
    Carried<Parcel> parcel = read(serde, in);

    assertThat(text(write(serde, parcel.without("kg").without("stops.door"))))
        .isEqualTo("{'stops':[{'city':'Oslo'}]}");
    assertThat(write(serde, parcel)).isEqualTo(in);
    assertThatThrownBy(() -> parcel.without("tracking_id")).hasMessageContaining("own type");
  }

  @Test
  void beanThatLooksLikeTheInitialOneStillKeepsItsFields() {
    Serde<Carried<Trip>> serde = CarryoverSerde.wrapping(Trip.class, topics.config());
    Stop stop = read(topics.serde(Stop.class), topics.message("{'door':1}"));

    assertThat(
            text(
                republish(
                    serde, topics.message("{'km':1}"), old -> old.edit(trip -> trip.start = stop))))
        .isEqualTo("{'km':1,'start':{'door':1}}");
  }
}
