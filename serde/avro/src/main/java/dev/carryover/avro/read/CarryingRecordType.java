package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.AvroUnion;
import dev.carryover.avro.bind.ExtendedSchema;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaCopies;
import dev.carryover.avro.schema.SchemaTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link CarryingRecord}s of one writer and reader share.
 *
 * @param schema the reader's fields, then those that only the writer has
 * @param known the reader's schema
 * @param witness the position that holds the {@code marker}; see {@link ExtendedSchema}
 * @param isEager whether the writer's fields are decoded at once, because none can hold a marker
 * @param rest reads the writer's fields
 */
record CarryingRecordType(
    Schema schema,
    Schema known,
    int knownCount,
    int witness,
    @Nullable Object marker,
    boolean isEager,
    ExactReader rest) {

  /** Called by generated code. */
  Object create(AvroSpan span) {
    return new CarryingRecord(this, span);
  }

  /** This type for records of an equal schema. */
  CarryingRecordType under(Schema equal) {
    return new CarryingRecordType(equal, known, knownCount, witness, marker, isEager, rest);
  }

  /** Gives the layout of each generic record its type. */
  static void attach(AvroLayouts layouts, AvroSchema writer, Schema reader) {
    WriterOnlyTypes types = new WriterOnlyTypes(reader);
    List<AvroLayout> wider = new ArrayList<>();
    for (AvroLayout layout : layouts.all()) {
      AvroRecord shape = AvroLayouts.shapeOf(layout);
      if (shape.type == null) {
        Schema known = shape.schema();
        boolean same = known.equals(layout.wire);
        layout.genericType =
            of(layout, types, same ? known : SchemaCopies.recordLike(known, known.getNamespace()));
        if (!same) {
          wider.add(layout);
        }
      }
    }
    // Fields come second, because these types may hold each other.
    for (AvroLayout layout : wider) {
      CarryingRecordType genericType = Objects.requireNonNull(layout.genericType);
      genericType.schema.setFields(fields(layouts, layout, types));
      new ExtendedSchema(
              writer, layout.wire, genericType.known, genericType.witness, genericType.marker)
          .describe(genericType.schema);
    }
  }

  private static CarryingRecordType of(AvroLayout layout, WriterOnlyTypes types, Schema schema) {
    Schema known = AvroLayouts.shapeOf(layout).schema();
    int knownCount = known.getFields().size();
    List<Field> unknown = layout.unknown;
    Set<String> read = new HashSet<>();
    layout.wire.getFields().forEach(field -> read.add(field.name()));
    unknown.forEach(field -> read.remove(field.name()));
    ExactReader rest =
        unknown.isEmpty() ? layout.exact : new ExactReader(types.of(layout.wire), read);
    int required = -1;
    for (int i = 0; i < unknown.size(); i++) {
      Object marker = markerFor(unknown.get(i).schema());
      if (marker != null) {
        return new CarryingRecordType(
            schema, known, knownCount, knownCount + i, marker, false, rest);
      }
      required = unknown.get(i).schema().isNullable() ? required : knownCount + i;
    }
    // Null is a marker too where it is no valid value. With neither, no field may stay undecoded.
    return new CarryingRecordType(
        schema, known, knownCount, required, null, required < 0 && !unknown.isEmpty(), rest);
  }

  /** A value of the type that Avro copies by reference, and that no application holds. */
  private static @Nullable Object markerFor(Schema type) {
    for (Schema branch : SchemaTypes.branches(type)) {
      Object marker =
          switch (branch.getType()) {
            case STRING -> "(not decoded)";
            case INT -> (Object) Integer.MIN_VALUE;
            case LONG -> (Object) Long.MIN_VALUE;
            case FLOAT -> (Object) Float.NaN;
            case DOUBLE -> (Object) Double.NaN;
            default -> null;
          };
      if (marker != null) {
        return marker;
      }
    }
    return null;
  }

  private static List<Field> fields(
      AvroLayouts layouts, AvroLayout layout, WriterOnlyTypes writerTypes) {
    List<AvroMember> members = AvroLayouts.shapeOf(layout).members();
    List<Schema> types =
        new ArrayList<>(members.stream().map(member -> member.field().schema()).toList());
    for (int i = 0; i < layout.readers.length; i++) {
      AvroMember member = layout.readers[i];
      if (member != null) {
        types.set(
            member.field().pos(),
            typeOf(layouts, layout.wire.getFields().get(i).schema(), member.shape()));
      }
    }
    List<Field> fields = new ArrayList<>();
    members.forEach(
        member -> fields.add(FieldDefaults.retyped(member.field(), types.get(fields.size()))));
    layout.unknown.forEach(
        field -> fields.add(FieldDefaults.retyped(field, writerTypes.of(field.schema()))));
    return fields;
  }

  private static Schema typeOf(AvroLayouts layouts, Schema wire, AvroShape shape) {
    if (!shape.holdsRecords()) {
      return shape.schema();
    }
    boolean mayRename = SchemaResolution.mayRename(wire, shape);
    List<Schema> types = new ArrayList<>();
    for (AvroShape alternative : shape.alternatives()) {
      types.add(
          SchemaTypes.branches(wire).stream()
              .filter(branch -> SchemaResolution.reader(branch, shape, mayRename) == alternative)
              .map(branch -> branchOf(layouts, branch, alternative))
              .findFirst()
              .orElse(alternative.schema()));
    }
    return shape instanceof AvroUnion ? Schema.createUnion(types) : types.get(0);
  }

  private static Schema branchOf(AvroLayouts layouts, Schema wire, AvroShape shape) {
    if (shape instanceof AvroRecord record) {
      return Objects.requireNonNull(layouts.of(wire, record).genericType).schema;
    }
    if (shape instanceof AvroArray list) {
      return SchemaCopies.withProperties(
          Schema.createArray(typeOf(layouts, wire.getElementType(), list.element())),
          list.schema());
    }
    if (shape instanceof AvroMap map) {
      return SchemaCopies.withProperties(
          Schema.createMap(typeOf(layouts, wire.getValueType(), map.value())), map.schema());
    }
    return shape.schema();
  }
}
