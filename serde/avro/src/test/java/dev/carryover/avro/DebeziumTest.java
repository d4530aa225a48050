package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.carryover.CarryoverSerde;
import dev.carryover.Precision;
import dev.carryover.TypeOf;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Change events as Debezium writes them through Confluent's Avro converter. */
class DebeziumTest {
  private static final Schema EVENT =
      schema(
          """
          schema db.shop.customers.Envelope;
          @connect.name("db.shop.customers.Envelope") @namespace("db.shop.customers") record Envelope {
            Value? before = null; Value? after = null; io.debezium.connector.postgresql.Source source;
            string op; long? ts_ms = null; event.block? transaction = null;
          }
          @connect.name("db.shop.customers.Value") @namespace("db.shop.customers") record Value {
            int id; string email_address;
            @connect.name("io.debezium.time.Date") int born;
            union { null, @connect.name("io.debezium.time.MicroTimestamp") long } created_at = null;
            @connect.name("io.debezium.time.ZonedTimestamp") string seen_at;
            @connect.name("org.apache.kafka.connect.data.Decimal") @connect.parameters({"scale": "2"}) decimal(64,2) balance;
            io.debezium.data.VariableScaleDecimal? score = null;
            @connect.name("io.debezium.time.MicroTime") long opens;
            string? tier = null;
          }
          @namespace("io.debezium.data") record VariableScaleDecimal { int scale; bytes value; }
          @namespace("io.debezium.connector.postgresql") record Source {
            string connector; long ts_ms; @connect.name("io.debezium.data.Enum") string snapshot = "false"; string table; long? lsn = null;
          }
          @namespace("event") record block { string id; long total_order; }
          """);

  private static final String ROW =
      "{id:7,email_address:'%s',born:-1,created_at:1700000000123456,seen_at:'2024-02-29T10:15:30.120000Z',"
          + "balance:'%s',score:{scale:3,value:'A'},opens:32400000001,tier:'gold'}";
  private static final String CHANGE =
      "{before:%s,after:%s,op:'u',ts_ms:1700000000999,transaction:{id:'571:53',total_order:2},"
          + "source:{connector:'postgresql',ts_ms:1700000000500,snapshot:'false',table:'customers',lsn:33}}";

  record Envelope<T>(
      @Nullable T before, @Nullable T after, Source source, String op, UnknownFields unknown) {}

  record Source(String table, @Precision(ChronoUnit.MILLIS) Instant tsMs, UnknownFields unknown) {}

  record Customer(
      int id,
      String emailAddress,
      LocalDate born,
      @Nullable LocalDateTime createdAt,
      OffsetDateTime seenAt,
      BigDecimal balance,
      @Nullable BigDecimal score,
      UnknownFields unknown) {
    Customer masked() {
      return new Customer(id, "***", born, createdAt, seenAt, balance, score, unknown);
    }
  }

