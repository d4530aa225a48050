package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.protobuf.schema.FieldMeta;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the codec for a Java type in a field. This is the table of what reads what. */
final class FieldCodecs {
  private static final Set<Type> NOT_COUNTS = Set.of(Type.BOOL, Type.ENUM);

  private FieldCodecs() {}

  /** The field type that a derived schema gives a scalar which is no well-known message. */
  static Type derivedFor(Scalar kind) {
    return switch (kind) {
      case BOOLEAN -> Type.BOOL;
      case BYTE, SHORT, INT -> Type.INT32;
      case LONG -> Type.INT64;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case BYTES, BUFFER -> Type.BYTES;
      default -> Type.STRING;
    };
  }

  /** The codec, or null if the field cannot hold the type. */
  static @Nullable FieldCodec bind(JavaType type, FieldDescriptor field, MessageMapping owner) {
    if (type instanceof MapType map) {
      if (!field.isMapField()) {
        return null;
      }
      FieldCodec key = bind(map.key(), field.getMessageType().findFieldByNumber(1), owner);
      FieldCodec value = bind(map.value(), ProtoFields.valueOf(field), owner);
      return key == null || value == null ? null : new MapFieldCodec(field, key, value);
    }
    if (type instanceof ListType list) {
      FieldCodec element = bind(list.element(), field, owner);
      return element == null ? null : new RepeatedCodec(element);
    }
    if (type instanceof ObjectType object) {
      return ProtoFields.isMessage(field)
          ? new EmbeddedCodec.Records(field, owner.relative(object))
          : null;
    }
    if (type instanceof EnumType symbols) {
      return ProtoFields.isEnum(field) ? new EnumFieldCodec(field, symbols) : null;
    }
    return ProtoFields.isMessage(field)
        ? inMessage((ScalarType) type, field)
        : scalar((ScalarType) type, field, field);
  }

  private static @Nullable FieldCodec inMessage(ScalarType type, FieldDescriptor field) {
    Descriptor message = field.getMessageType();
    if (!ProtoFields.isWrapper(message)) {
      return WellKnownCodecs.bind(type, field);
    }
    FieldCodec inner = scalar(type, message.findFieldByNumber(1), field);
    return inner == null ? null : new EmbeddedCodec.Wrapper(field, inner);
  }

  /** The {@code annotated} field has the options. It is the field itself, or its wrapper's. */
  private static @Nullable FieldCodec scalar(
      ScalarType type, FieldDescriptor field, FieldDescriptor annotated) {
    Scalar kind = type.kind();
    Type own = derivedFor(kind);
    Type wire = field.getType();
    if (NumericTypes.isText(own) && NumericTypes.isText(wire)) {
      if (own == Type.BYTES) {
        return new BytesFieldCodec(field, kind == Scalar.BUFFER);
      }
      return kind == Scalar.STRING
          ? new StringFieldCodec(field)
          : ConvertingCodec.asText(field, type);
    }
    if (NumericTypes.areConvertible(own, wire)) {
      return kind == Scalar.BYTE || kind == Scalar.SHORT
          ? ConvertingCodec.asInt(field, kind)
          : new NumberFieldCodec(field, own);
    }
    boolean mayCount = NumericTypes.areConvertible(Type.INT64, wire) && !NOT_COUNTS.contains(wire);
    Epoch epoch =
        mayCount ? Epoch.between(FieldMeta.paramsOf(annotated).get("connect.name"), type) : null;
    return epoch == null ? null : ConvertingCodec.asCount(field, type, epoch);
  }
}
