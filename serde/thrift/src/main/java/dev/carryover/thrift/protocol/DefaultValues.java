package dev.carryover.thrift.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.List;
import java.util.UUID;
import org.apache.thrift.protocol.TType;

/** Turns a field's default into bytes, so that it is read and moved as any other value is. */
public final class DefaultValues {
  private DefaultValues() {}

  /** A reader at the start of the field's default. */
  public static ProtocolReader open(IdlStruct struct, Field field) {
    return new ProtocolReader(struct.encodedDefault(field, DefaultValues::encode), 0, true);
  }

  private static byte[] encode(Field field) {
    ProtocolWriter out = new ProtocolWriter();
    write(out, field.type(), requireNonNull(field.byDefault()));
    return out.finish(Body.START);
  }

  public static void write(ProtocolWriter out, IdlType type, Object constant) {
    if (constant instanceof Literal literal) {
      literal(out, type, literal.parts());
    } else if (constant instanceof Long number && IdlType.isInteger(type.wire())) {
      out.integer(type.wire(), number);
    } else if (constant instanceof Long number && type == BaseType.BOOL) {
      out.bool(number != 0);
    } else if (constant instanceof Number number && type == BaseType.DOUBLE) {
      out.real(Double.doubleToRawLongBits(number.doubleValue()));
    } else if (constant instanceof String text && type.wire() == TType.STRING) {
      byte[] bytes = text.getBytes(UTF_8);
      out.blob(bytes, 0, bytes.length);
    } else if (constant instanceof String text && type == BaseType.UUID) {
      try {
        out.uuid(UUID.fromString(text));
      } catch (IllegalArgumentException e) {
        throw notA(type);
      }
    } else {
      throw notA(type);
    }
  }

  private static void literal(ProtocolWriter out, IdlType type, List<Object> parts) {
    boolean paired = parts.size() % 2 == 0;
    if (type instanceof ListOrSet items) {
      out.items(items.element().wire(), parts.size());
      parts.forEach(part -> write(out, items.element(), part));
    } else if (type instanceof MapOf map && paired) {
      out.entries(map.key().wire(), map.value().wire(), parts.size() / 2);
      for (int i = 0; i < parts.size(); i++) {
        write(out, i % 2 == 0 ? map.key() : map.value(), parts.get(i));
      }
    } else if (type instanceof IdlStruct struct && paired) {
      struct(out, struct, parts);
    } else {
      throw notA(type);
    }
  }

  private static void struct(ProtocolWriter out, IdlStruct struct, List<Object> namesAndValues) {
    FieldWriter fields = new FieldWriter(out, struct, false);
    int required = 0;
    for (int i = 0; i < namesAndValues.size(); i += 2) {
      Field field = namesAndValues.get(i) instanceof String name ? struct.field(name) : null;
      if (field == null) {
        throw notA(struct);
      }
      required += field.isRequired() ? 1 : 0;
      fields.begin(field.id(), field.type().wire());
      write(out, field.type(), namesAndValues.get(i + 1));
    }
    if (required < struct.required.size()) {
      throw notA(struct);
    }
    fields.end();
  }

  private static Fault notA(IdlType type) {
    return new Fault("the schema's default is not a valid " + type.label());
  }
}
