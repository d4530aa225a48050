package dev.carryover.contract;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The part of a schema that every format can express. */
sealed interface Type {
  enum Text implements Type {
    NULLABLE,
    EMPTY_BY_DEFAULT,
    /** The only kind of field that cannot be left out. Proto3 has none, and takes it as empty. */
    REQUIRED
  }

  /** The enum {@code State}, numbered by position. The first symbol is its default. */
  record Symbols(List<String> names) implements Type {}

  record ListOf(Type element) implements Type {}

  record MapOf(Type element) implements Type {}

  record Field(int tag, String name, Type type, List<String> aliases) {
    Field(int tag, String name, Type type) {
      this(tag, name, type, List.of());
    }

    /** This field with another record in it, or in its list or map. */
    Field holding(Shape shape) {
      Type next =
          type instanceof ListOf
              ? new ListOf(shape)
              : type instanceof MapOf ? new MapOf(shape) : shape;
      return new Field(tag, name, next, aliases);
    }

    boolean answersTo(String other) {
      return name.equals(other) || aliases.contains(other);
    }
  }

  /** A record type in the namespace {@code shop}. Its values are maps from names to values. */
  record Shape(String name, List<Field> fields) implements Type {
    Shape(String name, Field... fields) {
      this(name, List.of(fields));
    }

    Shape plus(List<Field> more) {
      return new Shape(name, Stream.concat(fields.stream(), more.stream()).toList());
    }

    /** This type with each field changed, also in the records within it. */
    Shape withEach(BiFunction<Shape, Field, Field> change) {
      return new Shape(
          name, fields.stream().map(field -> change.apply(this, within(field, change))).toList());
    }

    private static Field within(Field field, BiFunction<Shape, Field, Field> change) {
      return field.type().element() instanceof Shape inner
          ? field.holding(inner.withEach(change))
          : field;
    }

    boolean has(int tag) {
      return fields.stream().anyMatch(field -> field.tag() == tag);
    }

    Field field(int tag) {
      return fields.stream().filter(field -> field.tag() == tag).findFirst().orElseThrow();
    }

    Field field(String name) {
      return fields.stream().filter(field -> field.name().equals(name)).findFirst().orElseThrow();
    }
  }

  /** The type less any list or map around it. */
  default Type element() {
    return this;
  }

  /** The records and enums that this type uses, itself first. */
  default List<Type> definitions() {
    if (element() instanceof Shape shape) {
      Stream<Type> within =
          shape.fields().stream().flatMap(field -> field.type().definitions().stream());
      return Stream.concat(Stream.of(shape), within).distinct().toList();
    }
    return element() instanceof Symbols symbols ? List.of(symbols) : List.of();
  }
}
