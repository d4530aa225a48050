package dev.carryover.contract;

import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverDeserializer;
import dev.carryover.CarryoverSerde;
import dev.carryover.Convert;
import dev.carryover.Converter;
import dev.carryover.Decimal;
import dev.carryover.Precision;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.TypeOf;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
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
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's table of Java types, through every format. */
@ParameterizedClass
@EnumSource(Oracle.class)
@SuppressWarnings({"JavaUtilDate", "ArrayRecordComponent"}) // Users have them.
class TypesTest {
  @Parameter Oracle format;

  @AutoClose private Topics topics;

  @BeforeEach
  void open() {
    topics = new Topics(format);
  }

  /** What a service knows. */
  record Box<T>(@Tag(1) T value, @Tag(2) String note, UnknownFields unknown) {}

  /** What its writer has become. */
  @SchemaName("dev.carryover.contract.Box")
  record WiderBox<T>(
      @Tag(1) T value, @Tag(2) String note, @Tag(3) String added, UnknownFields unknown) {}

  /**
   * One line of the table.
   *
   * @param text what the format's own library reads, where that is the same in every format
   */
  record Row<T>(TypeOf<Box<T>> box, TypeOf<WiderBox<T>> wider, T value, @Nullable String text) {}

  enum Size {
    SMALL,
    @SchemaName("XL")
    EXTRA_LARGE
  }

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @Convert(OrderId.AsText.class)
  record OrderId(int number) {
    static class AsText implements Converter<OrderId, String> {
      @Override
      public String toWire(OrderId id) {
        return "order-" + id.number;
      }

      @Override
      public OrderId fromWire(String text) {
        return new OrderId(Integer.parseInt(text.substring("order-".length())));
      }
    }
  }

  static class AsTag implements Converter<Locale, String> {
    @Override
    public String toWire(Locale locale) {
      return locale.toLanguageTag();
    }

    @Override
    public Locale fromWire(String tag) {
      return Locale.forLanguageTag(tag);
    }
  }

  record Annotated(
      @Tag(1) @Decimal(precision = 9, scale = 2) BigDecimal price,
      @Tag(2) @Precision(MILLIS) Instant at,
      @Tag(3) List<@Convert(AsTag.class) Locale> languages,
      UnknownFields unknown) {}

  record Primitives(
      @Tag(1) char letter,
      @Tag(2) int[] numbers,
      @Tag(3) List<? extends Item> items,
      UnknownFields unknown) {}

