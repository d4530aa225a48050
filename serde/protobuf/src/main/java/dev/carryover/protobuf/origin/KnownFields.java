package dev.carryover.protobuf.origin;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What the application's type knows of a message, by field number. */
public interface KnownFields {
  /**
   * A field that it knows. For a map, the last two are about its values.
   *
   * @param many whether it holds several values
   * @param symbols the enum numbers that it can tell apart
   */
  record Part(boolean many, IntPredicate symbols, @Nullable KnownFields inside) {}

  @Nullable Part part(int number);

  static KnownFields of(Descriptor type) {
    return new ByDescriptor(type);
  }

  /** A message class. */
  record ByDescriptor(Descriptor type) implements KnownFields {
    @Override
    public @Nullable Part part(int number) {
      FieldDescriptor field = ProtoFields.at(type, number);
      if (field == null) {
        return null;
      }
      FieldDescriptor value = ProtoFields.valueOf(field);
      return new Part(
          field.isRepeated(),
          symbol ->
              !ProtoFields.isEnum(value) || value.getEnumType().findValueByNumber(symbol) != null,
          ProtoFields.isMessage(value) ? of(value.getMessageType()) : null);
    }
  }
}
