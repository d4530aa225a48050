package dev.carryover.avro;

import dev.carryover.spi.Decoder;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Chooses what a writer's schema is read into, from a deserializer's configuration. */
final class ReaderShapes {
  private ReaderShapes() {}

  /** Whether the type's values take their schema from elsewhere. */
  static boolean isGeneric(Class<?> type) {
    return type == Object.class
        || type == List.class
        || type == Collection.class
        || type == Map.class
        || (GenericContainer.class.isAssignableFrom(type)
            && !AvroFormat.isGenerated(type)
            && !SpecificRecord.class.isAssignableFrom(type));
  }

  static Shape of(Schema writer, Decoder.Options options) {
    Class<?> type = options.type();
    if (type != null && !isGeneric(type)) {
      return JavaShapes.of(type);
    }
    Schema schema = options.schema() instanceof AvroSchema reader ? reader.schema : writer;
    Shape generic =
        options.logicalTypes() ? SchemaShapes.generic(schema) : SchemaShapes.unconverted(schema);
    if (type != null) {
      return only(type, generic);
    }
    List<Shape> alternatives = new ArrayList<>();
    for (Schema branch : Pairing.branches(writer)) {
      Shape typed = typed(branch, options);
      if (typed != null) {
        alternatives.add(typed);
      }
    }
    if (alternatives.isEmpty()) {
      return asConfluent(generic);
    }
    if (!writer.isUnion()) {
      return alternatives.get(0);
    }
    List<Shape> classes = List.copyOf(alternatives);
    generic.alternatives().stream()
        .filter(
            each ->
                classes.stream()
                    .noneMatch(typed -> Pairing.reader(each.schema(), typed, false) != null))
        .forEach(alternatives::add);
    return new Shape.Choice(writer, Shape.Kind.GENERIC, alternatives);
  }

  private static @Nullable Shape typed(Schema branch, Decoder.Options options) {
    if (branch.getType() != Schema.Type.RECORD) {
      return null;
    }
    List<Shape> candidates =
        options.candidates().apply(branch.getFullName()).stream()
            .flatMap(type -> JavaShapes.of(type).alternatives().stream())
            .toList();
    return Pairing.reader(branch, new Shape.Choice(branch, Shape.Kind.DERIVED, candidates), false);
  }

  /** Leaves out the branches whose values the caller would fail to cast. */
  private static Shape only(Class<?> type, Shape generic) {
    List<Shape> fitting =
        generic.alternatives().stream()
            .filter(each -> each.isNull() || type.isAssignableFrom(classOf(each)))
            .toList();
    if (fitting.isEmpty()) {
      throw new Fault(
          Pairing.describe(generic.schema()) + " cannot be read as " + type.getSimpleName());
    }
    return fitting.size() == generic.alternatives().size()
        ? generic
        : new Shape.Choice(
            Schema.createUnion(fitting.stream().map(Shape::schema).toList()),
            generic.kind(),
            fitting);
  }

  private static Class<?> classOf(Shape shape) {
    return switch (shape.schema().getType()) {
      case RECORD -> GenericData.Record.class;
      case ENUM -> GenericData.EnumSymbol.class;
      case FIXED -> GenericData.Fixed.class;
      case ARRAY -> NumberList.class;
      case MAP -> Map.class;
      default -> Object.class;
    };
  }

  /** At the top, Confluent's deserializer gives a String and a byte[]. */
  private static Shape asConfluent(Shape shape) {
    if (shape instanceof Shape.Scalar scalar
        && (scalar.form() == Shape.Form.UTF8 || scalar.form() == Shape.Form.BUFFER)) {
      return new Shape.Scalar(
          scalar.schema(),
          scalar.kind(),
          scalar.form() == Shape.Form.UTF8 ? Shape.Form.STRING : Shape.Form.BYTE_ARRAY);
    }
    return shape;
  }
}
