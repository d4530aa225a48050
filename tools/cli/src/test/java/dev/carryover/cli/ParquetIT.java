package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.duckdb.DuckDBStruct;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB reads what {@code archive} writes as Parquet. */
@ExtendWith(Cluster.Shared.class)
class ParquetIT {
  private static Connection duck;

  @TempDir Path folder;
  private Cluster cluster;
  private String topic;
  private Path file;

  @BeforeAll
  static void openDuckDb() throws SQLException {
    Properties offline = new Properties();
    offline.put("autoinstall_known_extensions", "false");
    duck = DriverManager.getConnection("jdbc:duckdb:", offline);
    try (Statement statement = duck.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
    }
  }

  @AfterAll
  static void closeDuckDb() throws SQLException {
    duck.close();
  }

  @BeforeEach
  void newTopic(Cluster shared) {
    cluster = shared;
    topic = cluster.newTopic(1);
    file = folder.resolve("out.parquet");
    cluster.registry().setCompatibility(topic + "-value", Compatibility.NONE);
  }

  @Test
  void threeAvroVersions() throws Exception {
    String head = "{'type':'record','name':'Order','fields':[";
    produce(
        "1.avsc",
        head
            + """
        {'name':'id','type':'int'},{'name':'who','type':'string'},{'name':'gone','type':'float'},
        {'name':'total','type':{'type':'bytes','logicalType':'decimal','precision':6,'scale':2}},
        {'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}},
        {'name':'code','type':'int'}]}""",
        "{'id':1,'who':'Zoë','gone':1.5,'total':-9999.99,'at':'1969-12-31T23:59:59.999Z','code':7}");
    produce(
        "2.avsc",
        head
            + """
        {'name':'id','type':'long'},{'name':'customer','aliases':['who'],'type':'string'},
        {'name':'state','type':{'type':'enum','name':'State','symbols':['NEW','PAID']}},
        {'name':'lines','type':{'type':'array','items':['null',{'type':'record','name':'Line','fields':[
          {'name':'sku','type':'string'},{'name':'tags','type':{'type':'map','values':['null','int']}}]}]}},
        {'name':'code','type':'string'}]}""",
        """
        {'id':9223372036854775807,'customer':'','state':'PAID','code':'x','lines':[{'sku':'a','tags':{'k':1,'n':null}},null,{'sku':'b','tags':{}}]}
        {'id':3,'customer':'c','state':'NEW','code':'y','lines':[]}""");
    produce(
        "3.avsc",
        head
            + """
        {'name':'id','type':'long'},{'name':'buyer','aliases':['customer'],'type':'string'},
        {'name':'total','type':{'type':'bytes','logicalType':'decimal','precision':30,'scale':4}},
        {'name':'at','type':{'type':'long','logicalType':'timestamp-micros'}},
        {'name':'day','type':{'type':'int','logicalType':'date'}},
        {'name':'time','type':{'type':'int','logicalType':'time-millis'}},
        {'name':'local','type':{'type':'long','logicalType':'local-timestamp-nanos'}},
        {'name':'ref','type':{'type':'string','logicalType':'uuid'}},
        {'name':'hash','type':{'type':'fixed','name':'Hash','size':2}},
        {'name':'big','type':{'type':'bytes','logicalType':'big-decimal'}},
        {'name':'pay','type':['null','double',{'type':'record','name':'Card','fields':[{'name':'last','type':'int'}]},
          {'type':'record','name':'Cash','fields':[]}]}]}""",
        Stream.of("{'last':42}", "{}", "'NaN'")
            .map(
                pay ->
                    """
            {'id':4,'buyer':'d','total':-12345678901234567890123456.7891,'at':'9999-12-31T23:59:59.999999Z',\
            'day':'1500-03-01','time':'23:59:59.999','local':'2026-03-01T09:30:00.123456789',\
            'ref':'f81d4fae-7dec-11d0-a765-00a0c91e6bf6','hash':'/wA=','big':1.10,'pay':%s}"""
                        .formatted(pay))
            .collect(Collectors.joining("\n")));

    assertThat(archive()).isEqualTo("Archived 6 records with 3 schemas to " + file + ".\n");

    assertThat(types())
        .isEqualTo(
            "id BIGINT, buyer VARCHAR, total DECIMAL(30,4), at TIMESTAMP WITH TIME ZONE, day DATE,"
                + " time TIME, local TIMESTAMP_NS, ref UUID, hash BLOB, big VARCHAR,"
                + " pay STRUCT(double DOUBLE, Card STRUCT(last INTEGER), Cash BOOLEAN), state VARCHAR,"
                + " lines STRUCT(sku VARCHAR, tags MAP(VARCHAR, INTEGER))[],"
                + " code STRUCT(string VARCHAR, int INTEGER), gone FLOAT");
    String third =
        "id=4; buyer=d; total=-12345678901234567890123456.7891; at=9999-12-31 23:59:59.999999+00;"
            + " day=1500-03-01; time=23:59:59.999; local=2026-03-01 09:30:00.123456789;"
            + " ref=f81d4fae-7dec-11d0-a765-00a0c91e6bf6; hash=\\xFF\\x00; big=1.10; pay=";
    assertThat(values())
        .containsExactly(
            "id=1; buyer=Zoë; total=-9999.9900; at=1969-12-31 23:59:59.999+00; code={string: NULL, int: 7}; gone=1.5",
            "id=9223372036854775807; buyer=; state=PAID; lines=[{sku: a, tags: {k=1, n=NULL}}, NULL, {sku: b, tags: {}}]; code={string: x, int: NULL}",
            "id=3; buyer=c; state=NEW; lines=[]; code={string: y, int: NULL}",
            third + "{double: NULL, Card: {last: 42}, Cash: NULL}",
            third + "{double: NULL, Card: NULL, Cash: true}",
            third + "{double: nan, Card: NULL, Cash: NULL}");
    assertThat(rows("SELECT DISTINCT value_schema AS s FROM archive ORDER BY s"))
        .isEqualTo(Stream.of(1, 2, 3).map(version -> "s=" + topic + "-value:" + version).toList());
  }

