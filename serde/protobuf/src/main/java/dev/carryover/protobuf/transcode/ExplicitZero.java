package dev.carryover.protobuf.transcode;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.WireInput;

/**
 * Keeps a zero that the writer set on purpose, in a message class whose field cannot tell it from
 * no value and so would not write it. An empty group of the same number is added, which the parser
 * puts among the unknown fields. It follows its message like any of those, and becomes the zero
 * again.
 */
final class ExplicitZero {
  private ExplicitZero() {}

  static boolean isNext(WireInput in, int tag) {
    int wireType = tag & 7;
    WireInput ahead = new WireInput(in.bytes, in.position, in.limit);
    return wireType != WireInput.GROUP
        && (wireType == WireInput.SIZED ? ahead.length() : ahead.number(wireType)) == 0;
  }

  static void mark(ProtobufBody out, FieldDescriptor field) {
    out.end(field.getNumber(), WireInput.GROUP, out.begin(field.getNumber(), WireInput.GROUP));
  }

  static boolean isMarker(FieldDescriptor field, int tag) {
    return (tag & 7) == WireInput.GROUP && !field.hasPresence() && !field.isRepeated();
  }

  static void restore(ProtobufBody out, FieldDescriptor own, FieldDescriptor field) {
    if (!field.hasPresence() && !field.isRepeated()) {
      out.noteZero(own);
    }
    int wireType = WireInput.wireType(field);
    out.putTag(field.getNumber(), wireType);
    out.putNumber(wireType == WireInput.SIZED ? WireInput.VARINT : wireType, 0);
  }
}
