package dev.carryover.thrift.bind;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlType;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads and writes one Java type as any Thrift type that holds it exactly. */
public interface ThriftCodec {
  /** The Thrift type in a schema derived from the Java type. */
  IdlType type();

  /** Null stands for an enum value that a generated class lacks. */
  @Nullable Object read(StructReader reader, IdlType written);

  void write(StructWriter writer, IdlType target, Object value);

  /** Whether its values are or contain structs. */
  default boolean holdsStructs() {
    return false;
  }

  /** Visits the outermost structs of a value, in the order in which they are written. */
  default void structs(Object value, BiConsumer<StructBinding, Object> visitor) {}

  /** The codecs of the structs and enums that {@link IdlType#declaredIn} finds in its type. */
  default List<ThriftCodec> declared() {
    return type() instanceof IdlType.BaseType ? List.of() : List.of(this);
  }

  /** The value as a default in the IDL, or null if a schema does not state such a one. */
  default @Nullable Object constant(Object value) {
    return null;
  }

  /** The value in a form that is equal when its known fields are, and that never changes. */
  Object content(Object value);

  default Fault cannotRead(IdlType written) {
    return new Fault(written.label() + " cannot be read as " + type().label());
  }

  default DoesNotFitSchemaException cannotWrite(IdlType target) {
    return new DoesNotFitSchemaException(
        type().label() + " cannot be written as " + target.label());
  }
}