  @Test
  void protobufExtensionsAreColumns() throws Exception {
    produce("1.proto", ProtobufEditionsTest.PARCEL, "{'label':{'text':'a'},'[shop.bonus]':5}");

    archive();

    assertThat(types()).isEqualTo("label STRUCT(text VARCHAR), bonus INTEGER, tags VARCHAR[]");
    assertThat(values()).singleElement().asString().contains("bonus=5");
  }

  @Test
  void threeProtobufVersions() throws Exception {
    String head =
        "syntax = 'proto3'; package shop;"
            + Stream.of("timestamp", "duration", "wrappers", "struct")
                .map("import 'google/protobuf/%s.proto';"::formatted)
                .collect(Collectors.joining());
    produce(
        "1.proto",
        head + "message Order { int32 id = 1; string who = 2; bool gone = 3; }",
        "{'id':-1,'who':'a'}");
    produce(
        "2.proto",
        head
            + """
        message Order { int64 id = 1; string buyer = 2; uint32 small = 3; fixed64 large = 4;
          enum State { NEW = 0; PAID = 1; } repeated State states = 5; map<int32, Line> lines = 6;
          message Line { optional bytes sku = 1; } }""",
        "{'id':2,'small':4294967295,'large':18446744073709551615,'states':['PAID',9],'lines':{'1':{'sku':'QQ=='},'2':{}}}");
    produce(
        "3.proto",
        head
            + """
        message Order { int64 id = 1; string buyer = 2; google.protobuf.Timestamp at = 7;
          google.protobuf.Duration took = 8; google.protobuf.UInt32Value count = 9;
          google.protobuf.Struct extra = 10; oneof pay { string card = 11; double cash = 12; } }""",
        "{'id':3,'buyer':'c','at':'0001-01-01T00:00:00.000001Z','took':'-1.000000001s','count':0,'extra':{'a':[true]},'cash':0}");

    archive();

    assertThat(types())
        .isEqualTo(
            "id BIGINT, buyer VARCHAR, at TIMESTAMP WITH TIME ZONE, took DECIMAL(21,9), count BIGINT,"
                + " extra JSON, card VARCHAR, cash DOUBLE, small BIGINT, large DECIMAL(20,0),"
                + " states VARCHAR[], lines MAP(INTEGER, STRUCT(sku BLOB)), gone BOOLEAN");
    assertThat(values())
        .containsExactly(
            "id=-1; buyer=a; gone=false",
            "id=2; buyer=; small=4294967295; large=18446744073709551615; states=[PAID, 9]; lines={1={sku: A}, 2={sku: NULL}}",
            "id=3; buyer=c; at=0001-01-01 00:00:00.000001+00; took=-1.000000001; count=0; extra={a:[true]}; cash=0.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"thrift-compact", "thrift-binary"})
  void threeThriftVersions(String format) throws Exception {
    produce(
        "1.thrift",
        "struct Order { 1: i16 id, 2: string who, 3: byte gone }",
        "{'id':1,'who':'a','gone':-128}",
        "--format",
        format);
    produce(
        "2.thrift",
        "enum State { NEW, PAID } struct Order { 1: i64 id, 2: string buyer, 4: set<State> states, 5: uuid ref }",
        "{'id':2,'states':['PAID',9],'ref':'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'}",
        "--format",
        format);
    produce(
        "3.thrift",
        """
        struct Point { 1: double x } union Pay { 1: binary card, 2: bool cash }
        struct Order { 1: i64 id, 2: string buyer, 6: map<Point, list<i32>> route, 7: Pay pay }""",
        "{'id':3,'buyer':'c','route':[[{'x':0.1},[1,2]]],'pay':{'card':'QQ=='}}",
        "--format",
        format);

    archive();

    assertThat(types())
        .isEqualTo(
            "id BIGINT, buyer VARCHAR, route MAP(STRUCT(x DOUBLE), INTEGER[]),"
                + " pay STRUCT(card BLOB, cash BOOLEAN), states VARCHAR[], ref UUID, gone INTEGER");
    assertThat(values())
        .containsExactly(
            "id=1; buyer=a; gone=-128",
            "id=2; states=[PAID, 9]; ref=f81d4fae-7dec-11d0-a765-00a0c91e6bf6",
            "id=3; buyer=c; route={{x: 0.1}=[1, 2]}; pay={card: A, cash: NULL}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "msgpack"})
  void threeJsonVersions(String format) throws Exception {
    String head = "{'type':'object','properties':{'id':{'type':'integer'},";
    produce(
        "1.json",
        head + "'total':{'type':'integer'},'gone':{'type':['boolean','null']}}}",
        "{'id':1,'total':5,'gone':true,'more':{'a':1}}\n{'id':2,'gone':null}",
        "--format",
        format,
        "--allow-undeclared");
    produce(
        "2.json",
        head
            + """
        'total':{'type':'number'},'tags':{'type':'object','additionalProperties':{'type':'string'}},
        'at':{'type':'string','format':'date-time'},'day':{'type':'string','format':'date'}}}""",
        "{'id':3,'total':0.1,'tags':{'k':'v'},'at':'2026-03-01T09:30:00.5Z','day':'2026-03-01'}",
        "--format",
        format);
    produce(
        "3.json",
        head
            + """
        'order lines':{'type':'array','items':{'type':'object','additionalProperties':false,
          'properties':{'a.b':{'enum':['x','y']}}}},'any':{},'either':{'type':['string','integer']}},'title':'Order'}""",
        "{'id':4,'order lines':[{'a.b':'x'},{}],'any':[1,{}],'either':7}",
        "--format",
        format);

    archive();

    assertThat(types())
        .isEqualTo(
            "id BIGINT, order lines STRUCT(a.b VARCHAR)[], any JSON, either JSON, _undeclared JSON,"
                + " total DOUBLE, tags MAP(VARCHAR, VARCHAR), at TIMESTAMP WITH TIME ZONE, day DATE, gone BOOLEAN");
    assertThat(values())
        .containsExactly(
            "id=1; _undeclared={more:{a:1}}; total=5.0; gone=true",
            "id=2",
            "id=3; total=0.1; tags={k=v}; at=2026-03-01 09:30:00.5+00; day=2026-03-01",
            "id=4; order lines=[{a.b: x}, {a.b: NULL}]; any=[1,{}]; either=7");
  }

  @Test
  void aValueThatDoesNotFitWidensItsColumn() throws Exception {
    produce(
        "1.json",
        """
        {'type':'object','additionalProperties':false,'properties':{'n':{'type':'integer'},'x':{'type':'number'},
          'at':{'type':'string','format':'date-time'},'fine':{'type':'string','format':'date-time'}}}""",
        """
        {'n':1,'x':0.5,'at':'2026-03-01T09:30:00Z'}
        {'n':9223372036854775808,'x':0.12345678901234567890,'at':'2026-03-01T09:30:00+01:00','fine':'1970-01-01T00:00:01.000000001Z'}""");

    assertThat(archive())
        .contains("Wrote value.x as text", "Wrote value.at as text")
        .hasLineCount(3);

    assertThat(rows("SELECT value.n, value.x, value.at, epoch_ns(value.fine) AS fine FROM archive"))
        .containsExactly(
            "n=1; x=0.5; at=2026-03-01T09:30:00Z",
            "n=9223372036854775808; x=0.12345678901234567890; at=2026-03-01T09:30:00+01:00; fine=1000000001");
  }

  @Test
  void eachEventTypeHasItsOwnColumnsWhateverItsFormat() throws Exception {
    String events =
        "syntax = 'proto3'; message Made { int32 id = 1; } message Gone { string why = 1; } message Tree { Tree up = 1; }";
    produce("1.proto", events, "{'id':1}", "--type", "Made");
    produce("1.proto", events, "{'why':'late'}", "--type", "Gone");
    produce(
        "2.avsc",
        "{'type':'record','name':'Made','fields':[{'name':'id','type':'long'}]}",
        "{'id':2}");

    archive();

    assertThat(values()).containsExactly("Made={id: 1}", "Gone={why: late}", "Made={id: 2}");
  }

  @ParameterizedTest
  @CsvSource({"snappy, SNAPPY", "zstandard, ZSTD", "deflate, GZIP", "none, UNCOMPRESSED"})
  void keysHeadersTombstonesAndBadRecordsAreKept(String codec, String stored) throws Exception {
    Schema text = Schema.create(Schema.Type.STRING);
    int id = cluster.registry().register(topic + "-value", new SchemaText("AVRO", text.toString()));
    cluster.registry().register(topic + "-key", new SchemaText("AVRO", text.toString()));
    byte[] good = RawTopic.framed(id, RawTopic.avro(text, "'a'"));
    List<Header> headers =
        List.of(new RecordHeader("h", new byte[] {'1'}), new RecordHeader("h", null));
    long now = System.currentTimeMillis();
    new RawTopic(cluster, topic)
        .send(
            List.of(
                new ProducerRecord<>(topic, 0, now, good, good, headers),
                new ProducerRecord<>(topic, 0, now, new byte[] {'k'}, null, List.of()),
                new ProducerRecord<>(topic, 0, now, null, new byte[] {'?'})));

    assertThat(archive("--codec", codec)).contains("Kept 1 value as bytes");

    assertThat(
            rows("SELECT * REPLACE (epoch_ms(timestamp) - " + now + " AS timestamp) FROM archive"))
        .containsExactly(
            "partition=0; offset=0; timestamp=0; headers=[{key: h, value: 1}, {key: h, value: NULL}];"
                + " key=a; key_schema=%s-key:1; value=a; value_schema=%<s-value:1".formatted(topic),
            "partition=0; offset=1; timestamp=0; headers=[]; key_bytes=k",
            "partition=0; offset=2; timestamp=0; headers=[]; value_bytes=?");
    assertThat(rows("SELECT DISTINCT compression FROM parquet_metadata('" + file + "')"))
        .containsExactly("compression=" + stored);
  }

  @Test
  void anEmptyTopicHasNoRows() throws Exception {
    archive();

    assertThat(rows("SELECT count(*) AS n FROM archive")).containsExactly("n=0");
    assertThat(cluster.cli().run("archive", topic, file, "--force", "--codec", "xz").failed(2))
        .contains("codecs are");
  }

  @Test
  void aRenamedFieldKeepsItsColumnWhenANewFieldTakesItsOldName() throws Exception {
    produce("1.thrift", "struct Order { 1: i32 price }", "{'price':1}");
    produce("2.thrift", "struct Order { 1: i32 net, 2: i32 price }", "{'net':2,'price':3}");

    archive();

    assertThat(rows("SELECT value.* FROM archive")).containsExactly("net=1", "net=2; price=3");
  }

  @Test
  void aRecursiveTypeIsRefusedByPath() throws Exception {
    produce(
        "1.thrift", "struct Node { 1: list<Node> children } struct Order { 1: Node tree }", "{}");

    assertThat(refusal()).contains(topic + "-value:1, at value.tree.children: Node holds itself");
  }

  @Test
  void fieldsThatNoSchemaDeclaresAreRefusedByPath() throws Exception {
    produce(
        "1.proto",
        "syntax = 'proto3'; message Order { message Line {} repeated Line lines = 1; }",
        "{}\n{'lines':[{},{'@protobuf':'SAE='}]}");

    assertThat(refusal())
        .contains("partition 0, offset 1, at value.lines[1]: the message has the fields [9]");
  }

  @Test
  void aStringThatIsNotUtf8IsRefused() throws Exception {
    int id = cluster.registry().register(topic + "-value", new SchemaText("AVRO", "\"string\""));
    new RawTopic(cluster, topic).sendValues(RawTopic.framed(id, new byte[] {2, -1}));

    assertThat(refusal()).contains("offset 0, at value: the string is not UTF-8");
  }

  @Test
  void theJarEndsARowGroupByItsBytes() throws Exception {
    int id = cluster.registry().register(topic + "-value", new SchemaText("AVRO", "\"string\""));
    Schema text = Schema.create(Schema.Type.STRING);
    String filler = "x".repeat(900_000);
    new RawTopic(cluster, topic)
        .sendValues(
            IntStream.range(0, 45)
                .mapToObj(i -> RawTopic.framed(id, RawTopic.avro(text, "'" + i + filler + "'")))
                .toArray(byte[][]::new));

    cluster.cli().runJar("archive", topic, file).ok();

    view();
    assertThat(
            rows(
                "SELECT count(*) AS n FROM archive WHERE value = \"offset\" || repeat('x', 900000)"))
        .containsExactly("n=45");
    assertThat(rows("SELECT num_row_groups AS n FROM parquet_file_metadata('" + file + "')"))
        .containsExactly("n=2");
  }

  @Test
  void everyValueOfTheAlertsOfTwoVersionsIsRead() throws Exception {
    List<GenericRecord> alerts = new ArrayList<>();
    for (String name : List.of("2019_01_10_739260766315010006", "472263571115115000")) {
      Path alert = Cli.outside("ztf/" + name + ".avro");
      cluster.cli().run("restore", alert, topic).ok();
      try (var in = new DataFileReader<GenericRecord>(alert.toFile(), new GenericDatumReader<>())) {
        in.forEach(alerts::add);
      }
    }

    assertThat(archive()).contains("2 records with 2 schemas").hasLineCount(1);

    try (Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery("SELECT value FROM archive")) {
      for (GenericRecord alert : alerts) {
        assertThat(rows.next()).isTrue();
        assertSame(rows.getObject(1), alert, "value");
      }
    }
  }

  private static void assertSame(Object read, Object written, String path) throws SQLException {
    if (written instanceof GenericRecord record) {
      Map<String, Object> columns = ((DuckDBStruct) read).getMap();
      assertThat(columns)
          .containsKeys(
              record.getSchema().getFields().stream()
                  .map(Schema.Field::name)
                  .toArray(String[]::new));
      for (var column : columns.entrySet()) {
        String name = column.getKey();
        assertSame(
            column.getValue(), record.hasField(name) ? record.get(name) : null, path + "." + name);
      }
    } else if (written instanceof List<?> list) {
      Object[] elements = (Object[]) ((Array) read).getArray();
      assertThat(elements).as(path).hasSameSizeAs(list);
      for (int i = 0; i < elements.length; i++) {
        assertSame(elements[i], list.get(i), path);
      }
    } else if (written instanceof ByteBuffer bytes) {
      Blob blob = (Blob) read;
      assertThat(ByteBuffer.wrap(blob.getBytes(1, (int) blob.length()))).as(path).isEqualTo(bytes);
    } else if (written instanceof Float real && read instanceof Double wider) {
      assertThat(wider).as(path).isEqualTo(real.doubleValue());
    } else if (written instanceof Integer number && read instanceof Long wider) {
      assertThat(wider).as(path).isEqualTo(number.longValue());
    } else {
      assertThat(read)
          .as(path)
          .isEqualTo(written instanceof CharSequence ? written.toString() : written);
    }
  }

  /** The schema and the lines have single quotes for double ones. */
  private void produce(String name, String schema, String lines, Object... options)
      throws IOException {
    Path source = Files.writeString(folder.resolve(name), schema.replace('\'', '"'));
    cluster
        .cli()
        .with(options)
        .reading(lines.replace('\'', '"'))
        .run("produce", topic, "--schema", source)
        .ok();
  }

  /** Makes the file DuckDB's view {@code archive}, and gives what the command said. */
  private String archive(Object... options) throws SQLException {
    Cli.Result result = cluster.cli().with(options).run("archive", topic, file);
    result.ok();
    view();
    return result.err();
  }

  private void view() throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute("CREATE OR REPLACE VIEW archive AS FROM '" + file + "'");
    }
  }

  private String refusal() throws IOException {
    String message = cluster.cli().run("archive", topic, file).failed(1);
    try (Stream<Path> left = Files.list(folder)) {
      assertThat(left.map(Path::toString)).noneMatch(name -> name.matches(".*\\.par(quet|tial)"));
    }
    return message;
  }

  private static String types() throws SQLException {
    return rows(
            "SELECT column_name || ' ' || column_type AS c FROM (DESCRIBE SELECT value.* FROM archive)")
        .stream()
        .map(row -> row.substring("c=".length()))
        .collect(Collectors.joining(", "));
  }

  private static List<String> values() throws SQLException {
    return rows("SELECT value.* FROM archive");
  }

  /** Each row's values that are not null, as DuckDB prints them but for quotes. */
  private static List<String> rows(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet found =
            statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + query + ")")) {
      while (found.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          if (found.getString(i) != null) {
            cells.add(found.getMetaData().getColumnLabel(i) + "=" + found.getString(i));
          }
        }
        rows.add(String.join("; ", cells).replaceAll("['\"]", ""));
      }
    }
    return rows;
  }
}
