package dev.carryover.json;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** How one Java type is read, written and described. Null is its caller's business. */
interface Shape {
  /** Reads a node, of which the writer's schema says what the outline does. */
  Object read(Reading reading, int node, Outline outline);

  /**
   * Writes a value.
   *
   * @param node what the record around the value had there when it was read, or {@link
   *     Document#NONE}. It supplies spellings and unknown symbols, but never unknown properties
   * @param outline what the output schema says of this place
   * @return whether what was written is that node, unchanged
   */
  boolean write(Writing writing, Object value, int node, Outline outline);

  /**
   * Whether a value is what was read at the node, so that its bytes can be copied with those of its
   * neighbours. One that holds a record or an unknown symbol is not, and goes through {@link
   * #write}.
   */
  default boolean isIntact(Reading reading, Object value, int node) {
    return false;
  }

  ObjectNode describe(Derivation derivation);

  /** Whether a value can hide nothing from the application, so that equal ones are the same. */
  default boolean isTransparent() {
    return true;
  }

  /** Whether a value may stand for enum symbols that the application lacks, outside any record. */
  default boolean hidesSymbols() {
    return false;
  }
}
