package dev.carryover.cli.evolution;

import dev.carryover.cli.evolution.Edit.Kind;
import dev.carryover.cli.evolution.Outline.Field;
import dev.carryover.cli.evolution.Outline.Use;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Lists what differs between two outlines. It judges nothing. */
final class Diff {
  /** A type with more changes than this shows them only where it is first used. */
  private static final int MOST_REPEATED = 100;

  /** Where something is: by its path from the top, and as Type.field. */
  record Place(String path, String declaration) {
    Place under(String prefix) {
      return new Place(
          prefix.isEmpty() || path.isEmpty() ? prefix + path : prefix + "." + path, declaration);
    }
  }

  /** A type that is used in several places has an entry for each, which share the same edits. */
  record Entry(Place before, Place after, List<Edit> edits) {}

  private record Pair<T>(@Nullable T before, @Nullable T after) {
    boolean isKept() {
      return before != null && after != null;
    }
  }

  private final Map<Pair<Outline>, List<Entry>> compared = new HashMap<>();

  private Diff() {}

  static List<Entry> of(Outline before, Outline after) {
    return new Diff().top(before, after);
  }

  private List<Entry> top(Outline before, Outline after) {
    List<Entry> entries = new ArrayList<>();
    add(entries, new Place("", ""), new Place("", ""), traits(before.traits, after.traits));
    List<Field> roots = after.roots();
    List<Pair<Field>> pairs = fields(before, after);
    // Roots go first, so that any other type is met where it is used.
    pairs.sort(Comparator.comparing(pair -> !pair.isKept() || !roots.contains(pair.after)));
    long keptRoots =
        pairs.stream().filter(pair -> pair.isKept() && roots.contains(pair.after)).count();
    for (Pair<Field> pair : pairs) {
      boolean isRoot = pair.isKept() && roots.contains(pair.after);
      if (isRoot || !isMet(pair)) {
        // A file's only root goes without saying.
        field(pair, before, after, isRoot && keptRoots == 1, entries);
      }
    }
    return entries;
  }

  private boolean isMet(Pair<Field> declared) {
    return declared.before != null
        && declared.after != null
        && compared.containsKey(
            new Pair<>(declared.before.uses().get(0).type(), declared.after.uses().get(0).type()));
  }

  private void field(
      Pair<Field> pair, Outline oldOwner, Outline newOwner, boolean unnamed, List<Entry> into) {
    Field was =
        Objects.requireNonNullElseGet(pair.before, () -> Objects.requireNonNull(pair.after));
    Field is = Objects.requireNonNullElse(pair.after, was);
    Place before = place(oldOwner, was, unnamed);
    Place after = place(newOwner, is, unnamed);
    if (pair.before == null || pair.after == null) {
      Edit edit =
          pair.before == null
              ? new Edit(Kind.ADDED, "added: " + summary(is))
              : new Edit(Kind.REMOVED, "removed: " + summary(was));
      add(into, before, after, List.of(edit));
      return;
    }
    List<Edit> edits = new ArrayList<>();
    if (!was.name().equals(is.name()) && !unnamed) {
      edits.add(new Edit(Kind.RENAMED, "renamed from " + was.name()));
    }
    if (!Objects.equals(was.id(), is.id())) {
      edits.add(new Edit(Kind.RENUMBERED, "number: %s -> %s".formatted(was.id(), is.id())));
    }
    edits.addAll(traits(was.traits(), is.traits()));
    add(into, before, after, edits);
    for (Pair<Use> use : pairUses(was, is)) {
      if (use.before != null && use.after != null) {
        for (Entry entry : type(use.before.type(), use.after.type())) {
          // What changed in the type itself shows at the field, without the step.
          boolean isOwn = entry.after.path.isEmpty();
          into.add(
              new Entry(
                  entry.before.under(before.path + (isOwn ? "" : use.before.step())),
                  entry.after.under(after.path + (isOwn ? "" : use.after.step())),
                  entry.edits));
        }
      }
    }
  }

  private static Place place(Outline owner, Field field, boolean unnamed) {
    return new Place(
        unnamed ? "" : field.name(),
        owner.name.isEmpty() ? field.name() : owner.name + "." + field.name());
  }

  private List<Entry> type(Outline before, Outline after) {
    var pair = new Pair<>(before, after);
    List<Entry> known = compared.putIfAbsent(pair, List.of());
    if (known != null) {
      return known.size() > MOST_REPEATED ? List.of() : known;
    }
    List<Pair<Field>> pairs = fields(before, after);
    List<Edit> edits = traits(before.traits, after.traits);
    edits.addAll(symbols(before.symbols, after.symbols));
    List<Field> kept = pairs.stream().filter(Pair::isKept).map(Pair::before).toList();
    if (!kept.equals(common(before.fields, kept))) {
      edits.add(new Edit(Kind.COSMETIC, "fields reordered"));
    }
    List<Entry> entries = new ArrayList<>();
    add(entries, new Place("", before.name), new Place("", after.name), edits);
    pairs.forEach(each -> field(each, before, after, false, entries));
    compared.put(pair, entries);
    return entries;
  }

