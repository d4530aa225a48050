package dev.carryover.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Struct.Literal;
import dev.carryover.thrift.Type.Entries;
import dev.carryover.thrift.Type.Items;
import dev.carryover.thrift.Type.Scalar;
import java.util.List;
import java.util.UUID;
import org.apache.thrift.protocol.TType;

/** Turns a field's default into bytes, so that it is read and moved as any other value is. */
final class Defaults {
  private Defaults() {}

  /** The default in the compact protocol. */
  static byte[] encode(Field field) {
    Output out = new Output();
    write(out, field.type(), requireNonNull(field.byDefault()));
    return out.finish(Body.START);
  }

  static void write(Output out, Type type, Object constant) {
    if (constant instanceof Literal literal) {
      literal(out, type, literal.parts());
    } else if (constant instanceof Long number && Type.isInteger(type.wire())) {
      out.integer(type.wire(), number);
    } else if (constant instanceof Long number && type == Scalar.BOOL) {
      out.bool(number != 0);
    } else if (constant instanceof Number number && type == Scalar.DOUBLE) {
      out.real(Double.doubleToRawLongBits(number.doubleValue()));
    } else if (constant instanceof String text && type.wire() == TType.STRING) {
      byte[] bytes = text.getBytes(UTF_8);
      out.blob(bytes, 0, bytes.length);
    } else if (constant instanceof String text && type == Scalar.UUID) {
      try {
        out.uuid(UUID.fromString(text));
      } catch (IllegalArgumentException e) {
        throw notA(type);
      }
    } else {
      throw notA(type);
    }
  }

  private static void literal(Output out, Type type, List<Object> parts) {
    boolean paired = parts.size() % 2 == 0;
    if (type instanceof Items items) {
      out.items(items.element().wire(), parts.size());
      parts.forEach(part -> write(out, items.element(), part));
    } else if (type instanceof Entries map && paired) {
      out.entries(map.key().wire(), map.value().wire(), parts.size() / 2);
      for (int i = 0; i < parts.size(); i++) {
        write(out, i % 2 == 0 ? map.key() : map.value(), parts.get(i));
      }
    } else if (type instanceof Struct struct && paired) {
      struct(out, struct, parts);
    } else {
      throw notA(type);
    }
  }

  private static void struct(Output out, Struct struct, List<Object> namesAndValues) {
    Fields fields = new Fields(out, struct, false);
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

  private static Fault notA(Type type) {
    return new Fault("the schema's default is not a valid " + type.label());
  }
}
