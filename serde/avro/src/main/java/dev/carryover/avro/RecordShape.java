package dev.carryover.avro;

import dev.carryover.bind.Places;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.Binding;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** A record type. Its members are set after it is made, because types may be recursive. */
final class RecordShape implements Shape {
  /**
   * A field that the type knows.
   *
   * @param accessor null for an {@link IndexedRecord}, which has it at the field's position
   */
  record Member(
      Schema.Field field, Shape shape, boolean holdsRecords, @Nullable MethodHandle accessor) {
    Member(Schema.Field field, Shape shape, @Nullable MethodHandle accessor) {
      this(field, shape, shape.holdsRecords(), accessor);
    }

    String name() {
      return field.name();
    }

    boolean isScalar() {
      return shape.alternatives().stream()
          .allMatch(each -> each instanceof Scalar || each instanceof Symbols);
    }

    @Nullable Object get(Object record) {
      return Deferred.resolved(
          accessor == null
              ? ((IndexedRecord) record).get(field.pos())
              : Handles.read(accessor, record));
    }
  }

  private final Schema schema;
  private final Kind kind;

  /** Null for a generic record. */
  final @Nullable Class<?> type;

  /** A Java record's {@link Binding#constructor}, or a generated class's without arguments. */
  final @Nullable MethodHandle constructor;

  /** Reads the place of a Java record or an enhanced class. */
  final @Nullable MethodHandle place;

  /** Whether this stands for any record type or union branch that the application lacks. */
  final boolean catchAll;

  /** Set if this is the schema of carrying generic records, and so of their copies. */
  final View.@Nullable Lineage lineage;

  /** Whether it leaves out fields of its schema, which were removed. */
  boolean isPruned;

  private List<Member> members = List.of();
  private boolean pairsAsJava;

  private RecordShape(
      Schema schema,
      Kind kind,
      @Nullable Class<?> type,
      @Nullable MethodHandle constructor,
      @Nullable MethodHandle place,
      boolean catchAll) {
    this.schema = schema;
    this.kind = kind;
    this.type = type;
    this.constructor = constructor;
    this.place = place;
    this.pairsAsJava = kind == Kind.DERIVED;
    this.catchAll = catchAll;
    this.lineage = kind == Kind.GENERIC ? View.lineageOf(schema) : null;
  }

  static RecordShape generic(Schema schema) {
    return new RecordShape(schema, Kind.GENERIC, null, null, null, false);
  }

  static RecordShape generated(Schema schema, Class<?> type, MethodHandle constructor) {
    Places.Place place = Places.of(type);
    return new RecordShape(
        schema, Kind.GENERATED, type, constructor, place == null ? null : place.getter(), false);
  }

  static RecordShape pruned(Schema schema) {
    RecordShape shape = generic(schema);
    shape.isPruned = true;
    return shape;
  }

  /**
   * A generic record with the same members, which reads as this type does but runs no code of it.
   */
  RecordShape unconstructed() {
    RecordShape shape = generic(schema);
    shape.pairsAsJava = pairsAsJava;
    return shape.define(
        members.stream().map(each -> new Member(each.field(), each.shape(), null)).toList());
  }

  static RecordShape derived(Schema schema, Class<?> type, Binding binding, boolean catchAll) {
    return new RecordShape(
        schema, Kind.DERIVED, type, binding.constructor(), binding.unknown(), catchAll);
  }

  RecordShape define(List<Member> all) {
    members = List.copyOf(all);
    return this;
  }

  /** What tells record types apart, by identity: the class, or a generic record's schema. */
  Object token() {
    return type == null ? schema : type;
  }

  boolean isSameType(@Nullable RecordShape other) {
    return other != null && token() == other.token();
  }

  List<Member> members() {
    return members;
  }

  List<FieldName> fieldNames() {
    return Pairing.names(members.stream().map(Member::field).toList());
  }

  /** Whether its members are spelled in Java's manner; see {@link FieldName#pair}. */
  boolean pairsAsJava() {
    return pairsAsJava;
  }

  /** The members less those that a generic record has only from its writer. */
  List<Member> knownMembers() {
    return lineage == null ? members : members.subList(0, lineage.known().getFields().size());
  }

  /** Whether it has members, and all stay as they are for the life of a record. */
  boolean cannotChange() {
    return kind == Kind.DERIVED
        && !members.isEmpty()
        && members.stream()
            .flatMap(member -> member.shape().alternatives().stream())
            .allMatch(RecordShape::isImmutable);
  }

  private static boolean isImmutable(Shape shape) {
    return shape instanceof Symbols
        || (shape instanceof Scalar scalar
            && (scalar.form() == Form.PRIMITIVE
                || scalar.form() == Form.STRING
                || scalar.form() == Form.LOGICAL));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean accepts(Object value) {
    return type != null
        ? type.isInstance(value)
        : value instanceof IndexedRecord record && Pairing.sameName(record.getSchema(), schema);
  }

  @Override
  public boolean holdsRecords() {
    return true;
  }
}
