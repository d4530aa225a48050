package dev.carryover.spi;

import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A schema in a format's own model. Caches hold these by identity, so formats reuse them. */
public interface ParsedSchema {
  Format format();

  SchemaText text();

  /** The whole schema, in terms that all formats share. It is made anew for each call. */
  SchemaView view();

  /** The text less what only a code generator put there, as a registry may have it. */
  default SchemaText plainText() {
    return text();
  }

  /** The text as Confluent's serializer would look it up. */
  default SchemaText confluentText() {
    return text();
  }

  /**
   * The registry's spelling of this schema, if a body needs {@linkplain Body#framedFor another
   * frame} under it; else null.
   */
  default @Nullable ParsedSchema respelledAs(Supplier<ParsedSchema> stored) {
    return null;
  }

  /** The full name of the top-level type, if it has one. */
  @Nullable String typeName();

  /**
   * Why the readers of a subject's latest schema would misread this one though a registry accepts
   * it, or null. Only for choices that the application left to the format.
   */
  default @Nullable String misreadBy(Supplier<@Nullable ParsedSchema> latest) {
    return null;
  }

  /** For a merge that adds fields, in a format that has aliases: the writer's schema. */
  default @Nullable ParsedSchema mergedFrom() {
    return null;
  }

  /**
   * For such a merge: which field it has under two names, going by the aliases in these versions of
   * its format. Null if none.
   */
  default @Nullable String renameUndoneIn(List<ParsedSchema> versions) {
    return null;
  }

  /**
   * The writer's schema that this one stands in for, if a subject that had only this one would
   * refuse it. It is registered first, for the records that still fit it.
   */
  default @Nullable ParsedSchema precursor() {
    return null;
  }

  /** The error for a value of another format, which is named. */
  default DoesNotFitSchemaException cannotHoldValueOf(String otherFormat) {
    return new DoesNotFitSchemaException(
        "the schema is of type %s, and the value is %s"
            .formatted(format().schemaType(), otherFormat));
  }

  /** Null for a schema that was not read from a registry. */
  @Nullable Provenance provenance();

  /** What the references of its text stand for, directly or not, by name. */
  default Map<String, SchemaText> referenced() {
    Provenance provenance = provenance();
    return provenance == null ? Map.of() : provenance.referenced();
  }

  /** Whether it can describe a value of this type, which a file of several types may. */
  default boolean declares(@Nullable String typeName) {
    return Objects.equals(typeName(), typeName);
  }

  /** The files that it imports and that its text has no reference for yet, by path. */
  default Map<String, ParsedSchema> imports() {
    return Map.of();
  }

  /** Whether the text was printed from a model, so that a registry may spell it otherwise. */
  default boolean isReprinted() {
    return false;
  }

  /** Whether another library may have derived the registered schema from this one's class. */
  default boolean isTwinOf(ParsedSchema registered) {
    return false;
  }

  /** Whether a body written with this schema means the same under the registered one. */
  default boolean isReprintOf(ParsedSchema registered) {
    return false;
  }
}
