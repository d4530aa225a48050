package dev.carryover.json.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.support.Fault;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema's text with the texts that it refers to, and the target of every {@code $ref} among
 * them. There is nowhere else to look: nothing is fetched from the network or the disk.
 */
public final class ResolvedRefs {
  static final String ROOT = "carryover://registry/root";

  /** Keywords whose members are schemas under names of the author's choice. */
  private static final Set<String> NAMED_SCHEMAS =
      Set.of(
          "properties",
          "patternProperties",
          "definitions",
          "$defs",
          "dependentSchemas",
          "dependencies");

  /** Keywords whose values are data. */
  private static final Set<String> DATA = Set.of("enum", "const", "default", "examples");

  private record Use(JsonNode schema, String keyword, URI base) {}

  /** A schema by its identity, since equal ones may resolve their references differently. */
  private record Part(JsonNode schema) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Part that && schema == that.schema;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(schema);
    }
  }

  public final JsonNode root;
  private final Map<String, SchemaText> referenced;
  private final Map<String, JsonNode> byAddress = new HashMap<>();
  private final Map<JsonNode, JsonNode> targets = new IdentityHashMap<>();
  private final Map<JsonNode, String> names = new IdentityHashMap<>();
  private final Deque<Use> pending = new ArrayDeque<>();
  private final Map<List<Part>, SchemaOutline> outlines = new ConcurrentHashMap<>();
  private int size;

  public ResolvedRefs(String text, Map<String, SchemaText> referenced) {
    SchemaLimits.checkSize(text, referenced);
    this.referenced = referenced;
    this.root = load(text, ROOT);
    while (!pending.isEmpty()) {
      resolve(pending.remove());
    }
    SchemaLimits.checkDepth(List.of(root), this::held);
  }

  /** The schemas one level down, where a part that only refers to another counts as that one. */
  private List<JsonNode> held(JsonNode schema) {
    List<JsonNode> held = parts(schema);
    held.replaceAll(
        part -> targets.containsKey(part) && parts(part).isEmpty() ? targets.get(part) : part);
    Optional.ofNullable(target(schema)).ifPresent(held::add);
    return held;
  }

  /** The objects under a schema's keywords that may be schemas themselves. */
  private static List<JsonNode> parts(JsonNode schema) {
    List<JsonNode> parts = new ArrayList<>();
    for (Map.Entry<String, JsonNode> keyword : schema.properties()) {
      if (NAMED_SCHEMAS.contains(keyword.getKey())) {
        keyword.getValue().forEach(part -> addObjects(part, parts));
      } else if (!DATA.contains(keyword.getKey())) {
        addObjects(keyword.getValue(), parts);
      }
    }
    return parts;
  }

  /** The schema and all those that its own text holds. */
  public static Stream<JsonNode> schemasIn(JsonNode schema) {
    List<JsonNode> all = new ArrayList<>(List.of(schema));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(parts(all.get(i)));
    }
    return all.stream();
  }

  private static void addObjects(JsonNode node, List<JsonNode> objects) {
    if (node.isObject()) {
      objects.add(node);
    } else {
      node.forEach(element -> addObjects(element, objects));
    }
  }

  /** What the schema's {@code $ref} names, if it has one. */
  public @Nullable JsonNode target(JsonNode schema) {
    return targets.get(schema);
  }

  /** The first {@code $ref} that names the schema, if any does. */
  public @Nullable String name(JsonNode schema) {
    return names.get(schema);
  }

  /** Shared, or a recursive schema would grow an outline for every path that a value takes. */
  public SchemaOutline outline(List<JsonNode> schemas) {
    return outlines.computeIfAbsent(
        schemas.stream().map(Part::new).toList(),
        unused -> new SchemaOutline(this, schemas, any -> true));
  }

  /** How many keys and values the texts have. */
  public int size() {
    return size;
  }

  @Nullable JsonNode at(String address) {
    return byAddress.get(address);
  }

  private JsonNode load(String text, String address) {
    IndexedDocument document = IndexedDocument.of(text);
    size += document.size();
    JsonNode schema = document.tree(IndexedDocument.ROOT);
    if (!schema.isObject() && !schema.isBoolean()) {
      throw new Fault("a JSON Schema is an object or a boolean");
    }
    byAddress.put(address, schema);
    index(schema, URI.create(address));
    return schema;
  }

  private void index(JsonNode schema, URI outer) {
    JsonNode id = schema.has("$id") ? schema.get("$id") : schema.path("id");
    URI base = outer;
    if (id.isTextual()) {
      base = join(outer, id.textValue());
      SchemaLimits.checkName(base.toString());
      byAddress.putIfAbsent(base + fragment(id.textValue()), schema);
    }
    for (String anchor : List.of("$anchor", "$dynamicAnchor")) {
      if (schema.path(anchor).isTextual()) {
        byAddress.putIfAbsent(base + "#" + schema.get(anchor).textValue(), schema);
      }
    }
    for (String keyword : List.of("$ref", "$dynamicRef", "$recursiveRef")) {
      if (schema.path(keyword).isTextual()) {
        pending.add(new Use(schema, keyword, base));
      }
    }
    for (JsonNode part : parts(schema)) {
      index(part, base);
    }
  }

  private void resolve(Use use) {
    String ref = use.schema().get(use.keyword()).textValue();
    String address = join(use.base(), ref).toString();
    String fragment = fragment(ref);
    JsonNode document = byAddress.get(address);
    if (document == null) {
      SchemaText text =
          Stream.of(ref, ref.replaceFirst("#.*", ""), address)
              .map(referenced::get)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow(
                  () ->
                      new Fault(
                          "$ref \"%s\" is not among the schema's references in the registry, and is never fetched"
                              .formatted(ref)));
      document = load(text.text(), address);
    }
    JsonNode target =
        fragment.isEmpty()
            ? document
            : fragment.startsWith("#/")
                ? document.at(URLDecoder.decode(fragment.substring(1).replace("+", "%2B"), UTF_8))
                : byAddress.get(address + fragment);
    if (target == null || target.isMissingNode()) {
      throw new Fault("$ref \"%s\" points at nothing".formatted(ref));
    }
    targets.putIfAbsent(use.schema(), target);
    names.putIfAbsent(target, ref);
  }

  /** The address of the document that a reference leads to. */
  private static URI join(URI base, String reference) {
    String path = reference.replaceFirst("#.*", "");
    try {
      return path.isEmpty() ? base : base.resolve(path.replace(" ", "%20"));
    } catch (IllegalArgumentException e) {
      throw new Fault("\"%s\" is no URI".formatted(reference));
    }
  }

  private static String fragment(String reference) {
    int hash = reference.indexOf('#');
    return hash < 0 || hash == reference.length() - 1 ? "" : reference.substring(hash);
  }
}
