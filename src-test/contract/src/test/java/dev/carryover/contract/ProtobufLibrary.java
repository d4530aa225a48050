package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.TimestampProto;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.contract.Type.Text;
import dev.carryover.protobuf.schema.ProtobufRules;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** protobuf-java reads the body. It has no parser, so Carryover turns text into a descriptor. */
final class ProtobufLibrary implements Library {
  private static final Map<SchemaText, FileDescriptor> FILES = new ConcurrentHashMap<>();
  private static final FileDescriptor[] WELL_KNOWN = {
    TimestampProto.getDescriptor(), DurationProto.getDescriptor()
  };

  @Override
  public SchemaText schema(Shape shape) {
    StringBuilder text = new StringBuilder("syntax = \"proto3\";\npackage shop;\n");
    for (Type definition : shape.definitions()) {
      if (definition instanceof Shape message) {
        text.append("message %s {\n".formatted(message.name()));
        for (Field field : message.fields()) {
          text.append("  %s %s = %d;\n".formatted(nameOf(field.type()), field.name(), field.tag()));
        }
      } else if (definition instanceof Symbols symbols) {
        text.append("enum State {\n");
        for (String name : symbols.names()) {
          text.append("  %s = %d;\n".formatted(name, symbols.names().indexOf(name)));
        }
      }
      text.append("}\n");
    }
    return new SchemaText("PROTOBUF", text.toString());
  }

  private static String nameOf(Type type) {
    if (type instanceof Shape shape) {
      return shape.name();
    } else if (type instanceof ListOf) {
      return "repeated " + nameOf(type.element());
    } else if (type instanceof MapOf) {
      return "map<string, %s>".formatted(nameOf(type.element()));
    } else if (type instanceof Symbols) {
      return "State";
    }
    return type == Text.NULLABLE ? "optional string" : "string";
  }

  Descriptor descriptor(Shape shape) {
    return file(schema(shape)).getMessageTypes().get(0);
  }

  private static FileDescriptor file(SchemaText schema) {
    return FILES.computeIfAbsent(schema, ProtobufLibrary::parse);
  }

  private static FileDescriptor parse(SchemaText schema) {
    String serialized =
        new ProtobufRules()
            .formatted(new SchemaRules.Source(schema.text(), Map.of()), "serialized");
    try {
      return FileDescriptor.buildFrom(
          FileDescriptorProto.parseFrom(Base64.getDecoder().decode(serialized)), WELL_KNOWN);
    } catch (IOException | DescriptorValidationException e) {
      throw new AssertionError(schema.text(), e);
    }
  }

  @Override
  public byte[] write(Shape shape, Map<String, ?> value) {
    ByteString firstMessage = ByteString.copyFrom(new byte[1]);
    return firstMessage.concat(message(descriptor(shape), value).toByteString()).toByteArray();
  }

  private static Message message(Descriptor type, Object value) {
    Message.Builder builder = DynamicMessage.newBuilder(type);
    Trees.members(value).forEach((name, part) -> set(builder, type.findFieldByName(name), part));
    return builder.build();
  }

  /** Takes a map as a {@code Map}, a symbol by its name and a message also as a tree. */
  static void set(Message.Builder builder, FieldDescriptor field, Object value) {
    builder.clearField(field);
    if (field.isMapField()) {
      Trees.members(value)
          .forEach(
              (key, part) -> {
                Message.Builder entry = builder.newBuilderForField(field);
                set(entry, field.getMessageType().findFieldByNumber(1), key);
                set(entry, field.getMessageType().findFieldByNumber(2), part);
                builder.addRepeatedField(field, entry.build());
              });
    } else if (value instanceof List<?> items) {
      items.forEach(item -> builder.addRepeatedField(field, single(field, item)));
    } else if (value != null) {
      builder.setField(field, single(field, value));
    }
  }

  private static Object single(FieldDescriptor field, Object value) {
    if (value instanceof Map) {
      return message(field.getMessageType(), value);
    }
    return value instanceof String name && field.getType() == FieldDescriptor.Type.ENUM
        ? field.getEnumType().findValueByName(name)
        : value;
  }

  /** Gives a map as a {@code Map}. */
  static Object get(Message message, FieldDescriptor field) {
    if (!field.isMapField()) {
      return message.getField(field);
    }
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Object item : (List<?>) message.getField(field)) {
      Message entry = (Message) item;
      List<FieldDescriptor> parts = entry.getDescriptorForType().getFields();
      entries.put(entry.getField(parts.get(0)), entry.getField(parts.get(1)));
    }
    return entries;
  }

  @Override
  public Object read(SchemaText writer, SchemaText reader, byte[] body) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(body);
    int depth = in.readSInt32();
    assertThat(depth).as("the length of the message's index").isLessThan(2);
    Descriptor type = file(writer).getMessageTypes().get(depth == 0 ? 0 : in.readSInt32());
    if (!reader.equals(writer)) {
      type = file(reader).findMessageTypeByName(type.getName());
    }
    return tree(DynamicMessage.parseFrom(type, in));
  }

  private static Object tree(Object value) {
    if (value instanceof ByteString bytes) {
      return HexFormat.of().formatHex(bytes.toByteArray());
    }
    if (value instanceof Message message) {
      Map<String, Object> members = new HashMap<>();
      for (FieldDescriptor field : message.getAllFields().keySet()) {
        members.put(field.getName(), tree(get(message, field)));
      }
      return members;
    }
    return value instanceof List || value instanceof Map
        ? Trees.each(value, ProtobufLibrary::tree)
        : value;
  }

  @Override
  public List<List<List<String>>> fieldNames(SchemaText schema) {
    return file(schema).getMessageTypes().stream()
        .map(type -> type.getFields().stream().map(field -> List.of(field.getName())).toList())
        .toList();
  }
}
