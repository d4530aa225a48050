package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.bind.Places;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.Binding;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** A record type. Its members are set after it is made, because types may be recursive. */
public final class AvroRecord implements AvroShape {

  private final Schema schema;
  private final Kind kind;

  /** Null for a generic record. */
  public final @Nullable Class<?> type;

  /** A Java record's {@link Binding#constructor}, or a generated class's without arguments. */
  public final @Nullable MethodHandle constructor;

  /** Reads the place of a Java record or an enhanced class. */
  public final @Nullable MethodHandle place;

  /** Whether this stands for any record type or union branch that the application lacks. */
  public final boolean catchAll;

  /** Set if this is the schema of carrying generic records, and so of their copies. */
  public final @Nullable ExtendedSchema extended;

  /** Whether it leaves out fields of its schema, which were removed. */
  public boolean isPruned;

  private List<AvroMember> members = List.of();
  private boolean pairsAsJava;

  private AvroRecord(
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
    this.extended = kind == Kind.GENERIC ? ExtendedSchema.of(schema) : null;
  }

  static AvroRecord generic(Schema schema) {
    return new AvroRecord(schema, Kind.GENERIC, null, null, null, false);
  }

  static AvroRecord generated(Schema schema, Class<?> type, MethodHandle constructor) {
    Places.Place place = Places.of(type);
    return new AvroRecord(
        schema, Kind.GENERATED, type, constructor, place == null ? null : place.getter(), false);
  }

  public static AvroRecord pruned(Schema schema) {
    AvroRecord shape = generic(schema);
    shape.isPruned = true;
    return shape;
  }

  /**
   * A generic record with the same members, which reads as this type does but runs no code of it.
   */
  public AvroRecord unconstructed() {
    AvroRecord shape = generic(schema);
    shape.pairsAsJava = pairsAsJava;
    return shape.define(
        members.stream().map(each -> new AvroMember(each.field(), each.shape(), null)).toList());
  }

  static AvroRecord derived(Schema schema, Class<?> type, Binding binding, boolean catchAll) {
    return new AvroRecord(
        schema, Kind.DERIVED, type, binding.constructor(), binding.unknown(), catchAll);
  }

  public AvroRecord define(List<AvroMember> all) {
    members = List.copyOf(all);
    return this;
  }

  /** What tells record types apart, by identity: the class, or a generic record's schema. */
  public Object token() {
    return type == null ? schema : type;
  }

  public boolean isSameType(@Nullable AvroRecord other) {
    return other != null && token() == other.token();
  }

  public List<AvroMember> members() {
    return members;
  }

  public List<FieldName> fieldNames() {
    return SchemaTypes.names(members.stream().map(AvroMember::field).toList());
  }

  /** Whether its members are spelled in Java's manner; see {@link FieldName#pair}. */
  public boolean pairsAsJava() {
    return pairsAsJava;
  }

  /** The members less those that a generic record has only from its writer. */
  public List<AvroMember> knownMembers() {
    return extended == null ? members : members.subList(0, extended.known().getFields().size());
  }

  /** Whether it has members, and all stay as they are for the life of a record. */
  public boolean cannotChange() {
    return kind == Kind.DERIVED
        && !members.isEmpty()
        && members.stream()
            .flatMap(member -> member.shape().alternatives().stream())
            .allMatch(AvroRecord::isImmutable);
  }

  private static boolean isImmutable(AvroShape shape) {
    return shape instanceof AvroEnum
        || (shape instanceof AvroScalar scalar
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
        : value instanceof IndexedRecord record && SchemaTypes.sameName(record.getSchema(), schema);
  }

  @Override
  public boolean holdsRecords() {
    return true;
  }
}
