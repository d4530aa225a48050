package dev.carryover.avro;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.jspecify.annotations.Nullable;

/** A Java type together with the Avro schema that it stands for. */
sealed interface Shape
    permits RecordShape,
        Shape.Scalar,
        Shape.Symbols,
        Shape.Sequence,
        Shape.Dictionary,
        Shape.Choice {
  enum Kind {
    /** Avro's generic values. */
    GENERIC,
    /** Classes generated from a schema. */
    GENERATED,
    /** Plain Java, whose schema is derived and which adapts to its writer's where that is exact. */
    DERIVED
  }

  Schema schema();

  Kind kind();

  /** Whether a value that is not null is of this shape, for choosing among a union's. */
  boolean accepts(Object value);

  /** The members of a union, or this shape alone. */
  default List<Shape> alternatives() {
    return List.of(this);
  }

  default boolean isNull() {
    return schema().getType() == Schema.Type.NULL;
  }

  default boolean holdsRecords() {
    return false;
  }

  /** How a scalar looks in Java. */
  enum Form {
    PRIMITIVE,
    UTF8,
    STRING,
    BUFFER,
    BYTE_ARRAY,
    FIXED,
    /** The Java type of the schema's {@link Logical} type. */
    LOGICAL
  }

  /** One more conversion, to and from a class of the application's. */
  record Adapter(Class<?> type, UnaryOperator<Object> fromForm, UnaryOperator<Object> toForm) {}

  /**
   * Anything without parts, other than an enum.
   *
   * @param guessed whether the schema's unit or scale is only a default, which the type lacks
   */
  record Scalar(
      Schema schema,
      Kind kind,
      Form form,
      @Nullable Logical logical,
      boolean guessed,
      @Nullable Adapter adapter)
      implements Shape {
    Scalar(Schema schema, Kind kind, Form form) {
      this(schema, kind, form, Logical.of(schema), false, null);
    }

    Scalar adapted(Class<?> type, UnaryOperator<Object> fromForm, UnaryOperator<Object> toForm) {
      return new Scalar(schema, kind, form, logical, guessed, new Adapter(type, fromForm, toForm));
    }

    @Override
    public boolean accepts(Object value) {
      if (adapter != null) {
        return adapter.type().isInstance(value);
      }
      return (logical != null && logical.type().isInstance(value))
          || switch (schema.getType()) {
            case BOOLEAN -> value instanceof Boolean;
            case INT -> value instanceof Integer;
            case LONG -> value instanceof Long;
            case FLOAT -> value instanceof Float;
            case DOUBLE -> value instanceof Double;
            case STRING -> value instanceof CharSequence;
            case BYTES -> value instanceof ByteBuffer || value instanceof byte[];
            case FIXED ->
                value instanceof GenericFixed fixed && Pairing.sameName(fixed.getSchema(), schema);
            default -> false;
          };
    }
  }

  /** An enum, with a constant for each symbol. */
  record Symbols(Schema schema, Kind kind, List<?> constants, @Nullable Class<?> type)
      implements Shape {
    @Override
    public boolean accepts(Object value) {
      return type != null
          ? type.isInstance(value)
          : value instanceof GenericEnumSymbol<?> symbol
              && Pairing.sameName(symbol.getSchema(), schema);
    }
  }

  record Sequence(Schema schema, Kind kind, Shape element) implements Shape {
    @Override
    public boolean accepts(Object value) {
      return value instanceof Collection;
    }

    @Override
    public boolean holdsRecords() {
      return element.holdsRecords();
    }
  }

  record Dictionary(Schema schema, Kind kind, Scalar key, Shape value) implements Shape {
    @Override
    public boolean accepts(Object candidate) {
      return candidate instanceof Map;
    }

    @Override
    public boolean holdsRecords() {
      return value.holdsRecords();
    }
  }

  /** A union. Its schema leaves out the record, if any, that stands for unknown branches. */
  record Choice(Schema schema, Kind kind, List<Shape> alternatives) implements Shape {
    @Override
    public boolean accepts(Object value) {
      return alternativeFor(value) != null;
    }

    @Nullable Shape alternativeFor(Object value) {
      for (Shape alternative : alternatives) {
        if (alternative.accepts(value)) {
          return alternative;
        }
      }
      return null;
    }

    @Override
    public boolean holdsRecords() {
      return alternatives.stream().anyMatch(Shape::holdsRecords);
    }
  }
}
