package dev.carryover.cli.format.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.SchemaFile;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.idl.IdlFile;
import org.apache.avro.idl.IdlReader;
import org.jspecify.annotations.Nullable;

/** Makes an Avro schema self-contained, as a serializer registers it. */
final class AvroFiles {
  private static final Set<String> NAMED = Set.of("record", "error", "enum", "fixed");
  private static final Set<String> PRIMITIVES =
      Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

  private static final String CHOOSE = "Name one with --type, or with --key-type for a key.";

  private record Definition(Path file, ObjectNode json, boolean isTopLevel) {}

  private final SchemaFile source;
  private final Set<String> own = new HashSet<>();
  private final Set<String> spelledOut = new HashSet<>();
  private @Nullable Map<String, List<Definition>> nearby;

  AvroFiles(SchemaFile source) {
    this.source = source;
  }

  /** Whether it is what no JSON Schema can be. */
  static boolean isAvro(JsonNode schema) {
    return schema.isArray() || isDefinition(schema);
  }

  /** The wanted type, or the {@code schema} declaration, or the one record that no other uses. */
  static SchemaText fromIdl(Path file, String text, @Nullable String wanted) {
    IdlFile idl;
    try {
      idl = new IdlReader().parse(file.toAbsolutePath().toUri().resolve("."), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (wanted != null) {
      return new SchemaText(AvroTool.TYPE, named(file, idl.getNamedSchemas(), wanted).toString());
    } else if (idl.getMainSchema() != null) {
      return new SchemaText(AvroTool.TYPE, idl.getMainSchema().toString());
    }
    List<Schema> records =
        idl.getNamedSchemas().values().stream()
            .filter(type -> type.getType() == Schema.Type.RECORD)
            .toList();
    List<Schema> roots = new ArrayList<>(records);
    for (Schema record : records) {
      Map<String, List<Definition>> used = new HashMap<>();
      collect(file, SchemaFile.json(file, record.toString()), "", true, used);
      roots.removeIf(other -> !other.equals(record) && used.containsKey(other.getFullName()));
    }
    if (roots.size() != 1) {
      throw new Failure(
              "%s has no single top-level record: %s"
                  .formatted(file, roots.stream().map(Schema::getName).toList()))
          .advising(CHOOSE);
    }
    return new SchemaText(AvroTool.TYPE, roots.get(0).toString());
  }

  /** By its full name or, if only one type has it, by its simple name. */
  private static Schema named(Path file, Map<String, Schema> types, String wanted) {
    List<Schema> found =
        types.containsKey(wanted)
            ? List.of(types.get(wanted))
            : types.values().stream().filter(type -> type.getName().equals(wanted)).toList();
    if (found.size() != 1) {
      throw new Failure("%s has no single type %s: %s".formatted(file, wanted, types.keySet()))
          .advising(CHOOSE);
    }
    return found.get(0);
  }

  /** Spells out, at its first use, each type that a neighbouring .avsc file defines. */
  SchemaText fromJson() {
    Path file = source.path();
    JsonNode schema = source.json();
    Map<String, List<Definition>> defined = new HashMap<>();
    collect(file, schema.deepCopy(), "", true, defined);
    own.addAll(defined.keySet());
    JsonNode whole = complete(file, schema, "");
    return new SchemaText(AvroTool.TYPE, nearby == null ? source.text() : whole.toString());
  }

  private JsonNode complete(Path file, JsonNode type, String namespace) {
    if (type.isTextual()) {
      String name = type.textValue();
      String full = qualified(name, namespace);
      boolean known =
          PRIMITIVES.contains(name)
              || own.contains(full)
              || own.contains(name)
              || spelledOut.contains(full);
      return known ? type : complete(file, neighbour(file, full, name), namespace);
    }
    if (type instanceof ArrayNode union) {
      for (int i = 0; i < union.size(); i++) {
        union.set(i, complete(file, union.get(i), namespace));
      }
    } else if (type instanceof ObjectNode object) {
      String inner = namespace;
      if (isDefinition(object)) {
        String name = fullName(object, namespace);
        if (!spelledOut.add(name) && !own.contains(name)) {
          return new TextNode(name);
        }
        inner = namespaceOf(name);
      }
      for (JsonNode field : object.path("fields")) {
        if (field instanceof ObjectNode typed && typed.has("type")) {
          typed.set("type", complete(file, typed.get("type"), inner));
        }
      }
      String part = part(object);
      if (object.has(part)) {
        object.set(part, complete(file, object.get(part), inner));
      }
    }
    return type;
  }

  private JsonNode neighbour(Path user, String fullName, String asWritten) {
    if (nearby == null) {
      Map<String, List<Definition>> all = new HashMap<>();
      source.neighbours("avsc").forEach((file, schema) -> collect(file, schema, "", true, all));
      nearby = all;
    }
    List<Definition> found =
        nearby.getOrDefault(fullName, nearby.getOrDefault(asWritten, List.of()));
    if (found.stream().anyMatch(Definition::isTopLevel)) {
      found = found.stream().filter(Definition::isTopLevel).toList();
    }
    if (found.isEmpty()) {
      throw new Failure(
              "%s uses the type %s, which no .avsc file beside it defines"
                  .formatted(user, fullName))
          .advising("Correct the name, or name the folder that has it with --import-path.");
    }
    if (found.stream().map(Definition::json).distinct().count() > 1) {
      throw new Failure(
              "%s uses the type %s, which these files define differently: %s"
                  .formatted(user, fullName, found.stream().map(Definition::file).toList()))
          .advising("Keep each version's files in a folder of their own.");
    }
    return found.get(0).json().deepCopy();
  }

  /** Finds the named types, and gives each its namespace so that it can stand anywhere. */
  private static void collect(
      Path file, JsonNode type, String namespace, boolean top, Map<String, List<Definition>> into) {
    if (type.isArray()) {
      type.forEach(branch -> collect(file, branch, namespace, top, into));
    } else if (type instanceof ObjectNode object) {
      String inner = namespace;
      if (isDefinition(object)) {
        String name = fullName(object, namespace);
        inner = namespaceOf(name);
        object.put("namespace", inner);
        into.computeIfAbsent(name, unused -> new ArrayList<>())
            .add(new Definition(file, object, top));
      }
      for (JsonNode field : object.path("fields")) {
        collect(file, field.path("type"), inner, false, into);
      }
      collect(file, object.path(part(object)), inner, false, into);
    }
  }

  private static String part(JsonNode type) {
    return type.path("type").asText().equals("map") ? "values" : "items";
  }

  private static boolean isDefinition(JsonNode type) {
    return NAMED.contains(type.path("type").asText());
  }

  private static String fullName(JsonNode definition, String enclosing) {
    return qualified(
        definition.path("name").asText(), definition.path("namespace").asText(enclosing));
  }

  private static String qualified(String name, String namespace) {
    return name.contains(".") || namespace.isEmpty() ? name : namespace + "." + name;
  }

  private static String namespaceOf(String fullName) {
    return fullName.substring(0, Math.max(0, fullName.lastIndexOf('.')));
  }
}
