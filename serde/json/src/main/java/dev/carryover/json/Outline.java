package dev.carryover.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a schema says of the properties at one place, with its alternatives and parts taken
 * together. It steers choices such as whether to write a null; {@link Validator} has the last word.
 */
final class Outline {
  static final Outline ANY = new Outline(new References("{}", Map.of()), List.of());

  private final References references;
  private final List<JsonNode> facets = new ArrayList<>();
  private final Set<String> declared = new HashSet<>();
  private final Set<String> required = new HashSet<>();
  private final Map<Pattern, JsonNode> patterns = new LinkedHashMap<>();
  private final boolean closed;
  private final Map<String, Outline> properties = new ConcurrentHashMap<>();
  private volatile @Nullable Outline items;
  private volatile @Nullable Outline values;

  Outline(References references, List<JsonNode> schemas) {
    this.references = references;
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    schemas.forEach(schema -> add(schema, seen));
    this.closed =
        Stream.of("additionalProperties", "unevaluatedProperties")
            .flatMap(this::under)
            .anyMatch(BooleanNode.FALSE::equals);
  }

  private void add(@Nullable JsonNode schema, Set<JsonNode> seen) {
    if (schema == null || !schema.isObject() || !seen.add(schema)) {
      return;
    }
    facets.add(schema);
    schema.path("properties").fieldNames().forEachRemaining(declared::add);
    schema.path("required").forEach(name -> required.add(name.asText()));
    schema
        .path("patternProperties")
        .properties()
        .forEach(entry -> patterns.put(pattern(entry.getKey()), entry.getValue()));
    add(references.target(schema), seen);
    for (String keyword : List.of("allOf", "anyOf", "oneOf")) {
      schema.path(keyword).forEach(part -> add(part, seen));
    }
  }

  /** A pattern that only another dialect of regular expressions has is taken to match. */
  static Pattern pattern(String regex) {
    try {
      return Pattern.compile(regex);
    } catch (IllegalArgumentException e) {
      return Pattern.compile("");
    }
  }

  private Stream<JsonNode> under(String keyword) {
    return facets.stream().map(facet -> facet.get(keyword)).filter(Objects::nonNull);
  }

  Set<String> declared() {
    return declared;
  }

  boolean requires(String name) {
    return required.contains(name);
  }

  boolean isOptional(String name) {
    return declared.contains(name) && !requires(name);
  }

  boolean admits(String name) {
    return !closed || names(name);
  }

  /** Whether the property is declared, by name or as an entry of a map. */
  boolean knows(String name) {
    return declared.isEmpty()
        || names(name)
        || under("additionalProperties").anyMatch(schema -> !schema.isEmpty());
  }

  boolean declares(String name) {
    return declared.contains(name);
  }

  private boolean names(String name) {
    return declares(name)
        || patterns.keySet().stream().anyMatch(pattern -> pattern.matcher(name).find());
  }

  Outline property(String name) {
    Outline known = properties.get(name);
    if (known != null) {
      return known;
    }
    return declares(name)
        ? properties.computeIfAbsent(
            name, unused -> of(under("properties").map(all -> all.path(name))))
        : values();
  }

  /** The outline of the properties that have no name in the schema. */
  Outline values() {
    Outline known = values;
    if (known == null) {
      known = of(Stream.concat(under("additionalProperties"), patterns.values().stream()));
      values = known;
    }
    return known;
  }

  Outline items() {
    Outline known = items;
    if (known == null) {
      known = of(under("items"));
      items = known;
    }
    return known;
  }

  private Outline of(Stream<JsonNode> schemas) {
    List<JsonNode> found = schemas.toList();
    return found.isEmpty() ? ANY : new Outline(references, found);
  }

  /** Removes from a tree, at every depth, what it does not know, and says whether there was any. */
  boolean prune(JsonNode tree) {
    boolean pruned = false;
    if (tree instanceof ObjectNode object) {
      pruned = object.properties().removeIf(member -> !knows(member.getKey()));
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        pruned |= property(member.getKey()).prune(member.getValue());
      }
    } else {
      for (JsonNode element : tree) {
        pruned |= items().prune(element);
      }
    }
    return pruned;
  }
}
