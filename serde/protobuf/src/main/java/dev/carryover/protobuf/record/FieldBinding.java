package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.bind.Constant;
import dev.carryover.bind.MapType;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One property of a record, paired by its number with a field of one message type. */
final class FieldBinding {
  final MessageMapping.Slot slot;
  final int cell;
  final int number;
  final FieldCodec codec;

  /** Whether the message type has the field, and of a type that the slot can hold. */
  final boolean declared;

  /** The message type's oneof that holds the field, if any. */
  final @Nullable OneofDescriptor oneof;

  final boolean plain;
  final boolean hasPresence;

  /** Whether a zero is written, as it says something else than the field's absence. */
  final boolean writesZero;

  /** Whether one record stands for all the messages of a repeated field. */
  final boolean mergesList;

  /** Why the slot cannot hold the message type's field of this number. */
  private final @Nullable String clash;

  /** What is seen when the field is absent, unless {@link #byDefault} says. */
  private final @Nullable Object absent;

  /** The property's default, which counts only while the message type lacks the field. */
  private final @Nullable FieldDefault byDefault;

  private final boolean primitive;
  private final boolean mayBePacked;

  /** The slot is {@code inOneof} if the message type has the oneof of its sealed property. */
  FieldBinding(MessageMapping mapping, MessageMapping.Slot slot, Descriptor wire, boolean inOneof) {
    this.slot = slot;
    this.cell = slot.cell();
    this.number = slot.number();
    FieldDescriptor field = ProtoFields.at(wire, number);
    FieldCodec bound = field == null ? null : FieldCodecs.bind(slot.type(), field, mapping);
    this.declared = bound != null;
    // Bytes may hold a field that their schema lacks. Like a generated class, a record reads it.
    this.codec =
        bound != null
            ? bound
            : requireNonNull(
                FieldCodecs.bind(slot.type(), mapping.own().findFieldByNumber(number), mapping));
    this.clash = field == null || declared ? null : mismatch(field, slot);
    this.oneof = declared ? codec.field.getRealContainingOneof() : null;
    this.plain = codec.isPlain();
    this.hasPresence = codec.field.hasPresence() && !(codec instanceof RepeatedCodec);
    this.writesZero = hasPresence || codec.field.isRepeated();
    this.mergesList = codec.field.isRepeated() && codec instanceof EmbeddedCodec.Records;
    this.primitive = slot.isPrimitive();
    this.mayBePacked = codec.field.isPackable() && !(codec instanceof RepeatedCodec);
    Constant given = declared || inOneof ? null : slot.defaultValue();
    this.byDefault = given == null ? null : new FieldDefault(given, slot.type());
    this.absent = absent();
  }

  private static String mismatch(FieldDescriptor field, MessageMapping.Slot slot) {
    Class<?> held = slot.elementType().valueClass();
    boolean needsUnit =
        List.of(Instant.class, LocalDateTime.class, LocalTime.class).contains(held)
            && NumericTypes.areConvertible(Type.INT64, field.getType());
    return "field %s is %s in the schema, which does not match %s%s%s"
        .formatted(
            field.getNumber(),
            ProtoFields.typeName(field),
            slot.type() instanceof MapType ? "a map of " : "",
            held.getSimpleName(),
            needsUnit ? ". If it counts parts of a second, say which with @Precision" : "");
  }

  private @Nullable Object absent() {
    boolean isNull =
        declared
            ? hasPresence && !(codec.field.hasDefaultValue() && oneof == null)
            : slot.nullable();
    if (primitive && codec instanceof EmbeddedCodec.Wrapper wrapper) {
      return wrapper.unwrappedZero();
    }
    return isNull && !primitive ? null : codec.zero();
  }

  /** Whether generated code may look out for the field, since its codec is all that it takes. */
  boolean isExpected() {
    return clash == null && oneof == null && number < WireInput.PEEKED_NUMBERS;
  }

  int usualTag() {
    boolean packed = codec instanceof RepeatedCodec && codec.field.isPacked();
    return number << 3 | (packed ? WireInput.SIZED : codec.wireType);
  }

