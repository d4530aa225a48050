package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.Decimal;
import dev.carryover.Default;
import dev.carryover.Precision;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.TypeOf;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What is particular to Thrift in the table of Java types. */
class JavaTypesTest {
  private final Topics topics = new Topics();

  enum Size {
    SMALL,
    LARGE
  }

  record Part(@Tag(1) String sku, UnknownFields unknown) {}

  @SchemaName("shop.Defaults")
  record Defaults(
      @Tag(1) @Default("true") boolean on,
      @Tag(2) @Default("-3") byte tiny,
      @Tag(3) @Default("0.1") float ratio,
      @Tag(4) @Default("1") double rate,
      @Tag(5) @Default("a \"b\"") String text,
      @Tag(6) @Default("123E4567-E89B-12D3-A456-426614174000") UUID id,
      @Tag(7) @Default("LARGE") Size size,
      @Tag(8) @Default("PAID") generated.State state,
      @Tag(9) @Default("[]") List<generated.Item> items,
      @Tag(10) @Default("{}") Map<Long, Set<Part>> parts,
      @Tag(11) @Default("null") @Nullable ByteBuffer seal,
      @Tag(12) Optional<Short> count,
      UnknownFields unknown) {}

  /** Stored records name this text by its id. */
  @Test
  void derivedSchemaKeepsItsText() {
    Defaults read =
        topics.read(Defaults.class, topics.record("struct Defaults {}", struct(), true));
    Defaults fresh =
        new Defaults(
            read.on,
            read.tiny,
            read.ratio,
            read.rate,
            read.text,
            read.id,
            read.size,
            read.state,
            read.items,
            read.parts,
            read.seal,
            read.count,
            none());

    assertThat(topics.idlOf(topics.write(fresh)))
        .isEqualTo(
            """
            namespace java shop

            enum Size {
              SMALL = 0
              LARGE = 1
            }

            enum State {
              NEW = 1
              PAID = 2
            }

            struct Defaults {
              1: bool on = 1
              2: i8 tiny = -3
              3: double ratio = 0.10000000149011612
              4: double rate = 1.0
              5: string text = "a \\"b\\""
              6: uuid id = "123E4567-E89B-12D3-A456-426614174000"
              7: Size size = 1
              8: State state = 2
              9: list<Item> items = []
              10: map<i64, set<Part>> parts = {}
              11: optional binary seal
              12: optional i16 count
            }

            struct Item {
              1: required string sku
            }

            struct Part {
              1: string sku
            }
            """);
    assertThat(fresh.state).isEqualTo(generated.State.PAID);
    assertThat(fresh.ratio).isEqualTo(0.1f);
  }

  record Richer(
      @Tag(1) @Default("{\"a\": [\"2024-01-31\"]}") Map<String, List<LocalDate>> days,
      @Tag(2) @Default("NaN") double rate,
      @Tag(3) @Default("{\"sku\": \"mug\"}") Part part,
      UnknownFields unknown) {}

  @Test
  void defaultCountsWhetherOrNotTheIdlCanStateIt() {
    byte[] in = topics.record("struct Richer {}", struct(), true);
    Richer expected =
        new Richer(
            Map.of("a", List.of(LocalDate.of(2024, 1, 31))),
            Double.NaN,
            new Part("mug", none()),
            none());

    assertThat(topics.read(Richer.class, in)).isEqualTo(expected);
    assertThat(topics.write(topics.read(Richer.class, in))).isEqualTo(in);
    assertThat(topics.idlOf(topics.write(expected)))
        .contains("days = {\"a\": [\"2024-01-31\"]}\n", "double rate\n", "Part part\n");
  }

  record Visit(
      @Tag(1) @Precision(ChronoUnit.MILLIS) Instant at,
      @Tag(2) UUID guest,
      UnknownFields unknown) {}

  @SchemaName("Visit")
  record Unitless(@Tag(1) Instant at, UnknownFields unknown) {}

