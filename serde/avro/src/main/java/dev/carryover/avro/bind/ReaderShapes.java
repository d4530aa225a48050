package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.SchemaTypes;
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
public final class ReaderShapes {
  private ReaderShapes() {}

  /** Whether the type's values take their schema from elsewhere. */
  public static boolean isGeneric(Class<?> type) {
    return type == Object.class
        || type == List.class
        || type == Collection.class
        || type == Map.class
        || (GenericContainer.class.isAssignableFrom(type)
            && !GeneratedClasses.isGenerated(type)
            && !SpecificRecord.class.isAssignableFrom(type));
  }

  public static AvroShape of(Schema writer, Decoder.Options options) {
    Class<?> type = options.type();
    if (type != null && !isGeneric(type)) {
      return DerivedShapes.of(type, options.types());
    }
    Schema schema = options.schema() instanceof AvroSchema reader ? reader.schema : writer;
    AvroShape generic =
        options.logicalTypes() ? SchemaShapes.generic(schema) : SchemaShapes.unconverted(schema);
    if (type != null) {
      return only(type, generic);
    }
    List<AvroShape> alternatives = new ArrayList<>();
    for (Schema branch : SchemaTypes.branches(writer)) {
      AvroShape typed = typed(branch, options);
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
    List<AvroShape> classes = List.copyOf(alternatives);
    generic.alternatives().stream()
        .filter(
            each ->
                classes.stream()
                    .noneMatch(
                        typed -> SchemaResolution.reader(each.schema(), typed, false) != null))
        .forEach(alternatives::add);
    return new AvroUnion(writer, AvroShape.Kind.GENERIC, alternatives);
  }

  private static @Nullable AvroShape typed(Schema branch, Decoder.Options options) {
    if (branch.getType() != Schema.Type.RECORD) {
      return null;
    }
    List<AvroShape> candidates =
        options.candidates().apply(branch.getFullName()).stream()
            .flatMap(type -> DerivedShapes.of(type, options.types()).alternatives().stream())
            .toList();
    return SchemaResolution.reader(
        branch, new AvroUnion(branch, AvroShape.Kind.DERIVED, candidates), false);
  }

  /** Leaves out the branches whose values the caller would fail to cast. */
  private static AvroShape only(Class<?> type, AvroShape generic) {
    List<AvroShape> fitting =
        generic.alternatives().stream()
            .filter(each -> each.isNull() || type.isAssignableFrom(classOf(each)))
            .toList();
    if (fitting.isEmpty()) {
      throw new Fault(
          SchemaTypes.describe(generic.schema()) + " cannot be read as " + type.getSimpleName());
    }
    return fitting.size() == generic.alternatives().size()
        ? generic
        : new AvroUnion(
            Schema.createUnion(fitting.stream().map(AvroShape::schema).toList()),
            generic.kind(),
            fitting);
  }

  private static Class<?> classOf(AvroShape shape) {
    return switch (shape.schema().getType()) {
      case RECORD -> GenericData.Record.class;
      case ENUM -> GenericData.EnumSymbol.class;
      case FIXED -> GenericData.Fixed.class;
      case ARRAY -> GenericData.Array.class;
      case MAP -> Map.class;
      default -> Object.class;
    };
  }

  /** At the top, Confluent's deserializer gives a String and a byte[]. */
  private static AvroShape asConfluent(AvroShape shape) {
    if (shape instanceof AvroScalar scalar
        && scalar.adapter() == null
        && (scalar.form() == Form.UTF8 || scalar.form() == Form.BUFFER)) {
      return new AvroScalar(
          scalar.schema(),
          scalar.kind(),
          scalar.form() == Form.UTF8 ? Form.STRING : Form.BYTE_ARRAY);
    }
    return shape;
  }
}
