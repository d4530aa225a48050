package dev.carryover.registry;

import java.util.List;
import java.util.Objects;

/**
 * A schema as a registry stores it.
 *
 * @param type the registry's name for the format, such as {@code AVRO}
 */
public record SchemaText(String type, String text, List<Reference> references) {
  public SchemaText {
    references = List.copyOf(references);
  }

  public SchemaText(String type, String text) {
    this(type, text, List.of());
  }

  /** This schema with other references. */
  public SchemaText withReferences(List<Reference> others) {
    return new SchemaText(type, text, others);
  }

  // Written out, because linking the generated ones delays a JVM's first record.
  @Override
  public boolean equals(Object other) {
    return other instanceof SchemaText that
        && Objects.equals(type, that.type)
        && Objects.equals(text, that.text)
        && references.equals(that.references);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, text, references);
  }

  /** Another registered schema that this one uses under {@code name}. */
  public record Reference(String name, String subject, int version) {}
}