  record Row<T>(T v, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void changeEventIsMaskedAndRepublishedWhole() {
    Serde<Envelope<Customer>> serde =
        CarryoverSerde.of(new TypeOf<Envelope<Customer>>() {}, topics.config());
    byte[] in =
        topics.message(
            EVENT, CHANGE.formatted(ROW.formatted("old@x", "d"), ROW.formatted("new@x", "e")));

    Envelope<Customer> event = read(serde, in);
    byte[] out =
        write(
            serde,
            new Envelope<>(
                event.before().masked(),
                event.after().masked(),
                event.source(),
                event.op(),
                event.unknown()));

    assertThat(event.source().tsMs()).isEqualTo(Instant.ofEpochMilli(1_700_000_000_500L));
    assertThat(event.after())
        .isEqualTo(
            new Customer(
                7,
                "new@x",
                LocalDate.of(1969, 12, 31),
                LocalDateTime.parse("2023-11-14T22:13:20.123456"),
                OffsetDateTime.parse("2024-02-29T10:15:30.12Z"),
                new BigDecimal("1.01"),
                new BigDecimal("0.065"),
                event.after().unknown()));
    assertThat(event.after().unknown().names()).containsExactly("opens", "tier");
    assertThat(write(serde, event)).isEqualTo(in);
    assertThat(out)
        .isEqualTo(
            topics.message(
                EVENT, CHANGE.formatted(ROW.formatted("***", "d"), ROW.formatted("***", "e"))));
  }

  static Stream<Arguments> types() {
    Instant second = Instant.ofEpochSecond(1);
    LocalDateTime local = LocalDateTime.ofInstant(second, UTC);
    LocalTime time = LocalTime.of(0, 0, 1);
    TypeOf<Row<Instant>> instants = new TypeOf<>() {};
    TypeOf<Row<LocalDateTime>> locals = new TypeOf<>() {};
    TypeOf<Row<LocalTime>> times = new TypeOf<>() {};
    TypeOf<Row<LocalDate>> dates = new TypeOf<>() {};
    TypeOf<Row<BigDecimal>> decimals = new TypeOf<>() {};
    String connect = "@connect.name(\"org.apache.kafka.connect.data.";
    String zoned = debezium("ZonedTimestamp", "string");
    return Stream.of(
        arguments(debezium("Timestamp", "long"), locals, "1000", local),
        arguments(debezium("MicroTimestamp", "long"), instants, "1000000", second),
        arguments(debezium("NanoTimestamp", "long"), locals, "1000000000", local),
        arguments(debezium("Time", "int"), times, "1000", time),
        arguments(debezium("MicroTime", "long"), times, "1000000", time),
        arguments(debezium("NanoTime", "long"), times, "1000000000", time),
        arguments(debezium("Date", "int"), dates, "1", LocalDate.ofEpochDay(1)),
        arguments(zoned, instants, "'1970-01-01T00:00:01Z'", second),
        arguments(
            zoned,
            new TypeOf<Row<OffsetDateTime>>() {},
            "'1970-01-01T02:00:01+02:00'",
            second.atOffset(ZoneOffset.ofHours(2))),
        arguments(
            debezium("ZonedTime", "string"),
            new TypeOf<Row<OffsetTime>>() {},
            "'00:00:01Z'",
            time.atOffset(UTC)),
        arguments(connect + "Timestamp\") long", instants, "1000", second),
        arguments(connect + "Timestamp\") timestamp_ms", locals, "1000", local),
        arguments(connect + "Time\") int", times, "1000", time),
        arguments(connect + "Date\") int", dates, "1", LocalDate.ofEpochDay(1)),
        arguments(
            connect + "Decimal\") @connect.parameters({\"scale\": \"1\"}) bytes",
            decimals,
            "'A'",
            new BigDecimal("6.5")),
        arguments(
            "io.debezium.data.VariableScaleDecimal",
            decimals,
            "{scale:-2,value:'A'}",
            new BigDecimal("6.5E+3")),
        arguments("string", decimals, "'6.50'", new BigDecimal("6.50")));
  }

  @ParameterizedTest(name = "{0} {3}")
  @MethodSource("types")
  <T> void valueIsReadAndWrittenAsItsSchemaSays(
      String type, TypeOf<Row<T>> row, String json, T value) {
    Schema writer =
        schema(
            "record Row { union { null, "
                + type
                + " } v; int n; } @namespace(\"io.debezium.data\") record VariableScaleDecimal { int scale; bytes value; }");
    Serde<Row<T>> serde = CarryoverSerde.of(row, topics.config());
    byte[] in = topics.message(writer, "{v:" + json + ",n:1}");

    assertThat(read(serde, in).v()).isEqualTo(value);
    assertThat(
            republish(
                serde,
                topics.message(writer, "{v:null,n:1}"),
                empty -> new Row<>(value, empty.unknown())))
        .isEqualTo(in);
  }

  @Test
  void timeThatTheColumnCannotHoldIsRefused() {
    Serde<Row<Instant>> serde = CarryoverSerde.of(new TypeOf<Row<Instant>>() {}, topics.config());
    byte[] in = topics.message(column("MicroTimestamp", "long"), "{v:1}");

    assertBadRecord(
        () -> republish(serde, in, row -> new Row<>(row.v().plusNanos(1), row.unknown())),
        ".v",
        "microseconds");
    assertBadRecord(
        () -> read(serde, topics.message(column("MicroTime", "long"), "{v:1}")),
        "io.debezium.time.MicroTime",
        "cannot be read");
  }

  @Test
  void genericRecordHasTheNumberInItsReadersUnit() {
    byte[] in = topics.message(column("Timestamp", "long"), "{v:5}");

    assertThat(read(topics.serde(GenericRecord.class), in).get("v")).isEqualTo(5L);
    assertThat(read(topics.generic(column("MicroTimestamp", "long")), in).get("v"))
        .isEqualTo(5000L);
  }

  @Test
  void unknownColumnWhoseUnitChangedIsConverted() {
    record Bare(UnknownFields unknown) {}
    record Batch(List<Bare> rows, UnknownFields unknown) {}
    Serde<Bare> serde = topics.serde(Bare.class);
    List<Bare> rows =
        Stream.of("Timestamp", "MicroTimestamp")
            .map(unit -> schema("record Bare { " + debezium(unit, "long") + " v; }"))
            .map(writer -> read(serde, topics.message(writer, "{v:5}")))
            .toList();

    topics.assertHolds(
        write(topics.serde(Batch.class), new Batch(rows, UnknownFields.none())),
        "{rows:[{v:5000},{v:5}]}");
  }

  @Test
  void registryWarnsOfAChangedUnit() {
    topics.register("in-value", column("Timestamp", "long"));
    SchemaText finer = new SchemaText("AVRO", column("MicroTimestamp", "long").toString());

    assertThat(topics.registry.warnings("in-value", finer))
        .singleElement()
        .asString()
        .contains(
            "UNIT_CHANGED",
            "is io.debezium.time.MicroTimestamp and was io.debezium.time.Timestamp");
  }

  private static Schema column(String name, String type) {
    return schema("record Row { " + debezium(name, type) + " v; }");
  }

  private static String debezium(String name, String type) {
    return "@connect.name(\"io.debezium.time." + name + "\") " + type;
  }
}
