package dev.carryover.avro;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.avro.RecordShape.Member;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a carrying generic record: the reader's fields, then those that only the writer
 * has. Avro's copies of the record share this schema object, and are recognised by it.
 */
record View(
    Schema schema,
    Schema known,
    int knownCount,
    int witness,
    @Nullable Object marker,
    boolean isEager,
    ExactReader rest) {
  private static final Cache<Schema, Lineage> LINEAGES =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /**
   * What a view was made from.
   *
   * <p>{@code GenericData.Record}'s copy constructor takes the slots of fields that are not decoded
   * yet, and nothing can stop it. So one such slot, the witness, holds a marker that survives the
   * copy, and a copy that still has it is refused.
   */
  record Lineage(
      AvroSchema writer,
      Schema wire,
      Schema known,
      int witness,
      @Nullable Object marker,
      AtomicReference<@Nullable Reading> ownReading) {
    /** The writer-only fields of a copy, as a place would hold them. */
    Span spanOf(IndexedRecord copy) {
      check(copy);
      // The original reading holds the view, so holding that would keep the view from being freed.
      Reading reading = ownReading.updateAndGet(made -> made != null ? made : newReading());
      IndexedRecord written = new GenericData.Record(wire);
      List<Field> fields = copy.getSchema().getFields();
      for (Field field : fields.subList(known.getFields().size(), fields.size())) {
        written.put(wire.getField(field.name()).pos(), copy.get(field.pos()));
      }
      return Span.ofCopy(reading, copy, written);
    }

    private Reading newReading() {
      SchemaText text = new SchemaText(writer.text().type(), wire.toString());
      return new Reading(
          wire == writer.schema ? writer : new AvroSchema(writer.format(), wire, text, null, null),
          SchemaShapes.generic(known),
          Mode.CARRY,
          any -> false);
    }

    /** Called by generated code. */
    void check(Object record) {
      if (witness >= 0 && ((IndexedRecord) record).get(witness) == marker) {
        throw new Fault(
            "the record lacks the fields that only its writer had. GenericData.Record's copy constructor"
                + " cannot see them; copy with GenericData.deepCopy or GenericRecordBuilder, and make a new record with the builder");
      }
    }
  }

  static @Nullable Lineage lineageOf(Schema schema) {
    return LINEAGES.getIfPresent(schema);
  }

  /** Called by generated code. */
  Object create(Span span) {
    return new CarryingRecord(this, span);
  }

  /** This view for records of an equal schema. */
  View under(Schema equal) {
    return new View(equal, known, knownCount, witness, marker, isEager, rest);
  }

  /** Gives each generic layout its view. */
  static void attach(Layouts layouts, AvroSchema writer, Schema reader) {
    WriterTypes types = new WriterTypes(reader);
    List<Layout> wider = new ArrayList<>();
    for (Layout layout : layouts.all()) {
      RecordShape shape = Layouts.shapeOf(layout);
      if (shape.type == null) {
        Schema known = shape.schema();
        boolean same = known.equals(layout.wire);
        layout.view =
            of(layout, types, same ? known : Rebuilt.recordLike(known, known.getNamespace()));
        if (!same) {
          wider.add(layout);
        }
      }
    }
    // Fields come second, because views may hold each other.
    for (Layout layout : wider) {
      View view = Objects.requireNonNull(layout.view);
      view.schema.setFields(fields(layouts, layout, types));
      LINEAGES.put(
          view.schema,
          new Lineage(
              writer, layout.wire, view.known, view.witness, view.marker, new AtomicReference<>()));
    }
  }

  private static View of(Layout layout, WriterTypes types, Schema schema) {
    Schema known = Layouts.shapeOf(layout).schema();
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
        return new View(schema, known, knownCount, knownCount + i, marker, false, rest);
      }
      required = unknown.get(i).schema().isNullable() ? required : knownCount + i;
    }
    // Null is a marker too where it is no valid value. With neither, no field may stay undecoded.
    return new View(
        schema, known, knownCount, required, null, required < 0 && !unknown.isEmpty(), rest);
  }

  /** A value of the type that Avro copies by reference, and that no application holds. */
  private static @Nullable Object markerFor(Schema type) {
    for (Schema branch : Pairing.branches(type)) {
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

  private static List<Field> fields(Layouts layouts, Layout layout, WriterTypes writerTypes) {
    List<Member> members = Layouts.shapeOf(layout).members();
    List<Schema> types =
        new ArrayList<>(members.stream().map(member -> member.field().schema()).toList());
    for (int i = 0; i < layout.readers.length; i++) {
      Member member = layout.readers[i];
      if (member != null) {
        types.set(
            member.field().pos(),
            typeOf(layouts, layout.wire.getFields().get(i).schema(), member.shape()));
      }
    }
    List<Field> fields = new ArrayList<>();
    members.forEach(
        member -> fields.add(Defaults.retyped(member.field(), types.get(fields.size()))));
    layout.unknown.forEach(
        field -> fields.add(Defaults.retyped(field, writerTypes.of(field.schema()))));
    return fields;
  }

  private static Schema typeOf(Layouts layouts, Schema wire, Shape shape) {
    if (!shape.holdsRecords()) {
      return shape.schema();
    }
    boolean mayRename = Pairing.mayRename(wire, shape);
    List<Schema> types = new ArrayList<>();
    for (Shape alternative : shape.alternatives()) {
      types.add(
          Pairing.branches(wire).stream()
              .filter(branch -> Pairing.reader(branch, shape, mayRename) == alternative)
              .map(branch -> branchOf(layouts, branch, alternative))
              .findFirst()
              .orElse(alternative.schema()));
    }
    return shape instanceof Shape.Choice ? Schema.createUnion(types) : types.get(0);
  }

  private static Schema branchOf(Layouts layouts, Schema wire, Shape shape) {
    if (shape instanceof RecordShape record) {
      return Objects.requireNonNull(layouts.of(wire, record).view).schema;
    }
    if (shape instanceof Shape.Sequence list) {
      return Rebuilt.withProperties(
          Schema.createArray(typeOf(layouts, wire.getElementType(), list.element())),
          list.schema());
    }
    if (shape instanceof Shape.Dictionary map) {
      return Rebuilt.withProperties(
          Schema.createMap(typeOf(layouts, wire.getValueType(), map.value())), map.schema());
    }
    return shape.schema();
  }
}
