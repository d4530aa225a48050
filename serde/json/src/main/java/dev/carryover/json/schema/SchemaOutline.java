package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.regex.BoundedRegex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a schema says of the properties at one place, with its alternatives and parts taken
 * together. It steers choices such as whether to write a null; {@link JsonValidator} has the last
 * word.
 */
public final class SchemaOutline {
  public static final SchemaOutline ANY =
      new SchemaOutline(ResolvedRefs.of("{}", Map.of()), List.of(), any -> true);

  private final ResolvedRefs references;
  private final List<JsonNode> schemas;
  private final List<JsonNode> facets = new ArrayList<>();
  private final Set<String> declared = new LinkedHashSet<>();
  private final Set<String> required = new HashSet<>();
  private final Predicate<JsonNode> isPossible;
  private final List<Map.Entry<BoundedRegex, JsonNode>> patterns = new ArrayList<>();
  private final Map<String, SchemaOutline> properties = new ConcurrentHashMap<>();
  private final @Nullable JsonNode fallback;
  private final boolean allowsNull;
  private final boolean isMap;
  private final int positions;
  private boolean closed;

  /** How many facets list an object's properties. */
  private int listings;

  /** Each function, and then its result. There are too few to be worth hashing. */
  @SuppressWarnings("VolatileArrayField") // It is replaced, never changed.
  private volatile Object[] memoized = {};

  private volatile @Nullable SchemaOutline items;
  private volatile @Nullable SchemaOutline values;
  private volatile @Nullable DeclaredNotation notation;

  /** Leaves out the alternatives and conditions that are not possible. */
  SchemaOutline(ResolvedRefs references, List<JsonNode> schemas, Predicate<JsonNode> isPossible) {
    this.references = references;
    this.schemas = schemas;
    this.isPossible = isPossible;
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    schemas.forEach(schema -> add(schema, seen, true));
    this.fallback = under("default").findFirst().orElse(null);
    this.allowsNull = allows(NullNode.getInstance());
    this.isMap = others().anyMatch(schema -> !schema.isEmpty());
    this.positions =
        facets.stream().mapToInt(facet -> SchemaKeywords.tuple(facet).size()).max().orElse(0);
  }

  /** What holds only under a condition declares properties, but neither demands nor refuses any. */
  private void add(@Nullable JsonNode schema, Set<JsonNode> seen, boolean binds) {
    if (schema == null || !schema.isObject() || !seen.add(schema)) {
      return;
    }
    facets.add(schema);
    schema.path("properties").fieldNames().forEachRemaining(declared::add);
    schema
        .path("patternProperties")
        .properties()
        .forEach(
            entry -> patterns.add(Map.entry(references.pattern(entry.getKey()), entry.getValue())));
    listings += schema.has("properties") || schema.has("patternProperties") ? 1 : 0;
    if (binds) {
      schema.path("required").forEach(name -> required.add(name.asText()));
      closed |= SchemaKeywords.others(schema).equals(BooleanNode.FALSE);
    }
    add(references.target(schema), seen, binds);
    schema.path("allOf").forEach(part -> add(part, seen, binds));
    for (String union : SchemaKeywords.UNIONS) {
      JsonNode alternatives = schema.path(union);
      boolean fitsNone = alternatives.valueStream().noneMatch(isPossible);
      alternatives
          .valueStream()
          .filter(one -> fitsNone || isPossible.test(one))
          .forEach(one -> add(one, seen, binds));
    }
    if (schema.has("if")) {
      add(isPossible.test(schema.get("if")) ? schema.get("then") : null, seen, false);
      add(schema.get("else"), seen, false);
    }
    for (String keyword : List.of("dependencies", "dependentSchemas")) {
      schema.path(keyword).forEach(part -> add(part, seen, false));
    }
  }

  private Stream<JsonNode> under(String keyword) {
    return facets.stream().map(facet -> facet.get(keyword)).filter(Objects::nonNull);
  }