  @Test
  void writersNumberAndTextAreWrittenBackAsItsSchemaSays() {
    UUID guest = new UUID(1, 2);
    String idl = "struct Visit { 1: i64 at, 2: string guest }";
    byte[] in = topics.record(idl, struct(1, 1500L, 2, guest.toString()), true);
    Visit visit = topics.read(Visit.class, in);

    assertThat(visit).isEqualTo(new Visit(Instant.ofEpochMilli(1500), guest, none()));
    assertThat(topics.write(new Visit(visit.at.plusSeconds(1), new UUID(0, 0), visit.unknown)))
        .isEqualTo(topics.record(idl, struct(1, 2500L, 2, new UUID(0, 0).toString()), true));
    topics.assertRefused(
        new Visit(visit.at.plusNanos(1), guest, visit.unknown), "Visit.at", "finer");
    assertThatThrownBy(() -> topics.read(Unitless.class, in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Visit.at", "@Precision");
  }

  record Prices(
      @Tag(1) List<List<Instant>> times,
      @Tag(2) List<@Decimal(precision = 5, scale = 2) BigDecimal> amounts,
      UnknownFields unknown) {}

  @Test
  void textThatWasReadKeepsItsSpellingBesideAChangeAndInTheOtherProtocol() {
    String idl = "struct Prices { 1: list<list<string>> times, 2: list<string> amounts }";
    Fields whole =
        struct(1, List.of(List.of("2024-01-31T11:00:00.000+01:00")), 2, List.of("1.005"));
    Prices prices = topics.read(Prices.class, topics.record(idl, whole, true));
    prices.amounts.add(new BigDecimal("2.5"));
    topics.config.put("carryover.format", "thrift-binary");

    assertThat(topics.arrives(prices)).isEqualTo(whole.with(2, List.of("1.005", "2.50")));
  }

  record Route(@Tag(1) Set<String> stops, UnknownFields unknown) {}

  @Test
  void changedSetKeepsTheRepeatsOfItsListButAWritersSetMayHaveNone() {
    String idl = "struct Route { 1: list<string> stops }";
    Fields whole = struct(1, List.of("b", "a", "b", "c", "c"));
    Route route = topics.read(Route.class, topics.record(idl, whole, true));
    route.stops.remove("c");
    route.stops.add("d");
    // In the binary protocol, a list becomes a set by the type in its field's header.
    byte[] asSet = topics.record(idl.replace("list", "set"), whole, false);
    asSet[7] = TType.SET;

    assertThat(topics.arrives(route)).isEqualTo(struct(1, List.of("b", "a", "b", "d")));
    assertThatThrownBy(() -> topics.read(Route.class, asSet))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("stops[2]", "equal");
  }

  record Key(@Tag(1) Set<String> tags, @Tag(2) Map<Integer, Set<String>> groups) {}

  @Test
  void equalKeysHaveEqualBytesWhateverTheOrderOfTheirSetsAndMaps() {
    TreeSet<String> tags = new TreeSet<>(Set.of("a", "bb", "c"));
    Key up = new Key(tags, new TreeMap<>(Map.of(1, tags, -2, tags)));
    Set<String> reversed = tags.descendingSet();
    Key down = new Key(reversed, new TreeMap<>(Map.of(1, reversed, -2, reversed)).descendingMap());
    try (var serializer = new CarryoverSerializer<>()) {
      serializer.configure(topics.config, true);
      byte[] key = serializer.serialize("out", up);

      assertThat(serializer.serialize("out", down)).isEqualTo(key);
      assertThat(Libthrift.decode(Topics.body(key), true))
          .isEqualTo(struct(1, tags, 2, Map.of(1, tags, -2, tags)));
    }
  }

  record Box<T>(@Tag(1) T value, UnknownFields unknown) {}

  @Test
  void twoSerdesOfOneGenericClassKeepTheirOwnTypes() {
    try (var texts = CarryoverSerde.of(new TypeOf<Box<String>>() {}, topics.config);
        var numbers = CarryoverSerde.of(new TypeOf<Box<Long>>() {}, topics.config)) {
      assertThat(topics.idlOf(texts.serializer().serialize("a", new Box<>("x", none()))))
          .contains("struct BoxOfString", "string value");
      assertThat(topics.idlOf(numbers.serializer().serialize("b", new Box<>(1L, none()))))
          .contains("struct BoxOfLong", "i64 value");
    }
  }

  record Odd(@Tag(1) @SchemaName("a, 2: i32 b") int a, UnknownFields unknown) {}

  @Test
  void nameThatTheIdlCannotHoldIsRefused() {
    topics.assertRefused(new Odd(1, none()), "cannot be a name in Thrift");
  }
}
