package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.FieldBudget;

/**
 * A dynamic message has a slot for each oneof and optional proto3 field of its type, even if it is
 * empty. Under a very wide type, a small record of empty messages could fill the heap.
 */
final class WideMessages {
  /** A tag and a length. */
  private static final int SMALLEST_MESSAGE = 2;

  private WideMessages() {}

  /** Whether a record of the type could be beyond the limit, and so must be checked. */
  static boolean occurIn(Descriptor type) {
    return ProtoDescriptors.withParts(type)
        .anyMatch(part -> part.getOneofs().size() > SMALLEST_MESSAGE * FieldBudget.FOR_EACH_BYTE);
  }

  static void check(ByteRange body, Descriptor type) {
    check(body.input(), type, FieldBudget.of(body.end() - body.start()));
  }

  private static long check(WireInput in, Descriptor type, long budget) {
    long left = FieldBudget.spend(budget, type.getOneofs().size());
    in.enter();
    while (in.hasMore()) {
      int tag = in.tag();
      FieldDescriptor field = ProtoFields.at(type, tag >>> 3);
      if (field != null && ProtoFields.isMessage(field) && WireInput.accepts(field, tag & 7)) {
        ByteRange rest = in.visit(in.content(tag));
        left = check(in, field.getMessageType(), left);
        in.resume(rest);
      } else {
        in.skip(tag);
      }
    }
    in.leave();
    return left;
  }
}
