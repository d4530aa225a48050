package dev.carryover.registry.limits;

import dev.carryover.registry.SchemaText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The limits of docs/limits.md, which each format checks wherever it parses a schema. */
public final class SchemaLimits {
  private static final int MAX_SIZE = 4 << 20;
  public static final int MAX_DEPTH = 1000;
  private static final int MAX_NAME = 1000;
  private static final int MAX_ALTERNATIVES = 1000;
  private static final int MAX_TYPES = 10_000;
  private static final int SHOWN_AT_EACH_END = 500;

  /** A schema is beyond a limit. */
  public static final class Exceeded extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private Exceeded(String what) {
      super("the schema " + what + ", which is the limit");
    }
  }

  /** A type on the way down, with the longest chain found in it so far. */
  private static final class Visit<T> {
    final Iterator<T> parts;
    int depth;
    boolean isDone;

    Visit(List<T> parts) {
      this.parts = parts.iterator();
    }
  }

  private SchemaLimits() {}

  public static void checkSize(String text, Map<String, SchemaText> referenced) {
    long others = referenced.values().stream().mapToLong(other -> other.text().length()).sum();
    if (text.length() + others > MAX_SIZE) {
      throw new Exceeded("has over " + MAX_SIZE + " characters with its references");
    }
  }

  /** Parsers copy a type's full name into that of each of its parts. */
  public static void checkName(String fullName) {
    if (fullName.length() > MAX_NAME) {
      throw new Exceeded("has a type whose full name has over " + MAX_NAME + " characters");
    }
  }

  /** Of an Avro union or a Protobuf oneof, whose codecs weigh each against the others. */
  public static void checkAlternatives(int count) {
    if (count > MAX_ALTERNATIVES) {
      throw new Exceeded("has a union or oneof of over " + MAX_ALTERNATIVES + " alternatives");
    }
  }

  /** Of a Protobuf file, in which a few characters declare a type that takes kilobytes. */
  public static void checkTypes(int count) {
    if (count > MAX_TYPES) {
      throw new Exceeded("has a file with over " + MAX_TYPES + " messages and enums");
    }
  }

  /**
   * Refuses a long chain of types that hold one another, without recursion and visiting each type
   * once. A chain ends where it would come back to a type that it has passed.
   *
   * @param parts the types that one holds directly, told apart by identity
   */
  public static <T> void checkDepth(List<T> types, Function<T, List<T>> parts) {
    IdentityHashMap<T, Visit<T>> visits = new IdentityHashMap<>();
    Deque<Visit<T>> path = new ArrayDeque<>(List.of(new Visit<>(types)));
    while (!path.isEmpty()) {
      Visit<T> holder = path.element();
      if (holder.parts.hasNext()) {
        T type = holder.parts.next();
        Visit<T> visit = visits.get(type);
        if (visit == null) {
          visit = new Visit<>(parts.apply(type));
          visits.put(type, visit);
          path.push(visit);
        } else if (visit.isDone) {
          hold(holder, visit);
        }
      } else {
        path.pop().isDone = true;
        if (!path.isEmpty()) {
          hold(path.element(), holder);
        }
      }
    }
  }

  private static void hold(Visit<?> holder, Visit<?> part) {
    holder.depth = Math.max(holder.depth, part.depth + 1);
    if (holder.depth > MAX_DEPTH) {
      throw new Exceeded("nests its types over " + MAX_DEPTH + " deep");
    }
  }

  /** A path for a message. Paths in full would take the square of a deep schema's size. */
  public static String shortened(String path) {
    return path.length() <= 2 * SHOWN_AT_EACH_END
        ? path
        : path.substring(0, SHOWN_AT_EACH_END - 5)
            + " ... "
            + path.substring(path.length() - SHOWN_AT_EACH_END);
  }
}