  static Stream<Named<Row<?>>> table() {
    Instant at = Instant.parse("2024-02-29T10:15:30.123456789Z");
    Item mug = new Item("mug", UnknownFields.none());
    UUID id = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
    return Stream.<Row<?>>of(
            new Row<>(
                new TypeOf<Box<Boolean>>() {},
                new TypeOf<WiderBox<Boolean>>() {},
                true,
                "value=true"),
            new Row<>(
                new TypeOf<Box<Byte>>() {}, new TypeOf<WiderBox<Byte>>() {}, (byte) -7, "value=-7"),
            new Row<>(
                new TypeOf<Box<Short>>() {},
                new TypeOf<WiderBox<Short>>() {},
                (short) 300,
                "value=300"),
            new Row<>(
                new TypeOf<Box<Integer>>() {}, new TypeOf<WiderBox<Integer>>() {}, 42, "value=42"),
            new Row<>(
                new TypeOf<Box<Long>>() {},
                new TypeOf<WiderBox<Long>>() {},
                Long.MIN_VALUE,
                "value=-9223372036854775808"),
            new Row<>(
                new TypeOf<Box<Float>>() {}, new TypeOf<WiderBox<Float>>() {}, 1.5f, "value=1.5"),
            new Row<>(
                new TypeOf<Box<Double>>() {},
                new TypeOf<WiderBox<Double>>() {},
                0.25,
                "value=0.25"),
            new Row<>(
                new TypeOf<Box<String>>() {},
                new TypeOf<WiderBox<String>>() {},
                "text",
                "value=text"),
            new Row<>(
                new TypeOf<Box<byte[]>>() {},
                new TypeOf<WiderBox<byte[]>>() {},
                new byte[] {1, 2},
                null),
            new Row<>(new TypeOf<Box<UUID>>() {}, new TypeOf<WiderBox<UUID>>() {}, id, null),
            new Row<>(
                new TypeOf<Box<BigDecimal>>() {},
                new TypeOf<WiderBox<BigDecimal>>() {},
                new BigDecimal("12.50"),
                null),
            new Row<>(
                new TypeOf<Box<BigInteger>>() {},
                new TypeOf<WiderBox<BigInteger>>() {},
                BigInteger.TEN.pow(30),
                null),
            new Row<>(new TypeOf<Box<Instant>>() {}, new TypeOf<WiderBox<Instant>>() {}, at, null),
            new Row<>(
                new TypeOf<Box<Date>>() {},
                new TypeOf<WiderBox<Date>>() {},
                new Date(1_700_000_000_123L),
                null),
            new Row<>(
                new TypeOf<Box<LocalDate>>() {},
                new TypeOf<WiderBox<LocalDate>>() {},
                LocalDate.of(2024, 2, 29),
                null),
            new Row<>(
                new TypeOf<Box<LocalTime>>() {},
                new TypeOf<WiderBox<LocalTime>>() {},
                LocalTime.of(10, 15),
                null),
            new Row<>(
                new TypeOf<Box<LocalDateTime>>() {},
                new TypeOf<WiderBox<LocalDateTime>>() {},
                LocalDateTime.of(2024, 2, 29, 10, 15),
                null),
            new Row<>(
                new TypeOf<Box<Duration>>() {},
                new TypeOf<WiderBox<Duration>>() {},
                Duration.ofMillis(-1500),
                null),
            new Row<>(
                new TypeOf<Box<OffsetDateTime>>() {},
                new TypeOf<WiderBox<OffsetDateTime>>() {},
                at.atOffset(ZoneOffset.ofHours(2)),
                "value=2024-02-29T12:15:30.123456789+02:00"),
            new Row<>(
                new TypeOf<Box<ZonedDateTime>>() {},
                new TypeOf<WiderBox<ZonedDateTime>>() {},
                at.atZone(ZoneId.of("Europe/Paris")),
                "value=2024-02-29T11:15:30.123456789+01:00[Europe/Paris]"),
            new Row<>(
                new TypeOf<Box<OffsetTime>>() {},
                new TypeOf<WiderBox<OffsetTime>>() {},
                OffsetTime.parse("10:15+01:00"),
                "value=10:15:00+01:00"),
            new Row<>(
                new TypeOf<Box<Period>>() {},
                new TypeOf<WiderBox<Period>>() {},
                Period.of(1, 2, 3),
                "value=P1Y2M3D"),
            new Row<>(
                new TypeOf<Box<Year>>() {},
                new TypeOf<WiderBox<Year>>() {},
                Year.of(2024),
                "value=2024"),
            new Row<>(
                new TypeOf<Box<YearMonth>>() {},
                new TypeOf<WiderBox<YearMonth>>() {},
                YearMonth.of(2024, 2),
                "value=2024-02"),
            new Row<>(
                new TypeOf<Box<MonthDay>>() {},
                new TypeOf<WiderBox<MonthDay>>() {},
                MonthDay.of(2, 29),
                "value=--02-29"),
            new Row<>(
                new TypeOf<Box<ZoneId>>() {},
                new TypeOf<WiderBox<ZoneId>>() {},
                ZoneId.of("Europe/Paris"),
                "value=Europe/Paris"),
            new Row<>(
                new TypeOf<Box<URI>>() {},
                new TypeOf<WiderBox<URI>>() {},
                URI.create("urn:shop:1"),
                "value=urn:shop:1"),
            new Row<>(
                new TypeOf<Box<Currency>>() {},
                new TypeOf<WiderBox<Currency>>() {},
                Currency.getInstance("EUR"),
                "value=EUR"),
            new Row<>(
                new TypeOf<Box<Size>>() {},
                new TypeOf<WiderBox<Size>>() {},
                Size.EXTRA_LARGE,
                "value=XL"),
            new Row<>(
                new TypeOf<Box<Item>>() {}, new TypeOf<WiderBox<Item>>() {}, mug, "value.sku=mug"),
            new Row<>(
                new TypeOf<Box<Optional<String>>>() {},
                new TypeOf<WiderBox<Optional<String>>>() {},
                Optional.of("text"),
                "value=text"),
            new Row<>(
                new TypeOf<Box<List<Item>>>() {},
                new TypeOf<WiderBox<List<Item>>>() {},
                List.of(mug),
                "value.0.sku=mug"),
            new Row<>(
                new TypeOf<Box<ArrayList<String>>>() {},
                new TypeOf<WiderBox<ArrayList<String>>>() {},
                new ArrayList<>(List.of("a")),
                "value.0=a"),
            new Row<>(
                new TypeOf<Box<Set<String>>>() {},
                new TypeOf<WiderBox<Set<String>>>() {},
                Set.of("a"),
                "value.0=a"),
            new Row<>(
                new TypeOf<Box<Set<Size>>>() {},
                new TypeOf<WiderBox<Set<Size>>>() {},
                Set.of(Size.EXTRA_LARGE),
                "value.0=XL"),
            new Row<>(
                new TypeOf<Box<String[]>>() {},
                new TypeOf<WiderBox<String[]>>() {},
                new String[] {"b", "a"},
                "value.0=b value.1=a"),
            new Row<>(
                new TypeOf<Box<Item[]>>() {},
                new TypeOf<WiderBox<Item[]>>() {},
                new Item[] {mug},
                "value.0.sku=mug"),
            new Row<>(
                new TypeOf<Box<Map<String, Item>>>() {},
                new TypeOf<WiderBox<Map<String, Item>>>() {},
                Map.of("k", mug),
                "value.k.sku=mug"),
            new Row<>(
                new TypeOf<Box<Map<Size, String>>>() {},
                new TypeOf<WiderBox<Map<Size, String>>>() {},
                Map.of(Size.EXTRA_LARGE, "a"),
                null),
            new Row<>(
                new TypeOf<Box<Map<Long, String>>>() {},
                new TypeOf<WiderBox<Map<Long, String>>>() {},
                Map.of(7L, "a"),
                "value.7=a"),
            new Row<>(
                new TypeOf<Box<Map<UUID, String>>>() {},
                new TypeOf<WiderBox<Map<UUID, String>>>() {},
                Map.of(id, "a"),
                null),
            new Row<>(
                new TypeOf<Box<Map<LocalDate, String>>>() {},
                new TypeOf<WiderBox<Map<LocalDate, String>>>() {},
                Map.of(LocalDate.of(2024, 2, 29), "a"),
                "value.2024-02-29=a"),
            new Row<>(
                new TypeOf<Box<Map<OrderId, OrderId>>>() {},
                new TypeOf<WiderBox<Map<OrderId, OrderId>>>() {},
                Map.of(new OrderId(1), new OrderId(2)),
                "value.order-1=order-2"),
            new Row<>(
                new TypeOf<Box<OrderId>>() {},
                new TypeOf<WiderBox<OrderId>>() {},
                new OrderId(7),
                "value=order-7"),
            new Row<>(
                new TypeOf<Box<Annotated>>() {},
                new TypeOf<WiderBox<Annotated>>() {},
                new Annotated(
                    new BigDecimal("1.50"),
                    at.truncatedTo(MILLIS),
                    List.of(Locale.UK),
                    UnknownFields.none()),
                null),
            new Row<>(
                new TypeOf<Box<Primitives>>() {},
                new TypeOf<WiderBox<Primitives>>() {},
                new Primitives('x', new int[] {3, 1}, List.of(mug), UnknownFields.none()),
                "value.items.0.sku=mug value.letter=x value.numbers.0=3 value.numbers.1=1"))
        .map(
            row ->
                Named.of(
                    row.box
                        .getClass()
                        .getGenericSuperclass()
                        .getTypeName()
                        .replaceAll("[a-z.]+\\.|\\w+\\$|^.*?Box<|>>$", ""),
                    row));
  }

