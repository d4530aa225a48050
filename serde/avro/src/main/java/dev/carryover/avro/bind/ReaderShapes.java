package dev.carryover.avro.bind;

import dev.carryover.CarryoverConfig;
import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.support.Shared;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.config.ConfigException;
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
    AvroShape shape = choose(writer, options);
    refuseEnvelope(writer, shape, options);
    return shape;
  }

  /** A subject may hold its events in a record's only field. A catch-all would hide them all. */
  private static void refuseEnvelope(Schema writer, AvroShape shape, Decoder.Options options) {
    if (writer.getType() != Schema.Type.RECORD
        || writer.getFields().size() != 1
        || !(SchemaResolution.reader(writer, shape, false) instanceof AvroRecord other)
        || !other.isFallback) {
      return;
    }
    List<Schema> events =
        SchemaTypes.branches(writer.getFields().get(0).schema()).stream()
            .filter(each -> each.getType() == Schema.Type.RECORD)
            .toList();
    // An unknown event may well hold one known event. It is the choice that makes an envelope.
    for (Schema event : events.size() > 1 ? events : List.<Schema>of()) {
      AvroShape read =
          options.type() == null
              ? classFor(event, options, true)
              : SchemaResolution.reader(event, shape, false);
      if (read instanceof AvroRecord known && !known.isFallback) {
        throw Fault.envelope(writer.getName(), event.getName(), Objects.requireNonNull(other.type));
      }
    }
  }

  private static AvroShape choose(Schema writer, Decoder.Options options) {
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
    AvroShape typed = withClasses(writer, generic, options, true);
    if (typed == null
        && options.specific() != null
        && writer.getType() == Schema.Type.RECORD
        && options.candidates().apply(writer.getFullName()).isEmpty()) {
      throw new ConfigException(
          "%s is true, but there is no generated class %s. To read such types as generic values, use %s"
              .formatted(
                  CarryoverConfig.SPECIFIC_AVRO_READER,
                  writer.getFullName(),
                  CarryoverConfig.TYPES));
    }
    return typed != null ? typed : asConfluent(generic);
  }

  /**
   * A {@link Shared} key for all that {@link #of} made the shape from, besides the writer's schema.
   */
  public static List<?> keyOf(AvroShape shape, Decoder.Options options) {
    return List.of(
        options.mode(),
        options.logicalTypes(),
        Shared.same(options.type()),
        Shared.same(options.schema() instanceof AvroSchema reader ? reader.schema : null),
        SchemaShapes.conversions(),
        shape.leaves().map(ReaderShapes::keyOfLeaf).toList());
  }

  private static Object keyOfLeaf(AvroShape leaf) {
    if (leaf instanceof AvroScalar scalar) {
      return Shared.same(scalar.adapter() == null ? null : scalar.adapter().type());
    }
    return leaf instanceof AvroEnum symbols
        ? List.of(Shared.same(symbols.type()), symbols.isPlaceless())
        : Shared.same(((AvroRecord) leaf).token());
  }

  /** The generic shape with classes for those named types that have one. Null if none has. */
  private static @Nullable AvroShape withClasses(
      Schema writer, AvroShape generic, Decoder.Options options, boolean isTop) {
    List<AvroShape> alternatives = new ArrayList<>();
    List<AvroShape> others = new ArrayList<>();
    for (Schema branch : SchemaTypes.branches(writer)) {
      AvroShape plain = SchemaResolution.reader(branch, generic, false);
      AvroShape typed =
          SchemaTypes.isNamed(branch)
              ? classFor(branch, options, isTop)
              : holdingClasses(branch, plain, options);
      if (typed != null) {
        alternatives.add(typed);
      } else if (plain != null) {
        others.add(plain);
      }
    }
    if (alternatives.isEmpty() || !writer.isUnion()) {
      return alternatives.isEmpty() ? null : alternatives.get(0);
    }
    boolean hasFallback = alternatives.stream().anyMatch(SchemaResolution::isFallback);
    others.stream().filter(each -> each.isNull() || !hasFallback).forEach(alternatives::add);
    return new AvroUnion(writer, AvroShape.Kind.GENERIC, alternatives);
  }

  private static @Nullable AvroShape holdingClasses(
      Schema branch, @Nullable AvroShape plain, Decoder.Options options) {
    if (plain instanceof AvroArray list) {
      AvroShape element = withClasses(branch.getElementType(), list.element(), options, false);
      return element == null ? null : new AvroArray(list.schema(), list.kind(), element);
    }
    if (plain instanceof AvroMap map) {
      AvroShape value = withClasses(branch.getValueType(), map.value(), options, false);
      return value == null ? null : new AvroMap(map.schema(), map.kind(), map.key(), value);
    }
    return null;
  }

  /** A listed class, else the generated one, else a listed fallback. */
  private static @Nullable AvroShape classFor(Schema type, Decoder.Options options, boolean isTop) {
    // Only generated classes can be written back from a generic list or map.
    boolean takesOwn = isTop && type.getType() == Schema.Type.RECORD;
    AvroShape found =
        among(
            options.candidates().apply(type.getFullName()).stream()
                .filter(
                    each ->
                        GeneratedClasses.isGenerated(each)
                            || (takesOwn && Formats.owning(each) == null)),
            type,
            options);
    if (options.specific() != null && (found == null || SchemaResolution.isFallback(found))) {
      AvroShape generated =
          among(options.specific().apply(type.getFullName()).stream(), type, options);
      found = generated != null ? generated : found;
    }
    return found instanceof AvroEnum symbols
            && options.mode() == Mode.CARRY
            && !options.drops().test(Objects.requireNonNull(symbols.type()))
        ? symbols.placeless()
        : found;
  }

  private static @Nullable AvroShape among(
      Stream<Class<?>> classes, Schema type, Decoder.Options options) {
    List<AvroShape> shapes =
        classes
            .flatMap(each -> DerivedShapes.of(each, options.types()).alternatives().stream())
            .toList();
    return SchemaResolution.reader(
        type, new AvroUnion(type, AvroShape.Kind.DERIVED, shapes), false);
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
