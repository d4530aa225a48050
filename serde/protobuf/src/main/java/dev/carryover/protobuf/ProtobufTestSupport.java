package dev.carryover.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.TestSupport;
import dev.carryover.spi.TestSupport.Additions;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Protobuf's part of the test kit. */
final class ProtobufTestSupport implements TestSupport {
  @Override
  public SchemaText grown(ParsedSchema schema, Additions additions) {
    FileDescriptorProto.Builder file = ((ProtoSchema) schema).file.descriptor.toProto().toBuilder();
    file.getMessageTypeBuilderList().forEach(message -> grow(message, additions));
    file.getEnumTypeBuilderList().forEach(type -> grow(type, additions));
    String text = Base64.getEncoder().encodeToString(file.build().toByteArray());
    return new SchemaText(schema.text().type(), text, schema.text().references());
  }

  private static void grow(DescriptorProto.Builder message, Additions additions) {
    if (message.getOptions().getMapEntry()) {
      return;
    }
    int number = additions.number();
    message
        .clearReservedRange()
        .addFieldBuilder()
        .setName(additions.field())
        .setNumber(number)
        .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL)
        .setType(FieldDescriptorProto.Type.TYPE_STRING);
    message.getExtensionRangeBuilderList().stream()
        .filter(range -> range.getStart() < number && number < range.getEnd())
        .forEach(range -> range.setEnd(number));
    message.getNestedTypeBuilderList().forEach(nested -> grow(nested, additions));
    message.getEnumTypeBuilderList().forEach(type -> grow(type, additions));
  }

  /** Neighbouring enums cannot share a symbol's name, so each puts its own in front. */
  private static void grow(EnumDescriptorProto.Builder type, Additions additions) {
    type.clearReservedRange();
    additions
        .symbols()
        .forEach(
            (name, number) ->
                type.addValueBuilder().setName(type.getName() + "_" + name).setNumber(number));
  }

  @Override
  public Object open(Object value) {
    if (value instanceof Message message) {
      Map<String, Object> fields = new LinkedHashMap<>();
      for (FieldDescriptor field : ProtoFields.of(message.getDescriptorForType())) {
        if (field.isMapField()) {
          fields.put(field.getName(), entriesOf((List<?>) message.getField(field)));
        } else if (!field.hasPresence() || message.hasField(field)) {
          fields.put(field.getName(), message.getField(field));
        }
      }
      // A bare generated message carries its fields under a schema that does not declare them.
      message
          .getUnknownFields()
          .asMap()
          .forEach((number, field) -> fields.put(number.toString(), textsOf(field)));
      return fields;
    } else if (value instanceof EnumValueDescriptor symbol) {
      return Objects.requireNonNullElse(
          Additions.symbolNumbered(symbol.getNumber()), symbol.getName());
    }
    return value instanceof ByteString bytes ? bytes.asReadOnlyByteBuffer() : value;
  }

  private static Map<Object, Object> entriesOf(List<?> messages) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Object each : messages) {
      Message entry = (Message) each;
      List<FieldDescriptor> parts = entry.getDescriptorForType().getFields();
      entries.put(entry.getField(parts.get(0)), entry.getField(parts.get(1)));
    }
    return entries;
  }

  private static List<String> textsOf(UnknownFieldSet.Field field) {
    return Stream.concat(
            field.getLengthDelimitedList().stream().map(ByteString::toStringUtf8),
            field.getVarintList().stream()
                .flatMap(number -> Stream.ofNullable(Additions.symbolNumbered(number))))
        .toList();
  }

  @Override
  public Object rebuild(@Nullable Object old, Object content) {
    if (old instanceof Message message) {
      Message.Builder copy = message.toBuilder();
      ((Map<?, ?>) content).forEach((name, part) -> set(copy, name.toString(), part));
      return copy.build();
    } else if (old instanceof EnumValueDescriptor symbol) {
      return symbol.getType().getValues().stream()
          .filter(each -> open(each).equals(content))
          .findFirst()
          .orElseThrow();
    }
    return content instanceof ByteBuffer bytes ? ByteString.copyFrom(bytes) : content;
  }

  private static void set(Message.Builder message, String name, Object value) {
    FieldDescriptor field =
        ProtoFields.of(message.getDescriptorForType()).stream()
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElse(null);
    if (field == null) {
      return; // The sample's own unknown fields stay as they are.
    }
    if (!(value instanceof Map<?, ?> entries)) {
      message.setField(field, value);
      return;
    }
    List<FieldDescriptor> parts = field.getMessageType().getFields();
    message.clearField(field);
    entries.forEach(
        (key, part) -> {
          Message.Builder entry = message.newBuilderForField(field);
          entry.setField(parts.get(0), key).setField(parts.get(1), part);
          message.addRepeatedField(field, entry.build());
        });
  }
}
