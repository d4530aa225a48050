package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The origin of a wrapped {@code Message}. A message holds its unknown fields itself, so this adds
 * its writer's schema and bytes. It lends the fields only to a message that has none.
 */
public final class MessageOrigin extends ProtobufOrigin {
  ProtoSchema schema;
  Message message;

  /**
   * The message whose unknown fields are lent: the one that was read, or a later one with its own.
   */
  private Message lender;

  /** Whether the message was wrapped after it was read, so that its writer is not known. */
  private boolean bare;

  /**
   * Whether the writer's schema takes any known values beside the unknown fields that were read.
   */
  private boolean fitsBack;

  MessageOrigin(ProtoSchema schema, Message message, ByteRange range, boolean fitsBack) {
    super(range, List.of());
    this.fitsBack = fitsBack;
    this.schema = schema;
    this.message = message;
    this.lender = message;
  }

  public static MessageOrigin ofBare(Message message) {
    MessageOrigin source =
        new MessageOrigin(
            ProtoSchema.of(message.getDescriptorForType()),
            message,
            ByteRange.of(message.toByteArray()),
            false);
    source.bare = true;
    return source;
  }

  private MessageOrigin copy() {
    MessageOrigin copy = new MessageOrigin(schema, message, range, fitsBack);
    copy.bare = bare;
    copy.lender = lender;
    copy.paths = paths;
    return copy;
  }

  @Override
  public Origin lentTo(Object value) {
    if (!(value instanceof Message next)
        || next.getUnknownFields().isEmpty()
        || next.getUnknownFields().equals(lender.getUnknownFields())) {
      return this;
    }
    if (!isSameType(next) && hasOtherFields(next)) {
      return ofBare(next);
    }
    MessageOrigin later = copy();
    later.lender = next;
    return later;
  }

  @Override
  public ByteRange carriedBytes() {
    return lender == message ? range : ByteRange.of(lender.getUnknownFields().toByteArray());
  }

  @Override
  public MessageOrigin hiding(String path) {
    MessageOrigin less = copy();
    less.paths = pathsAnd(List.of(path));
    less.removed(); // Refuses a path to a known field.
    return less;
  }

  @Override
  public Set<String> removed() {
    return paths.isEmpty() ? Set.of() : new RemovedPaths(paths, wire(), known()).found;
  }

  /** The unknown fields to lend, less those that were removed. */
  UnknownFieldSet carried() {
    UnknownFieldSet all = lender.getUnknownFields();
    if (paths.isEmpty()) {
      return all;
    }
    Set<String> removed = removed();
    UnknownFieldSet.Builder kept = all.toBuilder();
    all.asMap().keySet().stream()
        .filter(number -> removed.contains(ProtoFields.nameOf(wire(), number)))
        .forEach(kept::clearField);
    return kept.build();
  }

  /** Whether this knows a writer whose schema can declare the next message's unknown fields. */
  boolean knowsWriterOf(Message next) {
    return !bare && (isSameType(next) || !hasOtherFields(next));
  }

  /** Whether the next message's own bytes are sure to mean the same under the writer's schema. */
  boolean takesAsItIs(Message next, UnknownFieldProbe probe) {
    return fitsBack
        && next.getClass() == message.getClass()
        && next.getDescriptorForType() == message.getDescriptorForType()
        && probe.findsNothingBeyond(next, message)
        && next.isInitialized();
  }

  boolean isSameType(Message next) {
    Descriptor type = next.getDescriptorForType();
    return type == message.getDescriptorForType() || type.getName().equals(wire().getName());
  }

  private boolean hasOtherFields(Message next) {
    return next.getUnknownFields().asMap().entrySet().stream()
        .anyMatch(own -> !own.getValue().equals(lender.getUnknownFields().getField(own.getKey())));
  }

  /** The next message, with the original's unknown fields unless it has some itself. */
  Message adoptedBy(Message next) {
    UnknownFieldSet carried = carried();
    if (carried.isEmpty()) {
      return next;
    }
    if (!next.getUnknownFields().isEmpty()) {
      if (!isSameType(next) && hasOtherFields(next)) {
        throw new Fault(
            "the message has unknown fields of its own, so it cannot take those of a %s. Use Carried.of in place of moveTo"
                .formatted(wire().getName()));
      }
      return next;
    }
    Descriptor was = message.getDescriptorForType();
    Descriptor type = next.getDescriptorForType();
    UnknownFieldSet.Builder adopted = UnknownFieldSet.newBuilder();
    carried
        .asMap()
        .forEach(
            (number, field) -> {
              // What either class knows comes from the message alone, also if that has no value.
              if (ProtoFields.at(was, number) != null) {
                return;
              }
              FieldDescriptor own = ProtoFields.at(type, number);
              if (own == null) {
                adopted.addField(number, field);
              } else if (isSet(next, own) && !ProtoFields.areNamesakes(wire(), type, number)) {
                throw ProtoFields.clash(wire(), number, own.getName());
              }
            });
    return next.toBuilder().setUnknownFields(adopted.build()).buildPartial();
  }

  private static boolean isSet(Message message, FieldDescriptor field) {
    return field.isRepeated() ? message.getRepeatedFieldCount(field) > 0 : message.hasField(field);
  }

  /**
   * The numbers of the writer's fields that are not, or are not those of, a message of the type.
   */
  Set<Integer> leftBehindBy(Descriptor type) {
    Descriptor was = message.getDescriptorForType();
    return ProtoFields.of(wire()).stream()
        .map(FieldDescriptor::getNumber)
        .filter(
            number ->
                ProtoFields.at(was, number) != null
                    ? !ProtoFields.areNamesakes(was, type, number)
                    : ProtoFields.at(type, number) != null
                        && !ProtoFields.areNamesakes(wire(), type, number))
        .collect(Collectors.toSet());
  }

  /** The paths to remove from a message of that type. */
  List<String> pathsIn(Descriptor type) {
    if (type == message.getDescriptorForType()) {
      return paths;
    }
    List<String> all = new ArrayList<>();
    for (String path : paths) {
      int number = RemovedPaths.firstNumber(path, wire(), known());
      boolean isOwn = RemovedPaths.firstNumber(path, type, null) != 0;
      if (number != 0 && !isOwn) {
        requireInPlace(path, number, type);
      }
      if (number == 0 || path.contains(".") || (isOwn && !path.matches("\\d+"))) {
        all.add(path);
      } else if (ProtoFields.at(type, number) == null) {
        // The output schema need not have the name of a carried field that was left behind.
        all.add(Integer.toString(number));
      }
    }
    return all;
  }

  /** A path finds nothing in a message that another type holds under another name. */
  private void requireInPlace(String path, int number, Descriptor type) {
    Descriptor was = message.getDescriptorForType();
    Descriptor holder = Objects.requireNonNullElse(ProtoFields.messageAt(was, number), was);
    if (ProtoDescriptors.withParts(type).anyMatch(holder::equals)) {
      throw new Fault(
          "the removed field %s cannot be found in a %s, where its %s has another path"
              .formatted(path, type.getName(), holder.getName()));
    }
  }

  @Override
  public Message value() {
    return message;
  }

  @Override
  public Descriptor wire() {
    return schema.message();
  }

  @Override
  public KnownFields known() {
    return KnownFields.of(message.getDescriptorForType());
  }
}
