package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.OpaqueType;
import dev.carryover.protobuf.message.MessageReader;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.origin.UnknownFieldScanner;
import dev.carryover.protobuf.record.MessageBinding;
import dev.carryover.protobuf.record.ProtoRecordReader;
import dev.carryover.protobuf.record.ProtobufTypes;
import dev.carryover.protobuf.schema.MessageIndexes;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoFile;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Reads the bodies of one file: picks the message by its indexes, and the type to read it into. */
final class ProtobufDecoder implements Decoder {

  private final ProtoFile file;
  private final Options options;
  private final Map<Descriptor, MessageTypeReader> readers = new ConcurrentHashMap<>();
  private @Nullable MessageTypeReader first; // A race only looks it up twice.

  ProtobufDecoder(ProtoFile file, Options options) {
    this.file = file;
    this.options = options;
  }

  @Override
  public Object read(byte[] bytes, int start) {
    MessageTypeReader known = first;
    if (known != null && start < bytes.length && bytes[start] == 0) {
      return known.read(bytes, start + 1);
    }
    WireInput in = new WireInput(bytes, start, bytes.length);
    return readerOf(in).read(bytes, in.position);
  }

  @Override
  public Object read(byte[] header, int end, byte[] body) {
    return readerOf(new WireInput(header, end, header.length)).read(body, 0);
  }

  @Override
  public boolean keepsBytes() {
    Class<?> type = options.type();
    return options.mode() == Mode.WRAP || type == null || !isMessage(type);
  }

  @Override
  public int unknownFields() {
    return count(any -> true, any -> true);
  }

  @Override
  public int droppedFields() {
    Predicate<Class<?>> drops = type -> !options.fillsPlaceOf(type);
    return count(
        ofRecords(options.mode() == Mode.WRAP ? options.drops() : drops), ofRecords(drops));
  }

  private static Predicate<KnownFields> ofRecords(Predicate<Class<?>> types) {
    return known ->
        known instanceof MessageBinding binding && types.test(binding.mapping.javaClass);
  }

  private int count(Predicate<KnownFields> atTop, Predicate<KnownFields> within) {
    Class<?> type = options.type();
    return ProtoDescriptors.messages(file.descriptor)
        .filter(
            message ->
                (type == null || isGeneric(type))
                    ? options.schema() != null
                    : match(type, message) != null && hiddenEvent(type, message) == null)
        .findFirst()
        .map(
            message -> {
              KnownFields known = reader(message).known();
              return UnknownFieldScanner.count(message, known, within, atTop.test(known));
            })
        .orElse(0);
  }

  private MessageTypeReader readerOf(WireInput indexes) {
    if (!indexes.hasMore()) {
      throw new Fault("the message indexes that follow a Protobuf schema's id are missing");
    }
    Descriptor message = MessageIndexes.read(indexes, file.descriptor);
    MessageTypeReader reader = readers.get(message);
    if (reader == null) {
      reader = readers.computeIfAbsent(message, this::reader);
      if (message.getContainingType() == null && message.getIndex() == 0) {
        first = reader;
      }
    }
    return reader;
  }

  private MessageTypeReader reader(Descriptor message) {
    ProtoSchema writer = file.schemaOf(message);
    JavaType type = typeFor(message);
    if (type instanceof ObjectType record) {
      return ProtoRecordReader.of(record, message, options);
    }
    if (type != null) {
      return new MessageReader(writer, MessageReader.prototype(type.valueClass()), options.mode());
    }
    Descriptor given =
        options.schema() instanceof ProtoSchema schema
            ? schema.file.find(message.getFullName())
            : null;
    return new MessageReader(
        writer, DynamicMessage.getDefaultInstance(given == null ? message : given), options.mode());
  }

  /** The record or generated class to read into, or null for a {@code DynamicMessage}. */
  private @Nullable JavaType typeFor(Descriptor message) {
    Class<?> type = options.type();
    if (type != null && !isGeneric(type)) {
      JavaType match = matchUnlessEnvelope(type, message);
      if (match == null) {
        throw new Fault(
            "the record is a %s, which cannot be read as %s"
                .formatted(message.getFullName(), type.getName()));
      }
      return match;
    }
    if (type == DynamicMessage.class) {
      return null;
    }
    Function<String, Class<?>> derived = options.derived();
    return options.candidates().apply(message.getFullName()).stream()
        .filter(candidate -> type == null || type.isAssignableFrom(candidate))
        .filter(candidate -> isMessage(candidate) || Formats.owning(candidate) == null)
        // A catch-all must not take a message that a class further down the list is named for.
        .sorted(Comparator.comparing(candidate -> takesAsUnknown(candidate, message)))
        .map(candidate -> matchUnlessEnvelope(candidate, message))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(
            () -> derived == null ? null : new OpaqueType(derived.apply(className(message))));
  }

  private boolean takesAsUnknown(Class<?> type, Descriptor message) {
    return match(type, message) instanceof ObjectType record && record.isFallback();
  }

  private @Nullable JavaType matchUnlessEnvelope(Class<?> type, Descriptor message) {
    Descriptor hidden = hiddenEvent(type, message);
    if (hidden != null) {
      throw Fault.envelope(message.getName(), hidden.getName(), type);
    }
    return match(type, message);
  }

  static boolean isGeneric(Class<?> type) {
    return type.isAssignableFrom(DynamicMessage.class);
  }

  private static boolean isMessage(Class<?> type) {
    return Message.class.isAssignableFrom(type);
  }

  /** The type, or the one that it permits, which has the message's name or stands for any. */
  private @Nullable JavaType match(Class<?> type, Descriptor message) {
    if (isMessage(type)) {
      String name = MessageReader.prototype(type).getDescriptorForType().getName();
      return name.equals(message.getName()) ? new OpaqueType(type) : null;
    }
    List<ObjectType> records = ProtobufTypes.alternatives(type, options.types());
    return records.stream()
        .filter(record -> record.answersTo(message.getName()))
        .findFirst()
        .or(() -> records.stream().filter(ObjectType::isFallback).findFirst())
        .orElse(null);
  }

  /**
   * A subject may hold its events in a oneof, and the catch-all would then hide every one of them.
   * If the message is such an envelope, this is one of its events that the type has.
   */
  private @Nullable Descriptor hiddenEvent(Class<?> type, Descriptor message) {
    List<OneofDescriptor> oneofs = message.getRealOneofs();
    if (oneofs.size() != 1
        || oneofs.get(0).getFieldCount() != message.getFields().size()
        || !(match(type, message) instanceof ObjectType record)
        || record.answersTo(message.getName())) {
      return null;
    }
    return message.getFields().stream()
        .filter(ProtoFields::isMessage)
        .map(FieldDescriptor::getMessageType)
        .filter(event -> match(type, event) instanceof ObjectType known && !known.isFallback())
        .findFirst()
        .orElse(null);
  }

  private static String className(Descriptor message) {
    var options = message.getFile().getOptions();
    if (!options.getJavaMultipleFiles() && !options.hasJavaOuterClassname()) {
      throw new ConfigException(
          "derive.type needs java_outer_classname or java_multiple_files in the schema of "
              + message.getFullName());
    }
    String space =
        options.hasJavaPackage() ? options.getJavaPackage() : message.getFile().getPackage();
    return (space.isEmpty() ? "" : space + ".")
        + (options.getJavaMultipleFiles() ? "" : options.getJavaOuterClassname() + "$")
        + ProtoDescriptors.withoutPackage(message).replace('.', '$');
  }
}