  private Stream<JsonNode> others() {
    return facets.stream().map(SchemaKeywords::others);
  }

  /** In the order of the schema's text. */
  public Set<String> declared() {
    return declared;
  }

  public boolean declares(String name) {
    return declared.contains(name);
  }

  public Set<String> required() {
    return required;
  }

  public boolean requires(String name) {
    return required.contains(name);
  }

  /** The properties that an object needs whichever alternative it takes. */
  public Set<String> alwaysRequired() {
    return new TreeSet<>(requiredByEach(schemas, new IdentityHashMap<>()));
  }

  /** An alternative that cannot be an object, such as null, does not count. */
  private Set<String> requiredByEach(
      Iterable<JsonNode> alternatives, Map<JsonNode, Set<String>> known) {
    Set<String> common = null;
    for (JsonNode schema : alternatives) {
      if (!SchemaKeywords.types(schema).contains("object") || !isPossible.test(schema)) {
        continue;
      }
      if (common == null) {
        common = new HashSet<>(requiredBy(schema, known));
      } else {
        common.retainAll(requiredBy(schema, known));
      }
    }
    return common == null ? Set.of() : common;
  }

  private Set<String> requiredBy(@Nullable JsonNode schema, Map<JsonNode, Set<String>> known) {
    Set<String> names = new HashSet<>();
    if (schema == null || !schema.isObject()) {
      return names;
    }
    Set<String> earlier = known.putIfAbsent(schema, names);
    if (earlier != null) {
      return earlier;
    }
    schema.path("required").forEach(name -> names.add(name.asText()));
    names.addAll(requiredBy(references.target(schema), known));
    schema.path("allOf").forEach(part -> names.addAll(requiredBy(part, known)));
    SchemaKeywords.UNIONS.forEach(union -> names.addAll(requiredByEach(schema.path(union), known)));
    return names;
  }

  /** What the function makes of this outline. It is called once, and kept with its result. */
  @SuppressWarnings("unchecked") // Only the function's own result is stored under it.
  public <T> T memoize(Function<SchemaOutline, T> function) {
    Object[] known = memoized;
    for (int i = 0; i < known.length; i += 2) {
      if (known[i] == function) {
        return (T) known[i + 1];
      }
    }
    synchronized (this) {
      if (known == memoized) {
        Object[] more = Arrays.copyOf(known, known.length + 2);
        more[known.length] = function;
        more[known.length + 1] = function.apply(this);
        memoized = more;
      }
    }
    return memoize(function);
  }

  public boolean isOptional(String name) {
    return declares(name) && !requires(name);
  }

  public boolean admits(String name) {
    return !closed || declares(name) || matching(name).findAny().isPresent();
  }

