package dev.carryover.avro.read;

import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaCopies;
import dev.carryover.avro.schema.SchemaTypes;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.avro.Schema;

/**
 * The types of the fields that a generic record has only from its writer. If the reader defines one
 * of them otherwise, it moves to a namespace of its own, since a schema has one type for each name.
 */
final class WriterOnlyTypes {
  private final Map<String, Schema> readers = new HashMap<>();
  private final Map<Schema, Schema> copies = new IdentityHashMap<>();

  WriterOnlyTypes(Schema reader) {
    SchemaTypes.within(reader).forEach(type -> readers.put(type.getFullName(), type));
  }

  /** A type with the same encoding and simple names. */
  Schema of(Schema type) {
    Schema known = copies.get(type);
    if (known != null) {
      return known;
    }
    Schema copy =
        switch (type.getType()) {
          case RECORD -> record(type);
          case ENUM ->
              SchemaCopies.enumLike(
                  type, namespaceOf(type), type.getEnumSymbols(), type.getEnumDefault());
          case FIXED -> SchemaCopies.fixedLike(type, namespaceOf(type));
          case UNION -> Schema.createUnion(type.getTypes().stream().map(this::of).toList());
          case ARRAY ->
              SchemaCopies.withProperties(Schema.createArray(of(type.getElementType())), type);
          case MAP -> SchemaCopies.withProperties(Schema.createMap(of(type.getValueType())), type);
          default -> type;
        };
    if (type.getType() == Schema.Type.FIXED && type.getLogicalType() != null) {
      type.getLogicalType().addToSchema(copy);
    }
    copies.put(type, copy);
    return copy;
  }

  private Schema record(Schema type) {
    Schema copy = SchemaCopies.recordLike(type, namespaceOf(type));
    copies.put(type, copy);
    copy.setFields(
        type.getFields().stream()
            .map(field -> FieldDefaults.retyped(field, of(field.schema())))
            .toList());
    return copy;
  }

  private String namespaceOf(Schema type) {
    Schema clash = readers.get(type.getFullName());
    String space = type.getNamespace() == null ? "" : type.getNamespace();
    return clash == null || !SchemaTypes.isNamed(clash) || clash.equals(type)
        ? space
        : space.isEmpty() ? "writer" : space + ".writer";
  }
}
