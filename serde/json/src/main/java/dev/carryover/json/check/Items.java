package dev.carryover.json.check;

import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.List;

/** An array's {@code items}, where that is one schema for all its elements. */
record Items(LazyRule element) implements Check {
  @Override
  public boolean accepts(Run run, IndexedDocument document, int array) {
    Rule rule = element.get();
    for (int node = array + 1, end = document.after(array);
        node < end;
        node = document.after(node)) {
      if (!rule.accepts(run, document, node)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean acceptsEdit(Run run, Edit edit) {
    List<Edit> parts = edit.parts();
    return parts == null
        ? accepts(run, edit.value(), IndexedDocument.ROOT)
        : parts.stream().allMatch(part -> element.get().acceptsEdit(run, part));
  }
}
