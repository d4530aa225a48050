package dev.carryover.thrift.bind;

import dev.carryover.bind.Scalar;
import dev.carryover.spi.Cursor;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ProtocolWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** The Java types that stand for one of Thrift's base types. */
@SuppressWarnings("ImmutableEnumChecker") // A zero is a boxed primitive.
public enum BaseTypeCodec implements ThriftCodec {
  BOOLEAN(BaseType.BOOL, Boolean.class, false),
  BYTE(BaseType.I8, Byte.class, (byte) 0),
  SHORT(BaseType.I16, Short.class, (short) 0),
  INT(BaseType.I32, Integer.class, 0),
  LONG(BaseType.I64, Long.class, 0L),
  DOUBLE(BaseType.DOUBLE, Double.class, 0d),
  FLOAT(BaseType.DOUBLE, Float.class, 0f),
  STRING(BaseType.STRING, String.class, null),
  BUFFER(BaseType.BINARY, ByteBuffer.class, null),
  BYTES(BaseType.BINARY, byte[].class, null),
  ID(BaseType.UUID, UUID.class, null);

  final @Nullable Object zero;
  private final BaseType type;
  private final Class<?> boxed;

  BaseTypeCodec(BaseType type, Class<?> boxed, @Nullable Object zero) {
    this.type = type;
    this.boxed = boxed;
    this.zero = zero;
  }

  /** Null if Thrift has no type for the scalar. */
  static @Nullable BaseTypeCodec of(Scalar kind) {
    return Arrays.stream(values())
        .filter(codec -> codec.boxed == kind.valueClass())
        .findAny()
        .orElse(null);
  }

  public static BaseTypeCodec of(BaseType type) {
    return Arrays.stream(values()).filter(codec -> codec.type == type).findFirst().orElseThrow();
  }

  @Override
  public IdlType type() {
    return type;
  }

  private boolean suits(IdlType other) {
    return other == type
        || other.wire() == type.wire()
        || (IdlType.isInteger(other.wire()) && IdlType.isInteger(type.wire()));
  }

  @Override
  public Object read(StructReader reader, IdlType written) {
    return written == type ? read(reader) : convert(reader, written);
  }

  /** Reads its own type. These tests cost less than a switch over an enum. */
  Object read(ProtocolReader in) {
    if (this == STRING) {
      return in.string();
    } else if (this == LONG) {
      return in.i64();
    } else if (this == INT) {
      return in.i32();
    }
    return this == DOUBLE ? (Object) in.f64() : read(in, type.wire());
  }

  /** The method that both {@link ProtocolReader} and {@link ProtocolWriter} have for it, if any. */
  @Nullable String protocolMethod() {
    return switch (this) {
      case BOOLEAN -> "bool";
      case INT -> "i32";
      case LONG -> "i64";
      case DOUBLE -> "f64";
      case STRING -> "string";
      default -> null;
    };
  }

  private Object convert(StructReader reader, IdlType written) {
    if (this == ID && written == BaseType.STRING) {
      return ScalarTextCodec.UUID_AS_TEXT.read(reader, written);
    } else if (!suits(written)) {
      throw cannotRead(written);
    }
    Object value = read(reader, written.wire());
    if (type == BaseType.BINARY && !suitsText(written, value)) {
      reader.metDisallowed(content(value));
    }
    return value;
  }

  private Object read(ProtocolReader in, int wire) {
    return switch (this) {
      case BOOLEAN -> in.bool();
      case BYTE, SHORT, INT, LONG -> integer(in.integer(wire));
      case DOUBLE, FLOAT -> real(in.f64());
      case STRING -> in.string();
      case BYTES -> Arrays.copyOfRange(in.bytes, in.blob(), in.position);
      case BUFFER -> ByteBuffer.wrap(Arrays.copyOfRange(in.bytes, in.blob(), in.position));
      case ID -> in.uuid();
    };
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (target != type) {
      writeOther(writer, target, value);
    } else if (this == STRING) {
      writer.out.string((String) value);
    } else if (this == LONG) {
      writer.out.i64(whole(value));
    } else if (this == INT) {
      writer.out.integer(TType.I32, whole(value));
    } else if (this == DOUBLE) {
      writer.out.f64((Double) value);
    } else {
      writeOther(writer, target, value);
    }
  }

  private void writeOther(StructWriter writer, IdlType target, Object value) {
    ProtocolWriter out = writer.out;
    if (!suits(target)) {
      if (this != ID || target != BaseType.STRING) {
        throw cannotWrite(target);
      }
      ScalarTextCodec.UUID_AS_TEXT.write(writer, target, value);
      return;
    }
    switch (this) {
      case BOOLEAN -> out.bool((Boolean) value);
      case BYTE, SHORT, INT, LONG -> out.integer(target.wire(), whole(value));
      case DOUBLE -> out.f64((Double) value);
      case FLOAT -> out.f64((Float) value);
      case STRING -> out.string((String) value);
      case BYTES, BUFFER -> {
        byte[] bytes = bytes(value);
        if (!suitsText(target, bytes) && !writer.wasRead(content(bytes))) {
          throw new DoesNotFitSchemaException(
              "the bytes are not UTF-8, which the schema's string needs");
        }
        out.blob(bytes, 0, bytes.length);
      }
      case ID -> out.uuid((UUID) value);
    }
  }

  @Override
  public @Nullable Object constant(Object value) {
    return switch (this) {
      case BOOLEAN -> (Boolean) value ? 1L : 0L;
      case BYTE, SHORT, INT, LONG -> whole(value);
      case DOUBLE, FLOAT -> {
        double number = ((Number) value).doubleValue();
        yield Double.isFinite(number) ? number : null;
      }
      case STRING, ID -> value.toString();
      case BYTES, BUFFER -> bytes(value).length == 0 ? "" : null;
    };
  }

  @Override
  public Object content(Object value) {
    return type == BaseType.BINARY ? ByteBuffer.wrap(bytes(value).clone()) : value;
  }

  private static boolean suitsText(IdlType declared, Object binary) {
    return declared != BaseType.STRING || Cursor.isUtf8(ByteBuffer.wrap(bytes(binary)));
  }

  private Object integer(long value) {
    if (!ProtocolReader.fits(value, IdlType.width(type.wire()))) {
      throw new Fault("the number does not fit the reader's " + type.label());
    }
    return switch (this) {
      case BYTE -> (Object) (byte) value;
      case SHORT -> (Object) (short) value;
      case INT -> (Object) (int) value;
      default -> (Object) value;
    };
  }

  private Object real(double value) {
    if (this == DOUBLE) {
      return value;
    }
    if (Double.doubleToRawLongBits((float) value) != Double.doubleToRawLongBits(value)) {
      throw new Fault("the number does not fit the reader's float exactly");
    }
    return (float) value;
  }

  /** A generic value may hold any number, and a fraction must not be cut off. */
  private static long whole(Object value) {
    if (value instanceof Long number) {
      return number;
    } else if (value instanceof Integer number) {
      return number;
    }
    return value instanceof Short number ? number : (Byte) value;
  }

  /** Generated classes take a buffer and give an array. */
  private static byte[] bytes(Object value) {
    return value instanceof ByteBuffer buffer ? Values.bytes(buffer) : (byte[]) value;
  }
}
