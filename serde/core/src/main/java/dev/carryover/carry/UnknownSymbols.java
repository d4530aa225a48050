package dev.carryover.carry;

import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rule for unknown enum symbols in a list that the application changed.
 *
 * <p>An unknown symbol reads as the enum's default, so {@code [A, REFUNDED, B]} may reach the
 * application as {@code [A, OTHER, B]}. A Java enum has no place to remember more. So when the list
 * is written, its {@code OTHER}s stand for the ones that were read if the list was only appended
 * to, or if there are as many and the list kept its order, or if they all stood for one symbol and
 * there are no more than before. Anything else would be a guess.
 */
public final class UnknownSymbols {
  /** The element is the application's own. */
  public static final int NEW = -1;

  /** The element may stand for an unknown symbol. Fail the write with {@link #unclear}. */
  public static final int UNCLEAR = -2;

  private UnknownSymbols() {}

  /**
   * For each element of {@code now}, the index of the element that it stands for, or {@link #NEW}
   * or {@link #UNCLEAR}. Elements are compared with {@code equals}.
   *
   * @param given the list as the application was given it
   * @param hidden for each of those, what the writer had there if the element does not show it, and
   *     otherwise null
   */
  public static int[] trace(List<?> given, List<? extends @Nullable Object> hidden, List<?> now) {
    if (now.size() >= given.size() && now.subList(0, given.size()).equals(given)) {
      return IntStream.range(0, now.size()).map(i -> i < given.size() ? i : NEW).toArray();
    }
    boolean inOrder = isWithin(now, given) || isWithin(given, now) || differsOnce(now, given);
    Map<@Nullable Object, List<Integer>> before = positions(given);
    int[] sources = new int[now.size()];
    Arrays.fill(sources, NEW);
    positions(now)
        .forEach(
            (element, at) -> {
              List<Integer> was = before.getOrDefault(element, List.of());
              if (was.stream().allMatch(i -> hidden.get(i) == null)) {
                return;
              }
              boolean oneSymbol =
                  was.stream().allMatch(i -> Objects.equals(hidden.get(i), hidden.get(was.get(0))));
              boolean clear =
                  oneSymbol ? at.size() <= was.size() : inOrder && at.size() == was.size();
              for (int i = 0; i < at.size(); i++) {
                sources[at.get(i)] = clear ? was.get(i) : UNCLEAR;
              }
            });
    return sources;
  }

  public static Fault unclear() {
    return new Fault(
        "the list or map was changed, and it is unclear which of its elements stand for symbols"
            + " that the reader lacks. Add the writer's symbols to the enum, or keep the number,"
            + " order and keys of the elements that read as its default");
  }

  private static Map<@Nullable Object, List<Integer>> positions(List<?> elements) {
    Map<@Nullable Object, List<Integer>> positions = new HashMap<>();
    int index = 0;
    for (Object element : elements) {
      positions.computeIfAbsent(element, any -> new ArrayList<>()).add(index++);
    }
    return positions;
  }

  /** Whether the whole has all the part's elements, in their order. */
  private static boolean isWithin(List<?> part, List<?> whole) {
    Iterator<?> rest = whole.iterator();
    for (Object element : part) {
      do {
        if (!rest.hasNext()) {
          return false;
        }
      } while (!Objects.equals(element, rest.next()));
    }
    return true;
  }

  private static boolean differsOnce(List<?> one, List<?> other) {
    return one.size() == other.size()
        && IntStream.range(0, one.size())
                .filter(i -> !Objects.equals(one.get(i), other.get(i)))
                .count()
            == 1;
  }
}
