package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.Places;
import dev.carryover.support.FieldName;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** A record type. Its members are set after it is made, because types may be recursive. */
public final class AvroRecord implements AvroShape {

  private final Schema schema;
  private final Kind kind;

  /** Null for a generic record. */
  public final @Nullable Class<?> type;

  /** Set for a Java record, a plain class or a Kotlin class. */
  public final @Nullable ObjectType javaType;

  /** Set for a generated class. It takes no arguments. */
  public final @Nullable MethodHandle constructor;

  /** Reads the place of a class that has one. */
  public final @Nullable MethodHandle place;

  /** Whether this stands for any record type or union branch that the application lacks. */
  public final boolean isFallback;

  /** Set for generic records that also have their writer's fields as values. */
  public final @Nullable ExtendedSchema extended;

  /** Whether it leaves out fields of its schema, which were removed. */
  public boolean isPruned;

  private List<AvroMember> members = List.of();
  private boolean pairsAsJava;

  private AvroRecord(
      Schema schema,
      Kind kind,
      @Nullable Class<?> type,
      @Nullable ObjectType javaType,
      @Nullable MethodHandle constructor,
      @Nullable MethodHandle place) {
    this.schema = schema;
    this.kind = kind;
    this.type = type;
    this.javaType = javaType;
    this.constructor = constructor;
    this.place = place;
    this.pairsAsJava = type != null;
    this.isFallback = javaType != null && javaType.isFallback();
    this.extended = kind == Kind.GENERIC ? ExtendedSchema.of(schema) : null;
  }

  static AvroRecord generic(Schema schema) {
    return new AvroRecord(schema, Kind.GENERIC, null, null, null, null);
  }

  static AvroRecord generated(Schema schema, Class<?> type, MethodHandle constructor) {
    Places.Place place = Places.of(type);
    return new AvroRecord(
        schema, Kind.GENERATED, type, null, constructor, place == null ? null : place.getter());
  }

  public static AvroRecord pruned(Schema schema) {
    AvroRecord shape = generic(schema);
    shape.isPruned = true;
    return shape;
  }

  /**
   * A generic record with the same members, less those named, which reads as this type does but
   * runs no code of it.
   */
  public AvroRecord unconstructed(Set<String> unread) {
    AvroRecord shape = generic(schema);
    shape.pairsAsJava = pairsAsJava;
    return shape.define(
        members.stream().filter(member -> !unread.contains(member.name())).toList());
  }

  static AvroRecord derived(Schema schema, ObjectType type) {
    return new AvroRecord(schema, Kind.DERIVED, type.valueClass(), type, null, type.place());
  }

  public AvroRecord define(List<AvroMember> all) {
    members = List.copyOf(all);
    return this;
  }

  /** What tells record types apart, by identity. Two uses of a generic class are two types. */
  public Object token() {
    return javaType != null ? javaType : type != null ? type : schema;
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
    return javaType != null
        && javaType.isFinal()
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
