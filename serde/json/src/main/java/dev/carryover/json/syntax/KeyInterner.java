package dev.carryover.json.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The property names that a schema declares, so that a tree's keys need no strings of their own,
 * which the benchmarks of trees and of validation show. Of two names in one place, one is kept.
 */
public final class KeyInterner {
  public static final KeyInterner NONE = new KeyInterner(NullNode.getInstance());

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Word(String text, byte[] bytes) {}

  private final @Nullable Word[] byHash;

  public KeyInterner(JsonNode schema) {
    Set<String> names = new HashSet<>();
    addKeys(schema, names);
    byHash = new Word[16 * Integer.highestOneBit(names.size() + 1)];
    for (String name : names) {
      byte[] bytes = name.getBytes(UTF_8);
      if (new String(bytes, UTF_8).equals(name)) {
        byHash[IndexedDocument.hash(bytes, 0, bytes.length) & (byHash.length - 1)] =
            new Word(name, bytes);
      }
    }
  }

  /** Keywords come along, and do no harm. */
  private static void addKeys(JsonNode schema, Set<String> names) {
    schema.fieldNames().forEachRemaining(names::add);
    schema.forEach(part -> addKeys(part, names));
  }

  String textOf(IndexedDocument document, int key) {
    Word word = byHash[document.hash(key) & (byHash.length - 1)];
    return word != null && document.spells(key, word.bytes) ? word.text : document.text(key);
  }
}
