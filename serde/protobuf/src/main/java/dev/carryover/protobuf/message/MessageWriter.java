package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.schema.ProtoDescriptors.Pair;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.schema.ProtobufIncompatibilities;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.MessageTranscoder.Purpose;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.transcode.StrayFieldsCheck;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.registry.Finding;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.PerClass;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes generated and dynamic messages. They hold their unknown fields themselves, so what is left
 * to do is to find a schema that declares them.
 */
public final class MessageWriter {
  /** What is the same for every message of one type. */
  private record Kind(ProtoSchema own, @Nullable Class<?> generated, UnknownFieldProbe probe) {}

  private static final PerClass<MessageWriter> FOR_REMOVING =
      new PerClass<>(type -> new MessageWriter(Mode.CARRY, null));

  private final Mode mode;
  private final @Nullable ProtoSchema configured;
  private final BoundedCache<Object, Kind> kinds = new BoundedCache<>();
  private final BoundedCache<List<?>, ProtoSchema> merged = new BoundedCache<>();
  private final BoundedCache<Pair, List<String>> incompatibilities = new BoundedCache<>();

  private final BoundedCache<Descriptor, MessageReader> narrowers = new BoundedCache<>();
  private final WriterTypeCache writers = new WriterTypeCache();
  private final MessageRedactor redactor = new MessageRedactor(writers);
  private @Nullable Kind last; // Most serializers see one class. A race only looks it up again.

  public MessageWriter(Encoder.Options options) {
    this(options.mode(), options.schema());
  }

  private MessageWriter(Mode mode, @Nullable ParsedSchema schema) {
    this.mode = mode;
    this.configured = !mode.keepsUnknown() && schema instanceof ProtoSchema given ? given : null;
  }

  /** The message less its origin's paths, for an application that takes it from its wrapper. */
  public static Message withoutHidden(Message message, MessageOrigin read) {
    MessageWriter writer = FOR_REMOVING.get(message.getClass());
    if (!writer.kindOf(message).probe.findsUnknown(message)) {
      return message;
    }
    Descriptor wire = read.isSameType(message) ? read.wire() : null;
    List<String> paths = MessageRedactor.pathsFor(read, message.getDescriptorForType(), wire);
    Message left = writer.redactor.fromBare(message, writer.own(message), paths);
    return left.equals(message) ? message : left;
  }

  /** Writes under the natural schema. */
  public ProtobufBody write(Message given, @Nullable ProtobufOrigin source) {
    if (source instanceof MessageOrigin read && read.knowsWriterOf(given)) {
      return republish(given, read, null);
    }
    Message message = bare(given, source, null);
    ProtobufBody own = own(message);
    if (configured != null && mode == Mode.KEY) {
      return MessageTranscoder.transcode(
          own, configured.forType(message.getDescriptorForType()), Purpose.WRITE, null);
    }
    if (!own.hasUndeclared()) {
      return own;
    }
    // With paths, no version may take the bytes as they are: it may have a name that was removed.
    return mode == Mode.WRAP || (source != null && !source.paths.isEmpty())
        ? settled(own, message)
        : own.settledBy(() -> settledLater(own, message));
  }

  /** What is to go out of a message whose writer is not known. */
  private Message bare(Message given, @Nullable ProtobufOrigin source, @Nullable ProtoSchema file) {
    if (source == null) {
      Message shared =
          given instanceof DynamicMessage dynamic
                  && kinds.find(given.getDescriptorForType()) == null
              ? SharedTypes.moved(dynamic)
              : given;
      return configured != null && mode == Mode.DROP ? narrowed(shared, configured) : shared;
    }
    Message message = given;
    if (source instanceof MessageOrigin read) {
      message = read.adoptedBy(given);
    } else {
      source.requireEmpty();
    }
    Descriptor type = given.getDescriptorForType();
    List<String> paths =
        MessageRedactor.pathsFor(source, type, file == null ? null : file.forType(type).message());
    return paths.isEmpty() ? message : redactor.fromBare(message, own(message), paths);
  }

