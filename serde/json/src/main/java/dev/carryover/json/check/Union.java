package dev.carryover.json.check;

import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.List;

/** A {@code oneOf} if it is exclusive, and otherwise an {@code anyOf}. */
final class Union implements Check {
  private final List<Rule> alternatives;
  private final boolean isExclusive;

  Union(List<Rule> alternatives, boolean isExclusive) {
    this.alternatives = alternatives;
    this.isExclusive = isExclusive;
  }

  @Override
  public boolean accepts(Run run, IndexedDocument document, int node) {
    int matched = 0;
    for (int i = 0; i < alternatives.size() && matched < (isExclusive ? 2 : 1); i++) {
      matched += alternatives.get(i).accepts(run, document, node) ? 1 : 0;
    }
    return matched == 1;
  }

  /** If the value is of none of the other alternatives, and never was, it is no union at all. */
  @Override
  public boolean acceptsEdit(Run run, Edit edit) {
    Rule only = null;
    for (Rule each : alternatives) {
      if (!each.rulesOut(run, edit.value(), IndexedDocument.ROOT)
          || !each.rulesOut(run, edit.original(), IndexedDocument.ROOT)) {
        if (only != null) {
          return accepts(run, edit.value(), IndexedDocument.ROOT);
        }
        only = each;
      }
    }
    return only != null && only.acceptsEdit(run, edit);
  }
}
