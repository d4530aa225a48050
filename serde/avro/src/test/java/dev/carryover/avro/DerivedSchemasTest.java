package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Decimal;
import dev.carryover.Default;
import dev.carryover.Precision;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The schemas that Java records and their annotations give. */
class DerivedSchemasTest {
  @SchemaName("shop.Hue")
  @Default("RED")
  enum Hue {
    RED,
    BLUE {
      @Override
      public String toString() {
        return "blue";
      }
    }
  }

  sealed interface Figure {}

  @SchemaName("shop.Circle")
  record Circle(int radius) implements Figure {}

  @SchemaName("shop.Square")
  record Square(int side) implements Figure {}

  private final Fixture topics = new Fixture();

  @Test
  void plainTypesHaveTheirAvroTypes() {
    @SchemaName("shop.R")
    record R(
        boolean a,
        byte b,
        short c,
        Integer d,
        long e,
        float f,
        Double g,
        String h,
        ByteBuffer i,
        Hue j,
        List<Long> k,
        Map<String, List<Hue>> l,
        Figure m) {}

    check(
        R.class,
        new R(
            true,
            (byte) -128,
            (short) 300,
            4,
            5,
            6.5f,
            7.5,
            "é😀",
            ByteBuffer.wrap(new byte[] {'x'}),
            Hue.BLUE,
            List.of(1L),
            Map.of("k", List.of(Hue.RED)),
            new Square(2)),
        """
        record R { boolean a; int b; int c; int d; long e; float f; double g; string h; bytes i; Hue j; array<long> k; map<array<Hue>> l; union { Circle, Square } m; }
        enum Hue { RED, BLUE } = RED; record Circle { int radius; } record Square { int side; }
        """,
        "{a:true,b:-128,c:300,d:4,e:5,f:6.5,g:7.5,h:'é😀',i:'x',j:'BLUE',k:[1],l:{k:['RED']},m:{side:2}}");
  }

  @Test
  void timesAndDecimalsHaveTheirLogicalTypes() {
    @SchemaName("shop.R")
    record R(
        LocalDate a,
        LocalTime b,
        @Precision(ChronoUnit.MILLIS) LocalTime c,
        Instant d,
        List<@Precision(ChronoUnit.MICROS) Instant> e,
        LocalDateTime f,
        @Decimal(precision = 5, scale = 2) BigDecimal g,
        BigDecimal h,
        UUID i) {}
    Instant second = Instant.ofEpochSecond(1);

    check(
        R.class,
        new R(
            LocalDate.of(1970, 1, 3),
            LocalTime.of(0, 0, 1),
            LocalTime.of(0, 0, 1),
            second,
            List.of(second),
            LocalDateTime.of(1970, 1, 1, 0, 0, 1),
            new BigDecimal("1.00"),
            new BigDecimal("1.5"),
            new UUID(1, 2)),
        """
        record R { date a; @logicalType("time-micros") long b; time_ms c; @logicalType("timestamp-nanos") long d;
          array<@logicalType("timestamp-micros") long> e; @logicalType("local-timestamp-nanos") long f; decimal(5,2) g; @logicalType("big-decimal") bytes h; uuid i; }
        """,
        "{a:2,b:1000000,c:1000,d:1000000000,e:[1000000],f:1000000000,g:'d',h:'\\u0002\\u000f\\u0002',i:'00000000-0000-0001-0000-000000000002'}");
  }

  @Test
  void nullableAndOptionalComponentsDefaultToNull() {
    @SchemaName("shop.R")
    record R(
        @Nullable String a,
        Optional<Long> b,
        Optional<Hue> c,
        List<@Nullable Integer> d,
        @Nullable Figure e,
        @Nullable R next) {}

    check(
        R.class,
        new R(null, Optional.of(1L), Optional.empty(), Arrays.asList(null, 2), new Circle(3), null),
        """
        record R { string? a = null; long? b = null; Hue? c = null; array<int?> d; union { null, Circle, Square } e = null; R? next = null; }
        enum Hue { RED, BLUE } = RED; record Circle { int radius; } record Square { int side; }
        """,
        "{a:null,b:1,c:null,d:[null,2],e:{radius:3},next:null}");
  }

  @Test
  @SuppressWarnings("ArrayRecordComponent") // Applications have them all the same.
  void byteArraysMayBeNullable() {
    record R(byte[] a, byte @Nullable [] b) {}
    Serde<R> serde = topics.dropping(R.class);

    byte[] out = write(serde, new R(new byte[] {'x'}, null));

    topics.assertHolds(out, "{a:'x',b:null}");
    assertThat(read(serde, out).a()).containsExactly('x');
  }

