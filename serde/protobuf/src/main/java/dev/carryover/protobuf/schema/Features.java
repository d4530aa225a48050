package dev.carryover.protobuf.schema;

import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProtoOrBuilder;
import com.google.protobuf.DescriptorProtos.FeatureSet;
import com.google.protobuf.DescriptorProtos.FeatureSet.EnumType;
import com.google.protobuf.DescriptorProtos.FeatureSet.FieldPresence;
import com.google.protobuf.DescriptorProtos.FeatureSet.MessageEncoding;
import com.google.protobuf.DescriptorProtos.FeatureSet.RepeatedFieldEncoding;
import com.google.protobuf.DescriptorProtos.FeatureSet.Utf8Validation;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Type;
import com.google.protobuf.DescriptorProtos.FileDescriptorProtoOrBuilder;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.Locale;

/**
 * Spells how a field is encoded in the way of one file. An edition says with features what proto2
 * and proto3 say with labels and groups, and a field names only those that differ from its file's.
 */
final class Features {
  /** The features that bear on a message's bytes, as every edition so far has them. */
  static final FeatureSet OF_EDITIONS =
      FeatureSet.newBuilder()
          .setFieldPresence(FieldPresence.EXPLICIT)
          .setEnumType(EnumType.OPEN)
          .setRepeatedFieldEncoding(RepeatedFieldEncoding.PACKED)
          .setUtf8Validation(Utf8Validation.VERIFY)
          .setMessageEncoding(MessageEncoding.LENGTH_PREFIXED)
          .build();

  final boolean isEdition;
  final boolean isProto3;
  private final FeatureSet inherited;

  Features(FileDescriptorProtoOrBuilder file) {
    isEdition = file.getSyntax().equals("editions");
    isProto3 = file.getSyntax().equals("proto3");
    inherited = OF_EDITIONS.toBuilder().mergeFrom(file.getOptions().getFeatures()).build();
  }

  boolean isClosed(EnumDescriptorProtoOrBuilder type) {
    FeatureSet own = type.getOptions().getFeatures();
    return isEdition
        ? (own.hasEnumType() ? own : inherited).getEnumType() == EnumType.CLOSED
        : !isProto3;
  }

  /** For an enum of an edition. */
  void setClosed(EnumDescriptorProto.Builder type, boolean isClosed) {
    if (isClosed != isClosed(type)) {
      type.getOptionsBuilder()
          .getFeaturesBuilder()
          .setEnumType(isClosed ? EnumType.CLOSED : EnumType.OPEN);
    }
  }

  /** Whether the file can declare the field with the encoding that it has. */
  boolean canDeclare(FieldDescriptor field) {
    if (field.getType() != FieldDescriptor.Type.GROUP || isEdition) {
      return true;
    }
    // A proto2 group declares a type of its own, and is named after it.
    Descriptor type = field.getMessageType();
    return !isProto3
        && field.getName().equals(type.getName().toLowerCase(Locale.ROOT))
        && (field.toProto().getType() == Type.TYPE_GROUP
            || type.getContainingType() == field.getContainingType());
  }

  static boolean isRequired(FieldDescriptorProto.Builder field) {
    return field.getLabel() == Label.LABEL_REQUIRED
        || field.getOptions().getFeatures().getFieldPresence() == FieldPresence.LEGACY_REQUIRED;
  }

  /** Lets a singular field be absent, and says whether it then differs from one that is zero. */
  void setOptional(FieldDescriptorProto.Builder field, boolean hasPresence) {
    field.setLabel(Label.LABEL_OPTIONAL);
    clearPresence(field);
    if (field.hasOneofIndex() || field.hasExtendee()) {
      return;
    }
    FieldPresence wanted = hasPresence ? FieldPresence.EXPLICIT : FieldPresence.IMPLICIT;
    if (isProto3 && hasPresence) {
      field.setProto3Optional(true);
    } else if (isEdition
        && field.getType() != Type.TYPE_MESSAGE
        && wanted != inherited.getFieldPresence()) {
      of(field).setFieldPresence(wanted);
    }
  }

  /** For a field that becomes repeated or joins a oneof, and so may not state its presence. */
  static void clearPresence(FieldDescriptorProto.Builder field) {
    if (field.getOptions().getFeatures().hasFieldPresence()) {
      of(field).clearFieldPresence();
    }
  }

  /** Gives a new field of an edition the encoding of the one that it stands for. */
  void copyEncoding(FieldDescriptor from, FieldDescriptorProto.Builder to) {
    if (!isEdition || from.isMapField()) {
      return;
    }
    if (from.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
      to.setType(Type.TYPE_MESSAGE);
      boolean isGroup = from.getType() == FieldDescriptor.Type.GROUP;
      var wanted = isGroup ? MessageEncoding.DELIMITED : MessageEncoding.LENGTH_PREFIXED;
      if (wanted != inherited.getMessageEncoding()) {
        of(to).setMessageEncoding(wanted);
      }
    } else if (from.isPackable()) {
      var wanted = from.isPacked() ? RepeatedFieldEncoding.PACKED : RepeatedFieldEncoding.EXPANDED;
      if (wanted != inherited.getRepeatedFieldEncoding()) {
        of(to).setRepeatedFieldEncoding(wanted);
      }
    } else if (from.getType() == FieldDescriptor.Type.STRING) {
      var wanted = from.needsUtf8Check() ? Utf8Validation.VERIFY : Utf8Validation.NONE;
      if (wanted != inherited.getUtf8Validation()) {
        of(to).setUtf8Validation(wanted);
      }
    }
  }

  private static FeatureSet.Builder of(FieldDescriptorProto.Builder field) {
    return field.getOptionsBuilder().getFeaturesBuilder();
  }
}
