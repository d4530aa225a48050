package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.spi.Fault;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Messages without what protobuf-java would keep in them: for dropping, and for keys. */
final class Plain {
  private Plain() {}

  /** The message less all that its type does not declare, at any depth. */
  static Message stripped(Message message) {
    try {
      return withoutSetAside(
          DiscardUnknownFieldsParser.wrap(message.getParserForType())
              .parseFrom(Range.of(message.toByteArray()).coded()));
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("the message cannot read its own bytes", e);
    }
  }

  /**
   * The message less the unknown fields that would pass for its known ones, as those of another
   * type can after {@code setUnknownFields}. They come last in the bytes, so they would win.
   */
  static Message withoutShadows(Message message) {
    UnknownFieldSet all = message.getUnknownFields();
    UnknownFieldSet.Builder kept = null;
    Descriptor type = message.getDescriptorForType();
    for (int i = 0; !all.isEmpty() && i < type.getFieldCount(); i++) {
      FieldDescriptor own = type.getField(i);
      if (all.hasField(own.getNumber()) && isShadow(message, own.getNumber())) {
        kept = (kept != null ? kept : all.toBuilder()).clearField(own.getNumber());
      }
    }
    return kept == null
        ? message
        : message.toBuilder().setUnknownFields(kept.build()).buildPartial();
  }

  /** What a parser itself sets aside is no shadow: a wrong wire type, or a proto2 enum's number. */
  private static boolean isShadow(Message message, int number) {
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

  /** Even a parser that discards keeps the numbers that a proto2 enum lacks as unknown fields. */
  static Message withoutSetAside(Message message) {
    return Probe.of(message).findsUnknown(message, 1)
        ? rebuilt(message, out -> out.setUnknownFields(UnknownFieldSet.getDefaultInstance()))
        : message;
  }

  /** Deterministic output sorts a generated class's maps, but not those of a dynamic message. */
  static Message withSortedMaps(Message message) {
    return rebuilt(
        message,
        out ->
            out.getAllFields().keySet().stream()
                .filter(FieldDescriptor::isMapField)
                .toList()
                .forEach(map -> out.setField(map, sorted((List<?>) out.getField(map)))));
  }

  /** One entry for each key, the last, in the order in which generated code writes them. */
  private static List<Message> sorted(List<?> entries) {
    Map<Object, Message> byKey = new TreeMap<>();
    for (Object each : entries) {
      Message entry = (Message) each;
      byKey.put(entry.getField(entry.getDescriptorForType().findFieldByNumber(1)), entry);
    }
    return List.copyOf(byKey.values());
  }

  /** Applies the edit to the message and to every message within it. */
  private static Message rebuilt(Message message, Consumer<Message.Builder> edit) {
    Message.Builder out = message.toBuilder();
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (Fields.isMessage(field)) {
                out.setField(field, Fields.mapMessages(value, part -> rebuilt(part, edit)));
              }
            });
    edit.accept(out);
    return out.buildPartial();
  }
}
