package dev.carryover.json.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.schema.SchemaKeywords;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Compares what a reader's schema and a writer's say of an object's properties. */
final class PropertyComparison {
  private static final String REMEDY = " The LENIENT compatibility policy allows it";

  private final JsonComparison comparison;
  private final JsonNode reader;
  private final JsonNode writer;
  private final SchemaOutline readersParts;
  private final SchemaOutline writersParts;
  private final SchemaLocation path;
  private final List<Finding> problems = new ArrayList<>();

  PropertyComparison(
      JsonComparison comparison, JsonNode reader, JsonNode writer, SchemaLocation path) {
    this.comparison = comparison;
    this.reader = reader;
    this.writer = writer;
    this.readersParts = parts(comparison.readers, reader);
    this.writersParts = parts(comparison.writers, writer);
    this.path = path;
  }

  /** Only {@code unevaluatedProperties} sees what a schema's parts declare. */
  private static SchemaOutline parts(ResolvedRefs references, JsonNode schema) {
    return schema.has("unevaluatedProperties") && !schema.has("additionalProperties")
        ? references.outline(List.of(schema))
        : SchemaOutline.ANY;
  }

  List<Finding> problems() {
    Set<String> names = new LinkedHashSet<>();
    reader.path("properties").fieldNames().forEachRemaining(names::add);
    writer.path("properties").fieldNames().forEachRemaining(names::add);
    names.addAll(new TreeSet<>(writersParts.declared()));
    names.forEach(this::property);
    Set<JsonNode> required = Set.copyOf(writer.path("required").valueStream().toList());
    for (JsonNode name : reader.path("required")) {
      if (!required.contains(name)
          && !reader.path("properties").path(name.asText()).has("default")) {
        problems.add(
            path.findingAbout(
                name.asText(),
                Code.REQUIRED_FIELD_ADDED,
                "the reader requires %s, which has no default, and the writer may leave it out"
                    .formatted(name)));
      }
    }
    contentModel();
    List.of("dependencies", "dependentRequired", "dependentSchemas").forEach(this::dependencies);
    return problems;
  }

  private void property(String name) {
    SchemaLocation where = path.property(name);
    boolean read = reader.path("properties").has(name) || readersParts.declares(name);
    boolean written = writer.path("properties").has(name) || writersParts.declares(name);

    List<JsonNode> allowed = covering(comparison.writers, writer, writersParts, name);
    for (JsonNode demanded : covering(comparison.readers, reader, readersParts, name)) {
      if (allowed.stream().anyMatch(one -> comparison.problems(demanded, one, where).isEmpty())) {
        continue;
      }
      // No policy lets a name take another type than the other side gives to a map's values.
      if (read == written || constrains(written ? demanded : allowed.get(0))) {
        problems.addAll(comparison.problems(demanded, allowed.get(0), where));
      } else if (!written) {
        refuseStrictly(
            where,
            "the reader adds this property, but the writer's content model is open, so its records may hold any value under that name. Close it with \"additionalProperties\": false.");
      } else {
        refuseStrictly(
            where,
            "the reader lacks this property, and its content model is closed to it, so it refuses records that have it.");
      }
    }
  }

  /** The schemas that a property of this name must match. */
  private static List<JsonNode> covering(
      ResolvedRefs references, JsonNode schema, SchemaOutline parts, String name) {
    List<JsonNode> found = new ArrayList<>();
    if (schema.path("properties").has(name)) {
      found.add(schema.get("properties").get(name));
    }
    for (Map.Entry<String, JsonNode> pattern : schema.path("patternProperties").properties()) {
      if (references.pattern(pattern.getKey()).matches(name)) {
        found.add(pattern.getValue());
      }
    }
    return found.isEmpty()
        ? List.of(JsonComparison.evaluating(parts.naming(name), SchemaKeywords.others(schema)))
        : found;
  }

  private void contentModel() {
    JsonNode read = reader.path("patternProperties");
    JsonNode written = writer.path("patternProperties");
    boolean narrowed = narrows(SchemaKeywords.others(reader), SchemaKeywords.others(writer));
    for (Map.Entry<String, JsonNode> pattern : read.properties()) {
      narrowed |=
          narrows(
              pattern.getValue(),
              written.has(pattern.getKey())
                  ? written.get(pattern.getKey())
                  : SchemaKeywords.others(writer));
    }
    for (Map.Entry<String, JsonNode> pattern : written.properties()) {
      narrowed |=
          !read.has(pattern.getKey()) && narrows(SchemaKeywords.others(reader), pattern.getValue());
    }
    if (narrowed) {
      refuseStrictly(
          path, "the reader's content model is closed to properties that the writer's is open to.");
    }
  }

  private void refuseStrictly(SchemaLocation where, String why) {
    if (!comparison.lenient) {
      problems.add(where.finding(Code.CONTENT_MODEL_CHANGED, why + REMEDY));
    }
  }

  /**
   * Whether the reader closes what was open. Where both describe a map's values, they must agree.
   */
  private boolean narrows(JsonNode demanded, JsonNode allowed) {
    List<Finding> found = comparison.problems(demanded, allowed, path.otherProperties());
    if (comparison.lenient && constrains(demanded) && constrains(allowed)) {
      problems.addAll(found);
    }
    return !found.isEmpty();
  }

  private static boolean constrains(JsonNode schema) {
    return !SchemaKeywords.assertions(schema).isEmpty();
  }

  private void dependencies(String keyword) {
    for (Map.Entry<String, JsonNode> dependency : reader.path(keyword).properties()) {
      JsonNode demanded = dependency.getValue();
      JsonNode allowed = writer.path(keyword).path(dependency.getKey());
      SchemaLocation where = path.under(keyword + "/" + dependency.getKey());
      if (!demanded.isArray()) {
        problems.addAll(comparison.problems(demanded, allowed, where));
      } else if (!Set.copyOf(allowed.valueStream().toList())
          .containsAll(demanded.valueStream().toList())) {
        problems.add(
            where.finding(Code.CONSTRAINT_TIGHTENED, "the dependency was added or lengthened"));
      }
    }
  }
}
