package dev.carryover.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.protobuf.Fit.Purpose;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Fault;
import dev.carryover.spi.Memo;
import dev.carryover.spi.Misfit;
import dev.carryover.spi.Mode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes generated and dynamic messages. They hold their unknown fields themselves, so what is left
 * to do is to find a schema that declares them.
 */
final class MessageWriter {
  /** What is the same for every message of one type. */
  private record Kind(ProtoSchema own, @Nullable Class<?> generated, Probe probe) {}

  private record Pair(Descriptor first, Descriptor second) {}

  private final Mode mode;
  private final @Nullable ProtoSchema keySchema;
  private final Memo<Object, Kind> kinds = new Memo<>();
  private final Memo<List<Descriptor>, ProtoSchema> merged = new Memo<>();
  private final Memo<Pair, List<String>> incompatibilities = new Memo<>();

  private @Nullable Kind last; // Most serializers see one class. A race only looks it up again.

  MessageWriter(Encoder.Options options) {
    this.mode = options.mode();
    this.keySchema =
        mode == Mode.KEY && options.schema() instanceof ProtoSchema given ? given : null;
  }

  /** Writes under the natural schema. */
  Draft write(Message message, @Nullable Source source) {
    if (source instanceof MessageSource read && belongsTo(read, message)) {
      return republish(message, read);
    }
    if (source instanceof Span) {
      source.requireEmpty();
    }
    Draft own = own(message);
    if (keySchema != null) {
      return fit(
          own, keySchema.forType(message.getDescriptorForType()), Purpose.WRITE, null, Set.of());
    }
    // Walking it lets a member that was set win over a carried one of the same oneof.
    return own.hasUndeclared()
        ? fit(own, own.schema(), Purpose.WRITE_MESSAGE, null, Set.of()).withUndeclared(true)
        : own;
  }

  /** Writes under a given schema, which must declare the unknown fields too. */
  Draft write(
      Message message,
      @Nullable Source source,
      ProtoSchema file,
      boolean strict,
      @Nullable List<String> unplaced) {
    if (source instanceof MessageSource read && belongsTo(read, message)) {
      Draft natural = republish(message, read);
      ProtoSchema target = file.forType(natural.schema().message());
      if (!isSameType(read, message)) {
        checkPlaces(message.getDescriptorForType(), read, target.message());
      }
      return fit(natural, target, Purpose.WRITE, unplaced, Set.of());
    }
    if (source instanceof Span) {
      source.requireEmpty();
    }
    ProtoSchema target = file.forType(message.getDescriptorForType());
    Draft own = own(message);
    if (strict && !own.hasUndeclared() && own.schema().provenance() == null) {
      checkReadable(message.getDescriptorForType(), target.message());
    }
    return fit(
        own,
        target,
        own.hasUndeclared() ? Purpose.DECLARE_MESSAGE : Purpose.WRITE,
        unplaced,
        Set.of());
  }

  String typeName(Message message, @Nullable Source source) {
    boolean same = source instanceof MessageSource read && isSameType(read, message);
    return (source != null && same ? source.wire() : message.getDescriptorForType()).getFullName();
  }

  /** Fails if a field that is carried into another type would pass there for another field. */
  private static void checkPlaces(Descriptor type, MessageSource read, Descriptor target) {
    for (int number : read.carried().asMap().keySet()) {
      FieldDescriptor field = read.wire().findFieldByNumber(number);
      if (field != null
          && type.findFieldByNumber(number) == null
          && Transfer.isTaken(field, target)) {
        throw Transfer.clash(field, target);
      }
    }
  }

  private void checkReadable(Descriptor own, Descriptor target) {
    List<String> problems =
        incompatibilities.get(
            new Pair(own, target),
            pair -> Incompatibilities.of(pair.second.getFile(), pair.first.getFile()));
    if (!problems.isEmpty()) {
      throw new Misfit(
          "compatibility is strict, and the schema cannot read all that the value's own allows: "
              + String.join("; ", problems));
    }
  }

  private Kind kindOf(Message message) {
    Kind kind = last;
    if (kind == null || kind.generated != message.getClass()) {
      Descriptor type = message.getDescriptorForType();
      Class<?> generated = message instanceof DynamicMessage ? null : message.getClass();
      kind =
          kinds.get(
              generated == null ? type : generated,
              unused -> new Kind(ProtoSchema.of(type), generated, Probe.of(message)));
      if (generated != null) {
        last = kind;
      }
    }
    return kind;
  }

