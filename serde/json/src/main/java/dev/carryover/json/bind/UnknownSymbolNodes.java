package dev.carryover.json.bind;

import dev.carryover.carry.UnknownSymbols;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows the enum symbols that the reader lacks through a list or map that may have changed. */
final class UnknownSymbolNodes {
  private UnknownSymbolNodes() {}

  /** For each element, the node that it stands for, if any. */
  static int[] inList(
      DecodedDocument decoded, JsonCodec element, @Nullable Object[] items, int[] before) {
    IndexedDocument document = decoded.document();
    int[] traced =
        UnknownSymbols.trace(
            Arrays.stream(before).mapToObj(node -> asGiven(decoded, node)).toList(),
            Arrays.stream(before)
                .<@Nullable Object>mapToObj(
                    node -> decoded.hasSymbolIn(node) ? document.tree(node) : null)
                .toList(),
            Arrays.asList(items));
    int[] nodes = new int[items.length];
    Set<Integer> kept = new HashSet<>();
    for (int i = 0; i < nodes.length; i++) {
      if (traced[i] == UnknownSymbols.UNCLEAR) {
        throw UnknownSymbols.unclear().inElement(i);
      }
      nodes[i] = traced[i] == UnknownSymbols.NEW ? IndexedDocument.NONE : before[traced[i]];
      kept.add(nodes[i]);
    }
    // An element that is a list or map may have changed within, and then looks new.
    List<Integer> lost =
        Arrays.stream(before)
            .filter(node -> decoded.hasSymbolIn(node) && !kept.contains(node))
            .boxed()
            .toList();
    int[] changed =
        IntStream.range(0, nodes.length)
            .filter(i -> nodes[i] == IndexedDocument.NONE && hasDefault(element, items[i]))
            .toArray();
    if (!lost.isEmpty() && changed.length > 0) {
      int at = changed[0];
      if (changed.length > 1
          || items.length != before.length
          || !lost.equals(List.of(before[at]))) {
        throw UnknownSymbols.unclear().inElement(at);
      }
      nodes[at] = before[at];
    }
    return nodes;
  }

  /** Symbols stay with their keys. If one has gone and a default has come, it may have moved. */
  static void checkMap(DecodedDocument decoded, JsonCodec element, Map<?, ?> entries, int map) {
    Map<@Nullable Object, @Nullable Object> given = new HashMap<>();
    boolean lost = false;
    for (int key : decoded.document().keys(map)) {
      given.put(decoded.value(key), asGiven(decoded, key + 1));
      lost |= decoded.hasSymbolIn(key + 1) && !hasDefault(element, entries.get(decoded.value(key)));
    }
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (lost
          && hasDefault(element, entry.getValue())
          && !hasDefault(element, given.get(entry.getKey()))) {
        throw UnknownSymbols.unclear();
      }
    }
  }

  /** A value as the application got it, since it may have changed lists and maps in place. */
  private static @Nullable Object asGiven(DecodedDocument decoded, int node) {
    Object value = decoded.value(node);
    if (value instanceof List) {
      return Arrays.stream(decoded.document().elements(node))
          .mapToObj(element -> asGiven(decoded, element))
          .toList();
    }
    if (value instanceof Map) {
      Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
      for (int key : decoded.document().keys(node)) {
        entries.put(decoded.value(key), asGiven(decoded, key + 1));
      }
      return entries;
    }
    return value;
  }

  /** Whether a value is or holds the constant that stands for unknown symbols. */
  private static boolean hasDefault(JsonCodec codec, @Nullable Object value) {
    if (codec instanceof JsonListCodec list && value instanceof Collection<?> items) {
      return items.stream().anyMatch(item -> hasDefault(list.element(), item));
    }
    if (codec instanceof JsonMapCodec map && value instanceof Map<?, ?> entries) {
      return entries.values().stream().anyMatch(item -> hasDefault(map.element(), item));
    }
    return codec instanceof JsonEnumCodec symbols && symbols.isFallback(value);
  }
}
