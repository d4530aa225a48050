package dev.carryover.testkit;

import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sample as a later version of its schema would write it. This is all that a format supplies.
 * Each addition has a text of its own, which is found again whatever shape the output has.
 */
interface Future {
  /** One more enum symbol, at one place, in a record that has nothing else new. */
  record Symbol(String path, String name, @Nullable String fallback) {}

  SchemaText schema();

  /** The new fields' values by path, such as {@code items[0].futureField}. */
  Map<String, String> fields();

  List<Symbol> symbols();

  /** Paths, without indexes, that could hold a record or an enum and hold none in the sample. */
  Set<String> gaps();

  byte[] bodyWithFields();

  byte[] bodyWith(Symbol symbol);

  /** The strings and symbols of one of the format's generic values, by path. */
  Map<String, String> texts(@Nullable Object value);

  static Future of(SchemaText schema, byte[] body) {
    return switch (schema.type()) {
      case "AVRO" -> new AvroFuture(schema.text(), body);
      default ->
          throw new IllegalArgumentException(
              "Future records can be made for Avro only, and the sample is " + schema.type());
    };
  }

  /** The path that all the elements of a list or map share. */
  static String withoutIndexes(String path) {
    return path.replaceAll("\\[\\d+]", "");
  }
}