  /** Whether no closed object refuses a property of the tree, at any depth. */
  public boolean admitsAllOf(JsonNode tree) {
    if (facets.isEmpty()) {
      return true;
    }
    for (Map.Entry<String, JsonNode> member : tree.properties()) {
      if (!admits(member.getKey()) || !property(member.getKey()).admitsAllOf(member.getValue())) {
        return false;
      }
    }
    for (int i = 0; tree.isArray() && i < tree.size(); i++) {
      if (!item(i).admitsAllOf(tree.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** False if a {@link SchemaPrefilter} rules the value out. */
  public boolean allows(JsonNode value) {
    return schemas.isEmpty()
        || schemas.stream().anyMatch(schema -> SchemaPrefilter.mayMatch(references, schema, value));
  }

  public DeclaredNotation notation() {
    DeclaredNotation known = notation;
    if (known == null) {
      known = DeclaredNotation.of(facets);
      notation = known;
    }
    return known;
  }

  /** The one value that is listed here, if there is just one. */
  @Nullable JsonNode constant() {
    List<JsonNode> listed =
        facets.stream()
            .flatMap(facet -> Stream.ofNullable(SchemaKeywords.enumerated(facet)))
            .flatMap(List::stream)
            .distinct()
            .limit(2)
            .toList();
    return listed.size() == 1 ? listed.get(0) : null;
  }

  public @Nullable String title() {
    return under("title").findFirst().map(JsonNode::textValue).orElse(null);
  }

  /** Whether nothing tells if an object here is a record or a map. */
  public boolean saysNothingOfProperties() {
    return listings == 0 && !closed && !isMap;
  }

  /** Like {@link #property}, but quicker for the keys of a map, which few schemas declare. */
  public SchemaOutline entry(String key) {
    return declared.isEmpty() ? values() : property(key);
  }

  /** Whether the name is no property's, but a key of a map. */
  public boolean isEntry(String name) {
    return !declares(name) && (isMap || matching(name).findAny().isPresent());
  }

  public boolean allowsNull() {
    return allowsNull;
  }

  /** The value of {@code default}, which a reader may take a missing property for. */
  public @Nullable JsonNode fallback() {
    return fallback;
  }

  /** How many of an array's first elements have schemas of their own. */
  public int positions() {
    return positions;
  }

  private Stream<JsonNode> matching(String name) {
    return patterns.stream().filter(entry -> entry.getKey().matches(name)).map(Map.Entry::getValue);
  }

  /** The schemas that cover a property by its name or by a pattern. */
  public List<JsonNode> naming(String name) {
    return Stream.concat(
            under("properties").map(all -> all.get(name)).filter(Objects::nonNull), matching(name))
        .toList();
  }

  /** The schemas that cover an element, other than as unevaluated. */
  public List<JsonNode> placing(int index) {
    return facets.stream()
        .map(facet -> SchemaKeywords.item(facet, index))
        .filter(schema -> !schema.isMissingNode())
        .toList();
  }

  public SchemaOutline property(String name) {
    SchemaOutline known = properties.get(name);
    if (known != null) {
      return known;
    }
    if (declares(name)) {
      return properties.computeIfAbsent(name, unused -> of(naming(name).stream()));
    }
    if (patterns.isEmpty()) {
      return values();
    }
    List<JsonNode> matched = naming(name);
    return of(matched.isEmpty() ? others() : matched.stream());
  }

  /** The outline of all the properties that have no name in the schema. */
  public SchemaOutline values() {
    SchemaOutline known = values;
    if (known == null) {
      known = of(Stream.concat(others(), patterns.stream().map(Map.Entry::getValue)));
      values = known;
    }
    return known;
  }

  public SchemaOutline item(int index) {
    SchemaOutline known = index < positions ? null : items;
    if (known == null) {
      List<JsonNode> placed = placing(index);
      known = of(placed.isEmpty() ? under("unevaluatedItems") : placed.stream());
      if (index >= positions) {
        items = known;
      }
    }
    return known;
  }

  private SchemaOutline of(Stream<JsonNode> parts) {
    List<JsonNode> found = parts.filter(part -> !part.isMissingNode()).toList();
    return found.isEmpty() ? ANY : references.outline(found);
  }

  /** Removes from a tree, at every depth, what it does not know, and says whether there was any. */
  public boolean prune(JsonNode tree) {
    boolean pruned = false;
    if (tree instanceof ObjectNode object) {
      // What one alternative declares is unknown in a value of another.
      SchemaOutline own =
          listings < 2
              ? this
              : new SchemaOutline(
                  references,
                  schemas,
                  schema -> SchemaPrefilter.mayMatch(references, schema, tree));
      pruned = object.properties().removeIf(member -> !own.knows(member.getKey()));
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        pruned |= own.property(member.getKey()).prune(member.getValue());
      }
    } else {
      for (int i = 0; i < tree.size(); i++) {
        pruned |= item(i).prune(tree.get(i));
      }
    }
    return pruned;
  }

  /** An object whose schema says nothing of its properties is known as a whole. */
  private boolean knows(String name) {
    return (listings == 0 && !closed) || declares(name) || requires(name) || isEntry(name);
  }
}
