package dev.carryover.json.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.regex.BoundedRegex;
import dev.carryover.json.syntax.KeyInterner;
import dev.carryover.json.syntax.SchemaDocument;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.support.Fault;
import dev.carryover.support.Shared;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema's text with the texts that it refers to, and the target of every {@code $ref} among
 * them. There is nowhere else to look: nothing is fetched from the network or the disk.
 */
public final class ResolvedRefs {
  static final String ROOT = "carryover://registry/root";

  private static final List<String> DEFINITIONS = List.of("definitions", "$defs");
  private static final Shared<ResolvedRefs> SHARED = new Shared<>();

  /** Keywords whose values are data. */
  private static final Set<String> DATA = Set.of("enum", "const", "default", "examples");

  private record Use(JsonNode schema, String keyword, URI base, JsonNode document) {}

  /** Where a schema is: in which text, and by which keys and indexes. */
  record Location(String address, List<Object> steps) {}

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

  /** The instance that parsed the texts, which all that are equal to it share. */
  private final ResolvedRefs first;

  private final List<?> digest;
  private final Map<String, SchemaText> referenced;
  private final Map<String, JsonNode> documents = new HashMap<>();
  private final Map<String, JsonNode> byAddress = new HashMap<>();
  private final Map<JsonNode, JsonNode> targets;
  private final Map<JsonNode, String> names;
  private final Deque<Use> pending = new ArrayDeque<>();
  private final Map<String, BoundedRegex> patterns = new ConcurrentHashMap<>();

  /** Never shared, since outlines keep tables that would pin another application's classes. */
  private final Map<List<Part>, SchemaOutline> outlines = new ConcurrentHashMap<>();

  private int size;

  // Made on first use, since reading needs no validator. A race only makes them twice.
  private volatile @Nullable JsonValidator validator;
  private volatile @Nullable KeyInterner vocabulary;

  /** Parses the texts, unless equal ones are in use. The trees must not be changed. */
  public static ResolvedRefs of(String text, Map<String, SchemaText> referenced) {
    SchemaLimits.checkSize(text, referenced);
    // One digest for all of them, since the cache keeps its keys.
    StringBuilder others = new StringBuilder();
    new TreeMap<>(referenced)
        .forEach(
            (name, other) -> {
              others.append(name.length()).append(':').append(name);
              others.append(other.text().length()).append(':').append(other.text());
            });
    List<?> digest = List.of(Shared.digest(text), Shared.digest(others.toString()));
    return new ResolvedRefs(SHARED.get(digest, () -> new ResolvedRefs(text, referenced, digest)));
  }

  private ResolvedRefs(ResolvedRefs first) {
    this.first = first;
    this.root = first.root;
    this.digest = first.digest;
    this.referenced = first.referenced;
    this.targets = first.targets;
    this.names = first.names;
    this.size = first.size;
  }

  private ResolvedRefs(String text, Map<String, SchemaText> referenced, List<?> digest) {
    this.first = this;
    this.digest = digest;
    this.referenced = referenced;
    this.targets = new IdentityHashMap<>();
    this.names = new IdentityHashMap<>();
    this.root = load(text, ROOT);
    Map<JsonNode, Fault> broken = new IdentityHashMap<>();
    while (!pending.isEmpty()) {
      Use use = pending.remove();
      try {
        resolve(use);
      } catch (Fault fault) {
        broken.put(use.schema(), fault);
      }
    }
    // Validators do not look at a reference in an annotation, or in a definition that is not used.
    for (JsonNode schema : broken.isEmpty() ? List.<JsonNode>of() : inUse(false)) {
      Fault fault = broken.get(schema);
      if (fault != null) {
        throw fault;
      }
    }
    SchemaLimits.checkDepth(List.of(root), this::held);
  }

  /** The schemas that can apply to a value, and if asked those of all definitions too. */
  public List<JsonNode> inUse(boolean withDefinitions) {
    List<JsonNode> all = new ArrayList<>(List.of(root));
    Set<Part> seen = new HashSet<>(List.of(new Part(root)));
    for (int i = 0; i < all.size(); i++) {
      JsonNode schema = all.get(i);
      Stream<JsonNode> defined =
          DEFINITIONS.stream()
              .filter(unused -> withDefinitions)
              .flatMap(keyword -> schema.path(keyword).valueStream());
      Stream.of(SchemaKeywords.applied(schema), Stream.ofNullable(target(schema)), defined)
          .flatMap(parts -> parts)
          .filter(part -> seen.add(new Part(part)))
          .forEach(all::add);
    }
    return all;
  }

