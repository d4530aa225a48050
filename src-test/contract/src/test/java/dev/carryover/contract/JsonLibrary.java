package dev.carryover.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Jackson reads and writes the syntax, and networknt's validator applies the schema. */
record JsonLibrary(ObjectMapper syntax) implements Library {
  private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final SchemaRegistry VALIDATORS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);

  @Override
  public SchemaText schema(Shape shape) {
    return new SchemaText("JSON", schemaOf(shape).toString());
  }

  private static ObjectNode schemaOf(Type type) {
    ObjectNode schema = JSON.createObjectNode();
    if (type instanceof Shape shape) {
      schema.put("title", shape.name()).put("type", "object").put("additionalProperties", false);
      ObjectNode properties = schema.putObject("properties");
      shape.fields().forEach(field -> properties.set(field.name(), schemaOf(field.type())));
      shape.fields().stream()
          .filter(field -> field.type() == Type.Text.REQUIRED)
          .forEach(field -> schema.withArrayProperty("required").add(field.name()));
    } else if (type instanceof Symbols symbols) {
      symbols.names().forEach(schema.put("type", "string").putArray("enum")::add);
    } else if (type instanceof ListOf) {
      schema.put("type", "array").set("items", schemaOf(type.element()));
    } else if (type instanceof MapOf) {
      schema.put("type", "object").set("additionalProperties", schemaOf(type.element()));
    } else {
      schema.put("type", "string");
    }
    return schema;
  }

  @Override
  public byte[] write(Shape shape, Map<String, ?> value) throws IOException {
    return syntax.writeValueAsBytes(value);
  }

  @Override
  public Object read(SchemaText writer, SchemaText reader, byte[] body) throws IOException {
    JsonNode tree = syntax.readTree(body);
    List<?> errors = SCHEMAS.computeIfAbsent(reader.text(), VALIDATORS::getSchema).validate(tree);
    if (!errors.isEmpty()) {
      throw new IOException(errors.toString());
    }
    // By way of text, so that MessagePack's bytes are Base64 as in JSON.
    return JSON.readValue(tree.toString(), Map.class);
  }

  @Override
  public List<List<List<String>>> fieldNames(SchemaText schema) throws IOException {
    return JSON.readTree(schema.text()).findValues("properties").stream()
        .flatMap(top -> Stream.concat(Stream.of(top), top.findValues("properties").stream()))
        .map(all -> all.properties().stream().map(one -> List.of(one.getKey())).toList())
        .toList();
  }
}
