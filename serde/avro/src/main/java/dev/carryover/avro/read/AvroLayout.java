package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** A writer's record resolved against a reader's: which fields are known, and which are not. */
public final class AvroLayout {
  /** Neighbouring unknown fields, whose bytes are copied in one piece. */
  public record Run(int from, int to) {}

  /** A record, unless the shape is a fallback or null. */
  public final Schema wire;

  /** Null for a top-level value that is no record. */
  public final @Nullable AvroRecord shape;

  /** For each of the writer's fields, the member that reads it. */
  public final @Nullable AvroMember[] readers;

  final List<AvroMember> defaulted = new ArrayList<>();
  public final List<Field> unknown = new ArrayList<>();
  public final List<Run> runs = new ArrayList<>();
  public final ExactReader exact;

  /** How many offsets a span needs for the runs. */
  int cuts;

  /** Whether writing needs the span: for unknown fields, or to tell which type the writer's was. */
  public boolean carries;

  /** Whether reading puts the span in the record's place. */
  boolean fillsPlace;

  /** {@link AvroLayouts#dropping} of the decoder that this belongs to. */
  public List<AvroLayout> dropping = List.of();

  @Nullable CarryingRecordType genericType;

  /** The field that each step of a path names. Made on first use, and in a race twice. */
  volatile @Nullable BoundedCache<String, Integer> fieldsByStep;

  /** The members whose bytes are only a blank, because the record was stored. */
  Set<String> blanks = Set.of();

  /** Members that are bare numbers where the writer had a unit, with that unit. */
  public final Map<String, AvroShape> withUnits = new HashMap<>();

  private final CarriedFields carried = new CarriedFields(this);
  private volatile ReadCompiler.@Nullable Reader unconstructed;
  private volatile @Nullable ExactReader known;

  AvroLayout(Schema wire, @Nullable AvroRecord shape) {
    this.wire = wire;
    this.shape = shape;
    this.exact = new ExactReader(wire);
    List<Field> fields = fields();
    this.readers = new AvroMember[fields.size()];
    if (shape == null) {
      return;
    }
    List<AvroMember> members = shape.members();
    int[] positions = SchemaResolution.fields(shape, fields);
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] < 0) {
        defaulted.add(members.get(i));
      } else {
        readers[positions[i]] = members.get(i);
      }
    }
    for (Field field : fields) {
      int at = field.pos();
      if (readers[at] == null) {
        unknown.add(field);
        boolean continues = at > 0 && readers[at - 1] == null;
        runs.add(new Run(continues ? runs.remove(runs.size() - 1).from() : at, at + 1));
      }
    }
    if (shape.isFallback) {
      runs.clear();
    }
    cuts = 2 * runs.size();
    carries = !unknown.isEmpty() || shape.isFallback;
  }

  /** The writer's fields. */
  public List<Field> fields() {
    return shape != null && wire.getType() == Schema.Type.RECORD ? wire.getFields() : List.of();
  }

  public boolean isFallback() {
    return shape != null && shape.isFallback;
  }

  /**
   * For each of the writer's fields, the member that stands for it in a record of this type, which
   * may have been given the unknown fields of another.
   */
  public @Nullable AvroMember[] membersIn(AvroRecord type) {
    if (type == shape) {
      return readers;
    }
    List<FieldName> names = new ArrayList<>();
    for (Field field : fields()) {
      AvroMember reader = readers[field.pos()];
      names.add(SchemaTypes.nameOf(field, reader == null ? null : reader.field()));
    }
    int[] positions = FieldName.pair(type.fieldNames(), names, type.pairsAsJava());
    @Nullable AvroMember[] members = new AvroMember[readers.length];
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0) {
        members[positions[i]] = type.members().get(i);
      }
    }
    return members;
  }

  /** Whether its Java records cannot change, and have all their values from their writer. */
  boolean isCopyable() {
    return shape != null
        && !shape.isFallback
        && defaulted.isEmpty()
        && shape.members().size() <= WideConstructor.THRESHOLD
        && shape.cannotChange();
  }

  public CarriedFields carried() {
    return carried;
  }

  /** A record of the writer's schema, with at least the known fields as the writer wrote them. */
  IndexedRecord readKnownExactly(AvroSpan span) {
    if (span.carried().isDecoded || unknown.isEmpty()) {
      return (IndexedRecord) Objects.requireNonNull(span.exact());
    }
    ExactReader reader = known;
    if (reader == null) {
      reader = new ExactReader(wire, unknown.stream().map(Field::name).collect(Collectors.toSet()));
      known = reader;
    }
    return (IndexedRecord) Objects.requireNonNull(reader.read(span.source.bytes, span.start));
  }

  /**
   * The members' values as they were read, in a generic record. A Java record's constructor may
   * sort or mask what it is given, so the record itself does not tell.
   */
  IndexedRecord readMembers(AvroSpan span) {
    AvroRecord of = AvroLayouts.shapeOf(this);
    ReadCompiler.Reader reader = unconstructed;
    if (reader == null) {
      reader = ReadCompiler.plain(wire, of.unconstructed(blanks));
      unconstructed = reader;
    }
    return (IndexedRecord)
        Objects.requireNonNull(reader.read(new AvroInput(span.source.bytes, span.start)));
  }
}
