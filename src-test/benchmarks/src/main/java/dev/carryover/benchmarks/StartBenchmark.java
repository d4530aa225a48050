package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.Row.Kind;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * From the text of two schemas to the first republished record. The inputs come as parameters, so
 * that a new JVM has loaded none of Avro when the clock starts. The output is checked afterwards.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class StartBenchmark {
  private static final int FIELDS = 100;
  private static final List<Contender> CONTENDERS =
      List.of(
          Contender.APACHE_GENERIC,
          Contender.APICURIO_GENERIC,
          Contender.GENERIC,
          Contender.RECORD);

  @Param("GENERIC")
  public Contender contender;

  @Param("")
  public String writer;

  @Param("")
  public String reader;

  @Param("")
  public String base64;

  private byte[] body;
  private byte[] output;

  /** The given pair with field names that are new, and a registry that has its writer. */
  @State(Scope.Thread)
  public static class NewPair {
    private int count;
    private String writer;
    private String reader;
    private Topic topic;
    private int id;

    @Setup(Level.Invocation)
    public void setUp() {
      String prefix = "attr" + count++ + "_";
      writer = Schemas.flat(FIELDS, false).toString().replace("attr", prefix);
      reader = Schemas.flat(FIELDS, true).toString().replace("attr", prefix);
      topic = new Topic();
      id = topic.register("in-value", writer);
    }
  }

  @Setup
  public void setUp() {
    body = Base64.getDecoder().decode(base64);
  }

  @Benchmark
  public void newPair(NewPair pair) {
    republish(
        contender.isCarryover() ? carryover(pair.topic, pair.reader) : peer(pair.writer), pair.id);
  }

  /** Carryover's time includes opening and filling its registry, as that would load Avro. */
  @Benchmark
  public void coldJvm() {
    if (contender.isCarryover()) {
      Topic topic = new Topic();
      Codec codec =
          contender == Contender.RECORD
              ? new Kafka(topic.carrying(ReaderRecords.Order.class))
              : carryover(topic, reader);
      republish(codec, topic.register("in-value", writer));
    } else {
      republish(peer(writer), 1);
    }
  }

  @TearDown
  public void check() {
    Codec oracle = apache(writer);
    Task.check(
        oracle.decode(contender.isBare() ? output : Topic.body(output)),
        Contender.renamed(oracle.decode(body)));
  }

  private void republish(Codec codec, int id) {
    output =
        codec.encode(
            Contender.renamed(codec.decode(contender.isBare() ? body : Data.framed(id, body))));
  }

  private static Codec carryover(Topic topic, String reader) {
    return new Kafka(
        CarryoverSerde.of(GenericRecord.class, topic.config(Map.of(Topic.READER, reader))));
  }

  private Codec peer(String schema) {
    return contender.isBare() ? apache(schema) : Apicurio.of(schema, false);
  }

  private static Codec apache(String text) {
    Schema schema = Schemas.parse(text);
    return Apache.generic(schema, schema);
  }

  static List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (Contender who : CONTENDERS) {
      rows.add(row("coldJvm", Kind.COLD, who, Workload.ORDER.writer(), Workload.ORDER.reader()));
      if (who == Contender.APACHE_GENERIC || who == Contender.GENERIC) {
        rows.add(
            row(
                "newPair",
                Kind.PLAIN,
                who,
                Schemas.flat(FIELDS, false),
                Schemas.flat(FIELDS, true)));
      }
    }
    return rows;
  }

  private static Row row(String method, Kind kind, Contender who, Schema writer, Schema reader) {
    return new Row(
        name(method, who),
        StartBenchmark.class.getName() + "." + method,
        Map.of(
            "contender", who.name(),
            "writer", writer.toString(),
            "reader", reader.toString(),
            "base64", Base64.getEncoder().encodeToString(new Data().body(writer))),
        kind,
        3);
  }

  private static String name(String method, Contender who) {
    return Row.path("start", method.replaceAll("[A-Z]", "_$0"), who);
  }

  static String markdown(Map<String, Figure> figures) {
    Table table =
        new Table(
            "Milliseconds from the schemas' text to the first republished record.",
            List.of("Who"),
            List.of("A new pair of 100 fields, warm JVM", "`order`, new JVM"));
    for (Contender who : CONTENDERS) {
      table.add(
          List.of(who.label),
          Stream.of("newPair", "coldJvm")
              .map(method -> figures.get(name(method, who)))
              .map(
                  f ->
                      f == null
                          ? ""
                          : String.format(Locale.ROOT, "%,.1f", f.nanos() / 1e6) + f.mark())
              .toList());
    }
    return table.markdown();
  }
}
