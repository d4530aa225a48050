package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.schema.ProtoDescriptors.Pair;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.schema.ProtobufIncompatibilities;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.MessageTranscoder.Purpose;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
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

  private final Mode mode;
  private final @Nullable ProtoSchema configured;
  private final BoundedCache<Object, Kind> kinds = new BoundedCache<>();
  private final BoundedCache<List<?>, ProtoSchema> merged = new BoundedCache<>();
  private final BoundedCache<Pair, List<String>> incompatibilities = new BoundedCache<>();

  private final BoundedCache<Descriptor, MessageReader> narrowers = new BoundedCache<>();
  private final WriterTypeCache lenders = new WriterTypeCache();
  private @Nullable Kind last; // Most serializers see one class. A race only looks it up again.

  public MessageWriter(Encoder.Options options) {
    this.mode = options.mode();
    this.configured =
        !mode.keepsUnknown() && options.schema() instanceof ProtoSchema given ? given : null;
  }

  /** Writes under the natural schema. */
  public ProtobufBody write(Message given, @Nullable ProtobufOrigin source) {
    if (source instanceof MessageOrigin read && read.knowsWriterOf(given)) {
      return republish(given, read);
    }
    Message message = bare(given, source);
    ProtobufBody own = own(message);
    if (configured != null && mode == Mode.KEY) {
      return fit(own, configured.forType(message.getDescriptorForType()), Purpose.WRITE, null);
    }
    if (!own.hasUndeclared()) {
      return own;
    }
    return mode == Mode.WRAP
        ? settled(own, message)
        : own.settledBy(() -> settledLater(own, message));
  }

  /** What is to go out of a message whose writer is not known. */
  private Message bare(Message message, @Nullable ProtobufOrigin source) {
    if (source instanceof MessageOrigin read) {
      return less(read.adoptedBy(message), read.pathsIn(message.getDescriptorForType()));
    }
    if (source != null) {
      source.requireEmpty();
      return less(message, source.paths);
    }
    return configured != null && mode == Mode.DROP ? narrowed(message, configured) : message;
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
        .converted(ForeignParts.converted(ShadowFields.without(message)));
  }

  private ProtobufBody settledLater(ProtobufBody own, Message message) {
    try {
      return settled(own, message);
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, message.getDescriptorForType());
    }
  }

  /** Walking it lets a member that was set win over a carried one of the same oneof. */
  private ProtobufBody settled(ProtobufBody own, Message message) {
    ProtobufBody walked = fit(own, own.schema(), Purpose.WRITE_MESSAGE, null);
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
      ProtobufBody natural = republish(given, read);
      ProtoSchema target = file.forType(natural.schema().message());
      if (!read.isSameType(given)) {
        checkPlaces(given.getDescriptorForType(), read, target.message());
      }
      return fit(natural, target, Purpose.WRITE, unplaced);
    }
    Message message = bare(given, source);
    ProtoSchema target = file.forType(message.getDescriptorForType());
    ProtobufBody own = own(message);
    if (strict && !own.hasUndeclared() && own.schema().provenance() == null) {
      checkReadable(message.getDescriptorForType(), target.message());
    }
    if (!own.hasUndeclared()) {
      return fit(own, target, Purpose.WRITE, unplaced);
    }
    return own.becomesWhole(target) ? own : fit(own, target, Purpose.DECLARE_MESSAGE, unplaced);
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
      FieldDescriptor field = read.wire().findFieldByNumber(number);
      if (field != null
          && type.findFieldByNumber(number) == null
          && ProtoFields.isTaken(field, target)) {
        throw ProtoFields.clash(field, target);
      }
    }
  }

  private void checkReadable(Descriptor own, Descriptor target) {
    List<String> problems =
        incompatibilities.get(
            new Pair(own, target),
            pair -> ProtobufIncompatibilities.of(pair.second().getFile(), pair.first().getFile()));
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
    Message whole = hasUnknown ? ForeignParts.converted(ShadowFields.without(message)) : message;
    Message plain = strips ? MessageCleaner.stripped(whole) : whole;
    if (mode == Mode.KEY && kind.generated == null) {
      plain = MessageCleaner.withSortedMaps(plain);
    }
    return new ProtobufBody(kind.own, plain, mode == Mode.KEY)
        .withUndeclared(hasUnknown && !strips);
  }

  private ProtobufBody republish(Message message, MessageOrigin read) {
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
    RemovedPaths removals = removals(read.pathsIn(type), whole.schema(), type);
    // A changed message may hold parts of writers that have other names for the same fields.
    removals.check(
        whole.message(),
        untouched ? RemovedPaths.OtherNames.NONE : WriterTypeCache.namesBeside(read.schema));
    if (removals.found.isEmpty()) {
      return whole;
    }
    ByteRange settled = OverriddenOneofs.of(whole.schema().message()).settled(whole.message());
    return copy(whole, settled, whole.schema(), removals).relaxed();
  }

  /** A message whose writer is not known, less what is at the paths. It then goes out like any. */
  private Message less(Message message, List<String> paths) {
    if (paths.isEmpty()) {
      return message;
    }
    Descriptor type = message.getDescriptorForType();
    ProtobufBody own = own(message);
    boolean needsNames =
        paths.stream()
            .anyMatch(path -> removals(List.of(path), own.schema(), type).found.isEmpty());
    ProtoSchema named = needsNames ? lenders.declaring(own, message, null) : own.schema();
    RemovedPaths removals = removals(paths, named, type);
    removals.check(own.message(), RemovedPaths.OtherNames.NONE);
    ProtobufBody less = copy(own, own.message(), named, removals);
    try {
      return less.message().parsedAs(message);
    } finally {
      less.release();
    }
  }

  private static RemovedPaths removals(List<String> paths, ProtoSchema schema, Descriptor type) {
    try {
      return new RemovedPaths(paths, schema.message(), KnownFields.of(type));
    } catch (IllegalArgumentException known) {
      throw new Fault(String.valueOf(known.getMessage()), known);
    }
  }

  /** The body, which lies in the draft, less the removed fields. */
  private static ProtobufBody copy(
      ProtobufBody from, ByteRange body, ProtoSchema schema, RemovedPaths removals) {
    ProtobufBody out = new ProtobufBody(schema).mayRelax();
    new MessageTranscoder(out, Purpose.WRITE, null)
        .message(body.input(), schema.message(), schema.message(), removals.found);
    from.release();
    return out;
  }

  private ProtobufBody changed(Message message, MessageOrigin read) {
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
              wrapped ? lenders.declaring(body, message, read) : body.schema(),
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
    return fit(own(message), schema, Purpose.WRITE_MESSAGE, null);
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
        return fit(own, read.schema, purpose, null);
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
    return fit(own, grown, purpose, null);
  }

  private static ProtobufBody fit(
      ProtobufBody from, ProtoSchema to, Purpose purpose, @Nullable List<String> unplaced) {
    if (purpose == Purpose.WRITE && from.becomes(to)) {
      return from;
    }
    ProtobufBody out = new ProtobufBody(to);
    try {
      Descriptor type = from.schema().message();
      ByteRange body =
          purpose == Purpose.WRITE
              ? OverriddenOneofs.of(type).settled(from.message())
              : from.message();
      new MessageTranscoder(out, purpose, unplaced)
          .message(body.input(), type, to.message(), Set.of());
      return out;
    } catch (Fault fault) {
      out.release();
      throw fault;
    } finally {
      from.release();
    }
  }
}
