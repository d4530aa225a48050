package dev.carryover.examples;

import dev.carryover.examples.Example.Report;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds a report that sets what arrived beside what should have. */
public final class Comparison {
  private static final String ROW = "  %-28s%-14s%s\n";
  private static final String ABSENT = "-";

  private final StringBuilder text;
  private final List<String> faults = new ArrayList<>();

  public Comparison(String introduction) {
    text = new StringBuilder(introduction);
  }

  public Comparison add(String title, Record expected, Object arrived) {
    Map<String, String> left = Fields.of(expected);
    Map<String, String> right = Fields.of(arrived);
    Set<String> paths = new LinkedHashSet<>(left.keySet());
    paths.addAll(right.keySet());
    text.append('\n').append(ROW.formatted(title, "expected", "arrived"));
    for (String path : paths) {
      String wanted = left.getOrDefault(path, ABSENT);
      String found = right.getOrDefault(path, ABSENT);
      text.append(ROW.formatted(path, wanted, found));
      if (!wanted.equals(found)) {
        faults.add("%s of \"%s\"".formatted(path, title));
      }
    }
    return this;
  }

  public Report report() {
    return new Report(
        "%s\nValues lost or changed: %d.\n".formatted(text, faults.size()), List.copyOf(faults));
  }
}
