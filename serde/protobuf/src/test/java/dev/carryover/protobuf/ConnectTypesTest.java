package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.carryover.BadRecordException;
import dev.carryover.Precision;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The messages and integers in which Connect and Debezium put decimals and times. */
class ConnectTypesTest extends Fixture {
  private static final UnknownFields NONE = UnknownFields.none();
  private static final LocalDate DAY = LocalDate.of(2024, 2, 29);
  private static final Instant AT = Instant.parse("2024-02-29T10:15:30.123456Z");
  private static final String IMPORTS =
      """
      import "confluent/meta.proto"; import "confluent/type/decimal.proto";
      import "google/type/date.proto"; import "google/type/timeofday.proto";
      import "google/protobuf/wrappers.proto";
      """;

  private int row(String subject, String fields) {
    return proto3(subject, IMPORTS + "message Row { " + fields + " string note = 9; }");
  }

  /** A record that protobuf-java wrote. */
  private byte[] sent(int id, String text) throws IOException {
    Message.Builder message = byRegistry(framed(id, "")).toBuilder();
    TextFormat.merge(text, message);
    return framed(id, message.build().toByteArray());
  }

  private static String named(String name) {
    return "[(confluent.field_meta) = { params: [{key: \"connect.name\", value: \"io.debezium.time.%s\"}] }];"
        .formatted(name);
  }

  @SchemaName("shop.Row")
  record Sale(
      @Tag(1) BigDecimal price,
      @Tag(2) LocalDate day,
      @Tag(3) LocalTime time,
      UnknownFields unknown) {}

  private int sales(String decimalOptions) {
    return row(
        "in-value",
        "confluent.type.Decimal price = 1 %s; google.type.Date day = 2; google.type.TimeOfDay time = 3;"
            .formatted(decimalOptions));
  }

