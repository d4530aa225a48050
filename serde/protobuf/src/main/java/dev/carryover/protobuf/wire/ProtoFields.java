package dev.carryover.protobuf.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small questions about fields. */
public final class ProtoFields {
  private ProtoFields() {}

  public static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }

  public static boolean isEnum(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.ENUM;
  }

  /** The field or extension with that number. */
  public static @Nullable FieldDescriptor at(Descriptor type, int number) {
    FieldDescriptor field = type.findFieldByNumber(number);
    return field != null || !type.isExtendable() ? field : ProtoExtensions.of(type).get(number);
  }

  /** The fields, and then the extensions. */
  public static List<FieldDescriptor> of(Descriptor type) {
    return type.isExtendable()
        ? Stream.concat(type.getFields().stream(), ProtoExtensions.of(type).values().stream())
            .toList()
        : type.getFields();
  }

  /** The full name of a message or enum, or the name of a scalar type. */
  public static String typeName(FieldDescriptor field) {
    if (isMessage(field)) {
      return field.getMessageType().getFullName();
    }
    return isEnum(field)
        ? field.getEnumType().getFullName()
        : field.getType().name().toLowerCase(Locale.ROOT);
  }

  /** The field itself or, for a map, that of its values. */
  public static FieldDescriptor valueOf(FieldDescriptor field) {
    return field.isMapField() ? field.getMessageType().findFieldByNumber(2) : field;
  }

  /** A field that the type does not declare is known by its number. */
  public static String nameOf(Descriptor type, int number) {
    FieldDescriptor field = at(type, number);
    return field == null ? Integer.toString(number) : field.getName();
  }

  /** Whether two names differ only as Java's style and Protobuf's do. */
  public static boolean areAlike(String one, String other) {
    return FieldName.plain(one).equals(FieldName.plain(other));
  }

  public static boolean areNamesakes(Descriptor one, Descriptor other, int number) {
    return areAlike(nameOf(one, number), nameOf(other, number));
  }

  /** Whether a oneof keeps the two from being set together. */
  public static boolean exclude(FieldDescriptor one, FieldDescriptor other) {
    return one.getRealContainingOneof() != null
        && one.getRealContainingOneof() == other.getRealContainingOneof();
  }

  /** Whether one field tells a zero from no value, and the other cannot. */
  public static boolean losesPresence(FieldDescriptor was, FieldDescriptor is) {
    return was.hasPresence()
        && !is.hasPresence()
        && !is.isRepeated()
        && !is.getContainingType().getOptions().getMapEntry();
  }

  /** Whether a parser sets aside the enum numbers that it lacks, as in proto2. */
  public static boolean isClosedEnum(FieldDescriptor field) {
    return isEnum(field) && field.legacyEnumFieldTreatedAsClosed();
  }

  /** Whether those numbers then move to the end of a list. */
  public static boolean reorders(FieldDescriptor field) {
    return field.isRepeated() && isClosedEnum(field);
  }

  /** Whether the field takes the varint whole and, if it is an enum, has a name for it. */
  public static boolean holdsVarint(FieldDescriptor field, long bits) {
    return NumericTypes.spells(field.getType(), bits)
        && (!isEnum(field) || field.getEnumType().findValueByNumber((int) bits) != null);
  }

  public static boolean hasAllSymbols(FieldDescriptor was, FieldDescriptor is) {
    return isEnum(was)
        && was.getEnumType().getValues().stream()
            .allMatch(value -> is.getEnumType().findValueByNumber(value.getNumber()) != null);
  }

  /** A field's value, with the function applied to each message that it consists of. */
  public static Object mapMessages(Object value, UnaryOperator<Message> function) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> mapMessages(item, function)).toList();
    }
    return value instanceof Message message ? function.apply(message) : value;
  }

  public static boolean holdsMessages(@Nullable FieldDescriptor field, int tag) {
    return field != null && isMessage(valueOf(field)) && WireInput.accepts(field, tag & 7);
  }

  /** The content itself or, if it is a map's entry, the value in it. */
  public static List<ByteRange> messagesIn(ByteRange content, FieldDescriptor field) {
    if (!field.isMapField()) {
      return List.of(content);
    }
    List<ByteRange> values = new ArrayList<>();
    for (WireInput entry = content.input(); entry.hasMore(); ) {
      int tag = entry.tag();
      if (tag == (2 << 3 | WireInput.SIZED)) {
        values.add(entry.content(tag));
      } else {
        entry.skip(tag);
      }
    }
    return values;
  }

  public static List<FieldDescriptor> required(Descriptor type) {
    boolean proto3 = type.getFile().toProto().getSyntax().equals("proto3");
    return proto3
        ? List.of()
        : type.getFields().stream().filter(FieldDescriptor::isRequired).toList();
  }

  public static ByteString defaultBytes(FieldDescriptor field) {
    return field.getDefaultValue() instanceof String text
        ? ByteString.copyFromUtf8(text)
        : (ByteString) field.getDefaultValue();
  }

  public static Fault clash(Descriptor wire, int number, String name) {
    return new Fault(
        "number %s is both the carried field %s and the value's own %s. Give that another number, or remove the carried one with without()"
            .formatted(number, nameOf(wire, number), name));
  }

  /** Within one type, another name is a rename. In another type, it is another field. */
  public static boolean isTaken(FieldDescriptor field, Descriptor to) {
    FieldDescriptor there = at(to, field.getNumber());
    return there != null
        && !field.getContainingType().getName().equals(to.getName())
        && !areAlike(field.getName(), there.getName());
  }

  public static DoesNotFitSchemaException clash(FieldDescriptor carried, Descriptor to) {
    return new DoesNotFitSchemaException(
        "number %s is both the carried field %s and the schema's %s.%s. Remove the carried one with without()"
            .formatted(
                carried.getNumber(),
                carried.getName(),
                to.getName(),
                nameOf(to, carried.getNumber())));
  }

  /** Whether it is one of the messages that hold a single scalar, such as {@code Int32Value}. */
  public static boolean isWrapper(Descriptor type) {
    return type.getFile().getName().equals("google/protobuf/wrappers.proto");
  }

  /** The type of the messages that a field holds, alone or in a list or map. */
  public static @Nullable Descriptor messageAt(Descriptor type, int number) {
    FieldDescriptor field = at(type, number);
    return field != null && isMessage(valueOf(field)) ? valueOf(field).getMessageType() : null;
  }

  /** A proto2 parser puts a number that its enum lacks among the unknown fields. */
  public static boolean isSetAside(FieldDescriptor field, WireInput next) {
    if (!isClosedEnum(field)) {
      return false;
    }
    long symbol = new WireInput(next.bytes, next.position, next.limit).number(WireInput.VARINT);
    return field.getEnumType().findValueByNumber((int) symbol) == null;
  }
}
