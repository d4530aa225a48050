package dev.carryover.protobuf.record;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import com.google.protobuf.Timestamp;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Cursor;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.lang.reflect.ParameterizedType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Binds Java types to fields. */
final class FieldCodecs {
  /** A Java type that is written as another. */
  private record Adapter(
      Class<?> as, Function<Object, Object> read, Function<Object, Object> write) {
    static Adapter text(Function<String, Object> parse) {
      return new Adapter(String.class, text -> parse.apply((String) text), Object::toString);
    }

    static Adapter small(int max, IntFunction<Object> box) {
      return new Adapter(
          Integer.class,
          number -> {
            if ((int) number > max || (int) number < -max - 1) {
              throw new IllegalArgumentException();
            }
            return box.apply((int) number);
          },
          number -> ((Number) number).intValue());
    }
  }

  private static final Map<Class<?>, Type> SCALARS =
      Map.of(
          Integer.class,
          Type.INT32,
          Long.class,
          Type.INT64,
          Boolean.class,
          Type.BOOL,
          Float.class,
          Type.FLOAT,
          Double.class,
          Type.DOUBLE,
          String.class,
          Type.STRING,
          byte[].class,
          Type.BYTES,
          ByteBuffer.class,
          Type.BYTES);

  private static final Map<Class<?>, Adapter> ADAPTERS =
      Map.of(
          Short.class, Adapter.small(Short.MAX_VALUE, number -> (short) number),
          Byte.class, Adapter.small(Byte.MAX_VALUE, number -> (byte) number),
          UUID.class, Adapter.text(Values::uuid),
          BigDecimal.class,
              new Adapter(
                  String.class,
                  text -> new BigDecimal(bounded((String) text)),
                  number -> bounded(number.toString())),
          LocalDate.class, Adapter.text(LocalDate::parse),
          LocalTime.class, Adapter.text(LocalTime::parse),
          LocalDateTime.class, Adapter.text(LocalDateTime::parse));

  private static final int MAX_DECIMAL_LENGTH = 10_000;

  private FieldCodecs() {}

  /** The codec, or null if the field cannot hold the type. */
  static @Nullable FieldCodec bind(
      java.lang.reflect.Type type, FieldDescriptor field, MessageMapping owner) {

    Class<?> raw = raw(type);
    if (raw == Map.class) {
      if (!field.isMapField()) {
        return null;
      }
      FieldCodec key =
          single(argument(type, 0), field.getMessageType().findFieldByNumber(1), owner);
      FieldCodec value = single(argument(type, 1), ProtoFields.valueOf(field), owner);
      return key == null || value == null ? null : new MapFieldCodec(field, key, value);
    }
    if (raw == List.class || raw == Collection.class) {
      FieldCodec element = single(argument(type, 0), field, owner);
      return element == null ? null : new RepeatedCodec(element);
    }
    return single(raw, field, owner);
  }

  private static @Nullable FieldCodec single(
      Class<?> type, FieldDescriptor field, MessageMapping owner) {
    if (ProtoFields.isMessage(field)) {
      return embedded(type, field, owner);
    }
    if (type.isEnum()) {
      return ProtoFields.isEnum(field) ? new EnumFieldCodec(field, type) : null;
    }
    Adapter adapter = ADAPTERS.get(boxed(type));
    if (adapter != null) {
      FieldCodec inner = single(adapter.as, field, owner);
      return inner == null ? null : new Adapted(inner, adapter, type);
    }
    Type own = SCALARS.get(boxed(type));
    if (own != null && NumericTypes.isText(own) && NumericTypes.isText(field.getType())) {
      return own == Type.STRING ? new Text(field) : new Bytes(field, type == ByteBuffer.class);
    }
    return own != null && NumericTypes.areConvertible(own, field.getType())
        ? new NumberFieldCodec(field, own)
        : null;
  }

  private static @Nullable FieldCodec embedded(
      Class<?> type, FieldDescriptor field, MessageMapping owner) {
    Descriptor message = field.getMessageType();
    if (type.isRecord()) {
      return new EmbeddedCodec.Records(field, owner.relative(type));
    }
    Descriptor known = wellKnown(type);
    if (known != null) {
      return known.getFullName().equals(message.getFullName())
          ? new EmbeddedCodec.Time(field, type == Instant.class)
          : null;
    }
    boolean wraps = message.getFile().getName().equals("google/protobuf/wrappers.proto");
    FieldCodec inner = wraps ? single(type, message.findFieldByNumber(1), owner) : null;
    return inner == null ? null : new EmbeddedCodec.Wrapper(field, inner);
  }