  private Draft own(Message message) {
    Kind kind = kindOf(message);
    boolean hasUnknown = kind.probe.findsUnknown(message, 1);
    if (!message.isInitialized()) {
      throw new Fault("the required fields " + message.findInitializationErrors() + " are not set");
    }
    boolean strips = hasUnknown && !mode.keepsUnknown();
    return new Draft(kind.own, strips ? stripped(message) : message, mode == Mode.KEY)
        .withUndeclared(hasUnknown && !strips);
  }

  private static Message stripped(Message message) {
    try {
      CodedInputStream in = message.toByteString().newCodedInput();
      in.setRecursionLimit(Cursor.MAX_DEPTH);
      return DiscardUnknownFieldsParser.wrap(message.getParserForType()).parseFrom(in);
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("the message cannot read its own bytes", e);
    }
  }

  private static boolean isSameType(MessageSource read, Message message) {
    Descriptor type = message.getDescriptorForType();
    return type == read.message.getDescriptorForType()
        || type.getName().equals(read.wire().getName());
  }

  /** A wrapper's fields belong to its value, unless that is a part of the original or holds it. */
  private static boolean belongsTo(MessageSource read, Message message) {
    Descriptor was = read.message.getDescriptorForType();
    Descriptor is = message.getDescriptorForType();
    if (isSameType(read, message) || !(Protos.holds(was, is) || Protos.holds(is, was))) {
      return true;
    }
    if (!read.removed.isEmpty()) {
      throw new Fault(
          "the removed fields %s cannot be found in a part or a holder of the message that had them"
              .formatted(read.removed));
    }
    return false;
  }

  private Draft republish(Message message, MessageSource read) {
    Draft whole;
    if (message.equals(read.message)) {
      whole = new Draft(read.schema);
      whole.putRange(read.range.bytes(), read.range.start(), read.range.end());
    } else {
      whole = changed(adopt(message, read), read);
    }
    return read.removed.isEmpty()
        ? whole
        : fit(
            whole,
            whole.schema(),
            Purpose.WRITE,
            null,
            read.removedIn(message.getDescriptorForType()));
  }

  private Draft changed(Message message, MessageSource read) {
    Draft own = own(message);
    Purpose purpose = own.hasUndeclared() ? Purpose.WRITE_MESSAGE : Purpose.WRITE;
    boolean sameType = isSameType(read, message);
    if (sameType) {
      try {
        return fit(own, read.schema, purpose, null, Set.of());
      } catch (Misfit misfit) {
        // The value has a field, a symbol or a number that the writer's schema must grow to hold.
      }
    }
    Descriptor type = message.getDescriptorForType();
    Descriptor was = read.message.getDescriptorForType();
    ProtoSchema grown =
        merged.get(
            List.of(read.wire(), was, type),
            unused -> {
              Merger merger = new Merger(sameType ? read.wire() : type, type);
              merger.add(
                  type,
                  read.wire(),
                  was.getFields().stream()
                      .map(FieldDescriptor::getNumber)
                      .filter(number -> !isNamesake(was, type, number))
                      .collect(Collectors.toSet()));
              return merger.build();
            });
    return fit(own, grown, purpose, null, Set.of());
  }

  private static boolean isNamesake(Descriptor one, Descriptor other, int number) {
    return Fields.areAlike(Fields.nameOf(one, number), Fields.nameOf(other, number));
  }

  /** The message with the original's unknown fields, which one made by a new builder lacks. */
  private static Message adopt(Message message, MessageSource read) {
    UnknownFieldSet carried = read.carried();
    if (carried.isEmpty() || carried == message.getUnknownFields()) {
      return message;
    }
    Descriptor type = message.getDescriptorForType();
    UnknownFieldSet.Builder all = message.getUnknownFields().toBuilder();
    carried
        .asMap()
        .forEach(
            (number, field) -> {
              boolean wasKnown =
                  read.message.getDescriptorForType().findFieldByNumber(number) != null;
              if (type.findFieldByNumber(number) == null) {
                if (!wasKnown && !all.hasField(number)) {
                  all.addField(number, field);
                }
              } else if (!wasKnown && !isNamesake(read.wire(), type, number)) {
                throw Fields.clash(read.wire(), number, Fields.nameOf(type, number));
              }
            });
    return message.toBuilder().setUnknownFields(all.build()).buildPartial();
  }

  private static Draft fit(
      Draft from,
      ProtoSchema to,
      Purpose purpose,
      @Nullable List<String> unplaced,
      Set<String> removed) {
    if (purpose == Purpose.WRITE && removed.isEmpty() && from.becomes(to)) {
      return from;
    }
    Draft out = new Draft(to);
    try {
      new Fit(out, purpose, unplaced)
          .message(from.message().input(), from.schema().message(), to.message(), removed);
      return out;
    } catch (Fault fault) {
      out.release();
      throw fault;
    } finally {
      from.release();
    }
  }
}
