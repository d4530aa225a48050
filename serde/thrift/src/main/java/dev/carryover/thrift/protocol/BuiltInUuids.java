package dev.carryover.thrift.protocol;

import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code typedef string uuid}, Thrift's own code writes a string, and earlier versions of
 * Carryover wrote the built-in uuid. Both are stored, and only a record's bytes say which it has.
 */
public final class BuiltInUuids {
  private BuiltInUuids() {}

  /** Whether the struct ahead has a built-in uuid where its schema declares another type. */
  public static boolean replaceDeclared(ProtocolReader in, IdlStruct struct) {
    try {
      return foundIn(new ProtocolReader(in.bytes, in.position, in.compact), TType.STRUCT, struct);
    } catch (Fault | StackOverflowError badRecord) {
      // Reading it reports this, with the field's name.
      return false;
    }
  }

  private static boolean foundIn(ProtocolReader in, int wire, @Nullable IdlType declared) {
    if (replaces(wire, declared)) {
      return true;
    } else if (declared instanceof IdlStruct struct && wire == TType.STRUCT) {
      in.enter();
      for (int id = 0, next; (next = in.field(id)) != TType.STOP; ) {
        id = in.id;
        Field field = struct.field(id);
        if (foundIn(in, next, field == null ? null : field.type())) {
          return true;
        }
      }
      in.leave();
    } else if (declared != null && declared.wire() == wire && IdlType.elementOf(declared) != null) {
      return foundInContainer(in, wire, IdlType.keyOf(declared), IdlType.elementOf(declared));
    } else {
      in.skip(wire);
    }
    return false;
  }

  private static boolean foundInContainer(
      ProtocolReader in, int wire, @Nullable IdlType keyType, @Nullable IdlType elementType) {
    int size = in.container(wire);
    int key = in.keyType;
    int element = in.elementType;
    boolean found = replaces(key, keyType) || replaces(element, elementType);
    for (int i = 0; i < size && !found; i++) {
      found = (keyType != null && foundIn(in, key, keyType)) || foundIn(in, element, elementType);
    }
    return found;
  }

  private static boolean replaces(int wire, @Nullable IdlType declared) {
    return wire == TType.UUID && declared != null && declared.wire() != wire;
  }
}
