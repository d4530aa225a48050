package dev.carryover.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Small questions about fields. */
final class Fields {
  private Fields() {}

  static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }

  static boolean isEnum(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.ENUM;
  }

  /** The full name of a message or enum, or the name of a scalar type. */
  static String typeName(FieldDescriptor field) {
    if (isMessage(field)) {
      return field.getMessageType().getFullName();
    }
    return isEnum(field)
        ? field.getEnumType().getFullName()
        : field.getType().name().toLowerCase(Locale.ROOT);
  }

  /** The field itself or, for a map, that of its values. */
  static FieldDescriptor valueOf(FieldDescriptor field) {
    return field.isMapField() ? field.getMessageType().findFieldByNumber(2) : field;
  }

  /** A field that the type does not declare is known by its number. */
  static String nameOf(Descriptor type, int number) {
    FieldDescriptor field = type.findFieldByNumber(number);
    return field == null ? Integer.toString(number) : field.getName();
  }

  /** Whether two names differ only as Java's style and Protobuf's do. */
  static boolean areAlike(String one, String other) {
    return one.replace("_", "").equalsIgnoreCase(other.replace("_", ""));
  }

  static boolean areNamesakes(Descriptor one, Descriptor other, int number) {
    return areAlike(nameOf(one, number), nameOf(other, number));
  }

  /** Whether a oneof keeps the two from being set together. */
  static boolean exclude(FieldDescriptor one, FieldDescriptor other) {
    return one.getRealContainingOneof() != null
        && one.getRealContainingOneof() == other.getRealContainingOneof();
  }

  /** Whether one field tells a zero from no value, and the other cannot. */
  static boolean losesPresence(FieldDescriptor was, FieldDescriptor is) {
    return was.hasPresence()
        && !is.hasPresence()
        && !is.isRepeated()
        && !is.getContainingType().getOptions().getMapEntry();
  }

  /** Whether a parser sets aside the enum numbers that it lacks, as in proto2. */
  static boolean isClosedEnum(FieldDescriptor field) {
    return isEnum(field) && field.legacyEnumFieldTreatedAsClosed();
  }

  /** Whether those numbers then move to the end of a list. */
  static boolean reorders(FieldDescriptor field) {
    return field.isRepeated() && isClosedEnum(field);
  }

  /** Whether the field takes the varint whole and, if it is an enum, has a name for it. */
  static boolean holdsVarint(FieldDescriptor field, long bits) {
    return Scalars.spells(field.getType(), bits)
        && (!isEnum(field) || field.getEnumType().findValueByNumber((int) bits) != null);
  }

  static boolean hasAllSymbols(FieldDescriptor was, FieldDescriptor is) {
    return isEnum(was)
        && was.getEnumType().getValues().stream()
            .allMatch(value -> is.getEnumType().findValueByNumber(value.getNumber()) != null);
  }

  /** A field's value, with the function applied to each message that it consists of. */
  static Object mapMessages(Object value, UnaryOperator<Message> function) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> mapMessages(item, function)).toList();
    }
    return value instanceof Message message ? function.apply(message) : value;
  }

  static boolean holdsMessages(@Nullable FieldDescriptor field, int tag) {
    return field != null
        && Fields.isMessage(Fields.valueOf(field))
        && Input.accepts(field, tag & 7);
  }

  /** The content itself or, if it is a map's entry, the value in it. */
  static List<Range> messagesIn(Range content, FieldDescriptor field) {
    if (!field.isMapField()) {
      return List.of(content);
    }
    List<Range> values = new ArrayList<>();
    for (Input entry = content.input(); entry.hasMore(); ) {
      int tag = entry.tag();
      if (tag == (2 << 3 | Input.SIZED)) {
        values.add(entry.content(tag));
      } else {
        entry.skip(tag);
      }
    }
    return values;
  }

  static List<FieldDescriptor> required(Descriptor type) {
    boolean proto3 = type.getFile().toProto().getSyntax().equals("proto3");
    return proto3
        ? List.of()
        : type.getFields().stream().filter(FieldDescriptor::isRequired).toList();
  }

  static ByteString defaultBytes(FieldDescriptor field) {
    return field.getDefaultValue() instanceof String text
        ? ByteString.copyFromUtf8(text)
        : (ByteString) field.getDefaultValue();
  }

  static Fault clash(Descriptor wire, int number, String name) {
    return new Fault(
        "number %s is both the carried field %s and the value's own %s. Give that another number, or remove the carried one with without()"
            .formatted(number, nameOf(wire, number), name));
  }
}
