package dev.carryover.registry;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.IntFunction;

/**
 * What a registry must know about a format. Implementations are found with {@link
 * java.util.ServiceLoader} and shared between threads. Given a schema that does not parse, each
 * method throws an unchecked exception whose message says why.
 */
public interface SchemaRules {
  /** A schema's text with all that it refers to, as {@link SchemaRegistry#referenced} gives it. */
  record Source(String text, Map<String, SchemaText> referenced) {}

  /** The registry's name for the format, such as {@code AVRO}. */
  String type();

  /**
   * The text to store, with references left as names. Two schemas with equal references share an id
   * exactly if this text is equal.
   *
   * @param normalize whether to remove differences of order that carry no meaning, too
   */
  String canonical(Source schema, boolean normalize);

  /**
   * A looser identity that applies within one subject and is never stored. Avro uses it to match a
   * self-contained schema with one that was registered with references.
   */
  default String structure(Source schema) {
    return canonical(schema, true) + schema.referenced();
  }

  /** Why the reader cannot read all that the writer can write, one entry a cause; else empty. */
  List<Finding> incompatibilities(Source reader, Source writer);

  /** The same under {@link CompatibilityPolicy#LENIENT}. */
  default List<Finding> lenientIncompatibilities(Source reader, Source writer) {
    return incompatibilities(reader, writer);
  }

  /**
   * What no compatibility level refuses, but may corrupt data, one entry a cause.
   *
   * @param earlier the subject's versions before the schema, by version number
   * @param names what the findings call each of them, such as "version 3"
   */
  default List<Finding> warnings(
      Source schema, SortedMap<Integer, Source> earlier, IntFunction<String> names) {
    return List.of();
  }

  /** The text in the form that a client asks for with {@code format=}; others leave it as it is. */
  default String formatted(Source schema, String format) {
    return schema.text();
  }
}
