package dev.carryover.examples.republish;

import static java.util.stream.Collectors.joining;

import dev.carryover.UnknownFields;
import dev.carryover.examples.Example.Report;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
    Map<String, String> expected = fields(written);
    expected.put("status", "CHECKED");
    Map<String, String> actual = fields(result);
    return expected.keySet().stream()
        .filter(path -> !Objects.equals(expected.get(path), actual.get(path)))
        .toList();
  }

  private String table() {
    var table = new StringBuilder();
    String title = "Version " + version;
    table.append(
        ROW.formatted(title, "written", "service saw", "arrived", "with a dropping serde"));
    fields(written)
        .forEach(
            (path, value) ->
                table.append(
                    ROW.formatted(
                        path,
                        value,
                        fields(seen).getOrDefault(path, ABSENT),
                        outcome(arrived, path),
                        outcome(dropped, path))));
    return table.toString();
  }

  private String outcome(Record result, String path) {
    String value = fields(result).getOrDefault(path, ABSENT);
    return lostFrom(result).contains(path) ? value + " (lost)" : value;
  }

  /** The values that are not null, by paths such as {@code items[0].sku}. */
  private static Map<String, String> fields(Record order) {
    Map<String, String> fields = new LinkedHashMap<>();
    collect("", order, fields);
    return fields;
  }

  private static void collect(String path, @Nullable Object value, Map<String, String> fields) {
    if (value instanceof Record record) {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        String name = path.isEmpty() ? component.getName() : path + "." + component.getName();
        collect(name, read(component, record), fields);
      }
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        collect(path + "[" + i + "]", list.get(i), fields);
      }
    } else if (value != null && !(value instanceof UnknownFields)) {
      fields.put(path, value.toString());
    }
  }

  private static @Nullable Object read(RecordComponent component, Record record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + component, e);
    }
  }
}
