package dev.carryover.json.check;

import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;

/**
 * A keyword, or a few that belong together. Since {@code not} and {@code oneOf} turn a refusal into
 * acceptance, a check that cannot give the library's verdict throws {@link Undecided}.
 */
interface Check {
  boolean accepts(Run run, IndexedDocument document, int node);

  /** True if the edited value breaks nothing here that it did not break before. */
  default boolean acceptsEdit(Run run, Edit edit) {
    run.spend(edit.value().size());
    return accepts(run, edit.value(), IndexedDocument.ROOT);
  }

  /** True only if it refuses the value, and a glance shows that. */
  default boolean rulesOut(Run run, IndexedDocument document, int node) {
    return false;
  }
}
