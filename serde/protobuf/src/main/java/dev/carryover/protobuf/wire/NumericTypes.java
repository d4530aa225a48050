package dev.carryover.protobuf.wire;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Protobuf's numeric types. A value is a {@code long}: the integer itself, or the bits of a float,
 * a double or an unsigned 64-bit integer.
 */
public final class NumericTypes {
  private NumericTypes() {}

  public static long decode(Type type, long bits) {
    return switch (type) {
      case INT32, ENUM, SFIXED32, FLOAT -> (int) bits;
      case UINT32, FIXED32 -> bits & 0xFFFFFFFFL;
      case SINT32 -> Cursor.unzigzag(bits & 0xFFFFFFFFL);
      case SINT64 -> Cursor.unzigzag(bits);
      case BOOL -> bits == 0 ? 0 : 1;
      default -> bits;
    };
  }

  public static long encode(Type type, long value) {
    return zigzags(type) ? Body.zigzag(value) : value;
  }

  public static boolean zigzags(Type type) {
    return type == Type.SINT32 || type == Type.SINT64;
  }

  /** Whether a varint is a value of the type, and not one that a parser would cut down to it. */
  public static boolean spells(Type type, long bits) {
    return encode(type, decode(type, bits)) == bits;
  }

  public static boolean areConvertible(Type from, Type to) {
    return (isInteger(from) && isInteger(to)) || (isReal(from) && isReal(to));
  }

  /** The same number in another type, or a {@link DoesNotFitSchemaException}. */
  public static long convert(Type from, Type to, long value) {
    if (from == to) {
      return value;
    }
    if (from == Type.FLOAT) {
      return Double.doubleToRawLongBits(Float.intBitsToFloat((int) value));
    }
    if (from == Type.DOUBLE) {
      double real = Double.longBitsToDouble(value);
      if ((float) real == real || Double.isNaN(real)) {
        return Float.floatToRawIntBits((float) real);
      }
    } else if (fits(from, to, value)) {
      return value;
    }
    throw new DoesNotFitSchemaException(
        "the number does not fit " + to.name().toLowerCase(Locale.ROOT) + " exactly");
  }

  private static boolean fits(Type from, Type to, long value) {
    if (value < 0 && isUnsigned64(from)) {
      return isUnsigned64(to);
    }
    return value >= min(to) && value <= max(to);
  }

  private static boolean isUnsigned64(Type type) {
    return isUnsigned(type) && isWide(type);
  }

  /** False if some value of the other type is out of this one's range. */
  public static boolean holdsAll(Type type, Type other) {
    if (!isInteger(type) || !isInteger(other)) {
      return !(type == Type.STRING && other == Type.BYTES)
          && !(type == Type.FLOAT && other == Type.DOUBLE);
    }
    return fits(other, type, min(other))
        && fits(other, type, isUnsigned64(other) ? -1 : max(other));
  }

  /** The 64-bit type with this one's encoding, if there is one. */
  public static @Nullable Type wider(Type type) {
    return switch (type) {
      case INT32 -> Type.INT64;
      case UINT32 -> Type.UINT64;
      case SINT32 -> Type.SINT64;
      default -> null;
    };
  }

  public static boolean isWide(Type type) {
    return type.getJavaType() == FieldDescriptor.JavaType.LONG;
  }

  public static boolean isUnsigned(Type type) {
    return type == Type.UINT32
        || type == Type.FIXED32
        || type == Type.UINT64
        || type == Type.FIXED64;
  }

  public static boolean isText(Type type) {
    return type == Type.STRING || type == Type.BYTES;
  }

  private static boolean isInteger(Type type) {
    return switch (type.getJavaType()) {
      case INT, LONG, BOOLEAN, ENUM -> true;
      default -> false;
    };
  }

  private static boolean isReal(Type type) {
    return type == Type.FLOAT || type == Type.DOUBLE;
  }

  private static long min(Type type) {
    return isUnsigned(type) || type == Type.BOOL
        ? 0
        : isWide(type) ? Long.MIN_VALUE : Integer.MIN_VALUE;
  }

  private static long max(Type type) {
    if (type == Type.BOOL) {
      return 1;
    }
    return isWide(type) ? Long.MAX_VALUE : isUnsigned(type) ? 0xFFFFFFFFL : Integer.MAX_VALUE;
  }
}