  boolean isSameAs(ResolvedRefs other) {
    return first == other.first || digest.equals(other.digest);
  }

  JsonValidator validator() {
    JsonValidator known = first.validator;
    if (known == null) {
      known = new JsonValidator(first);
      first.validator = known;
    }
    return known;
  }

  boolean hasDynamicReferences() {
    return first.documents.values().stream()
        .anyMatch(
            text ->
                text.findValue("$dynamicRef") != null || text.findValue("$recursiveRef") != null);
  }

  KeyInterner vocabulary() {
    KeyInterner known = first.vocabulary;
    if (known == null) {
      known = new KeyInterner(root);
      first.vocabulary = known;
    }
    return known;
  }

  /** One of the schema's {@code patternProperties}. */
  public BoundedRegex pattern(String regex) {
    return first.patterns.computeIfAbsent(regex, BoundedRegex::lenient);
  }

  /** Finds a schema by searching the texts. */
  Location locate(JsonNode schema) {
    for (Map.Entry<String, JsonNode> document : first.documents.entrySet()) {
      Deque<Object> steps = new ArrayDeque<>();
      if (search(document.getValue(), schema, steps)) {
        return new Location(document.getKey(), List.copyOf(steps));
      }
    }
    throw new IllegalArgumentException("It is a part of another schema");
  }

  private static boolean search(JsonNode node, JsonNode wanted, Deque<Object> steps) {
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      if (search(member.getValue(), wanted, steps)) {
        steps.addFirst(member.getKey());
        return true;
      }
    }
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      if (search(node.get(i), wanted, steps)) {
        steps.addFirst(i);
        return true;
      }
    }
    return node == wanted;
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
      if (SchemaKeywords.WITH_NAMED_SCHEMAS.contains(keyword.getKey())
          || DEFINITIONS.contains(keyword.getKey())) {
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
    return first.byAddress.get(address);
  }

  private JsonNode load(String text, String address) {
    SchemaDocument document = new SchemaDocument(text);
    size += document.size();
    JsonNode schema = document.tree();
    if (!schema.isObject() && !schema.isBoolean()) {
      throw new Fault("a JSON Schema is an object or a boolean");
    }
    byAddress.put(address, schema);
    documents.put(address, schema);
    index(schema, URI.create(address), schema);
    return schema;
  }

  private void index(JsonNode schema, URI outer, JsonNode document) {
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
        pending.add(new Use(schema, keyword, base, document));
      }
    }
    for (JsonNode part : parts(schema)) {
      index(part, base, document);
    }
  }

  private void resolve(Use use) {
    String ref = use.schema().get(use.keyword()).textValue();
    String address = join(use.base(), ref).toString();
    String fragment = fragment(ref);
    JsonNode document = byAddress.get(address);
    if (document == null) {
      String text =
          Stream.of(ref, ref.replaceFirst("#.*", ""), address)
              .map(referenced::get)
              .filter(Objects::nonNull)
              .map(SchemaText::text)
              .findFirst()
              .or(() -> Optional.ofNullable(Drafts.metaSchema(address)))
              .orElseThrow(
                  () ->
                      new Fault(
                          "$ref \"%s\" is not among the schema's references in the registry, and is never fetched"
                              .formatted(ref)));
      document = load(text, address);
    }
    JsonNode target = document;
    if (fragment.startsWith("#/")) {
      String pointer = URLDecoder.decode(fragment.substring(1).replace("+", "%2B"), UTF_8);
      target = document.at(pointer);
      if (target.isMissingNode() && ref.startsWith("#")) {
        // Each draft ignores one of id and $id, which then began no document of its own.
        target = use.document().at(pointer);
      }
    } else if (!fragment.isEmpty()) {
      target = byAddress.get(address + fragment);
    }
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
    } catch (IllegalArgumentException noUri) {
      // Validators take any text for an id.
      return base.resolve(URLEncoder.encode(path, UTF_8));
    }
  }

  private static String fragment(String reference) {
    int hash = reference.indexOf('#');
    return hash < 0 || hash == reference.length() - 1 ? "" : reference.substring(hash);
  }
}
