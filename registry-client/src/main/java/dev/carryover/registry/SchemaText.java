package dev.carryover.registry;

import java.util.List;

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

  /** Another registered schema that this one uses under {@code name}. */
  public record Reference(String name, String subject, int version) {}
}
