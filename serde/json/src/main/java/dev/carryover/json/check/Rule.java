package dev.carryover.json.check;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A schema, as the checks that each kind of value must pass. So {@code "type": "string"} is a
 * look-up, and a union of null and an object is, for an object, no union at all.
 */
@SuppressWarnings("EnumOrdinal") // Only as an index, which spares each value a map.
final class Rule implements Check {
  private static final JsonNodeType[] KINDS = JsonNodeType.values();

  static final Rule ANY = new Rule(kind -> List.of());
  static final Rule NONE = new Rule(kind -> null);

  /** Null for a kind that is refused. */
  private final Check[][] byKind = new Check[KINDS.length][];

  /** A schema describes a binary value as the string that it is in JSON. */
  Rule(Function<JsonNodeType, @Nullable List<Check>> checks) {
    for (JsonNodeType kind : KINDS) {
      List<Check> own = checks.apply(kind == JsonNodeType.BINARY ? JsonNodeType.STRING : kind);
      if (own != null) {
        byKind[kind.ordinal()] = own.toArray(new Check[0]);
      }
    }
  }

  /** A check of one kind of value, which all others pass, or of every kind if that is null. */
  static Rule of(@Nullable JsonNodeType checked, Check check) {
    return new Rule(kind -> checked == null || kind == checked ? List.of(check) : List.of());
  }

  static Rule allOf(List<Rule> rules) {
    return rules.size() == 1
        ? rules.get(0)
        : new Rule(
            kind -> {
              Set<Check> all = new LinkedHashSet<>();
              for (Rule rule : rules) {
                List<Check> checks = rule.checksOf(kind);
                if (checks == null) {
                  return null;
                }
                all.addAll(checks);
              }
              return List.copyOf(all);
            });
  }

  static Rule union(List<Rule> alternatives, boolean isExclusive) {
    return new Rule(
        kind -> {
          List<Rule> possible = new ArrayList<>(alternatives);
          possible.removeIf(each -> each.checksOf(kind) == null);
          if (possible.size() < 2) {
            return possible.isEmpty() ? null : possible.get(0).checksOf(kind);
          }
          return List.of(new Union(possible, isExclusive));
        });
  }

  /** For {@code if}, and for {@code not}, which is an {@code if} whose {@code then} refuses. */
  static Rule choice(Rule condition, Rule then, Rule otherwise) {
    return new Rule(
        kind -> {
          List<Check> checks = condition.checksOf(kind);
          if (checks == null || checks.isEmpty()) {
            return (checks == null ? otherwise : then).checksOf(kind);
          }
          return List.of(
              (run, document, node) ->
                  (condition.accepts(run, document, node) ? then : otherwise)
                      .accepts(run, document, node));
        });
  }

  @Nullable List<Check> checksOf(JsonNodeType kind) {
    Check[] checks = byKind[kind.ordinal()];
    return checks == null ? null : List.of(checks);
  }

  @Override
  public boolean accepts(Run run, IndexedDocument document, int node) {
    Check[] checks = byKind[Run.kind(document, node).ordinal()];
    return checks != null && (checks.length == 0 || passes(checks, run, document, node));
  }

  private static boolean passes(Check[] checks, Run run, IndexedDocument document, int node) {
    run.spend(document.to(node) - document.from(node));
    for (Check check : checks) {
      if (!check.accepts(run, document, node)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean acceptsEdit(Run run, Edit edit) {
    List<Edit> parts = edit.parts();
    JsonNodeType kind =
        parts == null ? Run.kind(edit.value(), IndexedDocument.ROOT) : edit.originalKind();
    Check[] checks = byKind[kind.ordinal()];
    if (checks == null) {
      return false;
    }
    run.spend(parts == null ? edit.value().size() : parts.size());
    for (Check check : checks) {
      if (!check.acceptsEdit(run, edit)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean rulesOut(Run run, IndexedDocument document, int node) {
    Check[] checks = byKind[Run.kind(document, node).ordinal()];
    if (checks == null) {
      return true;
    }
    run.spend(document.to(node) - document.from(node));
    for (Check check : checks) {
      if (check.rulesOut(run, document, node)) {
        return true;
      }
    }
    return false;
  }
}
