package dev.carryover.examples.republish;

import static java.util.stream.Collectors.joining;

import dev.carryover.examples.Example.Report;
import dev.carryover.examples.Fields;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One order at each stage of the example, compared field by field. */
record Journey(int version, Record written, Record seen, Record arrived, Record dropped) {
  private static final String ROW = "  %-20s%-10s%-13s%-16s%s\n";
  private static final String ABSENT = "-";

  static Report report(List<Journey> journeys) {
    List<String> faults = journeys.stream().flatMap(j -> j.faults().stream()).toList();
    String text =
        """
        A service that knows only version 1 of an order sets its status and republishes it.
        A version 3 consumer reads what arrives.

        %s
        Values lost: %d with Carryover, %d with a dropping serde.
        """
            .formatted(
                journeys.stream().map(Journey::table).collect(joining("\n")),
                faults.size(),
                journeys.stream().mapToInt(j -> j.lostFrom(j.dropped).size()).sum());
    return new Report(text, faults);
  }

  private List<String> faults() {
    return lostFrom(arrived).stream()
        .map(path -> "%s of the version %d order".formatted(path, version))
        .toList();
  }

  private List<String> lostFrom(Record result) {
    Map<String, String> expected = Fields.of(written);
    expected.put("status", "CHECKED");
    Map<String, String> actual = Fields.of(result);
    return expected.keySet().stream()
        .filter(path -> !Objects.equals(expected.get(path), actual.get(path)))
        .toList();
  }

  private String table() {
    var table = new StringBuilder();
    String title = "Version " + version;
    table.append(
        ROW.formatted(title, "written", "service saw", "arrived", "with a dropping serde"));
    Fields.of(written)
        .forEach(
            (path, value) ->
                table.append(
                    ROW.formatted(
                        path,
                        value,
                        Fields.of(seen).getOrDefault(path, ABSENT),
                        outcome(arrived, path),
                        outcome(dropped, path))));
    return table.toString();
  }

  private String outcome(Record result, String path) {
    String value = Fields.of(result).getOrDefault(path, ABSENT);
    return lostFrom(result).contains(path) ? value + " (lost)" : value;
  }
}
