package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How one Java type is read, written and described. The caller deals with null. */
interface JsonCodec {
  /**
   * Reads a value, of which the writer's schema says what the outline does, and returns its {@link
   * Memo}.
   */
  Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline);

  /** Whether values are immutable, so that each is its own memo. */
  default boolean isOwnMemo() {
    return false;
  }

  /**
   * Writes a value.
   *
   * @param node what the record around the value had there when it was read, or {@link
   *     IndexedDocument#NONE}. It supplies spellings and unknown symbols, but never unknown
   *     properties
   * @param outline what the output schema says of this place
   * @return whether what was written is that node, unchanged
   */
  boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline);

  /** Whether {@link #write} has any use for the node of a value that has changed. */
  default boolean learnsFromNode() {
    return true;
  }

  /**
   * Whether a value is what was read with this memo, so that its bytes can be copied with those of
   * its neighbours. One that holds a record or an unknown symbol is not, and goes through {@link
   * #patch} or {@link #write}.
   */
  default boolean isIntact(Object value, Object memo) {
    return false;
  }

  static boolean isIntactOrNull(JsonCodec codec, @Nullable Object value, @Nullable Object memo) {
    return value == memo || (value != null && memo != null && codec.isIntact(value, memo));
  }

  /**
   * Brings the bytes that were read with this memo up to date, under the schema that they have.
   * Returns false, having done nothing, if the value must be written in their place.
   */
  default boolean patch(Patch patch, Object value, Object memo, SchemaOutline outline) {
    return isIntact(value, memo);
  }

  ObjectNode describe(JsonSchemaDeriver deriver);

  /**
   * Whether it is a time, a decimal or an enum with other spellings, or holds some outside any
   * record. Their bytes depend on the schema.
   */
  default boolean hasNotations() {
    return false;
  }

  /**
   * Whether two values would be written alike. Few classes define equality, so a codec compares
   * their members.
   */
  default boolean areEqual(Object one, Object other) {
    return Objects.deepEquals(one, other);
  }

  static boolean areEqualOrNull(JsonCodec codec, @Nullable Object one, @Nullable Object other) {
    return (one == null || other == null) ? one == other : codec.areEqual(one, other);
  }

  /**
   * Whether a value holds no record and no unknown enum symbol, so that equal values are
   * interchangeable.
   */
  default boolean isTransparent() {
    return true;
  }

  /** Whether a value may stand for enum symbols that the application lacks, outside any record. */
  default boolean hidesSymbols() {
    return false;
  }
}
