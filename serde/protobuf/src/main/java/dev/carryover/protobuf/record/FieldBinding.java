package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A slot of a Java record, paired by its number with a field of one message type. */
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

  /** Whether one record stands for all the messages of a repeated field. */
  final boolean mergesList;

  /** Why the slot cannot hold the message type's field of this number. */
  private final @Nullable String clash;

  /** What is seen when the field is absent. */
  private final @Nullable Object absent;

  private final boolean primitive;
  private final boolean mayBePacked;

  FieldBinding(MessageMapping shape, MessageMapping.Slot slot, Descriptor wire) {
    this.slot = slot;
    this.cell = slot.cell();
    this.number = slot.number();
    FieldDescriptor field = wire.findFieldByNumber(number);
    FieldCodec bound = field == null ? null : FieldCodecs.bind(slot.type(), field, shape);
    this.declared = bound != null;
    // Bytes may hold a field that their schema lacks. Like a generated class, a record reads it.
    this.codec =
        bound != null
            ? bound
            : requireNonNull(
                FieldCodecs.bind(slot.type(), shape.own().findFieldByNumber(number), shape));
    this.clash =
        field == null || declared
            ? null
            : "field %s is %s in the schema, which does not match %s"
                .formatted(number, ProtoFields.typeName(field), slot.type().getTypeName());
    this.oneof = declared ? codec.field.getRealContainingOneof() : null;
    this.plain = codec.isPlain();
    this.hasPresence = codec.field.hasPresence() && !(codec instanceof RepeatedCodec);
    this.mergesList = codec.field.isRepeated() && codec instanceof EmbeddedCodec.Records;
    this.primitive = FieldCodecs.raw(slot.type()).isPrimitive();
    this.mayBePacked = codec.field.isPackable() && !(codec instanceof RepeatedCodec);
    this.absent = absent(shape);
  }

  private @Nullable Object absent(MessageMapping shape) {
    String text = slot.defaultText();
    if (!declared && text != null && !(slot.nullable() && text.equals("null"))) {
      try {
        return codec.parse(text);
      } catch (IllegalArgumentException | Fault e) {
        throw new ConfigException(
            "Cannot use the @Default of %s.%s: %s"
                .formatted(shape.type.getSimpleName(), slot.name(), e.getMessage()));
      }
    }
    boolean isNull =
        declared
            ? hasPresence && !(codec.field.hasDefaultValue() && oneof == null)
            : slot.nullable();
    if (primitive && codec instanceof EmbeddedCodec.Wrapper wrapper) {
      return wrapper.unwrappedZero();
    }
    return isNull && !primitive ? null : codec.zero();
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

  @Nullable Object expose(@Nullable Object seen) {
    Object shown = seen != null ? seen : absent;
    return shown == null || plain ? shown : codec.expose(shown);
  }

  boolean isSame(@Nullable Object value, @Nullable Object seen) {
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

  void write(
      ProtoRecordWriter writer, Descriptor wire, @Nullable Object value, @Nullable Object seen) {
    if (!declared) {
      if (value != null && !isSame(value, null)) {
        if (clash != null) {
          throw new DoesNotFitSchemaException(clash);
        }
        MessageTranscoder.noPlace(writer.unplaced, wire, slot.name());
      }
    } else if (value == null) {
      if (!hasPresence && !slot.nullable() && absent != null) {
        throw new Fault("the value is null, and neither the component nor the field can be");
      }
    } else if (hasPresence || codec.field.isRepeated() || !isZero(value)) {
      codec.write(writer, value, seen);
    }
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
