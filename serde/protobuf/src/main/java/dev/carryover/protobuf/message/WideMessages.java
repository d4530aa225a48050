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

  private final Descriptor root;
  private final long mostSlots;

  WideMessages(Descriptor root) {
    this.root = root;
    this.mostSlots =
        ProtoDescriptors.withParts(root).mapToInt(part -> part.getOneofs().size()).max().orElse(0);
  }

  /** Only counts if a body of this size could be beyond the limit. */
  void check(ByteRange body) {
    long budget = FieldBudget.of(body.size());
    if (mostSlots * (1 + body.size() / SMALLEST_MESSAGE) > budget) {
      check(body.input(), root, budget);
    }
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
