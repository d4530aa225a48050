package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.Declaration;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import dev.carryover.schema.ViewBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link SchemaView} of a JSON Schema. What $ref and allOf add counts as a schema's own,
 * and together they are its parts. Tuples, patterns and conditions show only among attributes.
 */
final class JsonSchemaView {
  private static final TypeView ANY = new AnyView("any");

  private final ResolvedRefs references;
  private final ViewBuilder builder = new ViewBuilder();
  private final IdentityHashMap<JsonNode, TypeView> known = new IdentityHashMap<>();
  private final IdentityHashMap<JsonNode, String> definitionNames = new IdentityHashMap<>();

  private JsonSchemaView(ResolvedRefs references) {
    this.references = references;
  }

  static SchemaView of(ResolvedRefs references) {
    var view = new JsonSchemaView(references);
    List<Map.Entry<String, JsonNode>> definitions =
        Stream.of("definitions", "$defs")
            .flatMap(key -> references.root.path(key).propertyStream())
            .toList();
    definitions.forEach(each -> view.definitionNames.put(each.getValue(), each.getKey()));
    TypeView root = view.type(references.root);
    definitions.forEach(each -> view.type(each.getValue()));
    return view.builder.ofType(
        root, JsonAttributes.of(references, List.of(references.root), false), true);
  }

  private TypeView type(JsonNode schema) {
    // A list or union that holds itself, with no object between, is open from there on.
    TypeView type = known.putIfAbsent(schema, ANY);
    if (type == null) {
      type = type(parts(List.of(schema)));
      known.put(schema, type);
    }
    return type;
  }

