package dev.carryover.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds, for each element of a list, the node that it stands in for. */
final class Pairing {
  private final Writing writing;
  private final Reading reading;
  private final @Nullable Object[] items;
  private final int[] before;
  private final int[] places;
  private final Set<Integer> free = new LinkedHashSet<>();

  private Pairing(Writing writing, @Nullable Object[] items, int[] before) {
    this.writing = writing;
    this.reading = writing.reading();
    this.items = items;
    this.before = before;
    this.places = none(items.length);
    Arrays.stream(before).forEach(free::add);
  }

  static int[] places(Writing writing, Shape element, @Nullable Object[] items, int[] before) {
    if (before.length == 0) {
      return none(items.length);
    }
    int same = 0;
    while (same < Math.min(items.length, before.length)
        && items[same] == writing.reading().value(before[same])) {
      same++;
    }
    // A list that has only grown at its end keeps all that it had.
    if (same == before.length) {
      int[] places = none(items.length);
      System.arraycopy(before, 0, places, 0, same);
      return places;
    }
    return element instanceof EnumShape && element.hidesSymbols()
        ? none(items.length)
        : new Pairing(writing, items, before).pair(element);
  }

  private static int[] none(int size) {
    int[] places = new int[size];
    Arrays.fill(places, Document.NONE);
    return places;
  }

  private int[] pair(Shape element) {
    // Small numbers are shared objects, so identity alone would pair them in the wrong order.
    pairInPlace(i -> items[i] == reading.value(before[i]));
    pairByIdentity();
    IntPredicate equalInPlace = i -> Objects.deepEquals(items[i], reading.value(before[i]));
    boolean isWhole =
        items.length == before.length
            && unpaired().allMatch(i -> free.contains(before[i]) && equalInPlace.test(i));
    if (isWhole) {
      pairInPlace(i -> true);
      return places;
    }
    Set<Integer> unclear = pairByEquality(element);
    boolean byPlace = element instanceof ObjectShape shape && writing.isByPlace(shape);
    pairInPlace(i -> !element.hidesSymbols() && (byPlace || !unclear.contains(i)));
    return places;
  }

  private IntStream unpaired() {
    return IntStream.range(0, items.length).filter(i -> places[i] == Document.NONE);
  }

  private void pairInPlace(IntPredicate test) {
    for (int i = 0; i < Math.min(items.length, before.length); i++) {
      if (places[i] == Document.NONE && free.contains(before[i]) && test.test(i)) {
        take(i, before[i]);
      }
    }
  }

  private void pairByIdentity() {
    Map<@Nullable Object, Integer> nodes = new IdentityHashMap<>();
    free.forEach(node -> nodes.put(reading.value(node), node));
    for (int i : unpaired().toArray()) {
      Integer node = nodes.remove(items[i]);
      if (node != null) {
        take(i, node);
      }
    }
  }

  /** Returns the elements that equal something, but not so that it is clear what. */
  private Set<Integer> pairByEquality(Shape element) {
    Map<@Nullable Object, List<Integer>> originals = new HashMap<>();
    free.forEach(
        node ->
            originals.computeIfAbsent(reading.value(node), unused -> new ArrayList<>()).add(node));
    Map<@Nullable Object, List<Integer>> copies = new HashMap<>();
    unpaired().forEach(i -> copies.computeIfAbsent(items[i], unused -> new ArrayList<>()).add(i));
    Set<Integer> unclear = new HashSet<>();
    copies.forEach(
        (value, indexes) -> {
          List<Integer> nodes = originals.getOrDefault(value, List.of());
          if (element.isTransparent()
              || (indexes.size() <= nodes.size() && writing.scope().areAlike(nodes))) {
            for (int i = 0; i < Math.min(indexes.size(), nodes.size()); i++) {
              take(indexes.get(i), nodes.get(i));
            }
          } else if (!nodes.isEmpty()) {
            unclear.addAll(indexes);
          }
        });
    return unclear;
  }

  private void take(int index, int node) {
    places[index] = node;
    free.remove(node);
  }
}
