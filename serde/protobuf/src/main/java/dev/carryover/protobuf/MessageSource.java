package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import dev.carryover.spi.Origin;
import java.util.Map;
import java.util.Set;

/** The origin of a wrapped {@code Message}. */
final class MessageSource extends Source {
  final ProtoSchema schema;
  final Message message;

  /** Whether the message was wrapped after it was read, so that its writer is not known. */
  private boolean bare;

  MessageSource(ProtoSchema schema, Message message, Input.Range range, Set<String> removed) {
    super(range, removed);
    this.schema = schema;
    this.message = message;
  }

  static MessageSource ofBare(Message message) {
    byte[] bytes = message.toByteArray();
    MessageSource source =
        new MessageSource(
            ProtoSchema.of(message.getDescriptorForType()),
            message,
            new Input.Range(bytes, 0, bytes.length),
            Set.of());
    source.bare = true;
    return source;
  }

  @Override
  public Source without(String path) {
    Source less = super.without(path);
    if (less == this && bare && !names().isEmpty()) {
      throw new IllegalArgumentException(
          "Outside the wrapper that it was read in, a message knows its unknown fields only by number: "
              + names());
    }
    return less;
  }

  @Override
  public Message value() {
    return message;
  }

  @Override
  Descriptor wire() {
    return schema.message();
  }

  @Override
  Known known() {
    return Known.of(message.getDescriptorForType());
  }

  @Override
  Source withRemoved(Set<String> paths) {
    MessageSource less = new MessageSource(schema, message, range, paths);
    less.bare = bare;
    return less;
  }

  /** Messages are immutable, so a copy is the original. */
  @Override
  public Origin relinked(Map<Object, Object> copies) {
    return this;
  }
}
