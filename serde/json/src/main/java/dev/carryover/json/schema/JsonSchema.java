package dev.carryover.json.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.syntax.KeyInterner;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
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

  // Made on first use, since records need none. A race only makes it twice.
  private volatile @Nullable KeyInterner vocabulary;

  // Made on first use, since reading needs none. A race only makes it twice.
  private volatile @Nullable JsonValidator validator;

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
    this.references = new ResolvedRefs(text.text(), referenced);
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
    requiredLists(copy)
        .toList()
        .forEach(list -> list.removeIf(name -> names.contains(name.asText())));
    // Draft 4 allows no empty list.
    ResolvedRefs.schemasIn(copy)
        .filter(schema -> schema.path("required").isArray() && schema.get("required").isEmpty())
        .toList()
        .forEach(schema -> ((ObjectNode) schema).remove("required"));
    return of(copy.toString());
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

  public KeyInterner vocabulary() {
    KeyInterner known = vocabulary;
    if (known == null) {
      known = new KeyInterner(references.root);
      vocabulary = known;
    }
    return known;
  }

  public JsonValidator validator() {
    JsonValidator known = validator;
    if (known == null) {
      known = new JsonValidator(references);
      validator = known;
    }
    return known;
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
    return titleEssence == null || (typeName != null && titleEssence.equals(essence(typeName)));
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

  /** Whether it has no title, or one whose {@link #essence} is among these. */
  public boolean hasTitleAmong(List<String> essences) {
    return titleEssence == null || essences.contains(titleEssence);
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
