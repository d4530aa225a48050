package dev.carryover.cli.evolution;

import static dev.carryover.cli.console.Words.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Terminal.Style;
import dev.carryover.cli.evolution.Comparison.Change;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.Finding;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What {@code check} found, for people and as JSON.
 *
 * @param comparisons oldest first. A level that is not transitive judges only the last
 * @param notes what else bears on the verdict, such as the registry's own reasons
 */
record Report(
    Compatibility level,
    boolean compatible,
    List<Comparison> comparisons,
    List<Finding> warnings,
    List<String> notes) {
  private static final int WIDEST_PATH = 40;

  enum Order {
    ANY("Deploy producers and consumers in any order."),
    CONSUMERS_FIRST("Deploy consumers first: old readers cannot read all new records."),
    PRODUCERS_FIRST(
        "Deploy producers first, and consumers once no old record is left for them to read."),
    NONE("No order of deployment is safe. Fix the changes above, or use a new topic.");

    private final String advice;

    Order(String advice) {
      this.advice = advice;
    }
  }

  /** It goes by every old schema, as readers break whether or not the level minds. */
  private Order order() {
    boolean breaksOld = comparisons.stream().anyMatch(Comparison::breaksOldReaders);
    if (comparisons.stream().anyMatch(Comparison::breaksNewReaders)) {
      return breaksOld ? Order.NONE : Order.PRODUCERS_FIRST;
    }
    return breaksOld ? Order.CONSUMERS_FIRST : Order.ANY;
  }

  void print(Terminal terminal) {
    for (Comparison comparison : comparisons) {
      print(terminal, comparison, levelFor(comparison));
      terminal.println("");
    }
    for (Finding warning : warnings) {
      terminal.println(
          terminal.paint(Style.YELLOW, "Warning: ") + Terminal.escape(warning.message()));
      String fix = Warnings.advice(warning);
      terminal.println(fix.isEmpty() ? "" : "  fix: " + fix + "\n");
    }
    notes.forEach(note -> terminal.println(Terminal.escape(note)));
    String verdict = compatible ? "Compatible" : "Incompatible";
    terminal.println(
        terminal.paint(compatible ? Style.GREEN : Style.RED, verdict + " at level " + level)
            + (warnings.isEmpty() ? "." : ", with " + count(warnings.size(), "warning") + "."));
    if (!comparisons.isEmpty()) {
      terminal.println(
          order().advice + (warnings.isEmpty() ? "" : " The warnings hold in any order."));
    }
  }

  private Compatibility levelFor(Comparison comparison) {
    boolean isLast = comparison.equals(comparisons.get(comparisons.size() - 1));
    return isLast || level.isTransitive() ? level : Compatibility.NONE;
  }

  /** What the level refuses is red, and what it lets through though it breaks readers is yellow. */
  static void print(Terminal terminal, Comparison comparison, Compatibility level) {
    List<Change> changes = comparison.changes();
    String title = comparison.before().name() + " -> " + comparison.after().name();
    terminal.println(
        terminal.paint(Style.BOLD, title)
            + ": "
            + (changes.isEmpty() ? "no field or type changed" : count(changes.size(), "change")));
    int width =
        changes.stream()
            .mapToInt(change -> shown(change).length())
            .filter(n -> n <= WIDEST_PATH)
            .max()
            .orElse(1);
    for (Change change : changes) {
      String mark =
          switch (change.kind()) {
            case ADDED -> "+";
            case REMOVED -> "-";
            default -> "~";
          };
      Style style =
          change.isRefusedAt(level) ? Style.RED : change.breaks() ? Style.YELLOW : Style.GREEN;
      String path = shown(change) + " ".repeat(Math.max(0, width - shown(change).length()));
      terminal.println(
          "  "
              + terminal.paint(style, mark + " " + path)
              + "  "
              + Terminal.escape(change.description()));
      print(terminal, style, "new", change.newReaders());
      print(terminal, style, "old", change.oldReaders());
      if (change.breaks()) {
        terminal.println("      fix: " + comparison.advice(change));
      }
    }
  }

  private static void print(Terminal terminal, Style style, String readers, Set<String> reasons) {
    for (String reason : reasons) {
      terminal.println(
          "      "
              + terminal.paint(style, "breaks " + readers + " readers: ")
              + Terminal.escape(reason));
    }
  }

  static String shown(Change change) {
    return change.path().isEmpty() ? "(top level)" : change.path();
  }

  ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("compatible", compatible).put("level", level.name()).put("deploy", word(order()));
    ArrayNode all = json.putArray("comparisons");
    comparisons.forEach(comparison -> all.add(json(comparison, levelFor(comparison))));
    warnings.stream().map(Finding::message).forEach(json.putArray("warnings")::add);
    notes.forEach(json.putArray("notes")::add);
    return json;
  }

  static ObjectNode json(Comparison comparison, Compatibility level) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("old", comparison.before().name()).put("new", comparison.after().name());
    ArrayNode changes = json.putArray("changes");
    for (Change change : comparison.changes()) {
      ObjectNode entry = changes.addObject();
      entry.put("path", change.path()).put("kind", word(change.kind()));
      entry.put("change", change.description()).put("refused", change.isRefusedAt(level));
      change.newReaders().forEach(entry.putArray("breaksNewReaders")::add);
      change.oldReaders().forEach(entry.putArray("breaksOldReaders")::add);
      entry.put("fix", change.breaks() ? comparison.advice(change) : null);
    }
    return json;
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
