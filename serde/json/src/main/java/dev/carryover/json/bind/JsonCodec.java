package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;

/** How one Java type is read, written and described. Null is its caller's business. */
interface JsonCodec {
  /** Reads a node, of which the writer's schema says what the outline does. */
  Object read(DecodedDocument reading, int node, SchemaOutline outline);

  /**
   * Writes a value.
   *
   * @param node what the record around the value had there when it was read, or {@link
   *     IndexedDocument#NONE}. It supplies spellings and unknown symbols, but never unknown
   *     properties
   * @param outline what the output schema says of this place
   * @return whether what was written is that node, unchanged
   */
  boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline);

  /**
   * Whether a value is what was read at the node, so that its bytes can be copied with those of its
   * neighbours. One that holds a record or an unknown symbol is not, and goes through {@link
   * #write}.
   */
  default boolean isIntact(DecodedDocument reading, Object value, int node) {
    return false;
  }

  ObjectNode describe(JsonSchemaDeriver derivation);

  /** Whether a value can hide nothing from the application, so that equal ones are the same. */
  default boolean isTransparent() {
    return true;
  }

  /** Whether a value may stand for enum symbols that the application lacks, outside any record. */
  default boolean hidesSymbols() {
    return false;
  }
}
