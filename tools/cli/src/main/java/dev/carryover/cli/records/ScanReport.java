package dev.carryover.cli.records;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Terminal.Style;
import dev.carryover.cli.console.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a scan found, for people and for programs.
 *
 * @param whole false if a range or an open transaction kept it to a part of the topic
 */
record ScanReport(
    String topic, boolean whole, @Nullable String reader, List<Row> rows, long tombstones) {
  /** Records that fail for one reason, and where the first of them is. */
  record Problem(String reason, long records, int partition, long offset) {}

  /**
   * The records of one schema.
   *
   * @param version subject:version, or null if no subject has it
   * @param id its id or GUID, or null for the records that name no schema of the registry
   * @param carried how many records have each field that the reader lacks
   */
  record Row(
      @Nullable String version,
      @Nullable Object id,
      long records,
      Map<String, Long> carried,
      List<Problem> problems) {
    String label() {
      return id == null
          ? "no schema"
          : version == null ? "id " + id : "%s (id %s)".formatted(version, id);
    }

    long unreadable() {
      return problems.stream().mapToLong(Problem::records).sum();
    }
  }

  long records() {
    return tombstones + rows.stream().mapToLong(Row::records).sum();
  }

  long unreadable() {
    return rows.stream().mapToLong(Row::unreadable).sum();
  }

  void print(Terminal out) {
    String count = "%," + String.format(Locale.ROOT, "%,d", records()).length() + "d  ";
    String indent = " ".repeat(String.format(Locale.ROOT, count, 0).length() + 2);
    for (Row row : rows) {
      out.println(
          String.format(Locale.ROOT, count, row.records()) + out.paint(Style.BOLD, row.label()));
      row.carried()
          .forEach(
              (field, records) ->
                  out.println(
                      indent
                          + out.paint(
                              Style.CYAN,
                              "carries %s in %s"
                                  .formatted(field, Words.count(records, "record")))));
      for (Problem problem : row.problems()) {
        String text =
            "cannot read %s, first at partition %d, offset %d: %s"
                .formatted(
                    Words.count(problem.records(), "record"),
                    problem.partition(),
                    problem.offset(),
                    problem.reason());
        out.println(indent + out.paint(Style.RED, text));
      }
    }
    if (tombstones > 0) {
      out.println(String.format(Locale.ROOT, count, tombstones) + "tombstones");
    }
    out.println(out.paint(unreadable() == 0 ? Style.GREEN : Style.RED, verdict()));
  }

  private String verdict() {
    String all =
        "%s \"%s\" has %s"
            .formatted(
                whole ? "Topic" : "The scanned part of topic",
                topic,
                Words.count(records(), "record"));
    if (records() == 0) {
      return all + ".";
    }
    if (reader == null) {
      return unreadable() == 0
          ? all + "."
          : String.format(Locale.ROOT, "%s, of which %,d cannot be read.", all, unreadable());
    }
    return unreadable() == 0
        ? "%s. %s can read them all.".formatted(all, reader)
        : String.format(Locale.ROOT, "%s. %s cannot read %,d of them.", all, reader, unreadable());
  }

  JsonNode toJson() {
    ObjectNode report = NODES.objectNode().put("topic", topic).put("reader", reader);
    report.put("whole", whole);
    report.put("records", records()).put("tombstones", tombstones).put("unreadable", unreadable());
    ArrayNode schemas = report.putArray("schemas");
    for (Row row : rows) {
      ObjectNode schema = schemas.addObject().put("schema", row.version());
      if (row.id() instanceof Integer id) {
        schema.put("id", id);
      } else {
        schema.put("id", row.id() == null ? null : row.id().toString());
      }
      schema.put("records", row.records()).put("unreadable", row.unreadable());
      row.carried().forEach(schema.putObject("carried")::put);
      ArrayNode problems = schema.putArray("problems");
      for (Problem problem : row.problems()) {
        problems
            .addObject()
            .put("reason", problem.reason())
            .put("records", problem.records())
            .put("partition", problem.partition())
            .put("offset", problem.offset());
      }
    }
    return report;
  }
}
