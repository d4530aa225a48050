package dev.carryover.generator.asyncapi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.schema.Declaration;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.FixedView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Queue;
import java.util.regex.Pattern;

/**
 * Describes the types of one schema in AsyncAPI's own dialect of JSON Schema, which is the only one
 * that every AsyncAPI tool reads. Each record and enum is a component.
 */
final class PayloadSchemas {
  private static final Pattern NOT_IN_KEYS = Pattern.compile("[^\\w.-]");

  private final ObjectNode components;
  private final String prefix;
  private final IdentityHashMap<TypeView, String> keys = new IdentityHashMap<>();
  private final Queue<Runnable> pending = new ArrayDeque<>();

  /** Two subjects may each have a type of one name, so the prefix goes in front of it. */
  PayloadSchemas(ObjectNode components, String prefix) {
    this.components = components;
    this.prefix = prefix;
  }

  /** The name in the characters that a key may have, and numbered if it is taken. */
  static String freeKey(ObjectNode map, String name) {
    String plain = NOT_IN_KEYS.matcher(name).replaceAll("_");
    String key = plain;
    for (int i = map.size(); map.has(key); i++) {
      key = plain + "_" + i;
    }
    return key;
  }

  ObjectNode describe(TypeView type) {
    ObjectNode out = components.objectNode();
    if (type instanceof ScalarView scalar) {
      return scalar(scalar, out);
    } else if (type instanceof FixedView) {
      return out.put("type", "string").put("format", "binary");
    } else if (type instanceof NullableView orNull) {
      out.putArray("anyOf").add(describe(orNull.type())).addObject().put("type", "null");
    } else if (type instanceof ListView list) {
      out.put("type", "array").set("items", describe(list.element()));
      return list.isSet() ? out.put("uniqueItems", true) : out;
    } else if (type instanceof MapView map) {
      out.put("type", "object").set("additionalProperties", describe(map.value()));
    } else if (!(type instanceof AnyView)) {
      out.put("$ref", "#/components/schemas/" + keys.computeIfAbsent(type, this::declare));
    }
    return out;
  }

  /** Fills in the components. They wait for this, so that a type can hold itself. */
  void finish() {
    while (!pending.isEmpty()) {
      pending.remove().run();
    }
  }

  private String declare(TypeView type) {
    Declaration declared = type instanceof NamedView named ? named.declaration() : null;
    String name = declared == null ? "" : declared.name();
    String key = freeKey(components, name.isEmpty() ? prefix : prefix + "." + name);
    ObjectNode out = components.putObject(key);
    if (!name.isEmpty()) {
      out.put("title", name);
    }
    if (declared != null && declared.doc() != null) {
      out.put("description", declared.doc());
    }
    pending.add(() -> define(type, out));
    return key;
  }

  private void define(TypeView type, ObjectNode out) {
    if (type instanceof StructView struct) {
      record(struct, out);
    } else if (type instanceof EnumView symbols && !symbols.symbols().isEmpty()) {
      ArrayNode names = out.put("type", "string").putArray("enum");
      symbols.symbols().stream().map(EnumView.Symbol::name).distinct().forEach(names::add);
    } else if (type instanceof UnionView union && !union.members().isEmpty()) {
      out.putArray("anyOf").addAll(union.members().stream().map(this::describe).toList());
      if (union.common() != null) {
        out.putArray("allOf").add(describe(union.common()));
      }
    } else {
      out.putObject("not"); // It has no values.
    }
  }

  private void record(StructView struct, ObjectNode out) {
    ObjectNode properties = out.put("type", "object").putObject("properties");
    for (FieldView field : struct.fields()) {
      ObjectNode described = describe(field.type());
      if (described.has("$ref") && (field.doc() != null || field.number() != null)) {
        // What stands beside a reference is ignored.
        described = out.objectNode().set("allOf", out.arrayNode().add(described));
      }
      if (field.doc() != null) {
        described.put("description", field.doc());
      }
      if (field.number() != null) {
        described.put("x-field-number", field.number());
      }
      if (field.name().equals("$ref")) {
        out.putObject("patternProperties").set("^\\$ref$", described);
      } else {
        properties.set(field.name(), described);
      }
      if (field.required()) {
        out.withArrayProperty("required").add(field.name());
      }
    }
    TypeView others = struct.others();
    if (others != null && !(others instanceof AnyView)) {
      out.set("additionalProperties", describe(others));
    }
  }

  private static ObjectNode scalar(ScalarView scalar, ObjectNode out) {
    String unsigned = scalar.unsigned() ? "u" : "";
    return switch (scalar.kind()) {
      case BOOLEAN -> out.put("type", "boolean");
      case BYTE, SHORT, INT -> out.put("type", "integer").put("format", unsigned + "int32");
      case LONG -> out.put("type", "integer").put("format", unsigned + "int64");
      case BIG_INTEGER -> out.put("type", "integer");
      case FLOAT -> out.put("type", "number").put("format", "float");
      case DOUBLE -> out.put("type", "number").put("format", "double");
      case BIG_DECIMAL -> out.put("type", "number");
      case BYTES -> out.put("type", "string").put("format", "binary");
      case INSTANT, OFFSET_DATE_TIME -> out.put("type", "string").put("format", "date-time");
      case LOCAL_DATE -> out.put("type", "string").put("format", "date");
      case OFFSET_TIME -> out.put("type", "string").put("format", "time");
      case STRING -> out.put("type", "string");
      default ->
          out.put("type", "string")
              .put("format", scalar.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'));
    };
  }
}
