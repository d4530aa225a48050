package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.carryover.registry.Compatibility;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code produce --jdbc} on H2 and, with {@code -Dpostgres.url}, on a real PostgreSQL. */
@ExtendWith(Cluster.Shared.class)
class JdbcIT {
  private Cluster cluster;
  private String topic;
  private String url;
  private Connection database;
  private String schemaToDrop;

  @BeforeEach
  void newTopic(Cluster shared) {
    cluster = shared;
    topic = cluster.newTopic(1);
  }

  /** An empty database, or for PostgreSQL a schema of this test's own. */
  private void open(String kind) throws SQLException {
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    if (kind.equals("h2")) {
      url = "jdbc:h2:mem:" + name + ";DATABASE_TO_LOWER=TRUE";
      database = DriverManager.getConnection(url);
      return;
    }
    String server = System.getProperty("postgres.url", "");
    assumeFalse(server.isEmpty(), "needs a PostgreSQL: give -Dpostgres.url=jdbc:postgresql://…");
    url =
        server
            + (server.contains("?") ? "&" : "?")
            + "options=-c%20lc_monetary=C&currentSchema="
            + name;
    database = DriverManager.getConnection(url);
    sql("CREATE SCHEMA " + name);
    schemaToDrop = name;
  }

  @AfterEach
  void closeDatabase() throws SQLException {
    try (Connection unused = database) {
      if (schemaToDrop != null) {
        sql("DROP SCHEMA " + schemaToDrop + " CASCADE");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2", "postgres"})
  void decimalsTimesAndNullsAreExact(String kind) throws Exception {
    open(kind);
    sql(
        """
        CREATE TABLE orders (id BIGINT, small SMALLINT, n INT, ok BOOLEAN, f REAL, d DOUBLE PRECISION,
          total NUMERIC(38,10), note VARCHAR(20), data BYTEA, ref UUID, born DATE, opens TIME(6), seen TIMESTAMP(6));
        INSERT INTO orders VALUES (-9223372036854775808, -32768, 0, FALSE, 0.1, 0.1,
          -1234567890123456789012345678.0123456789, 'Zoë 😀', 'AB', 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6',
          '1582-10-10', '23:59:59.999999', '2026-03-29 02:30:00.000001');
        INSERT INTO orders (id) VALUES (2)""");
    TimeZone usual = TimeZone.getDefault();
    // Berlin's clocks skip that timestamp.
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    try {
      assertThat(produce("orders", "--key-field", "id").err()).startsWith("Sent 2 records");
    } finally {
      TimeZone.setDefault(usual);
    }

    List<List<Object>> rows = readWithApacheAvro();
    assertThat(rows.get(0))
        .containsExactly(
            Long.MIN_VALUE,
            -32768,
            0,
            false,
            0.1f,
            0.1,
            new BigDecimal("-1234567890123456789012345678.0123456789"),
            "Zoë 😀",
            ByteBuffer.wrap(new byte[] {'A', 'B'}),
            UUID.fromString("f81d4fae-7dec-11d0-a765-00a0c91e6bf6"),
            LocalDate.parse("1582-10-10"),
            LocalTime.parse("23:59:59.999999"),
            LocalDateTime.parse("2026-03-29T02:30:00.000001"));
    assertThat(rows.get(1).subList(1, 13)).containsOnlyNulls();
    assertThat(new RawTopic(cluster, topic).read().get(1).key()).isEqualTo(new byte[] {'2'});
  }

  @Test
  void postgresHasTypesOfItsOwn() throws Exception {
    open("postgres");
    sql(
        """
        CREATE TYPE mood AS ENUM ('calm');
        CREATE TABLE t (at TIMESTAMPTZ, free NUMERIC, round NUMERIC(3,-2), cash MONEY, bits BIT(3), doc JSONB,
          tags TEXT[], m MOOD, ms MOOD[], span INTERVAL, noon TIMETZ, d FLOAT8);
        INSERT INTO t VALUES ('0001-01-01 01:00:00.000001+01', 0.00000012345678901234567890, 12300,
          '92233720368547758.07', B'101', '{"a": 1}', ARRAY['a,b', NULL], 'calm', '{calm}', '1 mon', '12:00+02', 'NaN')""");

    produce("t").ok();

    assertThat(consume())
        .containsExactly(
            """
            {"at":"0001-01-01T00:00:00.000001Z","free":"0.00000012345678901234567890","round":"12300",\
            "cash":"$92,233,720,368,547,758.07","bits":"101","doc":"{\\"a\\": 1}","tags":"{\\"a,b\\",NULL}",\
            "m":"calm","ms":"{calm}","span":"1 mon","noon":"12:00:00+02","d":"NaN"}""");
  }

  @ParameterizedTest
  @CsvSource({
    "'NUMERIC(5,2)', NaN",
    "DATE, infinity",
    "TIMESTAMP, -infinity",
    "TIMESTAMPTZ, infinity",
    "TIME, 24:00"
  })
  void aValueThatItsFieldCannotHoldStopsTheRun(String type, String value) throws Exception {
    open("postgres");
    sql("CREATE TABLE t (odd %s); INSERT INTO t VALUES (NULL), ('%s')".formatted(type, value));

    assertThat(produce("t").failed(1)).contains("Cannot send row 2, at odd: ", "Sent 1 record");
  }

  @Test
  void h2KeepsOffsetsAndNanoseconds() throws Exception {
    open("h2");
    sql(
        """
        CREATE TABLE t (a TIMESTAMP(9) WITH TIME ZONE, b TIMESTAMP(9), c TIME(9), d DECFLOAT);
        INSERT INTO t VALUES ('2026-03-01 09:30:00.000000001+05:30', '2026-03-01 09:30:00.000000001',
          '09:30:00.000000001', 1.00000000000000000001);
        CREATE TABLE lists (tags VARCHAR ARRAY)""");

    produce("t").ok();

    assertThat(consume())
        .containsExactly(
            """
            {"a":"2026-03-01T09:30:00.000000001+05:30","b":"2026-03-01T09:30:00.000000001",\
            "c":"09:30:00.000000001","d":"1.00000000000000000001"}""");
    assertThat(produce("lists").failed(1)).contains("Column \"tags\" is of the type");
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2", "postgres"})
  void aColumnThatIsAddedOrDroppedMakesTheNextVersion(String kind) throws Exception {
    open(kind);
    cluster.registry().setCompatibility(topic + "-value", Compatibility.FULL_TRANSITIVE);
    sql("CREATE TABLE t (id INT NOT NULL, old INT NOT NULL); INSERT INTO t VALUES (1, 2)");

    produce("t").ok();
    produce("t").ok();
    sql("ALTER TABLE t ADD added INT DEFAULT 3 NOT NULL");
    produce("t").ok();
    sql("ALTER TABLE t DROP COLUMN old");
    produce("t").ok();
    sql("ALTER TABLE t ALTER COLUMN id SET DATA TYPE VARCHAR(9)");

    assertThat(produce("t").failed(1)).contains("refuses the schema of table");
    assertThat(cluster.registry().versions(topic + "-value")).containsExactly(1, 2, 3);
    assertThat(consume())
        .containsExactly(
            "{\"id\":1,\"old\":2}",
            "{\"id\":1,\"old\":2}",
            "{\"id\":1,\"old\":2,\"added\":3}",
            "{\"id\":1,\"added\":3}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2", "postgres"})
  void namesStayNames(String kind) throws Exception {
    open(kind);
    sql(
        """
        CREATE TABLE "a""; {b}? --.c" ("order date" INT, "1größe" INT, "select" INT);
        INSERT INTO "a""; {b}? --.c" VALUES (1, 2, 3);
        CREATE TABLE "Twin" (id INT); CREATE TABLE "twiN" (id INT); CREATE TABLE orders (id INT);
        CREATE TABLE clash ("a b" INT, "a_x20b" INT)""");

    produce("a\"; {b}? --.c").ok();

    assertThat(consume())
        .containsExactly("{\"order_x20date\":1,\"_x31gr_xF6_xDFe\":2,\"select\":3}");
    for (String name : List.of("ORDERS", "Twin", database.getSchema() + ".orders")) {
      assertThat(produce(name).err()).startsWith("Sent 0 records");
    }
    for (String name : List.of("orders WHERE id = 1", "order_", "%")) {
      assertThat(produce(name).failed(1)).contains("has no table");
    }
    assertThat(produce("twin").failed(1)).contains("may be any of", "Twin", "twiN");
    assertThat(produce("clash").failed(1)).contains("both be the field a_x20b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:nothing://127.0.0.1/db?password=hunter2",
        "jdbc:postgresql://127.0.0.1:port/db?password=hunter2",
        "jdbc:h2:relative;PASSWORD=hunter2",
      })
  void aPasswordInABadUrlIsNotPrinted(String bad) {
    Cli.Result result =
        cluster.cli().run("produce", topic, "--jdbc", bad, "--table", "t", "--verbose");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .containsAnyOf("Cannot connect", "No JDBC driver")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--jdbc URL --table a --jdbc URL --table b",
        "--jbdc URL --table a",
        "--jbdc=URL",
        "file URL",
        "URL",
        "URL --verbose"
      })
  void aPasswordInAMistypedCommandIsNotPrinted(String words) {
    String line = words.replace("URL", "jdbc:h2:mem:none;PASSWORD=hunter2//x");
    Cli.Result result = cluster.cli().run((Object[]) ("produce " + topic + " " + line).split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).isNotEmpty().doesNotContain("hunter2");
  }

  @Test
  void theLoginMayComeFromTheEnvironment() throws Exception {
    url = "jdbc:h2:mem:" + topic;
    database = DriverManager.getConnection(url, "ann", "hunter2");
    sql("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)");
    Function<String, Cli.Result> withPassword =
        password ->
            cluster
                .cli()
                .onTerminal(
                    Map.of("CARRYOVER_JDBC_USER", "ann", "CARRYOVER_JDBC_PASSWORD", password))
                .run("produce", topic, "--jdbc", url, "--table", "t");

    assertThat(withPassword.apply("hunter2").err()).contains("Sent 1 record");
    assertThat(withPassword.apply("hunter3").failed(1))
        .contains("Wrong user name or password")
        .doesNotContain("hunter3");
  }

  @Test
  void optionsForLinesAreRefused() {
    url = "jdbc:h2:mem:";

    assertThat(produce("t", "--envelope").failed(2)).contains("--jdbc");
    assertThat(produce("t", "rows.jsonl").failed(2)).contains("--jdbc");
    assertThat(cluster.cli().run("produce", topic, "--jdbc", url).failed(2)).contains("--table");
  }

  @Test
  void theJarTakesADriverThatItLacks(@TempDir Path folder) throws Exception {
    url = "jdbc:h2:" + folder.resolve("shop");
    try (Connection opened = DriverManager.getConnection(url)) {
      database = opened;
      sql("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)");
    }
    Path driver = OtherDriver.packIn(folder);
    Cli cli = cluster.cli().with("--jdbc", url.replace("jdbc:h2:", "jdbc:other:"), "--table", "t");

    assertThat(cli.runJar("produce", topic).failed(1)).contains("--driver JAR");
    cli.runJar("produce", topic, "--driver", driver).ok();

    assertThat(consume()).containsExactly("{\"ID\":1}");
  }

  @Test
  void aTableMayBeLargerThanTheHeap() throws Exception {
    open("postgres");
    sql(
        "CREATE VIEW t AS SELECT repeat('x', 500000) || n AS filler FROM generate_series(1, 200) n");

    Cli.Result result =
        cluster.cli().runInHeap("80m", "produce", topic, "--jdbc", url, "--table", "t");

    assertThat(result.err()).contains("Sent 200 records");
  }

  @Test
  void hugeRowsMayFollowSmallOnes() throws Exception {
    open("postgres");
    sql(
        """
        CREATE VIEW t AS SELECT n, repeat('x', CASE WHEN n > 700 THEN 500000 ELSE 1 END) AS "the ""text\"""
        FROM generate_series(1, 900) n""");

    Cli.Result result =
        cluster.cli().runInHeap("80m", "produce", topic, "--jdbc", url, "--table", "t");

    assertThat(result.err()).contains("Sent 900 records");
  }

  private void sql(String statements) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(statements);
    }
  }

  private Cli.Result produce(String table, Object... options) {
    return cluster.cli().with(options).run("produce", topic, "--jdbc", url, "--table", table);
  }

  private List<String> consume() {
    return cluster.cli().run("consume", topic).ok().lines().toList();
  }

  private List<List<Object>> readWithApacheAvro() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(cluster.registry().latest(topic + "-value").orElseThrow().schema().text());
    GenericData data = new GenericData();
    data.addLogicalTypeConversion(new Conversions.DecimalConversion());
    data.addLogicalTypeConversion(new Conversions.UUIDConversion());
    data.addLogicalTypeConversion(new TimeConversions.DateConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimeMicrosConversion());
    data.addLogicalTypeConversion(new TimeConversions.LocalTimestampMicrosConversion());
    List<List<Object>> rows = new ArrayList<>();
    for (var record : new RawTopic(cluster, topic).read()) {
      var body =
          DecoderFactory.get().binaryDecoder(record.value(), 5, record.value().length - 5, null);
      GenericRecord row =
          new GenericDatumReader<GenericRecord>(schema, schema, data).read(null, body);
      rows.add(
          schema.getFields().stream()
              .map(field -> row.get(field.pos()))
              .map(value -> value instanceof CharSequence ? value.toString() : value)
              .toList());
    }
    return rows;
  }
}