  static @Nullable Descriptor wellKnown(Class<?> type) {
    return type == Instant.class
        ? Timestamp.getDescriptor()
        : type == Duration.class ? com.google.protobuf.Duration.getDescriptor() : null;
  }

  /** The type that a derived schema gives a scalar. */
  static @Nullable Type scalar(Class<?> type) {
    Adapter adapter = ADAPTERS.get(boxed(type));
    return SCALARS.get(adapter == null ? boxed(type) : adapter.as);
  }

  static Class<?> raw(java.lang.reflect.Type type) {
    return (type instanceof ParameterizedType generic ? generic.getRawType() : type)
            instanceof Class<?> raw
        ? raw
        : Object.class;
  }

  static Class<?> argument(java.lang.reflect.Type type, int index) {
    return type instanceof ParameterizedType generic
        ? raw(generic.getActualTypeArguments()[index])
        : Object.class;
  }

  private static Class<?> boxed(Class<?> type) {
    return methodType(type).wrap().returnType();
  }

  /** The JDK takes quadratic time to parse a decimal. */
  private static String bounded(String decimal) {
    if (decimal.length() > MAX_DECIMAL_LENGTH) {
      throw new Fault(
          "the decimal has more than " + MAX_DECIMAL_LENGTH + " characters, which is the limit");
    }
    return decimal;
  }

  static String unquoted(String text) {
    return text.replaceFirst("^\"(.*)\"$", "$1");
  }

  private static final class Text extends FieldCodec {
    Text(FieldDescriptor field) {
      super(field);
    }

    @Override
    Object read(WireInput in, int tag, @Nullable Object before) {
      expect(tag);
      return in.string();
    }

    @Override
    boolean isPlain() {
      return true;
    }

    @Override
    void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
      writer.out.putText(number, (String) value);
    }

    @Override
    Object zero() {
      return field.hasDefaultValue() ? ProtoFields.defaultBytes(field).toStringUtf8() : "";
    }

    @Override
    Object parse(String text) {
      return unquoted(text);
    }
  }

  private static final class Bytes extends FieldCodec {
    private final boolean buffers;

    Bytes(FieldDescriptor field, boolean buffers) {
      super(field);
      this.buffers = buffers;
    }

    @Override
    Object read(WireInput in, int tag, @Nullable Object before) {
      expect(tag);
      return in.content(tag);
    }

    @Override
    Object expose(Object seen) {
      byte[] bytes = ((ByteRange) seen).copy();
      return buffers ? ByteBuffer.wrap(bytes) : bytes;
    }

    @Override
    boolean isSame(Object value, Object seen) {
      ByteRange range = (ByteRange) seen;
      return bufferOf(value).equals(ByteBuffer.wrap(range.bytes(), range.start(), range.size()));
    }

    @Override
    void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
      if (field.getType() == Type.STRING && !Cursor.isUtf8(bufferOf(value))) {
        throw new DoesNotFitSchemaException("the bytes are not UTF-8, which a string must be");
      }
      writer.out.putBytes(
          number, value instanceof byte[] bytes ? bytes : Values.bytes((ByteBuffer) value));
    }

    private static ByteBuffer bufferOf(Object value) {
      return value instanceof byte[] bytes
          ? ByteBuffer.wrap(bytes)
          : ((ByteBuffer) value).duplicate();
    }

    @Override
    Object zero() {
      byte[] bytes =
          field.hasDefaultValue() ? ProtoFields.defaultBytes(field).toByteArray() : new byte[0];
      return new ByteRange(bytes, 0, bytes.length);
    }
  }

  private static final class Adapted extends FieldCodec {
    private final FieldCodec inner;
    private final Adapter adapter;
    private final Class<?> type;

    Adapted(FieldCodec inner, Adapter adapter, Class<?> type) {
      super(inner.field);
      this.inner = inner;
      this.adapter = adapter;
      this.type = type;
    }

    @Override
    Object read(WireInput in, int tag, @Nullable Object before) {
      return adapt(inner.read(in, tag, null));
    }

    private Object adapt(Object read) {
      try {
        return adapter.read.apply(read);
      } catch (IllegalArgumentException | DateTimeException quotesPayload) {
        throw new Fault("the value is no " + type.getSimpleName());
      }
    }

    @Override
    boolean isPlain() {
      return true;
    }

    @Override
    void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
      inner.write(writer, adapter.write.apply(value), null);
    }

    @Override
    @Nullable Object zero() {
      Object zero = requireNonNull(inner.zero());
      return zero.equals("") ? null : adapt(zero);
    }

    @Override
    Object parse(String text) {
      return adapt(inner.parse(text));
    }
  }
}