  private List<JsonNode> parts(List<JsonNode> schemas) {
    return JsonAttributes.parts(
        references, schemas, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private TypeView type(List<JsonNode> parts) {
    if (parts.contains(BooleanNode.FALSE)) {
      return TypeView.anyOf("nothing", List.of(), false);
    }
    Set<String> names = typeNames(parts);
    List<TypeView> own =
        names.stream().filter(name -> !name.equals("null")).map(name -> type(name, parts)).toList();
    List<TypeView> alternatives =
        parts.stream()
            .flatMap(
                part -> SchemaKeywords.UNIONS.stream().flatMap(key -> part.path(key).valueStream()))
            .map(this::type)
            .toList();
    if (names.isEmpty()) {
      return alternatives.stream().allMatch(ANY::equals)
          ? ANY
          : TypeView.anyOf("anyOf", alternatives, false);
    }
    if (names.contains("object") && !alternatives.stream().allMatch(ANY::equals)) {
      // The object's own properties come beside those of its alternative.
      List<TypeView> members =
          alternatives.stream()
              .map(each -> each instanceof NullableView orNull ? orNull.type() : each)
              .toList();
      own =
          own.stream()
              .map(
                  each ->
                      each instanceof StructView || each instanceof MapView
                          ? new UnionView("anyOf", members, object(parts))
                          : each)
              .toList();
    }
    return TypeView.anyOf(String.join(" | ", names), own, names.contains("null"));
  }

  /** The types that all the parts allow or, if they name none, that their keywords are about. */
  private static Set<String> typeNames(List<JsonNode> parts) {
    Set<String> names = new LinkedHashSet<>();
    parts.forEach(part -> names.addAll(JsonAttributes.typeNames(part)));
    if (names.isEmpty()) {
      for (JsonNode part : parts) {
        if (SchemaKeywords.enumerated(part) != null) {
          names.addAll(new TreeSet<>(SchemaKeywords.types(part)));
        } else if (hasMembers(part) || part.path("additionalProperties").isObject()) {
          names.add("object");
        } else if (part.has("items")) {
          names.add("array");
        }
      }
    }
    parts.forEach(part -> names.retainAll(SchemaKeywords.types(part)));
    if (names.contains("number")) {
      names.remove("integer");
    }
    return names;
  }

  private TypeView type(String name, List<JsonNode> parts) {
    if (name.equals("array")) {
      JsonNode items = first(parts, "items");
      boolean isTuple = items.isArray() || first(parts, "prefixItems").isArray();
      return new ListView(
          "array", isTuple ? ANY : type(items), first(parts, "uniqueItems").asBoolean());
    }
    if (name.equals("object")) {
      boolean isMap =
          parts.stream().noneMatch(JsonSchemaView::hasMembers)
              && first(parts, "additionalProperties").isObject();
      return isMap
          ? new MapView(
              "object",
              new ScalarView("string", Scalar.STRING),
              type(first(parts, "additionalProperties")))
          : object(parts);
    }
    for (JsonNode part : name.equals("string") ? parts : List.<JsonNode>of()) {
      List<JsonNode> values = SchemaKeywords.enumerated(part);
      if (values != null) {
        return builder.named(
            part.has("const") ? part.get("const") : part.get("enum"), () -> symbols(part, values));
      }
    }
    return Objects.requireNonNullElse(JsonScalarViews.of(name, key -> first(parts, key)), ANY);
  }

  private EnumView symbols(JsonNode schema, List<JsonNode> values) {
    List<Symbol> symbols =
        values.stream()
            .filter(JsonNode::isTextual)
            .map(each -> new Symbol(each.textValue(), null, null))
            .toList();
    return new EnumView(declaration(schema, "enum"), symbols, null);
  }

  private StructView object(List<JsonNode> parts) {
    // All references to one definition share its view, which also ends a recursion.
    JsonNode definition =
        parts.stream()
            .filter(part -> hasMembers(part) || part.has("allOf"))
            .findFirst()
            .orElse(parts.get(parts.size() - 1));
    List<JsonNode> own = parts(List.of(definition));
    return builder.struct(
        definition, () -> declaration(definition, "object"), () -> fields(own), () -> others(own));
  }

  private Declaration declaration(JsonNode schema, String kind) {
    String title = schema.path("title").textValue();
    String name = title != null ? title : definitionNames.getOrDefault(schema, "");
    return new Declaration(
        "",
        name,
        title != null ? title : kind,
        List.of(),
        schema.path("description").textValue(),
        Map.of());
  }

  private List<FieldView> fields(List<JsonNode> parts) {
    Map<String, List<JsonNode>> properties = new LinkedHashMap<>();
    Set<String> required = new LinkedHashSet<>();
    for (JsonNode part : parts) {
      part.path("properties")
          .forEachEntry(
              (name, schema) ->
                  properties.computeIfAbsent(name, unused -> new ArrayList<>()).add(schema));
      part.path("required").forEach(name -> required.add(name.asText()));
    }
    required.forEach(name -> properties.putIfAbsent(name, List.of()));
    List<FieldView> fields = new ArrayList<>();
    properties.forEach(
        (name, schemas) -> fields.add(field(name, schemas, required.contains(name))));
    return fields;
  }

  private FieldView field(String name, List<JsonNode> schemas, boolean required) {
    List<JsonNode> parts = parts(schemas);
    TypeView type = schemas.size() == 1 ? type(schemas.get(0)) : type(parts);
    JsonNode byDefault = first(parts, "default");
    return new FieldView(
        name,
        null,
        List.of(),
        first(schemas, "description").textValue(),
        type,
        required,
        type.allowsNull() || (!required && byDefault.isMissingNode()),
        byDefault.isMissingNode() ? null : byDefault.toString(),
        null,
        JsonAttributes.of(references, schemas, required));
  }

  private @Nullable TypeView others(List<JsonNode> parts) {
    if (parts.stream().anyMatch(part -> !part.path("patternProperties").isEmpty())) {
      return ANY;
    }
    List<JsonNode> others = parts.stream().map(SchemaKeywords::others).toList();
    return others.contains(BooleanNode.FALSE)
        ? null
        : others.stream().filter(JsonNode::isObject).findFirst().map(this::type).orElse(ANY);
  }

  private static JsonNode first(List<JsonNode> parts, String keyword) {
    return parts.stream()
        .filter(part -> part.has(keyword))
        .findFirst()
        .map(part -> part.get(keyword))
        .orElse(MissingNode.getInstance());
  }

  private static boolean hasMembers(JsonNode schema) {
    return schema.has("properties") || schema.has("required");
  }
}
