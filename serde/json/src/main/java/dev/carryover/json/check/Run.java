package dev.carryover.json.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.NullNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Validator;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.path.PathType;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.Syntax;
import org.jspecify.annotations.Nullable;

/** The check of one body: how much work is left for it, and its calls to the library. */
final class Run {
  private static final NodePath TOP = new NodePath(PathType.JSON_POINTER);

  private final PreparedSchema schema;
  private long steps;
  private @Nullable ExecutionContext context;

  // The last tree, since a value often meets several of the library's keywords in a row.
  private @Nullable IndexedDocument treeSource;
  private int treeNode;
  private JsonNode tree = NullNode.getInstance();

  Run(PreparedSchema schema, long steps) {
    this.schema = schema;
    this.steps = steps;
  }

  /** Alternatives that each descend into a value would take exponential time. */
  void spend(int count) {
    steps -= count;
    if (steps < 0) {
      throw new Undecided();
    }
  }

  static JsonNodeType kind(IndexedDocument document, int node) {
    JsonNodeType kind = document.kind(node);
    // MessagePack has NaN and infinity, which are no numbers to a schema.
    if (kind == JsonNodeType.NUMBER
        && document.syntax() == Syntax.MESSAGE_PACK
        && !document.isInteger(node)
        && !Double.isFinite(document.real(node))) {
      throw new Undecided();
    }
    return kind;
  }

  /** Asks one of the library's keywords or schemas, with a tree of this value alone. */
  boolean ask(Validator validator, IndexedDocument document, int node) {
    if (document != treeSource || node != treeNode) {
      tree = PreparedSchema.withBase64(document.tree(node));
      treeSource = document;
      treeNode = node;
    }
    if (context == null) {
      context = schema.newContext();
    }
    validator.validate(context, tree, tree, TOP);
    if (tree.isContainerNode()) {
      // The unevaluated keywords would take its notes for those of the next value.
      context.getAnnotations().asMap().clear();
    }
    if (context.getErrors().isEmpty()) {
      return true;
    }
    context.getErrors().clear();
    return false;
  }
}
