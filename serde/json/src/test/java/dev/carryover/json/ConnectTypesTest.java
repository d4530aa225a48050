package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.TypeOf;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * The logical types of Debezium and Kafka Connect, as Confluent's converter declares and writes
 * them.
 */
class ConnectTypesTest {
  record Row(
      Instant created,
      LocalDateTime local,
      Instant seen,
      LocalDate born,
      LocalTime wakes,
      OffsetDateTime zoned,
      OffsetTime opens,
      Duration took,
      BigDecimal price,
      BigDecimal rate,
      BigDecimal digits,
      UnknownFields unknown) {}

  record Envelope<T>(@Nullable T before, @Nullable T after, UnknownFields unknown) {}

  record Stamp(Instant at, UnknownFields unknown) {}

  record Price(BigDecimal at, UnknownFields unknown) {}

  record Other(UnknownFields unknown) {}

  private static final String DECIMAL =
      "{'type':'number','title':'org.apache.kafka.connect.data.Decimal','connect.type':'bytes','connect.version':1,"
          + "'connect.parameters':{'scale':'2','connect.decimal.precision':'6'}}";
  private static final String ROW =
      """
      {'oneOf':[{'type':'null'},{'type':'object','title':'db.public.t.Value','properties':{
        'created':{'oneOf':[{'type':'null'},{'type':'integer','title':'io.debezium.time.MicroTimestamp','connect.type':'int64'}]},
        'local':{'type':'integer','title':'io.debezium.time.NanoTimestamp'},
        'seen':{'type':'integer','title':'org.apache.kafka.connect.data.Timestamp'},
        'born':{'type':'integer','connect.name':'io.debezium.time.Date'},
        'wakes':{'type':'integer','title':'io.debezium.time.MicroTime'},
        'zoned':{'type':'string','title':'io.debezium.time.ZonedTimestamp'},
        'opens':{'type':'string','title':'io.debezium.time.ZonedTime'},
        'took':{'type':'integer','title':'io.debezium.time.MicroDuration'},
        'price':{'oneOf':[{'type':'null'},%s]},
        'rate':{'type':'object','title':'io.debezium.data.VariableScaleDecimal','properties':{'scale':{'type':'integer'},'value':{'type':'string'}}},
        'digits':{'type':'string'},
        'email':{'type':'string'}}}]}"""
          .formatted(DECIMAL);
  private static final String ENVELOPE =
      "{'type':'object','title':'db.public.t.Envelope','properties':{'before':%s,'after':%s,'op':{'type':'string'}}}"
          .formatted(ROW, ROW);

  private final Fixture topics = new Fixture();

  private static String holding(String property) {
    return "{'properties':{'at':" + property + "}}";
  }

  private static String counting(String name) {
    return holding("{'type':'integer','title':'io.debezium.time." + name + "'}");
  }

  @Test
  void changeEventIsReadChangedAndRepublishedWhole() {
    byte[] in =
        topics.message(
            ENVELOPE,
            "{'before':null,'after':{'created':1700000000000001,'local':1700000000000000001,'seen':1700000000001,'born':-1,'wakes':3600000001,"
                + "'zoned':'2024-01-02T03:04:05.000006Z','opens':'09:00:00Z','took':1500000,'price':'BNI=','rate':{'scale':3,'value':'/w=='},'digits':'1.10','email':'e'},'op':'c'}");
    Serde<Envelope<Row>> serde = CarryoverSerde.of(new TypeOf<Envelope<Row>>() {}, topics.config());
    Envelope<Row> event = read(serde, in);
    Row row = event.after();

    assertThat(row)
        .isEqualTo(
            new Row(
                Instant.parse("2023-11-14T22:13:20.000001Z"),
                LocalDateTime.parse("2023-11-14T22:13:20.000000001"),
                Instant.parse("2023-11-14T22:13:20.001Z"),
                LocalDate.of(1969, 12, 31),
                LocalTime.parse("01:00:00.000001"),
                OffsetDateTime.parse("2024-01-02T03:04:05.000006Z"),
                OffsetTime.parse("09:00Z"),
                Duration.ofMillis(1500),
                new BigDecimal("12.34"),
                new BigDecimal("-0.001"),
                new BigDecimal("1.10"),
                row.unknown()));
    assertThat(write(serde, event)).isEqualTo(in);

    Row changed =
        new Row(
            row.created().plusSeconds(1),
            row.local().plusNanos(1),
            row.seen().plusMillis(1),
            LocalDate.EPOCH,
            LocalTime.MIDNIGHT,
            row.zoned().plusDays(1),
            row.opens().plusHours(1),
            Duration.ofSeconds(2),
            BigDecimal.ONE,
            new BigDecimal("0.2"),
            BigDecimal.TEN,
            row.unknown());
    byte[] out = write(serde, new Envelope<>(null, changed, event.unknown()));

    assertThat(id(out)).isEqualTo(id(in));
    assertThat(text(out))
        .isEqualTo(
            "{'before':null,'after':{'created':1700000001000001,'local':1700000000000000002,'seen':1700000000002,'born':0,'wakes':0,"
                + "'zoned':'2024-01-03T03:04:05.000006Z','opens':'10:00:00Z','took':2000000,'price':'ZA==','rate':{'scale':1,'value':'Ag=='},'digits':'10','email':'e'},'op':'c'}");
  }

  @Test
  void untouchedTimeIsCountedInTheUnitOfAnotherSchema() {
    byte[] millis = topics.message(counting("Timestamp"), "{'at':5}");
    byte[] micros = topics.message(counting("MicroTimestamp"), "{'at':5}");

    assertThat(
            text(
                republish(
                    topics.serde(Stamp.class, "use.schema.id", id(micros)), millis, same -> same)))
        .isEqualTo("{'at':5000}");
    assertBadRecord(
        () ->
            republish(topics.serde(Stamp.class, "use.schema.id", id(millis)), micros, same -> same),
        "finer than");
    assertBadRecord(
        () ->
            republish(topics.serde(Other.class, "use.schema.id", id(micros)), millis, same -> same),
        "another unit");
  }

  @Test
  void typeOfAnotherKindIsRefused() {
    assertBadRecord(
        () ->
            read(
                topics.serde(Stamp.class), topics.message(counting("MicroDuration"), "{'at':5.0}")),
        "MicroDuration is no Instant");
  }

  @Test
  void decimalTakesTheSchemasScaleOrIsRefused() {
    byte[] in = topics.message(holding(DECIMAL), "{'at':1.25}");
    Serde<Price> pinned = topics.serde(Price.class, "use.schema.id", id(in));

    assertThat(read(pinned, in).at()).isEqualTo("1.25");
    assertThat(text(write(pinned, new Price(BigDecimal.ONE, none())))).isEqualTo("{'at':1.00}");
    assertBadRecord(() -> write(pinned, new Price(new BigDecimal("1.005"), none())), "rounding");
    assertBadRecord(() -> write(pinned, new Price(new BigDecimal("10000"), none())), "more digits");
  }

  @Test
  void stringIsNoDecimalUnlessTheSchemaSaysHowToReadIt() {
    assertBadRecord(
        () -> read(topics.serde(Price.class), topics.message("{'at':'1234'}")),
        "expected a number");
    assertBadRecord(
        () -> read(topics.serde(Price.class), topics.message(holding(DECIMAL), "{'at':''}")),
        "bytes");
  }
}
