package dev.carryover.thrift.protocol;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of one struct being written: their headers, and whether they make a valid struct. */
public class FieldWriter {
  protected IdlStruct target;
  protected int lastId;
  protected int count;

  /** Whether a required field with no value and no default may become optional in the schema. */
  public boolean mayLackRequired;

  public ProtocolWriter out;
  private @Nullable Set<Integer> written;

  /**
   * With {@code tracks} it notes the ids that are written, to fill in required fields at the end.
   * That costs time.
   */
  protected FieldWriter(ProtocolWriter out, IdlStruct target, boolean tracks) {
    this.out = out;
    this.target = target;
    this.written = tracks ? new HashSet<>() : null;
  }

  protected final boolean tracks() {
    return written != null;
  }

  /** Whether the field has not been written. Always false unless it tracks. */
  final boolean lacks(Field field) {
    return written != null && !written.contains(field.id());
  }

  protected final void begin(int id, int wire) {
    out.field(wire, id, lastId);
    lastId = id;
    count++;
    if (written != null) {
      written.add(id);
    }
  }

  /** Leaves a required field out, and has the schema make it optional. */
  protected final void goWithout(Field required) {
    out.lacks(target, required);
    if (written != null) {
      written.add(required.id());
    }
  }

  protected final void end() {
    if (written != null) {
      target.required.stream().filter(this::lacks).forEach(this::fill);
    }
    if (target.isUnion && count != 1) {
      throw new DoesNotFitSchemaException(
          "the union %s has %d members set, and needs one".formatted(target.name, count));
    }
    out.stop();
  }

  private void fill(Field field) {
    if (field.byDefault() == null && mayLackRequired) {
      goWithout(field);
      return;
    }
    try {
      if (field.byDefault() == null) {
        throw new DoesNotFitSchemaException(
            "the schema requires this field, which has no value and no default");
      }
      begin(field.id(), field.type().wire());
      DefaultValues.write(out, field.type(), field.byDefault());
    } catch (Fault fault) {
      throw fault.in(field.name());
    }
  }
}
