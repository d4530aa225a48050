package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Plain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Cluster.Shared.class)
final class CsvIT {
  private static final String SALE =
      """
      enum State { NEW, PAID }
      record Sale {
        string name; long? units = null; decimal(12,3)? unit_price = null; date? day = null;
        timestamp_ms? at = null; boolean? gift = null; State state = "NEW";
      }
      """;
  private static final String CLEAN =
      """
      name,units,unit_price,day,at,gift,state
      "Zoë, ""Z""\",1234567,1234.5,2026-03-14,2026-03-14T21:30:00Z,true,PAID
      's-Hertogenbosch,,,,,,
      """;

  private final Cli cli;
  private final Topics topics;
  private final String topic;
  private final Path folder;

  CsvIT(Cluster cluster, @TempDir Path folder) {
    this.cli = cluster.cli();
    this.topics = new Topics(cluster);
    this.topic = topics.unchecked(1);
    this.folder = folder;
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Cli sales() throws IOException {
    return cli.with("--schema", file("sale.avdl", SALE));
  }

  @Test
  void filesAsSpreadsheetsSaveThemGiveTheSameRecords() throws IOException {
    String german =
        """
        \uFEFFsep=;
        Sales in March;;;;;;;
        ;;;;;;;
        NAME;Units;Unit Price;Day;At;Gift;State;
        "Zoë, ""Z""\";1.234.567;1.234,50;14.03.2026;14.03.2026 22:30;YES;paid;

        's-Hertogenbosch;;;;;;;
        ;;;;;;;
        """
            .replace("\n", "\r\n");
    String american =
        """
        \uFEFFstate\tname\tunits\tunitPrice\tday\tat\tgift
        Paid\t"Zoë, ""Z""\"\t1,234,567\t 1,234.5 \tMar 14, 2026\t3/14/2026 5:30 PM\tTRUE
        ""\t"'s-Hertogenbosch"\t""\t""\t""\t""\t""\
        """;
    String padded =
        """
        units, name, unit_price, day, at, gift, state
        1234567, "Zoë, ""Z""\", 1.234500E+03, 2026/3/14, 2026-03-14 21:30 UTC, 1, PAID
        , 's-Hertogenbosch, , , , ,
        """
            .replace('\n', '\r');

    sales().run("produce", topic, file("clean.csv", CLEAN), "--key-field", "name").ok();
    sales().run("produce", topic, file("März.CSV", german), "--time-zone", "Europe/Berlin").ok();
    sales()
        .reading(american.getBytes(UTF_16LE))
        .run("produce", topic, "--csv", "--time-zone", "America/New_York")
        .ok();
    sales().reading(padded).run("produce", topic, "--csv").ok();

    assertThat(cli.run("consume", topic).ok())
        .isEqualTo(
            """
            {"name":"Zoë, \\"Z\\"","units":1234567,"unit_price":1234.500,"day":"2026-03-14",\
            "at":"2026-03-14T21:30:00Z","gift":true,"state":"PAID"}
            {"name":"'s-Hertogenbosch","units":null,"unit_price":null,"day":null,"at":null,\
            "gift":null,"state":"NEW"}
            """
                .repeat(4));
    assertThat(topics.read(topic).get(1).key()).isEqualTo(Topics.utf8("'s-Hertogenbosch"));
  }

  @Test
  void whatCouldBeReadInTwoWaysIsRefusedWithItsCause() throws IOException {
    String cases =
        """
        name;unit_price/a;1.234 | line 2, at unit_price: 1.234 could be 1.234 or 1234. Give --decimal-mark
        name,units/a,"1,234" | could be 1234 or 1.234
        name,units/a,1.23457E+17 | a spreadsheet cut
        name,units/a,1.000 | could be 1.000 or 1000
        name,units/a,12% | expected a number, and found "12%"
        name,day/a,01-02-2026 | --date-order
        name,day/a,03.04.2026 | --date-order
        name,day/a,14-03-26 | century
        name,day/a,20260301 | expected a date like 2026-03-01
        name,day/a,30.02.2026 | no valid date
        name,day/a,2026-03-01 09:30 | the field is a date
        name,at/a,2026-03-01 09:30 | --time-zone
        name,unit/a,1 | line 1, at unit: the schema has no such field
        name,Name/a,b | twice
        a,1/b,2 | none of the first 50 rows is a header
        a,1/name,units/b,2 | may be a record
        name,units/a | at units: the row ends
        name,units/a,1,5 | no name for cell 3
        name,units/name,units | the header comes again
        "Two/lines"//name,units/"a,1/b,2 | line 5: it is not CSV
        """;
    for (String each : cases.lines().toList()) {
      String[] parts = each.split(" \\| ", 2);
      var run = sales().reading(parts[0].replace('/', '\n')).run("produce", topic, "--csv");
      assertThat(run.failed(1)).contains(parts[1], "Nothing was sent");
    }
    Cli csv = sales().with("--csv");
    assertThat(csv.reading(CLEAN.getBytes(ISO_8859_1)).run("produce", topic).failed(1))
        .contains("line 2: it is not UTF-8");
    assertThat(
            csv.reading("name,at\na,2026-10-25 02:30")
                .run("produce", topic, "--time-zone", "Europe/Berlin")
                .failed(1))
        .contains("clocks");

    csv.reading("name;unit_price;day\na;1.234;01/02/2026")
        .run("produce", topic, "--decimal-mark", "comma", "--date-order", "mdy")
        .ok();
    assertThat(cli.run("consume", topic).ok()).contains("1234.000", "2026-01-02");
  }

  @Test
  void aPointIsNotTakenOnTrustInAFileThatHasADecimalComma() throws IOException {
    for (String rows : List.of("a,\"1,5\"\nb,1.234", "a,1.234\nb,\"1.234,5\"")) {
      var run = sales().reading("name,unit_price\n" + rows).run("produce", topic, "--csv");
      assertThat(run.failed(1)).contains("line 3", "1.234", "--decimal-mark");
    }
    assertThat(cli.run("consume", topic).ok()).contains("1.500").doesNotContain("1.234");
  }

  @Test
  void rowsThatWaitForALookAtTheRestKeepTheirOrderAndLines() throws IOException {
    String rows = "name,unit_price\na,1.234\n\n\"Zoë\nZ\",2.5\nc,x\nd,3";

    var run = sales().reading(rows).run("produce", topic, "--csv");

    assertThat(run.failed(1)).contains("line 6", "expected a number", "Sent 2 records");
    assertThat(cli.run("consume", topic).ok()).containsSubsequence("1.234", "Zoë\\nZ", "2.500");
  }

  @Test
  void noSeparatorOrDateSpellingTakesTextOutOfItsCell() throws IOException {
    var cells = new LinkedHashMap<String, String>();
    cells.put("a;=1+1", "\"a;=1+1\"");
    cells.put("a\t=1+1", "\"a\t=1+1\"");
    for (String text :
        List.of("\0=1+1", "5 Jan 2026 3:00 PM", "Jan 5 2026 3:00 PM", "2026-03-14T21:30:00")) {
      cells.put(text, "'" + text);
    }
    Cli typed = cli.with("--schema", file("r.avdl", "record R { string text; int n = 0; }"));
    String lines =
        cells.keySet().stream()
            .map(text -> JsonText.toString(JsonText.NODES.objectNode().put("text", text)))
            .collect(Collectors.joining("\n"));
    typed.reading(lines).run("produce", topic).ok();

    String csv = cli.run("consume", topic, "--csv").ok();
    String json = cli.run("consume", topic).ok();
    typed.reading(csv).run("produce", topic, "--csv").ok();

    assertThat(csv).isEqualTo("text,n\n" + String.join(",0\n", cells.values()) + ",0\n");
    assertThat(cli.run("consume", topic).ok()).isEqualTo(json + json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"avdl", "proto", "thrift", "json"})
  void whatConsumePrintsIsTextInASpreadsheetAndReadsBackUnchanged(String format) throws Exception {
    String schema =
        switch (format) {
          case "avdl" ->
              "record R { long n; string? text = null; double real; array<string> list; }";
          case "proto" ->
              "syntax = \"proto3\"; package p; message R { int64 n = 1; optional string text = 2;"
                  + " double real = 3; repeated string list = 4; }";
          case "thrift" ->
              "namespace java p struct R { 1: i64 n, 2: string text, 3: double real,"
                  + " 4: list<string> list }";
          default ->
              """
              {"properties": {"n": {"type": "integer"}, "text": {"type": "string"},
                              "real": {}, "list": {"type": "array"}}}
              """;
        };
    List<String> risky =
        List.of("=1+1", " +x", "-x", "@x", "\tx", "007", "1e5", "TRUE", "1/2", "MAR1", "", "'=1");
    List<String> texts = new ArrayList<>(risky);
    texts.addAll(List.of("'", "'tis", " a ", "a\rb", "a\r\nb\n", "\"a\",b", "null", "{", "😿\0"));
    var edges = new Edges(new Random(1));
    var lines = new StringBuilder("{\"n\":1,\"real\":1.234,\"list\":[]}\n");
    for (String text : texts) {
      ObjectNode line = JsonText.NODES.objectNode().put("n", edges.int64()).put("text", text);
      line.set("real", Plain.of(edges.float64()));
      line.putArray("list").add(edges.text());
      lines.append(JsonText.toString(line)).append('\n');
    }
    Cli typed = cli.with("--schema", file("r." + format, schema));
    typed.reading(lines.toString()).run("produce", topic).ok();

    String csv = cli.run("consume", topic, "--csv").ok();
    typed.reading(csv).run("produce", topic, "--csv").ok();

    assertThat(csv).startsWith("n,text,real,list\n1,,1.234,[]\n").contains(",'tis,");
    for (String text : risky) {
      assertThat(csv).contains((text.contains("\t") ? ",\"'%s\"," : ",'%s,").formatted(text));
    }
    List<byte[]> values = topics.read(topic).stream().map(ConsumerRecord::value).toList();
    assertThat(values.subList(values.size() / 2, values.size()))
        .hasSize(texts.size() + 1)
        .containsExactlyElementsOf(values.subList(0, values.size() / 2));
    assertThat(cli.onTerminal(Map.of()).run("consume", topic, "--csv").ok()).doesNotContain("\0");
  }

  @Test
  void versionsShareAHeaderAndWhatNoRowHoldsIsReported() throws IOException {
    Path first = file("1.avdl", "record R { string? id = null; int? old = null; }");
    Path second = file("2.avdl", "record R { string? id = null; union {int, string} more = 0; }");
    cli.reading("{\"id\":\"a\",\"old\":1}\nnull\n{}").run("produce", topic, "--schema", first).ok();
    cli.reading("{\"id\":\"b\",\"more\":\"7\"}").run("produce", topic, "--schema", second).ok();

    var run = cli.run("consume", topic, "--csv", "--keep-going");

    assertThat(run.out()).isEqualTo("id,more,old\na,,1\nb,\"\"\"7\"\"\",\n");
    assertThat(run.err()).contains("tombstone", "would be empty", "Left out 2 bad records");
    assertThat(run.status()).isEqualTo(1);
    assertThat(cli.run("consume", topic, "--csv", "--reader", second, "-n", 1).ok())
        .isEqualTo("id,more\na,0\n");
  }
}
