package dev.carryover.generator;

import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A seeded schema whose top-level type is Root, and bodies for it from the format's own library.
 * With the same seed, the newer schema has some more fields and symbols.
 *
 * @param <O> what the library writes to
 */
abstract class RandomSchema<O> {
  private static final List<String> WORDS =
      List.of(
          "id",
          "order_id",
          "class",
          "unknown",
          "URL",
          "hashCode",
          "isOpen",
          "int",
          "x1_y",
          "java",
          "value",
          "Tag",
          "toString",
          "createdAt");

  interface Writer<O> {
    void write(O out) throws Exception;
  }

  /** A type as a field spells it, with a default or null, and a writer of random values. */
  record Type<O>(String text, String byDefault, Writer<O> writer) {}

  final Random random;
  final Random values;
  final boolean newer;
  private int names;

  RandomSchema(long seed, boolean newer) {
    this.random = new Random(seed);
    this.values = new Random(~seed);
    this.newer = newer;
  }

  abstract SchemaText text();

  /** All that follows the schema's id. */
  abstract byte[] body() throws Exception;

  List<String> fieldNames(int depth) {
    List<String> all = new ArrayList<>(WORDS);
    Collections.shuffle(all, random);
    return all.subList(0, depth == 0 ? 12 : random.nextInt(4));
  }

  String typeName() {
    return pick(List.of("Item", "line_item", "HTTPCall")) + ++names;
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  long number() {
    return values.nextLong() >> values.nextInt(64);
  }

  String string() {
    return "aé😀".repeat(values.nextInt(3)) + values.nextInt();
  }

  byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    values.nextBytes(bytes);
    return bytes;
  }
}
