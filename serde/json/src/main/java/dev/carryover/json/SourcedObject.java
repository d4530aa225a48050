package dev.carryover.json;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** A top-level object that remembers where it came from, as its deep copies do. */
@SuppressWarnings("unchecked") // ObjectNode.deepCopy narrows a generic method.
final class SourcedObject extends ObjectNode {
  private static final long serialVersionUID = 1;

  final transient Source source;

  SourcedObject(ObjectNode content, Source source) {
    super(JsonNodeFactory.instance);
    this.source = source;
    setAll(content);
  }

  @Override
  public ObjectNode deepCopy() {
    return new SourcedObject(super.deepCopy(), source);
  }
}
