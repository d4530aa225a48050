package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.carryover.Decimal;
import dev.carryover.Precision;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.util.TimePeriod;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Logical types need no set-up, and are converted exactly or refused. */
class LogicalTypesTest {
  private static final UUID ID = new UUID(0x6162636465666768L, 0x696a6b6c6d6e6f70L);

  private final Fixture topics = new Fixture();

  @Test
  void timeIsNotWrittenAsANumberThatPrecedesItInTheReadersUnion() {
    byte[] in =
        topics.raw(schema("record R { union { timestamp_ms, float } at; int n; }"), "00 02 02");

    assertThat(
            republish(topics.generic(schema("record R { union { float, timestamp_ms } at; }")), in))
        .isEqualTo(in);
  }

  static Stream<Arguments> types() {
    return Stream.of(
        arguments("decimal(9,2)", "'\\u0004\\u00d2'", new BigDecimal("12.34")),
        arguments("Money", "'\\u00ff\\u00ff\\u00fe'", new BigDecimal("-0.02")),
        arguments(
            logical("big-decimal", "bytes"), "'\\u0002\\u000f\\u0002'", new BigDecimal("1.5")),
        arguments("uuid", "'" + ID + "'", ID),
        arguments("Id", "'abcdefghijklmnop'", ID),
        arguments("date", "-1", LocalDate.of(1969, 12, 31)),
        arguments("time_ms", "1001", LocalTime.of(0, 0, 1, 1_000_000)),
        arguments(
            logical("time-micros", "long"), "86399999999", LocalTime.of(23, 59, 59, 999_999_000)),
        arguments("timestamp_ms", "-1", Instant.EPOCH.minusMillis(1)),
        arguments(logical("timestamp-micros", "long"), "-1", Instant.EPOCH.minusNanos(1000)),
        arguments(
            logical("timestamp-micros", "long"),
            "-9223372036854775808",
            Instant.EPOCH.plus(Long.MIN_VALUE, ChronoUnit.MICROS)),
        arguments(logical("timestamp-nanos", "long"), "-1", Instant.EPOCH.minusNanos(1)),
        arguments(
            logical("timestamp-nanos", "long"),
            "9223372036854775807",
            Instant.EPOCH.plusNanos(Long.MAX_VALUE)),
        arguments("local_timestamp_ms", "1", LocalDateTime.of(1970, 1, 1, 0, 0, 0, 1_000_000)),
        arguments(
            logical("local-timestamp-micros", "long"),
            "1",
            LocalDateTime.of(1970, 1, 1, 0, 0, 0, 1000)),
        arguments(
            logical("local-timestamp-nanos", "long"),
            "-1",
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_999)),
        arguments(
            "Span",
            "'\\u0001\\u0000\\u0000\\u0000\\u0002\\u0000\\u0000\\u0000\\u00ff\\u00ff\\u00ff\\u00ff'",
            TimePeriod.of(1, 2, 4294967295L)),
        arguments(logical("not-in-the-specification", "long"), "5", 5L),
        arguments(logical("date", "long"), "5", 5L));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("types")
  void readsAndWritesAloneAndInAUnionAndAList(String type, String json, Object value) {
    Schema writer =
        schema(
            """
        record R { %1$s v; union { null, %1$s } maybe; array<%1$s> many; }
        @logicalType("decimal") @precision(6) @scale(2) fixed Money(3);
        @logicalType("uuid") fixed Id(16);
        @logicalType("duration") fixed Span(12);
        """
                .formatted(type));
    byte[] in = topics.message(writer, "{v:%1$s,maybe:%1$s,many:[%1$s]}".formatted(json));
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    GenericRecord fresh =
        new GenericRecordBuilder(writer)
            .set("v", value)
            .set("maybe", value)
            .set("many", List.of(value))
            .build();

    GenericRecord record = read(serde, in);

    assertThat(List.of(record.get("v"), record.get("maybe"), ((List<?>) record.get("many")).get(0)))
        .containsOnly(value);
    assertThat(write(serde, record)).isEqualTo(in);
    assertThat(write(serde, fresh)).isEqualTo(in);
    assertThat(write(serde, (GenericRecord) topics.oracle(in, writer))).isEqualTo(in);
  }

