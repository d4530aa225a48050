package dev.carryover.cli.parquet;

import dev.carryover.schema.FieldView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/**
 * A place in the file's schema, with each shape that values have there. Parquet has no unions, so
 * several shapes become a group with a field for each, of which a row sets one.
 */
final class Column {
  sealed interface Shape {
    Type type(String name, Repetition repetition);
  }

  /** A shape, and its name if the column has several. */
  record Member(String label, Shape shape) {}

  final String name;
  final List<Member> members = new ArrayList<>();

  /** Whether records of different names are different things here, as in a union. */
  boolean isChoice;

  Column(String name) {
    this.name = name;
  }

  /** Adds a shape under a label that no other has, and gives its position. */
  int add(String wanted, Shape shape) {
    // Most query engines ignore case.
    Predicate<String> isTaken =
        label -> members.stream().anyMatch(each -> each.label.equalsIgnoreCase(label));
    String label = wanted;
    for (int i = 2; isTaken.test(label); i++) {
      label = wanted + "_" + i;
    }
    members.add(new Member(label, shape));
    return members.size() - 1;
  }

  Type type(Repetition repetition) {
    if (members.size() == 1) {
      return members.get(0).shape.type(name, repetition);
    }
    return group(
        name,
        repetition,
        members.stream().map(each -> each.shape.type(each.label, Repetition.OPTIONAL)).toList());
  }

  /** Parquet has no empty groups. A boolean says whether there is a value. */
  private static Type group(String name, Repetition repetition, List<Type> fields) {
    return fields.isEmpty()
        ? Primitive.BOOLEAN.type(name, repetition)
        : Types.buildGroup(repetition).addFields(fields.toArray(Type[]::new)).named(name);
  }

  static final class Leaf implements Shape {
    Primitive primitive;

    Leaf(Primitive primitive) {
      this.primitive = primitive;
    }

    @Override
    public Type type(String name, Repetition repetition) {
      return primitive.type(name, repetition);
    }
  }

  /** A record's fields, with the names and aliases that its versions gave the record. */
  record Struct(Set<String> names, List<Field> fields) implements Shape {
    @Override
    public Type type(String name, Repetition repetition) {
      return group(
          name,
          repetition,
          fields.stream().map(each -> each.column.type(Repetition.OPTIONAL)).toList());
    }
  }

  /** A struct's column, and the field of each version that is in it. */
  record Field(Column column, List<FieldView> versions) {}

  record ListOf(Column element) implements Shape {
    @Override
    public Type type(String name, Repetition repetition) {
      return Types.buildGroup(repetition)
          .as(LogicalTypeAnnotation.listType())
          .addField(group("list", Repetition.REPEATED, List.of(element.type(Repetition.OPTIONAL))))
          .named(name);
    }
  }

  record MapOf(Column key, Column value) implements Shape {
    @Override
    public Type type(String name, Repetition repetition) {
      List<Type> entry = List.of(key.type(Repetition.REQUIRED), value.type(Repetition.OPTIONAL));
      return Types.buildGroup(repetition)
          .as(LogicalTypeAnnotation.mapType())
          .addField(group("key_value", Repetition.REPEATED, entry))
          .named(name);
    }
  }
}
