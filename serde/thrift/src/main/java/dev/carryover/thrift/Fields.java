package dev.carryover.thrift;

import dev.carryover.spi.Misfit;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Type.Enumeration;
import dev.carryover.thrift.Type.Scalar;
import java.util.HashSet;
import java.util.Set;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** The fields of one struct being written: their headers, and whether they make a valid struct. */
final class Fields {
  final Struct target;
  int lastId;
  int count;
  private final Output out;

  /** Null if the writer knows that no required field can be left out. */
  private final @Nullable Set<Integer> written;

  Fields(Output out, Struct target, boolean isComplete) {
    this.out = out;
    this.target = target;
    this.written = isComplete || target.required.isEmpty() ? null : new HashSet<>();
  }

  void begin(int id, int wire) {
    out.field(wire, id, lastId);
    lastId = id;
    count++;
    if (written != null) {
      written.add(id);
    }
  }

  void end() {
    if (written != null) {
      target.required.stream().filter(field -> !written.contains(field.id())).forEach(this::fill);
    }
    if (target.isUnion && count != 1) {
      throw new Misfit(
          "the union %s has %d members set, and needs one".formatted(target.name, count));
    }
    out.putByte(TType.STOP);
  }

  private void fill(Field field) {
    Type type = field.type() instanceof Enumeration ? Scalar.I32 : field.type();
    Leaf leaf = type instanceof Scalar scalar ? Leaf.of(scalar) : null;
    Object value =
        leaf == null || field.byDefault() == null ? null : leaf.fromConstant(field.byDefault());
    if (leaf == null || value == null) {
      throw new Misfit("the schema requires this field, which has no value and no scalar default")
          .in(field.name());
    }
    begin(field.id(), type.wire());
    leaf.write(out, type, value);
  }
}
