package dev.carryover.thrift;

import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A struct, union or exception. Fields are added after it is made, so that it can hold itself. */
final class Struct implements Type {
  enum Presence {
    REQUIRED,
    OPTIONAL,
    UNSPECIFIED
  }

  /** The default is a Long, a Double, a String or a {@link Literal}. */
  record Field(int id, String name, Type type, Presence presence, @Nullable Object byDefault) {
    boolean isRequired() {
      return presence == Presence.REQUIRED;
    }
  }

  /** A constant list, set, map or struct, as the IDL spells it. */
  record Literal(String text) {}

  final String name;
  final String keyword;
  final boolean isUnion;
  final List<Field> fields = new ArrayList<>();
  final List<Field> required = new ArrayList<>();
  private final ById<Field> byId = new ById<>();
  private @Nullable ThriftSchema alone;

  Struct(String keyword, String name) {
    this.keyword = keyword;
    this.isUnion = keyword.equals("union");
    this.name = name;
  }

  void add(Field field) {
    if (field.id() != (short) field.id()) {
      throw new IllegalArgumentException(name + "." + field.name() + " has an id beyond 16 bits");
    }
    if (field(field.id()) != null || field(field.name()) != null) {
      throw new IllegalArgumentException(
          "%s has two fields with the id %d or the name %s"
              .formatted(name, field.id(), field.name()));
    }
    fields.add(field);
    byId.put(field.id(), field);
    if (field.isRequired() && !isUnion) {
      required.add(field);
    }
  }

  @Nullable Field field(int id) {
    return byId.get(id);
  }

  @Nullable Field field(String fieldName) {
    return fields.stream().filter(field -> field.name().equals(fieldName)).findAny().orElse(null);
  }

  /** A field that the schema does not declare goes by its id. */
  String nameOf(int id) {
    Field field = field(id);
    return field == null ? Integer.toString(id) : field.name();
  }

  /** A file of its own, for a struct that no registered file has at its top level. */
  synchronized ThriftSchema alone(String namespace) {
    if (alone == null) {
      alone = ThriftSchema.printed(namespace, List.of(this));
    }
    return alone;
  }

  @Override
  public int wire() {
    return TType.STRUCT;
  }

  @Override
  public String label() {
    return name;
  }
}
