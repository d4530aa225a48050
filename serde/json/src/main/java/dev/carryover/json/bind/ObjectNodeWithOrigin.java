package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** A top-level object that remembers where it came from, as its deep copies do. */
@SuppressWarnings("unchecked") // ObjectNode.deepCopy narrows a generic method.
final class ObjectNodeWithOrigin extends ObjectNode {
  private static final long serialVersionUID = 1;

  final transient JsonOrigin origin;

  /** Uses the map without copying it. */
  ObjectNodeWithOrigin(Map<String, JsonNode> members, JsonOrigin origin) {
    super(JsonNodeFactory.instance, members);
    this.origin = origin;
  }

  /** The same members, which the two then share, from another origin. */
  ObjectNodeWithOrigin from(JsonOrigin other) {
    return new ObjectNodeWithOrigin(_children, other);
  }

  @Override
  public ObjectNode deepCopy() {
    Map<String, JsonNode> members = new LinkedHashMap<>(_children);
    members.replaceAll((name, value) -> value.deepCopy());
    return new ObjectNodeWithOrigin(members, origin);
  }
}
