package dev.carryover.protobuf.message;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;

/**
 * A shadow is an unknown field that would pass for a known one. A message gets such fields from
 * {@code setUnknownFields} with those of another type, as when a {@code Refund} with field 2 is
 * given an {@code Order}'s unknown field 2. They come last in the bytes, so they would win.
 */
final class ShadowFields {
  private ShadowFields() {}

  /** The message less its shadows, at any depth. */
  static Message without(Message message, UnknownFieldProbe probe) {
    return probe.findsShadow(message)
        ? MessageCleaner.rebuilt(message, ShadowFields::clear)
        : message;
  }

  private static void clear(Message.Builder builder) {
    Message message = builder.buildPartial();
    UnknownFieldSet.Builder kept = message.getUnknownFields().toBuilder();
    message.getUnknownFields().asMap().keySet().stream()
        .filter(number -> isAt(number, message))
        .forEach(kept::clearField);
    builder.setUnknownFields(kept.build());
  }

  /** What a parser itself sets aside is no shadow: a wrong wire type, or a proto2 enum's number. */
  static boolean isAt(int number, Message message) {
    UnknownFieldSet alone =
        UnknownFieldSet.newBuilder()
            .addField(number, message.getUnknownFields().getField(number))
            .build();
    try {
      return !message
          .newBuilderForType()
          .mergeFrom(alone.toByteArray())
          .getUnknownFields()
          .equals(alone);
    } catch (InvalidProtocolBufferException noValueOfThatField) {
      return true;
    }
  }
}