  @Test
  void nullableComponentsComeBackAsTheSameJavaTypes() {
    record Sale(
        @Nullable Instant at,
        @Nullable BigDecimal price,
        @Nullable UUID ref,
        UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Sale { timestamp_ms? at = null; union { null, decimal(10,2) } price = null; uuid? ref = null; }");
    Serde<Sale> serde = topics.serde(Sale.class);
    Sale sale =
        new Sale(
            Instant.ofEpochMilli(5),
            new BigDecimal("1.00"),
            ID,
            read(serde, topics.message(writer, "{}")).unknown());

    byte[] out = write(serde, sale);

    assertThat(out).isEqualTo(topics.message(writer, "{at:5,price:'d',ref:'" + ID + "'}"));
    assertThat(read(serde, out)).isEqualTo(sale);
  }

  @Test
  void decimalIsRescaledExactlyOrRefused() {
    assertThat(convert("decimal(9,2)", "'\\u0004\\u00d2'", "decimal(10,3)"))
        .isEqualTo(new BigDecimal("12.340"));
    assertThat(convert("decimal(10,3)", "'04'", "decimal(9,2)")).isEqualTo(new BigDecimal("12.34"));
    assertBadRecord(() -> convert("decimal(10,3)", "'09'", "decimal(9,2)"), "R.v", "rounding")
        .hasMessageNotContaining("12.3");
    assertBadRecord(() -> convert("decimal(10,3)", "'04'", "decimal(3,2)"), "R.v", "digits");
  }

  @Test
  void timeUnitIsConvertedExactlyOrRefused() {
    String micros = logical("timestamp-micros", "long");

    assertThat(convert("timestamp_ms", "5", micros)).isEqualTo(Instant.ofEpochMilli(5));
    assertThat(convert(micros, "5000", "timestamp_ms")).isEqualTo(Instant.ofEpochMilli(5));
    assertThat(convert("time_ms", "1000", logical("time-micros", "long")))
        .isEqualTo(LocalTime.of(0, 0, 1));
    assertBadRecord(() -> convert(micros, "5001", "timestamp_ms"), "R.v", "finer");
  }

  @Test
  void unconvertedTimeIsRescaledToo() {
    Serde<GenericRecord> serde =
        topics.serde(
            GenericRecord.class,
            "avro.use.logical.type.converters",
            false,
            "carryover.value.schema",
            field(logical("timestamp-micros", "long")).toString());

    assertThat(read(serde, topics.message(field("timestamp_ms"), "{v:5}")).get("v"))
        .isEqualTo(5000L);
  }

  @Test
  void oneKindOfTimeIsNeverTakenForAnother() {
    assertBadRecord(() -> convert("date", "5", "timestamp_ms"), "R.v", "date", "timestamp-millis");
    assertBadRecord(
        () -> convert("local_timestamp_ms", "5", "timestamp_ms"), "R.v", "local-timestamp-millis");
  }

  @Test
  void logicalTypeOnOneSideOnlyAppliesToTheUnderlyingValue() {
    assertThat(convert("timestamp_ms", "5", "long")).isEqualTo(5L);
    assertThat(convert("long", "5", "timestamp_ms")).isEqualTo(Instant.ofEpochMilli(5));
    assertThat(convert("string", "'" + ID + "'", "uuid")).isEqualTo(ID);
  }

  @Test
  void valueOutsideItsLogicalTypeIsABadRecord() {
    assertBadRecord(() -> convert("uuid", "'1-2-3-4-5'", "uuid"), "R.v", "no UUID");
    assertBadRecord(() -> convert("time_ms", "86400000", "time_ms"), "R.v", "out of range");
    assertBadRecord(() -> convert("decimal(9,2)", "''", "decimal(9,2)"), "R.v", "no bytes");
  }

  @Test
  void timeFinerThanTheWritersUnitIsRefused() {
    record R(Instant v, UnknownFields unknown) {}
    Serde<R> serde = topics.serde(R.class);
    byte[] in = topics.message(field("timestamp_ms"), "{v:5}");
    Instant finer = Instant.ofEpochSecond(1, 1);

    assertThat(republish(serde, in, r -> new R(r.v().plusMillis(1), r.unknown())))
        .isEqualTo(topics.message(field("timestamp_ms"), "{v:6}"));
    assertBadRecord(
        () -> republish(serde, in, r -> new R(finer, r.unknown())), "R.v", "finer", "milliseconds");
  }

  @Test
  void declaredScaleAndUnitRefuseWhatTheyCannotHold() {
    record R(
        @Decimal(precision = 4, scale = 2) BigDecimal price,
        @Precision(ChronoUnit.MILLIS) Instant at) {}
    Serde<R> serde = topics.dropping(R.class);

    topics.assertHolds(
        write(serde, new R(new BigDecimal("1.000"), Instant.ofEpochMilli(2))), "{price:'d',at:2}");
    assertBadRecord(
        () -> write(serde, new R(new BigDecimal("1.005"), Instant.EPOCH)), "R.price", "rounding");
    assertBadRecord(
        () -> write(serde, new R(new BigDecimal("100"), Instant.EPOCH)), "R.price", "digits");
    assertBadRecord(
        () -> write(serde, new R(BigDecimal.ONE, Instant.EPOCH.plusNanos(1))), "R.at", "finer");
    assertBadRecord(
        () -> write(serde, new R(BigDecimal.ONE, Instant.MAX.truncatedTo(ChronoUnit.SECONDS))),
        "R.at",
        "out of range");
  }

  @Test
  void undeclaredScaleAndUnitReadWhateverTheWriterHas() {
    record R(BigDecimal price, Instant at, int n, UnknownFields unknown) {}
    Schema writer = schema("record R { decimal(9,2) price; timestamp_ms at; int n; }");
    Serde<R> serde = topics.serde(R.class);
    R value = read(serde, topics.message(writer, "{price:'d',at:253402214400000,n:1}"));

    assertThat(value.price()).isEqualTo(new BigDecimal("1.00"));
    assertThat(value.at()).isEqualTo(Instant.parse("9999-12-31T00:00:00Z"));
    assertThat(write(serde, new R(new BigDecimal("1.1"), value.at(), 2, value.unknown())))
        .isEqualTo(topics.message(writer, "{price:'n',at:253402214400000,n:2}"));
  }

  private Object convert(String written, String json, String wanted) {
    return read(topics.generic(field(wanted)), topics.message(field(written), "{v:" + json + "}"))
        .get("v");
  }

  private static Schema field(String type) {
    return schema("record R { " + type + " v; }");
  }

  private static String logical(String name, String type) {
    return "@logicalType(\"" + name + "\") " + type;
  }
}
