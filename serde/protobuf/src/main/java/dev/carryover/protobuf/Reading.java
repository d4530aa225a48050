package dev.carryover.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Reads the bodies of one file: picks the message by its indexes, and the type to read it into. */
final class Reading implements Decoder {
  /** Reads one message type into one Java type. */
  interface Reader {
    Object read(byte[] bytes, int start);

    Known known();
  }

  private final ProtoFile file;
  private final Options options;
  private final Map<Descriptor, Reader> readers = new ConcurrentHashMap<>();
  private @Nullable Reader first; // A race only looks it up twice.

  Reading(ProtoFile file, Options options) {
    this.file = file;
    this.options = options;
  }

  @Override
  public Object read(byte[] bytes, int start) {
    Reader known = first;
    if (known != null && start < bytes.length && bytes[start] == 0) {
      return known.read(bytes, start + 1);
    }
    Input in = new Input(bytes, start, bytes.length);
    return readerOf(in).read(bytes, in.position);
  }

  @Override
  public Object read(byte[] header, int end, byte[] body) {
    return readerOf(new Input(header, end, header.length)).read(body, 0);
  }

  @Override
  public boolean keepsBytes() {
    Class<?> type = options.type();
    return options.mode() == Mode.WRAP || type == null || !Message.class.isAssignableFrom(type);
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

  private static Predicate<Known> ofRecords(Predicate<Class<?>> types) {
    return known -> known instanceof Layout layout && types.test(layout.shape.type);
  }

  private int count(Predicate<Known> atTop, Predicate<Known> within) {
    Class<?> type = options.type();
    return Protos.messages(file.descriptor)
        .filter(
            message ->
                (type == null || isGeneric(type))
                    ? options.schema() != null
                    : match(type, message) != null)
        .findFirst()
        .map(
            message -> {
              Known known = reader(message).known();
              return Unknowns.count(message, known, within, atTop.test(known));
            })
        .orElse(0);
  }

  private Reader readerOf(Input indexes) {
    if (!indexes.hasMore()) {
      throw new Fault("the message indexes that follow a Protobuf schema's id are missing");
    }
    Descriptor message = Indexes.read(indexes, file.descriptor);
    Reader reader = readers.get(message);
    if (reader == null) {
      reader = readers.computeIfAbsent(message, this::reader);
      if (message.getContainingType() == null && message.getIndex() == 0) {
        first = reader;
      }
    }
    return reader;
  }

  private Reader reader(Descriptor message) {
    ProtoSchema writer = file.schemaOf(message);
    Class<?> type = typeFor(message);
    if (type == null) {
      Descriptor given =
          options.schema() instanceof ProtoSchema schema
              ? schema.file.find(message.getFullName())
              : null;
      return new MessageReader(
          writer,
          DynamicMessage.getDefaultInstance(given == null ? message : given),
          options.mode());
    }
    if (!type.isRecord()) {
      return new MessageReader(writer, MessageReader.prototype(type), options.mode());
    }
    Shape shape = Shapes.of(type);
    return new RecordReader(
        shape.layout(message),
        options.mode(),
        shape
            .classes()
            .filter(each -> !options.fillsPlaceOf(each))
            .collect(Collectors.toUnmodifiableSet()),
        options.drops().test(type));
  }

  /** The class to read into, or null for a {@code DynamicMessage}. */
  private @Nullable Class<?> typeFor(Descriptor message) {
    Class<?> type = options.type();
    if (type != null && !isGeneric(type)) {
      Class<?> match = match(type, message);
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
        .<Class<?>>map(candidate -> match(candidate, message))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> derived == null ? null : derived.apply(className(message)));
  }

  static boolean isGeneric(Class<?> type) {
    return type.isAssignableFrom(DynamicMessage.class);
  }

  /** The type, or the record that it permits, which has the message's name or stands for any. */
  private static @Nullable Class<?> match(Class<?> type, Descriptor message) {
    if (Message.class.isAssignableFrom(type)) {
      return MessageReader.prototype(type)
              .getDescriptorForType()
              .getName()
              .equals(message.getName())
          ? type
          : null;
    }
    List<Class<?>> records = Shapes.alternatives(type);
    return records.stream()
        .filter(record -> Binding.isNamed(record, message.getName()))
        .findFirst()
        .or(() -> records.stream().filter(Binding::isFallback).findFirst())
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
        + Protos.withoutPackage(message).replace('.', '$');
  }

  static Fault unknownInKey() {
    return new Fault(
        "the key has a field or an enum number that its type lacks, so different keys would become equal");
  }

  /** Reads into a Java record. */
  private record RecordReader(Layout layout, Mode mode, Set<Class<?>> dropping, boolean dropsAtTop)
      implements Reader {
    @Override
    public Object read(byte[] bytes, int start) {
      Input in = new Input(bytes, start, bytes.length, mode);
      in.dropping = dropping;
      try {
        Span span = layout.read(in, new Input.Range(bytes, start, bytes.length));
        return mode != Mode.WRAP
            ? requireNonNull(span.value())
            : dropsAtTop ? span.dropped() : span;
      } catch (RuntimeException | StackOverflowError e) {
        throw Input.named(e, layout.wire).atByte(in.position);
      }
    }

    @Override
    public Known known() {
      return layout;
    }
  }
}
