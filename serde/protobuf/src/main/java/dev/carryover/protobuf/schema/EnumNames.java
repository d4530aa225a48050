package dev.carryover.protobuf.schema;

import com.google.protobuf.DescriptorProtos.EnumDescriptorProtoOrBuilder;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import java.util.Comparator;

/** How the values of enums are named and paired. */
public final class EnumNames {
  /** In proto3 the first value is 0. */
  public static final Comparator<Integer> ZERO_FIRST =
      Comparator.<Integer, Boolean>comparing(number -> number != 0).thenComparing(number -> number);

  private EnumNames() {}

  /** Protobuf's style puts the enum's name before each value's, as in {@code STATUS_PAID}. */
  public static String prefixed(String enumName, String name) {
    return ProtoDescriptors.upperSnakeCase(enumName) + "_" + name;
  }

  public static boolean isNamed(String value, String enumName, String name) {
    return value.equals(name) || value.equals(prefixed(enumName, name));
  }

  /** Whether a value of the named enum and one of another differ at most by their prefixes. */
  public static boolean areNamesakes(String value, String enumName, EnumValueDescriptor other) {
    return isNamed(value, enumName, other.getName())
        || isNamed(other.getName(), other.getType().getName(), value);
  }

  /** Whether the two give one name different numbers, or one number different names. */
  public static boolean conflict(EnumDescriptorProtoOrBuilder one, EnumDescriptor other) {
    for (var value : one.getValueList()) {
      if (other.getValues().stream()
          .filter(each -> areNamesakes(value.getName(), one.getName(), each))
          .findFirst()
          .map(namesake -> namesake.getNumber() != value.getNumber())
          .orElse(other.findValueByNumber(value.getNumber()) != null)) {
        return true;
      }
    }
    return false;
  }
}
