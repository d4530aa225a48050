package dev.carryover.json.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.BoundedCache;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The kinds of object that a whole schema allows. A subject of several event types has one for each
 * member of its {@code oneOf} or {@code anyOf}, and most other schemas have just one.
 */
public final class Alternatives {
  /** The end of {@code paid.v1}, {@code paid-v2} or {@code paid/1.0.0}. */
  private static final Pattern VERSION = Pattern.compile("([._-]v|/v?)\\d+(\\.\\d+){0,2}$");

  /** One kind of object, reached from the top through references and unions. */
  public final class Alternative {
    private final List<JsonNode> path;
    private final SchemaOutline outline;
    private final List<String> tags;
    private final List<String> required;
    private final Map<Map.Entry<String, JsonNode>, Boolean> verdicts = new ConcurrentHashMap<>();
    private final List<String> titles;
    private final List<String> names;
    private final List<String> essences;

    private Alternative(List<JsonNode> path, boolean isToldByConstant) {
      this.path = path;
      this.outline = outlineAlong(path);
      this.tags =
          outline.declared().stream()
              .filter(name -> !members.isEmpty() && outline.property(name).constant() != null)
              .toList();
      this.required = List.copyOf(outline.alwaysRequired());
      tags.forEach(tag -> constants.add(Objects.requireNonNull(outline.property(tag).constant())));
      List<JsonNode> innermostFirst = new ArrayList<>(path);
      Collections.reverse(innermostFirst);
      // The title of a whole union, such as "Event", is that of no alternative.
      this.titles =
          texts(
              innermostFirst.stream()
                  .filter(each -> each != references.root || members.isEmpty())
                  .map(each -> each.path("title")));
      List<String> found =
          Stream.concat(titles.stream(), innermostFirst.stream().flatMap(this::otherNames))
              .toList();
      this.names =
          found.isEmpty() || (titles.isEmpty() && isToldByConstant)
              ? Stream.concat(found.stream(), constant().stream()).toList()
              : found;
      this.essences = names.stream().map(JsonSchema::essence).toList();
    }

    /** The last step of an address, as in {@code paid.schema.json} or {@code #/$defs/Paid}. */
    private Stream<String> otherNames(JsonNode schema) {
      boolean isTop = schema == references.root;
      if (isTop && schema.has("title")) {
        return Stream.empty();
      }
      Stream<String> keywords =
          isTop && !members.isEmpty() ? Stream.of() : Stream.of("javaType", "$ref", "$id");
      return texts(keywords.map(schema::path)).stream()
          .map(address -> address.replaceFirst("(\\.schema)?(\\.json|\\.ya?ml)?#?$", ""))
          .flatMap(address -> Stream.of(address, VERSION.matcher(address).replaceFirst("")))
          .map(address -> address.replaceFirst("^.*[/#:]", ""))
          .filter(name -> !name.isEmpty())
          .distinct();
    }

    /** What it may be called, the surest first: titles, then addresses, then its constant. */
    public List<String> names() {
      return names;
    }

    public boolean hasTitle() {
      return !titles.isEmpty();
    }

    /** The text of its only constant property. */
    public Optional<String> constant() {
      return tags.size() == 1
          ? Optional.ofNullable(outline.property(tags.get(0)).constant()).map(JsonNode::textValue)
          : Optional.empty();
    }

    /** Its titles, less those over a choice, which may stand for several event types. */
    public List<String> ownTitles() {
      List<JsonNode> own = new ArrayList<>();
      for (JsonNode step : path) {
        if (members.contains(step)) {
          own.clear();
        }
        own.add(step);
      }
      return members.isEmpty() && own.stream().anyMatch(this::hasCondition)
          ? List.of()
          : texts(own.stream().map(each -> each.path("title")));
    }

    private boolean hasCondition(JsonNode schema) {
      return Stream.concat(Stream.of(schema), schema.path("allOf").valueStream())
          .flatMap(
              part -> Stream.concat(Stream.of(part), Stream.ofNullable(references.target(part))))
          .anyMatch(part -> part.has("if"));
    }

    public boolean isAmong(List<String> wanted) {
      return !Collections.disjoint(essences, wanted);
    }

    private boolean hasConstantsOf(IndexedDocument body) {
      for (String tag : tags) {
        int node = valueOf(body, tag);
        if (node != IndexedDocument.NONE && !allows(tag, body.tree(node))) {
          return false;
        }
      }
      return true;
    }

    /** Nearly every body has one of the schema's constants, so their verdicts are kept. */
    private boolean allows(String tag, JsonNode value) {
      return constants.contains(value)
          ? verdicts.computeIfAbsent(Map.entry(tag, value), this::allows)
          : allows(Map.entry(tag, value));
    }

    private boolean allows(Map.Entry<String, JsonNode> member) {
      return outline.property(member.getKey()).allows(member.getValue());
    }

    private boolean isCompleteIn(IndexedDocument body) {
      for (String name : required) {
        if (valueOf(body, name) == IndexedDocument.NONE) {
          return false;
        }
      }
      return true;
    }

    private boolean mayHold(JsonNode value) {
      return SchemaPrefilter.mayMatch(references, path.get(path.size() - 1), value);
    }

    private boolean holds(JsonNode value) {
      return references.validator().accepts(path.get(path.size() - 1), value);
    }

    private long undeclaredIn(JsonNode value) {
      return value.propertyStream().filter(each -> !outline.declares(each.getKey())).count();
    }
  }

  private final ResolvedRefs references;
  private final SchemaOutline whole;

  /** The members of all the unions on the way. */
  private final Set<JsonNode> members = byIdentity();

  /** The values of all the alternatives' constant properties. */
  private final Set<JsonNode> constants = new HashSet<>();

