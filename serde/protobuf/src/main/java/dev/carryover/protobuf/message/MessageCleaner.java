package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoExtensions;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Messages without what protobuf-java would keep in them: for dropping, and for keys. */
final class MessageCleaner {
  private MessageCleaner() {}

  /** The message less all that its type does not declare, at any depth. */
  static Message stripped(Message message) {
    try {
      return withoutSetAside(
          DiscardUnknownFieldsParser.wrap(message.getParserForType())
              .parseFrom(
                  ByteRange.of(message.toByteArray()).coded(),
                  ProtoExtensions.registryFor(message.getDescriptorForType())));
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("the message cannot read its own bytes", e);
    }
  }

  /** Even a parser that discards keeps the numbers that a proto2 enum lacks as unknown fields. */
  static Message withoutSetAside(Message message) {
    return UnknownFieldProbe.of(message).findsUnknown(message)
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
  static Message rebuilt(Message message, Consumer<Message.Builder> edit) {
    Message.Builder out = message.toBuilder();
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (ProtoFields.isMessage(field)) {
                out.setField(field, ProtoFields.mapMessages(value, part -> rebuilt(part, edit)));
              }
            });
    edit.accept(out);
    return out.buildPartial();
  }
}
