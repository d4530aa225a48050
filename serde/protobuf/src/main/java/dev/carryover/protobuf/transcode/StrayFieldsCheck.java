package dev.carryover.protobuf.transcode;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.transcode.MessageTranscoder.Purpose;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Set;

/**
 * A record may hold fields that its own schema lacks, as from a relay with an older class. They are
 * copied as they are, so a pinned schema that declares one must be able to hold its value.
 */
public final class StrayFieldsCheck {
  private StrayFieldsCheck() {}

  /** Throws if the target would cut down a number, or keep only the last of several values. */
  public static void check(ByteRange body, Descriptor from, ProtoSchema target) {
    check(body.input(), from, target.message(), target);
  }

  private static void check(WireInput in, Descriptor from, Descriptor to, ProtoSchema target) {
    if (SameEncoding.holds(to, from, false)) {
      return;
    }
    in.enter();
    ByteArrayOutputStream strays = null;
    while (in.hasMore()) {
      int start = in.position;
      int tag = in.tag();
      FieldDescriptor was = ProtoFields.at(from, tag >>> 3);
      boolean isMessage =
          was != null && ProtoFields.isMessage(was) && WireInput.accepts(was, tag & 7);
      FieldDescriptor is = was == null || isMessage ? ProtoFields.at(to, tag >>> 3) : null;
      if (was != null && is != null && ProtoFields.isMessage(is)) {
        ByteRange rest = in.visit(in.content(tag));
        check(in, was.getMessageType(), is.getMessageType(), target);

        in.resume(rest);
        continue;
      }
      in.skip(tag);
      if (was == null && is != null) {
        strays = strays != null ? strays : new ByteArrayOutputStream();
        strays.write(in.bytes, start, in.position - start);
      }
    }
    in.leave();
    if (strays != null) {
      ProtobufBody scratch = new ProtobufBody(target);
      try {
        new MessageTranscoder(scratch, Purpose.DECLARE_MESSAGE, new ArrayList<>())
            .fields(ByteRange.of(strays.toByteArray()).input(), to, to, Set.of());
      } finally {
        scratch.release();
      }
    }
  }
}
