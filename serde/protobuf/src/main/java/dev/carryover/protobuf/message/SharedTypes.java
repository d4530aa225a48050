package dev.carryover.protobuf.message;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Some applications build a descriptor anew for each dynamic message. Caches tell descriptors apart
 * by identity and would fill with copies, so such a message is moved to the first equal type.
 */
final class SharedTypes {
  /** A copy that is used more often is there to stay, and is faster with caches of its own. */
  private static final int MAX_MOVES = 100;

  private record Content(FileDescriptorProto file, List<FileDescriptor> imports) {}

  private static final Cache<Content, FileDescriptor> FIRST =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();
  private static final Cache<FileDescriptor, FileDescriptor> BY_COPY =
      Caffeine.newBuilder().weakKeys().weakValues().executor(Runnable::run).build();
  private static final Cache<Descriptor, AtomicInteger> MOVES =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private SharedTypes() {}

  static Message moved(DynamicMessage message) {
    Descriptor type = message.getDescriptorForType();
    return MOVES.get(type, unused -> new AtomicInteger()).incrementAndGet() > MAX_MOVES
        ? message
        : moved(message, shared(type));
  }

  private static Descriptor shared(Descriptor type) {
    Descriptor parent = type.getContainingType();
    return (parent == null
            ? shared(type.getFile()).getMessageTypes()
            : shared(parent).getNestedTypes())
        .get(type.getIndex());
  }

  /** A registry's file stays itself, since it also stands for a text and an id. */
  private static FileDescriptor shared(FileDescriptor file) {
    FileDescriptor first = ProtoDescriptors.isLinkedHere(file) ? file : BY_COPY.getIfPresent(file);
    if (first == null) {
      var imports = file.getDependencies().stream().map(SharedTypes::shared).toList();
      first = requireNonNull(FIRST.get(new Content(file.toProto(), imports), unused -> file));
      BY_COPY.put(file, first);
    }
    return first;
  }

  private static Message moved(Message message, Descriptor to) {
    if (message.getDescriptorForType() == to) {
      return message;
    }
    Map<FieldDescriptor, Object> fields = message.getAllFields();
    if (fields.keySet().stream().anyMatch(FieldDescriptor::isExtension)) {
      return message;
    }
    var out = DynamicMessage.newBuilder(to).setUnknownFields(message.getUnknownFields());
    fields.forEach(
        (field, value) -> {
          FieldDescriptor same = to.getFields().get(field.getIndex());
          out.setField(same, moved(value, field, same));
        });
    return out.buildPartial();
  }

  private static Object moved(Object value, FieldDescriptor from, FieldDescriptor to) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> moved(item, from, to)).toList();
    }
    if (ProtoFields.isEnum(to)) {
      return to.getEnumType()
          .findValueByNumberCreatingIfUnknown(((EnumValueDescriptor) value).getNumber());
    }
    return value instanceof Message part && part.getDescriptorForType() == from.getMessageType()
        ? moved(part, to.getMessageType())
        : value;
  }
}
