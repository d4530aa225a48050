package dev.carryover.carry;

import dev.carryover.support.BoundedCache;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A path to a field as error messages print it, such as {@code Order.items[3].sku}.
 *
 * <p>A service gives the same few paths for every record, so each is taken apart only once.
 */
public final class FieldPath {
  private static final BoundedCache<String, FieldPath> PARSED = new BoundedCache<>();
  private static final Pattern STEP = Pattern.compile("([^\\[\\]*]*+)((?:\\[\\d{0,9}+])*+)");
  private static final Pattern INDEX = Pattern.compile("\\d+");

  /** The whole path, as the application gave it. */
  private final String text;

  /** Those still to be taken: names, and as {@code Integer}s positions in lists and maps. */
  private final List<Object> steps;

  private final boolean hasPosition;

  // A race only makes these twice.
  private @Nullable FieldPath rest;
  private @Nullable String dotted;

  private FieldPath(String text, List<Object> steps) {
    this.text = text;
    this.steps = steps;
    this.hasPosition = steps.stream().anyMatch(Integer.class::isInstance);
  }

  public static FieldPath parse(String text) {
    return PARSED.get(text, FieldPath::split);
  }

  private static FieldPath split(String text) {
    List<Object> steps = new ArrayList<>();
    String[] parts = text.split("\\.", -1);
    for (int i = 0; i < parts.length; i++) {
      Matcher step = STEP.matcher(parts[i]);
      if (!step.matches()) {
        throw malformed(text);
      }
      String name = step.group(1);
      boolean indexed = !step.group(2).isEmpty();
      // Only a top-level list has positions and no name.
      if (!name.equals(name.strip())
          || (name.isEmpty() && (i > 0 || !indexed))
          || (indexed && i == parts.length - 1)) {
        throw malformed(text);
      }
      if (!name.isEmpty()) {
        steps.add(name);
      }
      INDEX.matcher(step.group(2)).results().forEach(at -> steps.add(Integer.valueOf(at.group())));
    }
    // JSON Pointer and JSONPath would pass for the names of fields that no writer has.
    if (text.startsWith("/") || parts[0].equals("$")) {
      throw malformed(text);
    }
    return new FieldPath(text, List.copyOf(steps));
  }

  static IllegalArgumentException malformed(String text) {
    return new IllegalArgumentException(
        "\"%s\" is not a path to a field. Write it like ssn, customer.ssn, items.serial or items[0].serial"
            .formatted(text));
  }

  String text() {
    return text;
  }

  Object first() {
    return steps.get(0);
  }

  boolean isLastStep() {
    return steps.size() == 1;
  }

  /** The path after its first step. */
  FieldPath rest() {
    FieldPath known = rest;
    if (known == null) {
      known = skip(1);
      rest = known;
    }
    return known;
  }

  FieldPath skip(int count) {
    return new FieldPath(text, steps.subList(count, steps.size()));
  }

  boolean hasPosition() {
    return hasPosition;
  }

  String dotted() {
    String known = dotted;
    if (known == null) {
      known = steps.stream().map(Object::toString).collect(Collectors.joining("."));
      dotted = known;
    }
    return known;
  }
}