  @Test
  void decimalDateAndTimeOfDayAreReadAndWrittenExactly() throws IOException {
    int id = sales("");
    byte[] in =
        sent(
            id,
            "price { value: '\\373\\036' precision: 9 scale: 2 } day { year: 2024 month: 2 day: 29 } time { hours: 10 nanos: 5 } note: 'n'");
    Sale read = read(carrying(Sale.class), in);
    Sale changed =
        new Sale(
            new BigDecimal("1.000"), DAY.plusDays(1), LocalTime.of(23, 59, 58), read.unknown());

    assertThat(read)
        .isEqualTo(
            new Sale(new BigDecimal("-12.50"), DAY, LocalTime.of(10, 0, 0, 5), read.unknown()));
    assertThat(write(carrying(Sale.class), read)).isEqualTo(in);
    assertThat(write(carrying(Sale.class), changed))
        .isEqualTo(
            sent(
                id,
                "price { value: '\\003\\350' precision: 4 scale: 3 } day { year: 2024 month: 3 day: 1 } time { hours: 23 minutes: 59 seconds: 58 } note: 'n'"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[(confluent.field_meta) = {params: [{value: '4', key: 'precision'}, {value: '2', key: 'scale'}]}]",
        "[(confluent.field_meta).params = {key: 'precision' value: '4'}, (confluent.field_meta).params = {key: 'scale' value: '2'}]"
      })
  void decimalGetsTheScaleThatItsFieldStates(String options) throws IOException {
    int id = sales(options);
    UnknownFields place = read(carrying(Sale.class), framed(id, "")).unknown();
    Function<String, byte[]> priced =
        price -> write(carrying(Sale.class), new Sale(new BigDecimal(price), null, null, place));

    assertThat(priced.apply("1")).isEqualTo(sent(id, "price { value: 'd' precision: 3 scale: 2 }"));
    assertThatThrownBy(() -> priced.apply("1.005"))
        .hasMessageContainingAll("Row.price", "rounding");
    assertThatThrownBy(() -> priced.apply("100"))
        .hasMessageContaining("more digits than decimal(4,2)");
  }

  @ParameterizedTest
  @CsvSource({
    "day { month: 2 day: 29 }, the year is missing",
    "day { year: 2024 month: 2 }, no LocalDate",
    "time { hours: 24 }, no LocalTime",
    "time { seconds: 60 }, no LocalTime"
  })
  void whatJavaHasNoValueForIsRefused(String text, String problem) throws IOException {
    byte[] in = sent(sales(""), text);

    assertThatThrownBy(() -> read(carrying(Sale.class), in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void endlessDecimalIsRefused() throws IOException {
    byte[] in = sent(sales(""), "price { value: '" + "x".repeat(5000) + "' }");

    assertThatThrownBy(() -> read(carrying(Sale.class), in)).hasMessageContaining("10000 digits");
  }

  record Sales(@Tag(1) List<Sale> all, UnknownFields unknown) {}

  @Test
  void aggregateKeepsTheWritersMessages() throws IOException {
    byte[] in =
        sent(sales(""), "price { value: 'd' scale: 1 } day { year: 1 month: 2 day: 3 } note: 'n'");
    Sale sale = read(carrying(Sale.class), in);

    assertThat(shown(write(carrying(Sales.class), new Sales(List.of(sale), NONE))))
        .isEqualTo("all { " + shown(in) + " }");
  }

  @SchemaName("shop.Row")
  record Change(
      @Tag(1) Instant at,
      @Tag(2) LocalDate day,
      @Tag(3) @Nullable LocalTime time,
      @Tag(4) Instant zoned,
      @Tag(5) @Precision(ChronoUnit.MILLIS) Instant seen,
      UnknownFields unknown) {
    Change with(Instant next) {
      return new Change(next, day, time, zoned, seen, unknown);
    }
  }

  private int changes(String subject, String timestamp) {
    return row(
        subject,
        "int64 at = 1 %s int32 day = 2 %s google.protobuf.Int64Value time = 3 %s string zoned = 4 %s int64 seen = 5;"
            .formatted(
                named(timestamp), named("Date"), named("MicroTime"), named("ZonedTimestamp")));
  }

  private static final String CHANGE =
      "at: %d day: 19782 time { value: 36000000001 } zoned: '2024-02-29T12:15:30.123456+02:00' seen: 7 note: 'n'";

  @Test
  void debeziumsIntegersAndTextAreTimes() throws IOException {
    int id = changes("in-value", "MicroTimestamp");
    byte[] in = sent(id, CHANGE.formatted(1_709_201_730_123_456L));
    Change read = read(carrying(Change.class), in);

    assertThat(read)
        .isEqualTo(
            new Change(
                AT,
                DAY,
                LocalTime.of(10, 0, 0, 1000),
                AT,
                Instant.ofEpochMilli(7),
                read.unknown()));
    assertThat(write(carrying(Change.class), read)).isEqualTo(in);
    assertThat(write(carrying(Change.class), read.with(Instant.ofEpochSecond(-1))))
        .isEqualTo(sent(id, CHANGE.formatted(-1_000_000)));
    assertThatThrownBy(() -> write(carrying(Change.class), read.with(AT.plusNanos(1))))
        .hasMessageContainingAll("Row.at", "microseconds");
  }

  record Changes(@Tag(1) List<Change> all, UnknownFields unknown) {}

  @Test
  void countIsNeverCopiedToAFieldOfAnotherUnit() throws IOException {
    Change read =
        read(carrying(Change.class), sent(changes("in-value", "Timestamp"), CHANGE.formatted(5)));
    byte[] stored = write(carrying(Changes.class), new Changes(List.of(read), NONE));
    int micros = changes("out-value2", "MicroTimestamp");

    assertThat(read(carrying(Changes.class), stored).all()).containsExactly(read);
    config.put("use.schema.id", micros);
    assertThat(shown(write(carrying(Change.class), read))).contains("at: 5000 ");
  }

  @Test
  void integerThatNothingExplainsIsNoTime() throws IOException {
    byte[] in = sent(row("in-value", "int64 at = 1;"), "at: 5");

    assertThatThrownBy(() -> read(carrying(Change.class), in))
        .hasMessageContainingAll("Row.at", "@Precision");
  }
}
