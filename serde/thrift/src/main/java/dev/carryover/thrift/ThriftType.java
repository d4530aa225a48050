package dev.carryover.thrift;

import static java.util.Objects.requireNonNull;

import dev.carryover.UnknownFields;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A type of an IDL file, for tools that make a {@link ThriftStruct} from untyped input. */
public final class ThriftType {
  public enum Kind {
    BOOL,
    I8,
    I16,
    I32,
    I64,
    DOUBLE,
    STRING,
    BINARY,
    UUID,
    ENUM,
    LIST,
    SET,
    MAP,
    STRUCT,
    UNION
  }

  /** The default is a number, a string, or the IDL's text of a container or struct. */
  public record Field(
      int id, String name, ThriftType type, boolean isRequired, @Nullable Object byDefault) {}

  private final IdlType type;
  private final Kind kind;
  private final Map<String, ThriftType> parts = new LinkedHashMap<>();
  private final @Nullable GenericStructBinding binding;

  private ThriftType(IdlType type, ThriftSchema file) {
    this.type = type;
    this.kind = kindOf(type);
    this.binding =
        type instanceof IdlStruct struct ? GenericStructBinding.of(file.of(struct)) : null;
  }

  /** The structs, unions and exceptions of a schema that {@link ThriftFormat} parsed. */
  public static List<ThriftType> structs(ParsedSchema schema) {
    ThriftSchema file = (ThriftSchema) schema;
    Map<IdlType, ThriftType> made = new IdentityHashMap<>();
    return file.structs.stream().map(struct -> of(struct, file, made)).toList();
  }

  private static ThriftType of(IdlType type, ThriftSchema file, Map<IdlType, ThriftType> made) {
    ThriftType known = made.get(type);
    if (known != null) {
      return known;
    }
    ThriftType view = new ThriftType(type, file);
    made.put(type, view);
    if (type instanceof IdlStruct struct) {
      struct.fields.forEach(field -> view.parts.put(field.name(), of(field.type(), file, made)));
    } else if (type instanceof IdlType.ListOrSet items) {
      view.parts.put("element", of(items.element(), file, made));
    } else if (type instanceof IdlType.MapOf entries) {
      view.parts.put("key", of(entries.key(), file, made));
      view.parts.put("value", of(entries.value(), file, made));
    }
    return view;
  }

  private static Kind kindOf(IdlType type) {
    if (type instanceof IdlType.BaseType scalar) {
      return Kind.valueOf(scalar.name());
    } else if (type instanceof IdlType.ListOrSet items) {
      return items.isSet() ? Kind.SET : Kind.LIST;
    } else if (type instanceof IdlStruct struct) {
      return struct.isUnion ? Kind.UNION : Kind.STRUCT;
    }
    return type instanceof IdlType.MapOf ? Kind.MAP : Kind.ENUM;
  }

  public Kind kind() {
    return kind;
  }

  /** As the IDL spells it, without a namespace. */
  public String name() {
    return type.label();
  }

  /** A struct's fields, the "element" of a list or set, or the "key" and "value" of a map. */
  public Map<String, ThriftType> parts() {
    return Collections.unmodifiableMap(parts);
  }

  /** A struct's fields in the file's order. Other types have none. */
  public List<Field> fields() {
    List<IdlStruct.Field> own = type instanceof IdlStruct struct ? struct.fields : List.of();
    return own.stream().map(this::view).toList();
  }

  private Field view(IdlStruct.Field field) {
    Object byDefault =
        field.byDefault() instanceof IdlStruct.Literal literal ? literal.text() : field.byDefault();
    ThriftType part = requireNonNull(parts.get(field.name()));
    return new Field(field.id(), field.name(), part, field.isRequired(), byDefault);
  }

  /** An enum's numbers by name. Other types have none. */
  public Map<String, Integer> symbols() {
    return type instanceof IdlType.Enumeration symbols
        ? Collections.unmodifiableMap(symbols.numbers)
        : Map.of();
  }

  /** A value of this struct or union, with no field set. */
  public ThriftStruct empty() {
    GenericStructBinding struct = requireNonNull(binding, "not a struct");
    return new ThriftStruct(struct, new Object[struct.members.size()], UnknownFields.none());
  }
}
