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

  MessageSource(ProtoSchema schema, Message message, Input.Range range, Set<String> removed) {
    super(range, removed);
    this.schema = schema;
    this.message = message;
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
    return new MessageSource(schema, message, range, paths);
  }

  /** Messages are immutable, so a copy is the original. */
  @Override
  public Origin relinked(Map<Object, Object> copies) {
    return this;
  }
}
