package dev.carryover.avro.schema;

import static org.apache.avro.Schema.Type.DOUBLE;
import static org.apache.avro.Schema.Type.FIXED;
import static org.apache.avro.Schema.Type.FLOAT;
import static org.apache.avro.Schema.Type.INT;
import static org.apache.avro.Schema.Type.LONG;
import static org.apache.avro.Schema.Type.RECORD;

import dev.carryover.support.FieldName;
import dev.carryover.support.IdentityKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/** Questions about Avro types that Avro has no method for. */
public final class SchemaTypes {
  private static final List<Schema.Type> NUMBERS = List.of(INT, LONG, FLOAT, DOUBLE);

  private SchemaTypes() {}

  public static List<Schema> branches(Schema schema) {
    return schema.isUnion() ? schema.getTypes() : List.of(schema);
  }

  public static boolean sameName(@Nullable Schema one, Schema other) {
    return one != null && one.getFullName().equals(other.getFullName());
  }

  public static boolean isNamed(Schema schema) {
    return schema.getType() == RECORD
        || schema.getType() == Schema.Type.ENUM
        || schema.getType() == FIXED;
  }

  /** Whether the first is a number type that the second is promoted to. */
  public static boolean isWider(Schema one, Schema other) {
    return NUMBERS.contains(other.getType())
        && NUMBERS.indexOf(one.getType()) > NUMBERS.indexOf(other.getType());
  }

  public static List<FieldName> names(List<Field> fields) {
    return fields.stream().map(field -> new FieldName(field.name(), field.aliases())).toList();
  }

  /**
   * The field's name, with the names of the field that it is known to pair with as more aliases.
   */
  public static FieldName nameOf(Field field, @Nullable Field partner) {
    List<String> aliases = new ArrayList<>();
    if (partner != null) {
      aliases.add(partner.name());
      aliases.addAll(partner.aliases());
    }
    aliases.addAll(field.aliases());
    return new FieldName(field.name(), aliases);
  }

  /** Whether bytes written with the first schema mean the same under the second. */
  public static boolean sameEncoding(Schema from, Schema to) {
    return sameEncoding(from, to, new HashSet<>());
  }

  private static boolean sameEncoding(Schema from, Schema to, Set<IdentityKey> assumed) {
    if (from == to || !assumed.add(new IdentityKey(from, to))) {
      return true;
    }
    if (from.getType() != to.getType()
        || !Objects.equals(LogicalCodec.of(from), LogicalCodec.of(to))) {
      return false;
    }
    return switch (from.getType()) {
      case ARRAY -> sameEncoding(from.getElementType(), to.getElementType(), assumed);
      case MAP -> sameEncoding(from.getValueType(), to.getValueType(), assumed);
      case FIXED -> from.getFixedSize() == to.getFixedSize();
      case ENUM -> Collections.indexOfSubList(to.getEnumSymbols(), from.getEnumSymbols()) == 0;
      case UNION -> {
        boolean same = from.getTypes().size() <= to.getTypes().size();
        for (int i = 0; same && i < from.getTypes().size(); i++) {
          Schema branch = from.getTypes().get(i);
          same =
              sameName(branch, to.getTypes().get(i))
                  && sameEncoding(branch, to.getTypes().get(i), assumed);
        }
        yield same;
      }
      case RECORD ->
          from.getFields().size() == to.getFields().size()
              && from.getFields().stream()
                  .allMatch(
                      field -> {
                        Field partner = to.getFields().get(field.pos());
                        return field.name().equals(partner.name())
                            && sameEncoding(field.schema(), partner.schema(), assumed);
                      });
      default -> true;
    };
  }

  /** A type's name for a message. */
  public static String describe(Schema schema) {
    if (schema.isUnion()) {
      return schema.getTypes().stream()
          .map(SchemaTypes::describe)
          .collect(Collectors.joining(", ", "[", "]"));
    }
    String name =
        isNamed(schema)
            ? schema.getType().getName() + " " + schema.getFullName()
            : schema.getName();
    if (schema.getType() == FIXED) {
      name += " of " + schema.getFixedSize() + " bytes";
    }
    String meaning =
        schema.getLogicalType() != null
            ? schema.getLogicalType().getName()
            : isNamed(schema) ? null : schema.getProp(ConnectTypes.NAME);
    return meaning == null ? name : name + " (" + meaning + ")";
  }

  /** The records that a type is, or that its unions, lists and maps hold. */
  public static Stream<Schema> recordsIn(Schema type) {
    return switch (type.getType()) {
      case RECORD -> Stream.of(type);
      case UNION -> type.getTypes().stream().flatMap(SchemaTypes::recordsIn);
      case ARRAY -> recordsIn(type.getElementType());
      case MAP -> recordsIn(type.getValueType());
      default -> Stream.empty();
    };
  }

  /** The record's field that has this name only as an alias, or null. */
  public static @Nullable Field renamedFrom(Schema record, String name) {
    return record.getField(name) != null
        ? null
        : record.getFields().stream()
            .filter(field -> field.aliases().contains(name))
            .findFirst()
            .orElse(null);
  }

  /** The schema and every type in it, with each named one once. Equal schemas give one order. */
  public static List<Schema> within(Schema schema) {
    List<Schema> found = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Deque<Schema> open = new ArrayDeque<>(List.of(schema));
    while (!open.isEmpty()) {
      Schema type = open.remove();
      if (!isNamed(type) || names.add(type.getFullName())) {
        found.add(type);
        switch (type.getType()) {
          case RECORD -> type.getFields().forEach(field -> open.add(field.schema()));
          case UNION -> open.addAll(type.getTypes());
          case ARRAY -> open.add(type.getElementType());
          case MAP -> open.add(type.getValueType());
          default -> {}
        }
      }
    }
    return found;
  }
}
