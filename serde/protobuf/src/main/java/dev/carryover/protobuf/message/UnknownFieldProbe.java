package dev.carryover.protobuf.message;

import static java.lang.invoke.MethodType.methodType;

import com.google.protobuf.AbstractMessage;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.GeneratedMessage;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.spi.Cursor;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Searches a message, at any depth, for unknown fields and enum numbers or for {@link
 * ShadowFields}. It calls a generated class's getters, since Protobuf's reflection costs more than
 * writing the message does.
 */
final class UnknownFieldProbe {
  private static final PerClass<UnknownFieldProbe> GENERATED =
      new PerClass<>(
          type ->
              new UnknownFieldProbe(MessageReader.prototype(type).getDescriptorForType(), type));

  private static final BoundedCache<Descriptor, UnknownFieldProbe> DYNAMIC = new BoundedCache<>();

  /** A field of messages or of an open enum. The getter is null if reflection must do. */
  private static final class Part {
    final FieldDescriptor field;
    final @Nullable MethodHandle getter;

    /** A dynamic message takes a part of any type, such as another version's. */
    final boolean takesAny;

    final boolean holdsMessages;

    /** A generated class's field holds one class. A race only looks it up again. */
    private @Nullable UnknownFieldProbe inside;

    Part(FieldDescriptor field, @Nullable Class<?> generated) {
      this.field = field;
      this.getter = generated == null ? null : getter(generated, field);
      this.takesAny = generated == null;
      this.holdsMessages = ProtoFields.isMessage(ProtoFields.valueOf(field));
    }

    /** Reflection shows a map's entries as messages, which do not count. */
    int depthWithin(int depth) {
      return getter == null && field.isMapField() ? depth - 1 : depth;
    }

    UnknownFieldProbe probeOf(AbstractMessage nested) {
      UnknownFieldProbe known = inside;
      if (known == null || known.generated != nested.getClass()) {
        known = of(nested);
        if (known.generated != null) {
          inside = known;
        }
      }
      return known;
    }
  }

  private final @Nullable Class<?> generated;
  private final Part[] parts;
  private final int[] numbers;
  private final boolean isExtendable;

  private UnknownFieldProbe(Descriptor type, @Nullable Class<?> generated) {
    this.generated = generated;
    isExtendable = type.isExtendable();
    numbers = type.getFields().stream().mapToInt(FieldDescriptor::getNumber).toArray();
    parts =
        type.getFields().stream()
            .filter(
                field ->
                    ProtoFields.isMessage(ProtoFields.valueOf(field))
                        || ProtoFields.isEnum(ProtoFields.valueOf(field)))
            .map(field -> new Part(field, generated))
            .toArray(Part[]::new);
  }

  static UnknownFieldProbe of(Message message) {
    return message instanceof GeneratedMessage
        ? GENERATED.get(message.getClass())
        : DYNAMIC.get(message.getDescriptorForType(), type -> new UnknownFieldProbe(type, null));
  }

  private static @Nullable MethodHandle getter(Class<?> generated, FieldDescriptor field) {
    // With these in a name, protoc may have renamed the getter or given its name to another.
    if (field.getName().matches("(?i).*(\\d.*|list|map|count|class|type|size|fields)")) {
      return null;
    }
    String name =
        "get"
            + ProtoDescriptors.camelCase("_" + field.getName())
            + (field.isMapField() ? "Map" : field.isRepeated() ? "List" : "");
    try {
      return MethodHandles.publicLookup()
          .unreflect(generated.getMethod(name))
          .asType(methodType(Object.class, Message.class));
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  boolean findsUnknown(Message message) {
    return finds(message, false, 1);
  }

  boolean findsShadow(Message message) {
    return finds(message, true, 1);
  }

  /** Whether all that is unknown in a message lies in the very objects that the original has. */
  @SuppressWarnings("ReferenceEquality") // They are immutable, and comparing them would cost more.
  boolean findsNothingBeyond(Message message, Message original) {
    if (isExtendable || message.getUnknownFields() != original.getUnknownFields()) {
      return false;
    }
    for (Part part : parts) {
      Object value = get(part, message);
      // All the numbers that an enum lacks are one constant.
      if ((!part.holdsMessages || value != get(part, original))
          && findsIn(value, part, false, part.depthWithin(1))) {
        return false;
      }
    }
    return true;
  }

  private boolean finds(Message message, boolean onlyShadows, int depth) {
    if (depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    if (!message.getUnknownFields().isEmpty() && (!onlyShadows || hasShadow(message))) {
      return true;
    }
    for (Part part : parts) {
      if ((!onlyShadows || part.holdsMessages)
          && findsIn(get(part, message), part, onlyShadows, part.depthWithin(depth))) {
        return true;
      }
    }
    return isExtendable && findsInExtensions(message, onlyShadows, depth);
  }

  private static boolean findsInExtensions(Message message, boolean onlyShadows, int depth) {
    for (Map.Entry<FieldDescriptor, Object> set : message.getAllFields().entrySet()) {
      if (set.getKey().isExtension()
          && (!onlyShadows || ProtoFields.isMessage(set.getKey()))
          && findsIn(set.getValue(), new Part(set.getKey(), null), onlyShadows, depth)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasShadow(Message message) {
    UnknownFieldSet unknown = message.getUnknownFields();
    for (int number : numbers) {
      if (unknown.hasField(number) && ShadowFields.isAt(number, message)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Object get(Part part, Message message) {
    if (part.getter == null) {
      return part.field.isRepeated() || !part.field.hasPresence() || message.hasField(part.field)
          ? message.getField(part.field)
          : null;
    }
    try {
      return (Object) part.getter.invokeExact(message);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  private static boolean findsIn(
      @Nullable Object value, Part part, boolean onlyShadows, int depth) {
    if (value instanceof Enum<?> constant) {
      return constant.name().equals("UNRECOGNIZED");
    }
    if (part.takesAny
        && !onlyShadows
        && value instanceof AbstractMessage given
        && !SameEncoding.holds(given.getDescriptorForType(), part.field.getMessageType(), false)) {
      return true;
    }
    if (value instanceof AbstractMessage nested) {
      return nested != nested.getDefaultInstanceForType()
          && part.probeOf(nested).finds(nested, onlyShadows, depth + 1);
    }
    if (value instanceof EnumValueDescriptor symbol) {
      return symbol.getType().findValueByNumber(symbol.getNumber()) == null;
    }
    if (value instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        if (findsIn(items.get(i), part, onlyShadows, depth)) {
          return true;
        }
      }
    } else if (value instanceof Map<?, ?> entries) {
      return entries.values().stream().anyMatch(item -> findsIn(item, part, onlyShadows, depth));
    }
    return false;
  }
}