  private static void add(List<Entry> entries, Place before, Place after, List<Edit> edits) {
    if (!edits.isEmpty()) {
      entries.add(new Entry(before, after, edits));
    }
  }

  private static List<Pair<Field>> fields(Outline before, Outline after) {
    return pair(
        before.fields,
        after.fields,
        List.of(
            (was, is) -> was.name().equals(is.name()) && Objects.equals(was.id(), is.id()),
            (was, is) -> was.name().equals(is.name()),
            (was, is) -> was.id() != null && was.id().equals(is.id()),
            (was, is) -> is.aliases().contains(was.name()) || was.aliases().contains(is.name())));
  }

  private static List<Pair<Use>> pairUses(Field before, Field after) {
    return pair(
        before.uses(),
        after.uses(),
        List.of(
            (was, is) -> was.step().equals(is.step()) && was.type().name.equals(is.type().name),
            (was, is) -> before.uses().size() == 1 && after.uses().size() == 1));
  }

  /** Pairs by each test in turn. The result has the new order, and then what is gone. */
  private static <T> List<Pair<T>> pair(
      List<T> before, List<T> after, List<BiPredicate<T, T>> tests) {
    List<T> left = new ArrayList<>(before);
    List<Pair<T>> pairs = new ArrayList<>();
    after.forEach(is -> pairs.add(new Pair<>(null, is)));
    for (BiPredicate<T, T> test : tests) {
      for (int i = 0; i < pairs.size(); i++) {
        for (int j = 0; pairs.get(i).before == null && j < left.size(); j++) {
          if (test.test(left.get(j), after.get(i))) {
            pairs.set(i, new Pair<>(left.remove(j), after.get(i)));
          }
        }
      }
    }
    left.forEach(was -> pairs.add(new Pair<>(was, null)));
    return pairs;
  }

  private static List<Edit> traits(Map<String, String> before, Map<String, String> after) {
    Set<String> keys = new LinkedHashSet<>(after.keySet());
    keys.addAll(before.keySet());
    List<Edit> edits = new ArrayList<>();
    for (String key : keys) {
      String was = before.get(key);
      String is = after.get(key);
      if (Objects.equals(was, is)) {
        continue;
      }
      String text =
          "%s: %s -> %s".formatted(key, was == null ? "none" : was, is == null ? "none" : is);
      edits.add(
          switch (Names.simple(key)) {
            case Outline.TYPE -> new Edit(Kind.RETYPED, text);
            case "namespace", "package" -> new Edit(Kind.TYPE_RENAMED, text);
            case "required" ->
                new Edit(Kind.REQUIRED, is == null ? "no longer required" : "now required");
            case "doc", "description", "title", "examples", "$comment" ->
                new Edit(Kind.COSMETIC, key + " changed");
            default -> new Edit(Kind.OTHER, text);
          });
    }
    return edits;
  }

  private static List<Edit> symbols(Map<String, String> before, Map<String, String> after) {
    List<Edit> edits = new ArrayList<>();
    List<String> removed = lacking(before, after);
    List<String> added = lacking(after, before);
    if (!removed.isEmpty()) {
      edits.add(new Edit(Kind.SYMBOLS_REMOVED, "symbols removed: " + String.join(", ", removed)));
    }
    if (!added.isEmpty()) {
      edits.add(new Edit(Kind.SYMBOLS_ADDED, "symbols added: " + String.join(", ", added)));
    }
    if (!common(before.keySet(), after.keySet()).equals(common(after.keySet(), before.keySet()))) {
      edits.add(new Edit(Kind.COSMETIC, "symbols reordered"));
    }
    return edits;
  }

  /** A symbol with another number is another symbol. */
  private static List<String> lacking(Map<String, String> symbols, Map<String, String> others) {
    return symbols.entrySet().stream()
        .filter(symbol -> !symbol.getValue().equals(others.get(symbol.getKey())))
        .map(
            symbol ->
                symbol.getKey() + (symbol.getValue().isEmpty() ? "" : " = " + symbol.getValue()))
        .toList();
  }

  private static <T> List<T> common(Collection<T> some, Collection<T> others) {
    return some.stream().filter(others::contains).toList();
  }

  private static String summary(Field field) {
    Map<String, String> traits = field.traits();
    return traits.get(Outline.TYPE)
        + (field.id() == null ? "" : ", number " + field.id())
        + (traits.get("required") == null ? "" : ", required")
        + (traits.get("default") == null ? "" : ", default " + traits.get("default"));
  }
}
