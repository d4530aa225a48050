package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.Fault;
import java.util.Map;
import java.util.Set;

/**
 * A dynamic message takes a part of any type, such as another version's, and writes it in that
 * type's encoding. Under the holder's schema those bytes may be other values.
 */
final class ForeignParts {
  private ForeignParts() {}

  /** The message with each such part as if it had been read into the type of its field. */
  static Message converted(Message message) {
    if (!(message instanceof DynamicMessage)) {
      return message;
    }
    Message.Builder out = null;
    for (Map.Entry<FieldDescriptor, Object> entry : message.getAllFields().entrySet()) {
      FieldDescriptor field = entry.getKey();
      if (ProtoFields.isMessage(field)) {
        try {
          // Loops, since a stream's frames would halve the depth that a thread's stack allows.
          int count = field.isRepeated() ? message.getRepeatedFieldCount(field) : 1;
          for (int i = 0; i < count; i++) {
            Message given =
                (Message)
                    (field.isRepeated() ? message.getRepeatedField(field, i) : entry.getValue());
            Message part = as(field.getMessageType(), converted(given));
            if (part != given) {
              out = out != null ? out : message.toBuilder();
              out =
                  field.isRepeated()
                      ? out.setRepeatedField(field, i, part)
                      : out.setField(field, part);
            }
          }
        } catch (Fault fault) {
          throw fault.in(field.getName());
        }
      }
    }
    return out == null ? message : out.buildPartial();
  }

  private static Message as(Descriptor type, Message part) {
    Descriptor own = part.getDescriptorForType();
    if (SameEncoding.holds(own, type, true)) {
      return part;
    }
    ProtobufBody out = new ProtobufBody(ProtoSchema.of(own));
    try {
      new MessageTranscoder(out, MessageTranscoder.Purpose.READ, null)
          .message(ByteRange.of(part.toByteArray()).input(), own, type, Set.of());
      return out.message().parsedAs(DynamicMessage.getDefaultInstance(type));
    } finally {
      out.release();
    }
  }
}
