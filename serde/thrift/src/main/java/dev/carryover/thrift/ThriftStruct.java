package dev.carryover.thrift;

import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import dev.carryover.support.BoundedCache;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.ThriftRules;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A struct or union without a class of its own, for tools. Its fields hold {@code Boolean}, {@code
 * Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Double}, {@code String}, {@code
 * ByteBuffer}, {@code UUID}, {@code List}, {@code Set}, {@code Map} and {@code ThriftStruct}. An
 * enum value is its name, or its number if the schema has no name for it.
 */
public final class ThriftStruct {
  private static final BoundedCache<List<String>, ThriftStruct> EMPTY = new BoundedCache<>();

  final GenericStructBinding binding;
  final @Nullable Object[] values;
  private final UnknownFields unknown;

  ThriftStruct(GenericStructBinding binding, @Nullable Object[] values, UnknownFields unknown) {
    this.binding = binding;
    this.values = values;
    this.unknown = unknown;
  }

  /**
   * A value with no field set.
   *
   * @throws IllegalArgumentException if the IDL is not valid or has no struct of this name
   */
  public static ThriftStruct of(String idl, String name) {
    return EMPTY.get(
        List.of(idl, name),
        unused -> {
          ThriftSchema schema =
              ThriftSchema.parse(new SchemaText(ThriftRules.TYPE, idl), Map.of(), null).named(name);
          if (schema == null) {
            throw new IllegalArgumentException("the IDL has no struct " + name);
          }
          GenericStructBinding binding = GenericStructBinding.of(schema);
          return new ThriftStruct(
              binding, new Object[binding.members.size()], UnknownFields.none());
        });
  }

  /** The struct's name, without its namespace. */
  public String name() {
    return binding.struct.name;
  }

  /** The fields that are set, in the schema's order. */
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (StructMember member : binding.members) {
      Object value = values[member.index()];
      if (value != null) {
        fields.put(member.name(), value);
      }
    }
    return Collections.unmodifiableMap(fields);
  }

  /** A field's value, or null if it is not set. */
  public @Nullable Object get(String field) {
    return values[indexOf(field)];
  }

  /** A copy with the field set, or unset by null. Setting a union's member unsets the others. */
  public ThriftStruct with(String field, @Nullable Object value) {
    @Nullable Object[] next =
        binding.struct.isUnion && value != null ? new Object[values.length] : values.clone();
    next[indexOf(field)] = value;
    return new ThriftStruct(binding, next, unknown);
  }

  /** The fields that the record had and this value's schema lacks. */
  public UnknownFields unknown() {
    return unknown;
  }

  /** A copy less one unknown field; see {@link UnknownFields#without}. */
  public ThriftStruct without(String path) {
    return new ThriftStruct(binding, values, unknown.without(path));
  }

  private int indexOf(String field) {
    StructMember member = binding.member(field);
    if (member == null) {
      throw new IllegalArgumentException(name() + " has no field " + field);
    }
    return member.index();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ThriftStruct that
        && name().equals(that.name())
        && fields().equals(that.fields())
        && unknown.equals(that.unknown);
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  @Override
  public String toString() {
    return name() + fields();
  }
}
