package dev.carryover.schema;

import dev.carryover.schema.Edit.Kind;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists what differs between two versions of a schema. It judges nothing. */
public final class SchemaDiff {
  /** A type with more changes than this shows them only where it is first used. */
  private static final int MOST_REPEATED = 100;

  /** Where something is: by its path from the top, and as Type.field. */
  public record Place(String path, String declaration) {
    Place under(String prefix) {
      return new Place(
          prefix.isEmpty() || path.isEmpty() ? prefix + path : prefix + "." + path, declaration);
    }
  }

  /** A type that is used in several places has an entry for each, which share the same edits. */
  public record Entry(Place before, Place after, List<Edit> edits) {}

  private record Pair<T>(@Nullable T before, @Nullable T after) {
    boolean isKept() {
      return before != null && after != null;
    }
  }

  private final Map<Pair<NamedView>, List<Entry>> compared = new HashMap<>();
  private final boolean isStructural;

  private SchemaDiff(boolean isStructural) {
    this.isStructural = isStructural;
  }

  /** Both are views of one format. */
  public static List<Entry> of(SchemaView before, SchemaView after) {
    return new SchemaDiff(after.isStructural()).top(before.top(), after.top());
  }

  private List<Entry> top(StructView before, StructView after) {
    List<Entry> entries = new ArrayList<>();
    add(entries, new Place("", ""), new Place("", ""), attributes(before, after));
    Set<String> used = usedByOthers(after);
    Predicate<Pair<FieldView>> isRoot =
        pair -> pair.before != null && pair.after != null && !used.contains(pair.after.name());
    List<Pair<FieldView>> pairs = fields(before, after);
    // Roots go first, so that any other type is met where it is used.
    pairs.sort(Comparator.comparing(isRoot.negate()::test));
    long roots = pairs.stream().filter(isRoot).count();
    for (Pair<FieldView> pair : pairs) {
      if (isRoot.test(pair) || !isMet(pair)) {
        // A file's only root goes without saying.
        field(pair, before, after, isRoot.test(pair) && roots == 1, entries);
      }
    }
    return entries;
  }

  /** The names of the types that a top-level type other than themselves holds. */
  private Set<String> usedByOthers(StructView top) {
    Set<String> used = new HashSet<>();
    for (FieldView declared : top.fields()) {
      fieldsOf(declared.type()).stream()
          .flatMap(field -> NestedType.in(field, isStructural).stream())
          .map(nested -> nested.type().spelling())
          .filter(name -> !name.equals(declared.name()))
          .forEach(used::add);
    }
    return used;
  }

  private boolean isMet(Pair<FieldView> declared) {
    return declared.before != null
        && declared.after != null
        && declared.before.type() instanceof NamedView was
        && declared.after.type() instanceof NamedView is
        && compared.containsKey(new Pair<>(was, is));
  }

  private void field(
      Pair<FieldView> pair,
      NamedView oldOwner,
      NamedView newOwner,
      boolean unnamed,
      List<Entry> into) {
    FieldView was =
        Objects.requireNonNullElseGet(pair.before, () -> Objects.requireNonNull(pair.after));
    FieldView is = Objects.requireNonNullElse(pair.after, was);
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
    if (!Objects.equals(was.number(), is.number())) {
      edits.add(new Edit(Kind.RENUMBERED, "number: %s -> %s".formatted(was.number(), is.number())));
    }
    edits.addAll(attributes(was.attributes(), is.attributes()));
    add(into, before, after, edits);
    for (Pair<NestedType> nested : nestedTypes(was, is)) {
      if (nested.before != null && nested.after != null) {
        for (Entry entry : type(nested.before.type(), nested.after.type())) {
          // What changed in the type itself shows at the field, without the step.
          boolean isOwn = entry.after.path.isEmpty();
          into.add(
              new Entry(
                  entry.before.under(before.path + (isOwn ? "" : nested.before.step())),
                  entry.after.under(after.path + (isOwn ? "" : nested.after.step())),
                  entry.edits));
        }
      }
    }
  }

  private static Place place(NamedView owner, FieldView field, boolean unnamed) {
    return new Place(
        unnamed ? "" : field.name(),
        owner.spelling().isEmpty() ? field.name() : owner.spelling() + "." + field.name());
  }

  private List<Entry> type(NamedView before, NamedView after) {
    var pair = new Pair<>(before, after);
    List<Entry> known = compared.putIfAbsent(pair, List.of());
    if (known != null) {
      return known.size() > MOST_REPEATED ? List.of() : known;
    }
    List<Pair<FieldView>> pairs = fields(before, after);
    List<Edit> edits = attributes(before, after);
    edits.addAll(symbols(symbolsOf(before), symbolsOf(after)));
    List<String> kept =
        pairs.stream().filter(Pair::isKept).map(Pair::before).map(FieldView::name).toList();
    if (!kept.equals(common(fieldsOf(before).stream().map(FieldView::name).toList(), kept))) {
      edits.add(new Edit(Kind.COSMETIC, "fields reordered"));
    }
    List<Entry> entries = new ArrayList<>();
    add(entries, new Place("", before.spelling()), new Place("", after.spelling()), edits);
    pairs.forEach(each -> field(each, before, after, false, entries));
    compared.put(pair, entries);
    return entries;
  }

  private static void add(List<Entry> entries, Place before, Place after, List<Edit> edits) {
    if (!edits.isEmpty()) {
      entries.add(new Entry(before, after, edits));
    }
  }

  private static List<FieldView> fieldsOf(TypeView type) {
    return type instanceof StructView struct ? struct.fields() : List.of();
  }

  /** Each symbol's name, with its number as text if it has one. */
  private static Map<String, String> symbolsOf(NamedView type) {
    Map<String, String> symbols = new LinkedHashMap<>();
    if (type instanceof EnumView values) {
      values
          .symbols()
          .forEach(each -> symbols.put(each.name(), Objects.toString(each.number(), "")));
    }
    return symbols;
  }

  private static List<Pair<FieldView>> fields(NamedView before, NamedView after) {
    return pair(
        fieldsOf(before),
        fieldsOf(after),
        List.of(
            (was, is) -> was.name().equals(is.name()) && Objects.equals(was.number(), is.number()),
            (was, is) -> was.name().equals(is.name()),
            (was, is) -> was.number() != null && was.number().equals(is.number()),
            (was, is) -> is.aliases().contains(was.name()) || was.aliases().contains(is.name())));
  }

  private List<Pair<NestedType>> nestedTypes(FieldView oldField, FieldView newField) {
    List<NestedType> before = NestedType.in(oldField, isStructural);
    List<NestedType> after = NestedType.in(newField, isStructural);
    return pair(
        before,
        after,
        List.of(
            (was, is) ->
                was.step().equals(is.step()) && was.type().spelling().equals(is.type().spelling()),
            (was, is) -> before.size() == 1 && after.size() == 1));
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

  private static List<Edit> attributes(NamedView before, NamedView after) {
    return attributes(before.declaration().attributes(), after.declaration().attributes());
  }

  private static List<Edit> attributes(
      Map<String, @Nullable String> before, Map<String, @Nullable String> after) {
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
            case FieldView.TYPE -> new Edit(Kind.RETYPED, text);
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

  private static String summary(FieldView field) {
    Map<String, @Nullable String> attributes = field.attributes();
    return attributes.get(FieldView.TYPE)
        + (field.number() == null ? "" : ", number " + field.number())
        + (attributes.get("required") == null ? "" : ", required")
        + (attributes.get("default") == null ? "" : ", default " + attributes.get("default"));
  }
}
