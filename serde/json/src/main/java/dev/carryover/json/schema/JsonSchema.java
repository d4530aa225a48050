package dev.carryover.json.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.syntax.JsonTextWriter;
import dev.carryover.json.syntax.KeyInterner;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON Schema with all that it refers to. */
public final class JsonSchema implements ParsedSchema {
  /** The registry's name for these schemas. */
  public static final String TYPE = "JSON";

  /** Found on first use, since a registry parses schemas and needs no formats. */
  private static final class Owner {
    static final Format FORMAT = requireNonNull(Formats.forSchemaType(TYPE));
  }

  public static final JsonSchema ANY = of("{}");

  private final SchemaText text;
  private final ResolvedRefs references;
  private final @Nullable Provenance provenance;
  private final @Nullable JsonSchema precursor;
  private final SchemaOutline outline;
  private final @Nullable String titleEssence;

  // Made on first use, and only once, since its outlines are told apart by identity.
  private volatile @Nullable Alternatives alternatives;

  public JsonSchema(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    this(text, referenced, provenance, null);
  }

  private JsonSchema(
      SchemaText text,
      Map<String, SchemaText> referenced,
      @Nullable Provenance provenance,
      @Nullable JsonSchema precursor) {
    this.text = text;
    this.precursor = precursor;
    this.references = ResolvedRefs.of(text.text(), referenced);
    this.provenance = provenance;
    this.outline = references.outline(List.of(references.root));
    String title = references.root.path("title").textValue();
    this.titleEssence = title == null ? null : essence(title);
  }

  public static JsonSchema of(String text) {
    return new JsonSchema(new SchemaText(TYPE, text), Map.of(), null);
  }

  /** Another schema, which a value goes out under because this one does not hold it. */
  public JsonSchema followedBy(String other) {
    return new JsonSchema(new SchemaText(TYPE, other), Map.of(), null, this);
  }

  @Override
  public @Nullable ParsedSchema precursor() {
    return precursor;
  }

  /** The names that are {@code required} at any depth. */
  public Set<String> requiredNames() {
    return requiredLists(references.root)
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asText)
        .collect(Collectors.toSet());
  }

  /** This schema, less any demand for these properties. Its text must have no references. */
  public JsonSchema withOptional(Set<String> names) {
    JsonNode copy = references.root.deepCopy();
    // Under these keywords, to require less may be to accept less.
    Set<JsonNode> conditions = Collections.newSetFromMap(new IdentityHashMap<>());
    ResolvedRefs.schemasIn(copy)
        .flatMap(schema -> Stream.of(schema.path("not"), schema.path("if")))
        .flatMap(JsonSchema::requiredLists)
        .forEach(conditions::add);
    requiredLists(copy)
        .filter(list -> !conditions.contains(list))
        .toList()
        .forEach(list -> list.removeIf(name -> names.contains(name.asText())));
    // Draft 4 allows no empty list.
    ResolvedRefs.schemasIn(copy)
        .filter(schema -> schema.path("required").isArray() && schema.get("required").isEmpty())
        .toList()
        .forEach(schema -> ((ObjectNode) schema).remove("required"));
    return of(JsonTextWriter.print(copy, false, this));
  }

  private static Stream<ArrayNode> requiredLists(JsonNode root) {
    return ResolvedRefs.schemasIn(root)
        .map(schema -> schema.path("required"))
        .filter(JsonNode::isArray)
        .map(ArrayNode.class::cast);
  }

  public SchemaOutline outline() {
    return outline;
  }

  public ResolvedRefs references() {
    return references;
  }

  public KeyInterner vocabulary() {
    return references.vocabulary();
  }

  public JsonValidator validator() {
    return references.validator();
  }

  public Alternatives alternatives() {
    Alternatives known = alternatives;
    return known != null ? known : findAlternatives();
  }

  private synchronized Alternatives findAlternatives() {
    Alternatives known = alternatives;
    if (known == null) {
      known = new Alternatives(references, outline);
      alternatives = known;
    }
    return known;
  }

  /** Whether both have the same text, and so have all that they refer to. */
  public boolean isSameAs(JsonSchema other) {
    return references.isSameAs(other.references);
  }

  /** Whether it lists properties itself, and not only through its alternatives. */
  public boolean hasOwnProperties() {
    return references.root.has("properties");
  }

  @Override
  public Format format() {
    return Owner.FORMAT;
  }

  @Override
  public SchemaView view() {
    return JsonSchemaView.of(references);
  }

  @Override
  public SchemaText text() {
    return text;
  }

  @Override
  public @Nullable String typeName() {
    return references.root.path("title").textValue();
  }

  @Override
  public @Nullable Provenance provenance() {
    return provenance;
  }

  /** A schema without a title may describe any type. */
  @Override
  public boolean declares(@Nullable String typeName) {
    return titleEssence == null || (typeName != null && hasTitleAmong(List.of(essence(typeName))));
  }

  @Override
  public boolean isTwinOf(ParsedSchema registered) {
    return provenance == null
        && registered instanceof JsonSchema other
        && titleEssence != null
        && titleEssence.equals(other.titleEssence)
        && propertyNames().equals(other.propertyNames());
  }

  private List<String> propertyNames() {
    return references
        .root
        .path("properties")
        .propertyStream()
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Whether its title's {@link #essence} is among these. */
  public boolean isTitled(List<String> essences) {
    return titleEssence != null && essences.contains(titleEssence);
  }

  /** Whether it has no title, or it or one of its alternatives has such a name. */
  public boolean hasTitleAmong(List<String> essences) {
    return titleEssence == null || isTitled(essences) || alternatives().hasAmong(essences);
  }

  /** The rest of a path that begins with the title, as {@code Order.ssn} may. Otherwise null. */
  public @Nullable String afterTitle(String path) {
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      String start = path.substring(0, dot);
      if (start.equals(typeName())
          || (dot == path.indexOf('.') && essence(start).equals(titleEssence))) {
        return path.substring(dot + 1);
      }
    }
    return null;
  }

  /** Titles are prose: Confluent's generator calls {@code OrderItem} "Order Item". */
  public static String essence(String name) {
    String simple = name.replaceFirst("^(\\w+\\.)+(?=\\p{L})", "");
    return simple.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
  }
}