  @Nullable Object read(WireInput in, int tag, @Nullable Object before) {
    if (clash != null) {
      throw new Fault(clash);
    }
    if (!mayBePacked || (tag & 7) != WireInput.SIZED) {
      return codec.read(in, tag, before);
    }
    // Of a repeated field's values, a singular reader takes the last.
    ByteRange rest = in.visit(in.content(tag));
    Object last = before;
    while (in.hasMore()) {
      last = codec.read(in, codec.wireType, null);
    }
    in.resume(rest);
    return last;
  }

  /** What the application gets if the field is absent. */
  @Nullable Object absentValue() {
    if (byDefault != null) {
      return byDefault.value();
    }
    return absent == null || plain ? absent : codec.expose(absent);
  }

  boolean isSame(@Nullable Object value, @Nullable Object seen) {
    if (seen == null && byDefault != null) {
      return byDefault.matches(value);
    }
    Object before = seen != null ? seen : absent;
    if (value == null || before == null) {
      return value == before;
    }
    return plain ? value == before || value.equals(before) : codec.isSame(value, before);
  }

  /** Whether the value claims its oneof. A primitive cannot be null, so it does by not being 0. */
  boolean isSet(@Nullable Object value) {
    return value != null && !((primitive || !hasPresence) && isSame(value, null));
  }

  /** Whether the codec is to write the record's value. It fails if that can have no place. */
  boolean isWritten(
      ProtoRecordWriter writer,
      MessageBinding owner,
      Object record,
      @Nullable Object value,
      @Nullable Object seen) {
    if (!declared) {
      requireNoValue(writer, owner.wire, value);
      return false;
    }
    if (oneof != null && !claimsOneof(owner, record, value, seen)) {
      return false;
    }
    if (value == null && !hasPresence && !slot.nullable() && absent != null) {
      throw new Fault("the value is null, and neither the member nor the field can be");
    }
    return value != null && (writesZero || !isZero(value));
  }

  private void requireNoValue(ProtoRecordWriter writer, Descriptor wire, @Nullable Object value) {
    if (value != null && !isSame(value, null) && !isEmptyForNull(value)) {
      if (clash != null) {
        throw new DoesNotFitSchemaException(clash);
      }
      MessageTranscoder.noPlace(writer.unplaced, wire, slot.name(), null);
    }
  }

  private boolean claimsOneof(
      MessageBinding owner, Object record, @Nullable Object value, @Nullable Object seen) {
    boolean isSet = isSet(value);
    if (!isSet && seen == null) {
      return false;
    }
    for (FieldBinding rival : owner.members) {
      // The alternatives of one sealed property cannot be set together.
      if (rival.oneof == oneof
          && !rival.slot.javaName().equals(slot.javaName())
          && rival.isSet(rival.slot.valueIn(record))) {
        if (isSet) {
          throw new Fault(
              "it is set beside %s, and the schema has both in one oneof"
                  .formatted(rival.slot.name()));
        }
        return false;
      }
    }
    return true;
  }

  /** Protobuf cannot tell an empty list or map from a null one, so neither needs a field. */
  private boolean isEmptyForNull(Object value) {
    return byDefault == null
        && (value instanceof Collection || value instanceof Map)
        && MessageMapping.valuesOf(value).isEmpty();
  }

  /** Whether the value only stands for absence, or for an enum's zero that the Java enum lacks. */
  boolean staysAbsent(FieldBinding was, @Nullable Object value) {
    if (value == null) {
      return was.declared && was.hasPresence;
    }
    return codec instanceof EnumFieldCodec symbols
        && was.declared
        && !was.hasPresence
        && !hasPresence
        && symbols.isFallback(value)
        && !symbols.hasSymbol(0)
        && !was.codec.hasSymbol(0);
  }

  private boolean isZero(Object value) {
    return codec instanceof EnumFieldCodec symbols ? symbols.isZero(value) : isSame(value, null);
  }
}