  @ParameterizedTest
  @MethodSource("table")
  <T> void valueArrivesExactlyAndIsRepublishedWhole(Row<T> row) {
    WiderBox<T> sent = new WiderBox<>(row.value, "old", "kept", UnknownFields.none());
    // MessagePack's only numbers are integers of up to 64 bits and floats, which have no scale.
    boolean isPacked = format == Oracle.MSGPACK;
    if (isPacked && row.value instanceof BigInteger) {
      assertThatThrownBy(() -> write(row.wider, "in", sent))
          .hasMessageContaining("MessagePack has no number");
      return;
    }
    Object expected =
        isPacked && row.value instanceof BigDecimal decimal
            ? decimal.stripTrailingZeros()
            : row.value;
    byte[] in = write(row.wider, "in", sent);
    try (var serde = CarryoverSerde.of(row.box, topics.config)) {
      Box<T> read = serde.deserializer().deserialize("in", in);
      byte[] changed =
          serde.serializer().serialize("out", new Box<>(read.value, "new", read.unknown));

      assertThat((Object) read.value)
          .usingRecursiveComparison()
          .ignoringFieldsOfTypes(UnknownFields.class)
          .ignoringFieldsMatchingRegexes(".*unknown")
          .isEqualTo(expected);
      assertThat(serde.serializer().serialize("out", read)).isEqualTo(in);
      assertThat(topics.show(changed))
          .contains("added=kept")
          .isEqualTo(topics.show(in).replace("note=old", "note=new"));
      if (row.text != null) {
        assertThat(topics.show(in)).isEqualTo("added=kept note=old " + row.text);
      }
    }
  }

