package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.framed;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonValueFormat;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.carryover.Precision;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Random;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times as Confluent's serializer writes them, which is as Jackson's JavaTimeModule does. */
@SuppressWarnings("JavaUtilDate") // Beans have them.
class TimesTest {
  static class Times {
    public Instant at;
    public Date date;
    public OffsetDateTime offset;
    public ZonedDateTime zoned;
    public Duration took;
    public LocalDate day;
    public LocalTime time;
    public LocalDateTime local;
    public OffsetTime opens;
    public Year year;
    public YearMonth month;
    public MonthDay birthday;
    public Period period;
    UnknownFields unknown;

    @SuppressWarnings("CanIgnoreReturnValueSuggester")
    Times fill(Random random) {
      int[] steps = {1, 1_000_000, 1_000_000_000};
      int step = steps[random.nextInt(3)];
      int nanos = random.nextInt(1_000_000_000) / step * step;
      at =
          Instant.ofEpochSecond(
              random.nextInt(60_000_000) * (random.nextBoolean() ? 60L : 61L), nanos);
      date = new Date(at.toEpochMilli() - 2_000_000_000_000L);
      offset = at.atOffset(ZoneOffset.UTC);
      zoned = at.atZone(ZoneOffset.UTC);
      took = Duration.ofSeconds(random.nextInt(), nanos);
      local = offset.toLocalDateTime();
      day = local.toLocalDate();
      time = local.toLocalTime();
      opens = time.atOffset(ZoneOffset.ofHours(random.nextInt(5) - 2));
      year = Year.from(day);
      month = YearMonth.from(day);
      birthday = MonthDay.from(day);
      period = Period.ofDays(random.nextInt(99));
      return this;
    }
  }

  record Stamp(Instant at, UnknownFields unknown) {}

  record Millis(@Precision(MILLIS) Instant at, UnknownFields unknown) {}

  record Zoned(OffsetDateTime at, UnknownFields unknown) {}

  record Day(LocalDate at, UnknownFields unknown) {}

  record Noted(Instant at, String note, UnknownFields unknown) {}

  private static final String SECONDS =
      "{'properties':{'at':{'type':'number'}},'additionalProperties':false}";
  private static final String INTEGER = "{'properties':{'at':{'type':'integer'}}}";
  private static final Instant AT = Instant.ofEpochSecond(1_700_000_000);

  private final ObjectMapper jackson = new ObjectMapper().registerModule(new JavaTimeModule());
  private final Fixture topics = new Fixture();

