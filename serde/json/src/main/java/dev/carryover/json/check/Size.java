package dev.carryover.json.check;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;

/** Bounds on how many elements or members a container has. */
record Size(int least, int most) implements Check {
  @Override
  public boolean accepts(Run run, IndexedDocument document, int node) {
    int size =
        document.kind(node) == JsonNodeType.ARRAY ? document.length(node) : document.members(node);
    return size >= least && size <= most;
  }

  @Override
  public boolean acceptsEdit(Run run, Edit edit) {
    return edit.parts() != null || accepts(run, edit.value(), IndexedDocument.ROOT);
  }
}
