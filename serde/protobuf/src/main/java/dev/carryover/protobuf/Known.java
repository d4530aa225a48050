package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What the application's type knows of a message, by field number. */
interface Known {
  /**
   * A field that it knows. For a map, the last two are about its values.
   *
   * @param many whether it holds several values
   * @param symbols the enum numbers that it can tell apart
   */
  record Part(boolean many, IntPredicate symbols, @Nullable Known inside) {}

  @Nullable Part part(int number);

  static Known of(Descriptor type) {
    return new ByDescriptor(type);
  }

  /** A message class. */
  record ByDescriptor(Descriptor type) implements Known {
    @Override
    public @Nullable Part part(int number) {
      FieldDescriptor field = type.findFieldByNumber(number);
      if (field == null) {
        return null;
      }
      FieldDescriptor value = Fields.valueOf(field);
      return new Part(
          field.isRepeated(),
          symbol -> !Fields.isEnum(value) || value.getEnumType().findValueByNumber(symbol) != null,
          Fields.isMessage(value) ? of(value.getMessageType()) : null);
    }
  }
}