  /** The types that Jackson reports, from which Confluent's generator makes a schema. */
  private String schemaByJackson() throws IOException {
    ObjectNode schema = jackson.createObjectNode().put("title", "Times").put("type", "object");
    ObjectNode properties = schema.put("additionalProperties", false).putObject("properties");
    for (var field : Times.class.getFields()) {
      ObjectNode property = properties.putObject(field.getName());
      jackson.acceptJsonFormatVisitor(
          field.getType(),
          new JsonFormatVisitorWrapper.Base() {
            @Override
            public JsonStringFormatVisitor expectStringFormat(JavaType type) {
              property.put("type", "string");
              return null;
            }

            @Override
            public JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
              property.put("type", "array");
              return null;
            }

            @Override
            public JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
              property.put("type", "number");
              return null;
            }

            @Override
            public JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
              property.put("type", "integer");
              return new JsonIntegerFormatVisitor.Base() {
                @Override
                public void format(JsonValueFormat format) {
                  property.put("format", format.toString());
                }
              };
            }
          });
    }
    return schema.toString();
  }

  /** Validation is off as in Confluent's serializer, since Jackson calls a Duration an integer. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void timesAreReadAndWrittenAsJacksonDoes(boolean asTimestamps) throws IOException {
    jackson.configure(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, asTimestamps);
    String schema = schemaByJackson();
    Serde<Times> serde = topics.serde(Times.class, "json.fail.invalid.schema", false);
    int id = id(topics.message(schema, "{}"));
    Serde<Times> pinned =
        topics.serde(Times.class, "json.fail.invalid.schema", false, "use.schema.id", id);
    Random random = new Random(37);
    for (int i = 0; i < 100; i++) {
      Times sent = new Times().fill(random);
      byte[] in = framed(id, jackson.writeValueAsBytes(sent));
      Times got = read(serde, in);

      assertThat(got).usingRecursiveComparison().ignoringFields("unknown").isEqualTo(sent);
      assertThat(write(serde, got)).isEqualTo(in);
      assertWrittenAsJacksonDoes(write(pinned, sent), sent, id);
      assertWrittenAsJacksonDoes(write(serde, got.fill(random)), got, id);
    }
  }

  private void assertWrittenAsJacksonDoes(byte[] out, Times value, int id) throws IOException {
    String expected = jackson.writeValueAsString(value);
    assertThat(id(out)).isEqualTo(id);
    assertThat(jackson.writeValueAsString(jackson.readValue(body(out), Times.class)))
        .isEqualTo(expected);
    // As text, Jackson spells a Date's UTC as +00:00.
    if (jackson.isEnabled(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)) {
      assertThat(body(out)).asString().isEqualTo(expected);
    }
  }

  @Test
  void freshValueTakesTheNotationOfASubjectThatRefusesItsOwn() {
    topics.registry.register("out-value", schema(SECONDS));

    assertThat(
            text(
                write(
                    topics.serde(Stamp.class, "carryover.format", "json"), new Stamp(AT, none()))))
        .isEqualTo("{'at':1700000000.000000000}");
  }

  @Test
  void changedValueKeepsItsNotationWhereTheSchemaSaysNothing() {
    assertThat(
            text(
                republish(
                    topics.serde(Day.class),
                    topics.message("{'at':[2024,1,2]}"),
                    old -> new Day(old.at().plusDays(1), old.unknown()))))
        .isEqualTo("{'at':[2024,1,3]}");
    assertThat(
            text(
                republish(
                    topics.serde(Millis.class),
                    topics.message("{'at':1700000000000}"),
                    old -> new Millis(old.at().plusMillis(1), old.unknown()))))
        .isEqualTo("{'at':1700000000001}");
  }

  @Test
  void valueThatOutgrowsItsSchemaTakesTheNotationOfItsOwn() {
    byte[] in = topics.message(SECONDS, "{'at':1700000000.000000000}");
    Stamp stamp = read(topics.serde(Stamp.class), in);

    byte[] out = write(topics.serde(Noted.class), new Noted(stamp.at(), "n", stamp.unknown()));

    assertThat(text(out)).isEqualTo("{'at':'2023-11-14T22:13:20Z','note':'n'}");
  }

  @Test
  void integerNeedsAUnit() {
    byte[] bare = topics.message(INTEGER, "{'at':1700000000000}");
    byte[] marked =
        topics.message(
            "{'properties':{'at':{'type':'integer','format':'utc-millisec'}}}",
            "{'at':1700000000000}");

    assertThat(read(topics.serde(Millis.class), bare).at()).isEqualTo(AT);
    assertThat(read(topics.serde(Stamp.class), marked).at()).isEqualTo(AT);
    assertBadRecord(() -> read(topics.serde(Stamp.class), bare), "Stamp.at", "@Precision");
    assertBadRecord(
        () -> write(topics.serde(Stamp.class, "use.schema.id", id(bare)), new Stamp(AT, none())),
        "@Precision");
    assertBadRecord(() -> read(topics.serde(Day.class), marked), "utc-millisec is no LocalDate");
  }

  @ParameterizedTest
  @CsvSource({
    "1700000000000.0, year 9999",
    "1.0000000001, no Instant",
    "-1.250000000, before 1970",
    "1e9999, year 9999",
    "true, expected a string"
  })
  void numberThatIsNoCertainInstantIsRefused(String number, String why) {
    assertBadRecord(
        () -> read(topics.serde(Stamp.class), topics.message("{'at':" + number + "}")),
        "Stamp.at",
        why);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[2024,2,30]",
        "[2024,1]",
        "[2024,1,2,3]",
        "[2024,1,2.5]",
        "[2024,1,'secret']",
        "20240102",
        "1.5"
      })
  void valueThatIsNoCertainDateIsRefused(String value) {
    assertBadRecord(
        () -> read(topics.serde(Day.class), topics.message("{'at':" + value + "}")), "Day.at");
  }

  @Test
  void numberCannotHoldAnOffset() {
    byte[] in = topics.message(SECONDS, "{'at':1.5}");

    assertBadRecord(
        () ->
            republish(
                topics.serde(Zoned.class),
                in,
                old -> new Zoned(AT.atOffset(ZoneOffset.ofHours(2)), old.unknown())),
        "lose its zone");
  }
}
