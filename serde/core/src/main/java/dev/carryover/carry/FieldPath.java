package dev.carryover.carry;

import dev.carryover.support.BoundedCache;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  private final String dotted;
  private final List<FieldPath> alone = List.of(this);

  /** Whether it begins as {@code 0.serial} does. */
  private final boolean beginsWithDigits;

  // A race only makes these twice.
  private @Nullable FieldPath rest;
  private @Nullable List<String> beginnings;
  private @Nullable Found found;

  /**
   * Where the first step is among a type's fields. A path seldom meets a second type.
   *
   * @param exact the field of that very name, or -1
   * @param isAlike whether a field may answer to it by an alias or another spelling
   */
  private record Found(List<FieldName> fields, int exact, boolean isAlike) {}

  private FieldPath(String text, List<Object> steps) {
    this.text = text;
    this.steps = List.copyOf(steps);
    this.hasPosition = steps.stream().anyMatch(Integer.class::isInstance);
    this.dotted = steps.stream().map(Object::toString).collect(Collectors.joining("."));
    this.beginsWithDigits =
        steps.size() > 1
            && steps.get(0) instanceof String name
            && name.chars().allMatch(Character::isDigit);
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
    return new FieldPath(text, steps);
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
    return dotted;
  }

  boolean beginsWithDigits() {
    return beginsWithDigits;
  }

  /** Whether one of the names is its first step, or its first few steps with their dots. */
  boolean beginsWithOneOf(Set<String> names) {
    List<String> known = beginnings;
    if (known == null) {
      known =
          IntStream.rangeClosed(1, dotted.length())
              .filter(end -> end == dotted.length() || dotted.charAt(end) == '.')
              .mapToObj(end -> dotted.substring(0, end))
              .toList();
      beginnings = known;
    }
    for (int i = 0; i < known.size(); i++) {
      if (names.contains(known.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** The index of the field whose own name is the first step, or -1. */
  int indexIn(List<FieldName> fields) {
    return among(fields).exact;
  }

  /** The index of the field that the first step names in any way, or -1. */
  int findIn(List<FieldName> fields) {
    return among(fields).isAlike ? FieldName.find(first().toString(), fields) : -1;
  }

  @SuppressWarnings("ReferenceEquality") // A type gives the same list each time.
  private Found among(List<FieldName> fields) {
    Found known = found;
    if (known == null || known.fields != fields) {
      String step = first().toString();
      int exact = fields.size() - 1;
      while (exact >= 0 && !fields.get(exact).name().equals(step)) {
        exact--;
      }
      known = new Found(fields, exact, exact >= 0 || FieldName.mayName(step, fields));
      found = known;
    }
    return known;
  }

  List<FieldPath> alone() {
    return alone;
  }

  /** The other paths, and then this one. */
  List<FieldPath> after(List<FieldPath> others) {
    if (others.isEmpty()) {
      return alone;
    }
    FieldPath[] all = others.toArray(new FieldPath[others.size() + 1]);
    all[others.size()] = this;
    return List.of(all);
  }

  boolean isAmong(List<FieldPath> paths) {
    for (int i = 0; i < paths.size(); i++) {
      if (paths.get(i).text.equals(text)) {
        return true;
      }
    }
    return false;
  }
}
