package dev.carryover.testkit;

import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A sample as a later version of its schema would write it. This is all that a format supplies.
 * Each addition has a text of its own, which is found again whatever shape the output has.
 */
interface Future {
  /**
   * One more enum symbol, at one place, in a record that has nothing else new.
   *
   * @param field the path of the new field of the record that holds the enum
   */
  record Symbol(String path, String field, String name, @Nullable String fallback) {}

  SchemaText schema();

  /** The paths of the new fields, such as {@code items[0].futureField}. */
  Set<String> fields();

  /** The paths, without indexes, of the sample's texts, numbers and other plain values. */
  Set<String> knownFields();

  List<Symbol> symbols();

  /** Paths, without indexes, that could hold a record or an enum and hold none in the sample. */
  Set<String> gaps();

  /**
   * The sample with a value in each new field.
   *
   * @param markers gives a new field's value from its path
   * @param altered those of the {@link #knownFields} that get other values
   * @param seed chooses those values
   */
  byte[] bodyWithFields(UnaryOperator<String> markers, Set<String> altered, int seed);

  byte[] bodyWith(Symbol symbol);

  /** The strings and symbols of one of the format's generic values, by path. */
  Map<String, String> texts(@Nullable Object value);

  /** The records in one of the format's generic values. */
  List<FlatRecord> records(@Nullable Object value);

  static Future of(SchemaText schema, byte[] body) {
    return switch (schema.type()) {
      case "AVRO" -> new AvroFuture(schema.text(), body);
      default ->
          throw new IllegalArgumentException(
              "Future records can be made for Avro only, and the sample is " + schema.type());
    };
  }

  static boolean isBelow(String path, String outer) {
    return outer.isEmpty()
        ? !path.isEmpty()
        : path.startsWith(outer + ".") || path.startsWith(outer + "[");
  }

  /** The path that all the elements of a list or map share. */
  static String withoutIndexes(String path) {
    return path.replaceAll("\\[\\d+]", "");
  }
}