  private final List<Alternative> all;
  private final BoundedCache<List<String>, SchemaOutline> outlines = new BoundedCache<>();

  Alternatives(ResolvedRefs references, SchemaOutline whole) {
    this.references = references;
    this.whole = whole;
    List<List<JsonNode>> paths = new ArrayList<>();
    collect(references.root, new ArrayList<>(), byIdentity(), paths);
    if (paths.isEmpty()) {
      paths.add(List.of(references.root));
    }
    List<Alternative> plain = paths.stream().map(path -> new Alternative(path, false)).toList();
    this.all =
        differInOneConstant(plain)
            ? paths.stream().map(path -> new Alternative(path, true)).toList()
            : plain;
  }

  /** Such a constant is the type's name. Any other may be a mere state, as in a paid refund. */
  private static boolean differInOneConstant(List<Alternative> all) {
    return all.size() > 1
        && all.stream().allMatch(each -> each.tags.equals(all.get(0).tags))
        && all.stream().flatMap(each -> each.constant().stream()).distinct().count() == all.size();
  }

  private void collect(
      JsonNode schema, List<JsonNode> path, Set<JsonNode> seen, List<List<JsonNode>> paths) {
    if (!schema.asBoolean(true)
        || !SchemaKeywords.types(schema).contains("object")
        || !seen.add(schema)) {
      return;
    }
    path.add(schema);
    List<JsonNode> choices = choicesOf(schema);
    members.addAll(choices);
    List<JsonNode> next = choices.isEmpty() ? leadsTo(schema) : choices;
    next.forEach(each -> collect(each, path, seen, paths));
    if (next.isEmpty()) {
      paths.add(List.copyOf(path));
    }
    path.remove(path.size() - 1);
  }

  private static List<JsonNode> choicesOf(JsonNode schema) {
    return schema.path(schema.has("oneOf") ? "oneOf" : "anyOf").valueStream().toList();
  }

  /** The part that has the union, or the one that the schema merely wraps. Others are its bases. */
  private List<JsonNode> leadsTo(JsonNode schema) {
    List<JsonNode> parts =
        Stream.concat(
                Stream.ofNullable(references.target(schema)), schema.path("allOf").valueStream())
            .toList();
    if (parts.size() == 1 && !schema.has("properties") && !extendsItsPart(schema)) {
      return parts;
    }
    return parts.stream()
        .filter(
            part -> !choicesOf(Objects.requireNonNullElse(references.target(part), part)).isEmpty())
        .limit(1)
        .toList();
  }

  private static boolean extendsItsPart(JsonNode schema) {
    return schema.has("title") && schema.has("allOf");
  }

  public List<Alternative> all() {
    return all;
  }

  /** Whether one has a name whose {@link JsonSchema#essence} is among these. */
  public boolean hasAmong(List<String> essences) {
    return all.stream().anyMatch(each -> each.isAmong(essences));
  }

  /** The outline of the alternatives with these names alone, or of all if there is none. */
  public SchemaOutline outlineOf(List<String> essences) {
    return all.size() == 1 ? whole : outlines.get(essences, this::newOutlineOf);
  }

  private SchemaOutline newOutlineOf(List<String> essences) {
    List<JsonNode> steps =
        all.stream()
            .filter(each -> each.isAmong(essences))
            .flatMap(each -> each.path.stream())
            .toList();
    return steps.isEmpty() ? whole : outlineAlong(steps);
  }

  private SchemaOutline outlineAlong(List<JsonNode> steps) {
    Set<JsonNode> taken = byIdentity();
    taken.addAll(steps);
    return members.isEmpty()
        ? whole
        : new SchemaOutline(
            references,
            List.of(references.root),
            schema -> taken.contains(schema) || !members.contains(schema));
  }

  /** The alternatives that an object is of. Several mean that nothing tells them apart. */
  public List<Alternative> of(IndexedDocument body) {
    List<Alternative> possible = those(all, each -> each.hasConstantsOf(body));
    if (possible.size() < 2) {
      return possible;
    }
    List<Alternative> complete = those(possible, each -> each.isCompleteIn(body));
    if (complete.size() == 1) {
      return complete;
    }
    JsonNode value = body.trees(references.vocabulary()).tree(IndexedDocument.ROOT);
    List<Alternative> valid = those(possible, each -> each.mayHold(value));
    if (valid.size() > 1) {
      valid = those(valid, each -> each.holds(value));
    }
    // A record that breaks its schema in some detail is still of its type.
    List<Alternative> likely = valid.isEmpty() ? complete : valid;
    long fewest = likely.stream().mapToLong(each -> each.undeclaredIn(value)).min().orElse(0);
    return those(likely, each -> each.undeclaredIn(value) == fewest);
  }

  private static List<Alternative> those(List<Alternative> some, Predicate<Alternative> test) {
    List<Alternative> passed = new ArrayList<>(some);
    passed.removeIf(test.negate());
    return passed;
  }

  /** The node of a top-level property's value, if the body has it. */
  private static int valueOf(IndexedDocument body, String name) {
    byte[] bytes = name.getBytes(UTF_8);
    int hash = IndexedDocument.hash(bytes, 0, bytes.length);
    int end = body.kind(IndexedDocument.ROOT) == JsonNodeType.OBJECT ? body.size() : 0;
    for (int key = IndexedDocument.ROOT + 1; key < end; key = body.nextKey(key)) {
      if (body.hash(key) == hash && body.text(key).equals(name)) {
        return key + 1;
      }
    }
    return IndexedDocument.NONE;
  }

  private static List<String> texts(Stream<JsonNode> values) {
    return values.filter(JsonNode::isTextual).map(JsonNode::textValue).toList();
  }

  private static Set<JsonNode> byIdentity() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