  /** The message as if a serde that drops had read it with that schema. */
  private Message narrowed(Message message, ProtoSchema file) {
    Descriptor own = message.getDescriptorForType();
    Descriptor narrow = file.forType(own).message();
    if (narrow == own) {
      return message;
    }
    return narrowers
        .get(
            own,
            unused ->
                new MessageReader(
                    ProtoSchema.of(own), DynamicMessage.getDefaultInstance(narrow), mode))
        .converted(
            ForeignParts.converted(ShadowFields.without(message, UnknownFieldProbe.of(message))));
  }

  private ProtobufBody settledLater(ProtobufBody own, Message message) {
    try {
      return settled(own, message);
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, message.getDescriptorForType());
    }
  }

  /**
   * The body for when no version declares the unknown fields. Transcoding lets a oneof's member
   * that the application set win over a carried one.
   */
  private ProtobufBody settled(ProtobufBody own, Message message) {
    ProtobufBody walked =
        MessageTranscoder.transcode(own, own.schema(), Purpose.WRITE_MESSAGE, null);
    return declared(walked, message, null).withUndeclared(true);
  }

  /** Writes under a given schema, which must declare the unknown fields too. */
  public ProtobufBody write(
      Message given,
      @Nullable ProtobufOrigin source,
      ProtoSchema file,
      boolean strict,
      @Nullable List<String> unplaced) {
    if (source instanceof MessageOrigin read && read.knowsWriterOf(given)) {
      ProtobufBody natural = republish(given, read, file);
      ProtoSchema target = file.forType(natural.schema().message());
      if (!read.isSameType(given)) {
        checkPlaces(given.getDescriptorForType(), read, target.message());
      }
      StrayFieldsCheck.check(natural.message(), natural.schema().message(), target);
      return MessageTranscoder.transcode(natural, target, Purpose.WRITE, unplaced);
    }
    Message message = bare(given, source, file);
    ProtoSchema target = file.forType(message.getDescriptorForType());
    ProtobufBody own = own(message);
    if (strict && !own.hasUndeclared() && own.schema().provenance() == null) {
      checkReadable(message.getDescriptorForType(), target.message());
    }
    if (!own.hasUndeclared()) {
      return MessageTranscoder.transcode(own, target, Purpose.WRITE, unplaced);
    }
    return own.becomesWhole(target)
        ? own
        : MessageTranscoder.transcode(own, target, Purpose.DECLARE_MESSAGE, unplaced);
  }

  public String typeName(Message message, @Nullable ProtobufOrigin source) {
    if (configured != null && mode == Mode.DROP) {
      return configured.forType(message.getDescriptorForType()).message().getFullName();
    }
    boolean same = source instanceof MessageOrigin read && read.isSameType(message);
    return (source != null && same ? source.wire() : message.getDescriptorForType()).getFullName();
  }

  /** Fails if a field that is carried into another type would pass there for another field. */
  private static void checkPlaces(Descriptor type, MessageOrigin read, Descriptor target) {
    for (int number : read.carried().asMap().keySet()) {
      FieldDescriptor field = ProtoFields.at(read.wire(), number);
      if (field != null
          && ProtoFields.at(type, number) == null
          && ProtoFields.isTaken(field, target)) {
        throw ProtoFields.clash(field, target);
      }
    }
  }

  private void checkReadable(Descriptor own, Descriptor target) {
    List<String> problems =
        incompatibilities.get(
            new Pair(own, target),
            pair ->
                ProtobufIncompatibilities.of(pair.second().getFile(), pair.first().getFile())
                    .stream()
                    .map(Finding::message)
                    .toList());
    if (!problems.isEmpty()) {
      throw new DoesNotFitSchemaException(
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
              unused -> new Kind(ProtoSchema.of(type), generated, UnknownFieldProbe.of(message)));
      if (generated != null) {
        last = kind;
      }
    }
    return kind;
  }

  private ProtobufBody own(Message message) {
    Kind kind = kindOf(message);
    boolean hasUnknown = kind.probe.findsUnknown(message);
    if (!message.isInitialized()) {
      throw new Fault("the required fields " + message.findInitializationErrors() + " are not set");
    }
    boolean strips = hasUnknown && !mode.keepsUnknown();
    Message whole =
        hasUnknown ? ForeignParts.converted(ShadowFields.without(message, kind.probe)) : message;
    Message plain = strips ? MessageCleaner.stripped(whole) : whole;
    if (mode == Mode.KEY && kind.generated == null) {
      plain = MessageCleaner.withSortedMaps(plain);
    }
    return new ProtobufBody(kind.own, plain, mode == Mode.KEY)
        .withUndeclared(hasUnknown && !strips);
  }

  private ProtobufBody republish(Message message, MessageOrigin read, @Nullable ProtoSchema file) {
    boolean untouched = message.equals(read.message);
    ProtobufBody whole =
        untouched ? new ProtobufBody(read.schema) : changed(read.adoptedBy(message), read);
    if (untouched) {
      whole.putRange(read.range.bytes(), read.range.start(), read.range.end());
    }
    if (read.paths.isEmpty()) {
      return whole;
    }
    Descriptor type = message.getDescriptorForType();
    Descriptor output = file == null ? null : file.forType(whole.schema().message()).message();
    return MessageRedactor.fromDeclared(
        whole, type, MessageRedactor.pathsFor(read, type, output), untouched ? null : read.schema);
  }

  private ProtobufBody changed(Message message, MessageOrigin read) {
    if (read.takesAsItIs(message, kindOf(message).probe)) {
      return new ProtobufBody(read.schema, message, false);
    }
    ProtobufBody own = own(message);
    if (!own.hasUndeclared()) {
      return underWriters(own, message, read, Purpose.WRITE);
    }
    return read.isSameType(message) && own.becomesWhole(read.schema)
        ? own
        : declared(underWriters(own, message, read, Purpose.WRITE_MESSAGE), message, read);
  }

  /** The body under a schema that also declares what its parts brought from other messages. */
  private ProtobufBody declared(ProtobufBody body, Message message, @Nullable MessageOrigin read) {
    ProtoSchema schema;
    try {
      boolean wrapped = read != null || mode == Mode.WRAP;
      schema =
          withPresence(
              wrapped ? writers.declaring(body, message, read) : body.schema(),
              message.getDescriptorForType(),
              body.zeros());
    } catch (Fault fault) {
      body.release();
      throw fault;
    }
    if (schema == body.schema()) {
      return body;
    }
    body.release();
    return MessageTranscoder.transcode(own(message), schema, Purpose.WRITE_MESSAGE, null);
  }

  private ProtoSchema withPresence(ProtoSchema base, Descriptor type, Set<FieldDescriptor> zeros) {
    if (zeros.isEmpty()) {
      return base;
    }
    return merged.get(
        List.of(base, type, zeros),
        unused -> ProtoSchemaMerger.withOptional(base.message(), type, zeros));
  }

  private ProtobufBody underWriters(
      ProtobufBody own, Message message, MessageOrigin read, Purpose purpose) {
    boolean sameType = read.isSameType(message);
    if (sameType) {
      try {
        return MessageTranscoder.transcode(own, read.schema, purpose, null);
      } catch (DoesNotFitSchemaException misfit) {
        // The value has a field, a symbol or a number that the writer's schema must grow to hold.
      }
    }
    Descriptor type = message.getDescriptorForType();
    Descriptor was = read.message.getDescriptorForType();
    ProtoSchema grown =
        merged.get(
            List.of(read.wire(), was, type),
            unused -> {
              ProtoSchemaMerger merger = new ProtoSchemaMerger(sameType ? read.wire() : type, type);
              merger.add(type, read.wire(), read.leftBehindBy(type));
              return merger.build();
            });
    return MessageTranscoder.transcode(own, grown, purpose, null);
  }
}