  @Test
  void defaultsFillWhatTheWriterLacks() {
    record R(
        @Default("EUR") String a,
        @Default("12") String b,
        @Default("7") long c,
        @Default("BLUE") Hue d,
        @Default("[1, 2]") List<Integer> e,
        @Default("{\"radius\": 1}") Circle f,
        @Default("x") @Nullable String g,
        Optional<String> h,
        @Default("{}") Map<String, Hue> i,
        @Default("3") short j,
        @Default("0") Instant k) {}

    assertThat(read(topics.dropping(R.class), topics.message(schema("record R { }"), "{}")))
        .isEqualTo(
            new R(
                "EUR",
                "12",
                7,
                Hue.BLUE,
                List.of(1, 2),
                new Circle(1),
                "x",
                Optional.empty(),
                Map.of(),
                (short) 3,
                Instant.EPOCH));
  }

  @Test
  void defaultKeepsItsSpellingWhereThatIsAvros() {
    @SchemaName("R")
    record R(
        @Default("1") double a,
        @Default("0.1") float b,
        @Default("12") String c,
        @Default("x") @Nullable String d,
        @Default("0") Instant e,
        @Default("[1, 2]") List<Integer> f,
        @Default("2024-01-31") LocalDate g,
        @Default("0.65") @Decimal(precision = 3, scale = 2) BigDecimal h,
        @Default("5") BigInteger i) {}
    Serde<R> serde = topics.dropping(R.class);
    byte[] empty = topics.message(schema("record R { }"), "{}");

    byte[] out = republish(serde, empty);

    assertThat(topics.registry.schema(idOf(out)).orElseThrow().text().replace('"', '\''))
        .isEqualTo(
            """
            {'type':'record','name':'R','fields':[{'name':'a','type':'double','default':1},\
            {'name':'b','type':'float','default':0.1},{'name':'c','type':'string','default':'12'},\
            {'name':'d','type':['string','null'],'default':'x'},\
            {'name':'e','type':{'type':'long','logicalType':'timestamp-nanos'},'default':0},\
            {'name':'f','type':{'type':'array','items':'int'},'default':[1,2]},\
            {'name':'g','type':{'type':'int','logicalType':'date'},'default':19753},\
            {'name':'h','type':{'type':'bytes','logicalType':'decimal','precision':3,'scale':2},'default':'A'},\
            {'name':'i','type':'string','default':'5'}]}\
            """);
    assertThat(topics.oracle(empty, topics.schemaOf(out)))
        .isEqualTo(topics.oracle(out, topics.schemaOf(out)));
  }

  @Test
  void defaultOfASealedTypeIsItsFirstBranch() {
    record R(@Default("{\"side\": 2}") Figure figure) {}

    assertThat(read(topics.dropping(R.class), topics.message(schema("record R { }"), "{}")))
        .isEqualTo(new R(new Square(2)));
  }

  @Test
  void typesThatCannotBeDerivedFailAtStartUp() {
    record Loose(Object anything) {}
    record Numbered(Map<Circle, String> names) {}
    record Generic<T>(T value) {}
    record Twice(UnknownFields a, UnknownFields b) {}
    record BadDefault(@Default("many") int n) {}
    record BadUnit(@Precision(ChronoUnit.DAYS) Instant at) {}
    record BadScale(@Decimal(precision = 2, scale = 3) BigDecimal price) {}

    assertBadConfig(() -> topics.dropping(Loose.class), "Loose.anything", "java.lang.Object");
    assertBadConfig(() -> topics.dropping(Numbered.class), "Numbered.names", "keys");
    assertBadConfig(() -> topics.dropping(Generic.class), "Generic.value");
    assertBadConfig(() -> topics.dropping(Twice.class), "Twice", "more than one");
    assertBadConfig(() -> topics.dropping(BadDefault.class), "BadDefault.n", "@Default");
    assertBadConfig(() -> topics.dropping(BadUnit.class), "BadUnit.at");
    assertBadConfig(() -> topics.dropping(BadScale.class), "BadScale", "scale");
    assertBadConfig(() -> topics.dropping(StringBuilder.class), "StringBuilder");
  }

  private <T> void check(Class<T> type, T value, String idl, String json) {
    Serde<T> serde = topics.dropping(type);

    byte[] out = write(serde, value);

    assertThat(topics.schemaOf(out)).hasToString(schema(idl).toString());
    assertThat(out).isEqualTo(topics.message(schema(idl), json));
    assertThat(read(serde, out)).isEqualTo(value);
  }
}
