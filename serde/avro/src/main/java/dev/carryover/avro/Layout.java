package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.schema.FieldName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** A writer's record resolved against a reader's: which fields are known, and which are not. */
final class Layout {
  /** Neighbouring unknown fields, whose bytes are copied in one piece. */
  record Run(int from, int to) {}

  private record Variant(Set<String> hidden, Cargo.State state) {}

  /** A record, unless the shape is a catch-all or null. */
  final Schema wire;

  /** Null for a top-level value that is no record. */
  final @Nullable RecordShape shape;

  /** For each of the writer's fields, the member that reads it. */
  final @Nullable Member[] readers;

  final List<Member> defaulted = new ArrayList<>();
  final List<Field> unknown = new ArrayList<>();
  final List<Run> runs = new ArrayList<>();
  final ExactReader exact;

  /** How many offsets a span needs for the runs. */
  int cuts;

  /** Whether writing needs the span: for unknown fields, or to tell which type the writer's was. */
  boolean carries;

  /** Whether reading puts the span in the record's place. */
  boolean fillsPlace;

  /** {@link Layouts#dropping} of the reading that this belongs to. */
  List<Layout> dropping = List.of();

  @Nullable View view;

  /** Members that are bare numbers where the writer had a unit, with that unit. */
  final Map<String, Shape> withUnits = new HashMap<>();

  private final Cargo cargo = new Cargo(this, Set.of(), Cargo.State.AS_READ);
  private final Map<Variant, Cargo> variants = new ConcurrentHashMap<>();
  private volatile ReadCompiler.@Nullable Reader unconstructed;

  Layout(Schema wire, @Nullable RecordShape shape) {
    this.wire = wire;
    this.shape = shape;
    this.exact = new ExactReader(wire);
    List<Field> fields = fields();
    this.readers = new Member[fields.size()];
    if (shape == null) {
      return;
    }
    List<Member> members = shape.members();
    int[] positions = Pairing.fields(shape, fields);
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
    if (shape.catchAll) {
      runs.clear();
    }
    cuts = 2 * runs.size();
    carries = !unknown.isEmpty() || shape.catchAll;
  }

  /** The writer's fields. */
  List<Field> fields() {
    return shape != null && wire.getType() == Schema.Type.RECORD ? wire.getFields() : List.of();
  }

  boolean isFallback() {
    return shape != null && shape.catchAll;
  }

  /**
   * For each of the writer's fields, the member that stands for it in a record of this type, which
   * may have been given the unknown fields of another.
   */
  @Nullable Member[] membersIn(RecordShape type) {
    if (type == shape) {
      return readers;
    }
    List<FieldName> names = new ArrayList<>();
    for (Field field : fields()) {
      Member reader = readers[field.pos()];
      names.add(Pairing.nameOf(field, reader == null ? null : reader.field()));
    }
    int[] positions = FieldName.pair(type.fieldNames(), names, type.pairsAsJava());
    @Nullable Member[] members = new Member[readers.length];
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0) {
        members[positions[i]] = type.members().get(i);
      }
    }
    return members;
  }

  /**
   * Whether a record's bytes stand for it for as long as it is untouched: it has only scalars, all
   * from its writer, and it is generic, and so notices a look, or else cannot change.
   */
  boolean isCopyable() {
    return shape != null
        && !shape.catchAll
        && defaulted.isEmpty()
        && (view != null
            ? shape.members().stream().allMatch(Member::isScalar)
            : shape.members().size() <= WideConstructor.THRESHOLD && shape.cannotChange());
  }

  Cargo cargo() {
    return cargo;
  }

  Cargo cargo(Set<String> hidden, Cargo.State state) {
    return hidden.isEmpty() && state == Cargo.State.AS_READ
        ? cargo
        : variants.computeIfAbsent(
            new Variant(Set.copyOf(hidden), state), v -> new Cargo(this, v.hidden(), state));
  }

  /**
   * The members' values as they were read, in a generic record. A Java record's constructor may
   * sort or mask what it is given, so the record itself does not tell.
   */
  IndexedRecord readMembers(Span span) {
    RecordShape of = Layouts.shapeOf(this);
    ReadCompiler.Reader reader = unconstructed;
    if (reader == null) {
      reader = ReadCompiler.plain(wire, of.unconstructed());
      unconstructed = reader;
    }
    return (IndexedRecord)
        Objects.requireNonNull(reader.read(new Input(span.source.bytes, span.start)));
  }
}