  private <T> byte[] write(TypeOf<T> type, String topic, T value) {
    try (var serde = CarryoverSerde.of(type, topics.config)) {
      return serde.serializer().serialize(topic, value);
    }
  }

  @Test
  void valueThatItsAnnotationForbidsIsRefused() {
    UnknownFields none = UnknownFields.none();

    assertThatThrownBy(
            () ->
                topics.write(
                    "out", new Annotated(new BigDecimal("1.005"), Instant.EPOCH, List.of(), none)))
        .isInstanceOfSatisfying(
            BadRecordException.class, e -> assertThat(e.path()).endsWith("price"))
        .hasMessageContaining("rounding");
    assertThatThrownBy(
            () ->
                topics.write(
                    "out",
                    new Annotated(BigDecimal.ONE, Instant.ofEpochSecond(0, 1), List.of(), none)))
        .isInstanceOfSatisfying(
            BadRecordException.class, e -> assertThat(e.topic()).hasValue("out"))
        .hasMessageContaining("milliseconds");
  }

  @SchemaName("dev.carryover.contract.Box")
  record ListBox(@Tag(1) List<String> value, @Tag(2) String note, UnknownFields unknown) {}

  @Test
  void setThatWasReadFromAListWithRepeatsGoesOutAsItCame() {
    byte[] in = topics.write("in", new ListBox(List.of("b", "a", "b"), "", UnknownFields.none()));
    try (var serde = CarryoverSerde.of(new TypeOf<Box<Set<String>>>() {}, topics.config)) {
      Box<Set<String>> read = serde.deserializer().deserialize("in", in);

      assertThat(read.value).containsExactly("b", "a");
      assertThat(topics.show(serde.serializer().serialize("out", read))).isEqualTo(topics.show(in));
    }
  }

  /**
   * Short ASCII is copied by the word. Cut to one byte, the last of these letters would be an A.
   */
  @Test
  void shortTextKeepsALetterBeyondAsciiAtAnyPosition() {
    List<String> texts = new ArrayList<>();
    for (int length = 0; length <= 34; length++) {
      texts.add("a".repeat(length));
      for (int at = 0; at < length; at++) {
        for (String letter : List.of("é", "Ł")) {
          texts.add("a".repeat(at) + letter + "a".repeat(length - at - 1));
        }
      }
    }

    byte[] in = topics.write("in", new ListBox(texts, "end", UnknownFields.none()));

    assertThat(topics.read(ListBox.class, in).value).containsExactlyElementsOf(texts);
  }

  @Test
  void dateThatChangesInPlaceIsWritten() {
    var type = new TypeOf<Box<Date>>() {};
    byte[] in = write(type, "in", new Box<>(new Date(1), "", UnknownFields.none()));
    try (var serde = CarryoverSerde.of(type, topics.config)) {
      Box<Date> read = serde.deserializer().deserialize("in", in);
      read.value.setTime(2);

      assertThat(
              serde
                  .deserializer()
                  .deserialize("out", serde.serializer().serialize("out", read))
                  .value
                  .getTime())
          .isEqualTo(2);
    }
  }

  record Pair(@Tag(1) Box<Item> first, @Tag(2) Box<String> second, UnknownFields unknown) {}

  @Test
  void oneValueHoldsTwoUsesOfAGenericType() {
    UnknownFields none = UnknownFields.none();
    byte[] in =
        topics.write(
            "in",
            new Pair(
                new Box<>(new Item("mug", none), "a", none), new Box<>("text", "b", none), none));
    Pair read = topics.read(Pair.class, in);
    Pair other = topics.read(Pair.class, in);

    assertThat(topics.show(topics.write("out", new Pair(read.first, other.second, none))))
        .isEqualTo("first.note=a first.value.sku=mug second.note=b second.value=text");
  }

  @Test
  void typeWithoutAMeaningIsRefusedAtStartUp() {
    assertRefused(Box.class, "new TypeOf<");
    assertRefused(
        new TypeOf<Box<TreeSet<String>>>() {}.getClass(), "declare it as a List, Set or Map");
    assertRefused(new TypeOf<Box<Locale>>() {}.getClass(), "Converter");
    assertRefused(new TypeOf<Box<Runnable>>() {}.getClass(), "Box.value");
    assertRefused(
        new TypeOf<Box<@Decimal(precision = 4, scale = 2) Double>>() {}.getClass(),
        "belongs on a BigDecimal");
  }

  private void assertRefused(Class<?> type, String reason) {
    Map<String, Object> config = new HashMap<>(topics.config);
    config.put(CarryoverConfig.VALUE_TYPE, type.getName());

    assertThatThrownBy(() -> new CarryoverDeserializer<>().configure(config, false))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(reason);
  }
}
