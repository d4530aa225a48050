package dev.carryover.json.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does what {@code without} asks for in a top-level {@code JsonNode}, all of whose properties can
 * go.
 */
public final class TreeRemoval {
  private TreeRemoval() {}

  /** The tree less what the path names. It is a copy, unless the path names nothing. */
  public static JsonNode without(JsonNode tree, @Nullable Origin lent, String path) {
    IndexedDocument document = IndexedDocument.of(tree.toString().getBytes(UTF_8), 0);
    JsonSchema own = JsonOrigin.ofTree(tree).decoded.writer();
    JsonSchema lenders = lent instanceof JsonOrigin origin ? origin.schema() : null;
    HiddenKeys hidden =
        find(
            tree,
            document,
            List.of(path),
            own == JsonSchema.ANY && lenders != null ? lenders : own,
            lenders);
    if (hidden.isEmpty()) {
      return tree;
    }
    JsonNode copy = tree.deepCopy();
    remove(copy, document, IndexedDocument.ROOT, hidden);
    return copy;
  }

  /**
   * The keys that the paths name in a document, which is the tree as it was written. Any of the
   * schemas may say that an object is a map, or give the title that a path begins with.
   */
  static HiddenKeys find(
      JsonNode tree,
      IndexedDocument document,
      List<String> paths,
      @Nullable ParsedSchema... schemas) {
    HiddenKeys hidden = HiddenKeys.NOTHING;
    for (ParsedSchema each : schemas) {
      if (each instanceof JsonSchema schema) {
        for (String path : paths) {
          for (String reading : readingsOf(path, tree, schema)) {
            hidden = hidden.and(document, IndexedDocument.ROOT, schema.outline(), reading);
          }
        }
      }
    }
    return hidden;
  }

  /**
   * Whether a path names a property that the schema requires. The tree may have lost it already.
   */
  static boolean namesRequired(
      JsonNode tree, IndexedDocument document, List<String> paths, JsonSchema schema) {
    return paths.stream()
        .flatMap(path -> readingsOf(path, tree, schema).stream())
        .anyMatch(
            path ->
                HiddenKeys.NOTHING
                    .and(document, IndexedDocument.ROOT, schema.outline(), path)
                    .endsAtRequired());
  }

  /** The path as it is and, if it may begin with the schema's title, without that. */
  private static List<String> readingsOf(String path, JsonNode tree, JsonSchema schema) {
    String rest = schema.afterTitle(path);
    return (rest == null || tree.has(path.substring(0, path.indexOf('.'))))
        ? List.of(path)
        : List.of(path, rest);
  }

  /** Walks the tree and its document side by side. */
  private static void remove(JsonNode tree, IndexedDocument document, int node, HiddenKeys hidden) {
    if (!tree.isContainerNode() || !hidden.hidesWithin(document, node)) {
      return;
    }
    int[] parts = tree.isObject() ? document.keys(node) : document.elements(node);
    Iterator<JsonNode> values = tree.elements();
    for (int part : parts) {
      JsonNode value = values.next();
      if (tree.isObject() && hidden.hides(part)) {
        values.remove();
      } else {
        remove(value, document, tree.isObject() ? part + 1 : part, hidden);
      }
    }
  }
}
