package dev.carryover.cli.format.protobuf;

import static dev.carryover.cli.format.JsonText.NODES;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Plain;
import dev.carryover.protobuf.ProtobufSchemas;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Protobuf messages in plain JSON. {@link JsonFormat} does the well-known types. It cannot do the
 * rest: it drops unknown fields, quotes 64-bit numbers and names no field path in its errors.
 */
final class ProtobufJson implements JsonMapping {
  /** Fields in wire format, for what no schema declares. */
  private static final String WIRE = "@protobuf";

  private static final Set<String> WELL_KNOWN =
      Set.of("Timestamp", "Duration", "FieldMask", "Struct", "Value", "ListValue");

  private final Format format;
  private final Map<String, Descriptor> messages = new LinkedHashMap<>();
  private final Set<String> unused = new LinkedHashSet<>();

  ProtobufJson(ParsedSchema schema) {
    format = schema.format();
    for (Descriptor top : ProtobufSchemas.descriptor(schema).getMessageTypes()) {
      unused.add(top.getFullName());
    }
    for (Descriptor top : ProtobufSchemas.descriptor(schema).getMessageTypes()) {
      collect(top, top);
    }
  }

  private void collect(Descriptor message, Descriptor top) {
    if (!message.getOptions().getMapEntry()) {
      messages.put(message.getFullName(), message);
    }
    for (FieldDescriptor field : ProtobufSchemas.fields(message)) {
      if (field.getJavaType() == JavaType.MESSAGE && !field.getMessageType().equals(top)) {
        unused.remove(field.getMessageType().getFullName());
      }
    }
    message.getNestedTypes().forEach(nested -> collect(nested, top));
  }

  @Override
  public String choose(@Nullable String wanted) {
    return JsonMapping.choose(wanted, messages, unused);
  }

  @Override
  public String typeOf(Object value) {
    return ((Message) value).getDescriptorForType().getFullName();
  }

  @Override
  public JsonNode toJson(Object value) {
    return printFields((Message) value);
  }

  @Override
  public Object fromJson(JsonNode json, @Nullable String type) {
    return readFields(requireNonNull(messages.get(type)), json);
  }

  @Override
  public boolean hasUndeclaredFields(JsonNode json) {
    return json.findValue(WIRE) != null;
  }

  /** A record may hold fields and enum numbers that its schema lacks. */
  @Override
  public byte[] verbatim(Object value) {
    var options = Encoder.Options.generic(Mode.CARRY, format.name(), true);
    Body body = format.encoder(options).write(value, null);
    byte[] indexes = Arrays.copyOf(body.finish(Body.START), body.framed());
    // The encoder would let an enum's known value replace an unknown one beside it.
    return ByteString.copyFrom(indexes).concat(((Message) value).toByteString()).toByteArray();
  }

  private static boolean isWellKnown(Descriptor type) {
    return type.getFile().getPackage().equals("google.protobuf")
        && WELL_KNOWN.contains(type.getName());
  }

  private static boolean isWrapper(Descriptor type) {
    return type.getFile().getName().equals("google/protobuf/wrappers.proto");
  }

  static JsonNode print(Message message) {
    Descriptor type = message.getDescriptorForType();
    if (isWrapper(type) && message.getUnknownFields().isEmpty()) {
      FieldDescriptor value = type.getFields().get(0);
      return print(value, message.getField(value));
    }
    if (!isWrapper(type) && !isWellKnown(type)) {
      return printFields(message);
    }
    try {
      JsonNode json = JsonText.parse(JsonFormat.printer().print(message));
      if (read(type, json).equals(message)) {
        return json;
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException | Fault noSuchJson) {
      // Such as a time beyond the year 9999.
    }
    return Plain.tagged(WIRE, Plain.of(message.toByteArray()));
  }

  private static JsonNode printFields(Message message) {
    ObjectNode object = NODES.objectNode();
    for (FieldDescriptor field : ProtobufSchemas.fields(message.getDescriptorForType())) {
      if (field.isMapField()) {
        ObjectNode map = object.putObject(field.getName());
        List<FieldDescriptor> parts = field.getMessageType().getFields();
        for (Object each : (List<?>) message.getField(field)) {
          Message entry = (Message) each;
          String key = print(parts.get(0), entry.getField(parts.get(0))).asText();
          map.set(key, print(parts.get(1), entry.getField(parts.get(1))));
        }
      } else if (field.isRepeated()) {
        if (!field.isExtension() || message.getRepeatedFieldCount(field) > 0) {
          object.set(nameOf(field), Plain.of(message.getField(field), each -> print(field, each)));
        }
      } else if (!field.hasPresence() || message.hasField(field)) {
        object.set(nameOf(field), print(field, message.getField(field)));
      }
    }
    if (!message.getUnknownFields().isEmpty()) {
      object.set(WIRE, Plain.of(message.getUnknownFields().toByteArray()));
    }
    return object;
  }

  /** An extension goes by its full name in brackets, as in Protobuf's own JSON. */
  private static String nameOf(FieldDescriptor field) {
    return field.isExtension() ? "[" + field.getFullName() + "]" : field.getName();
  }

  private static JsonNode print(FieldDescriptor field, Object value) {
    return switch (field.getType()) {
      case BOOL -> NODES.booleanNode((Boolean) value);
      case INT32, SINT32, SFIXED32, INT64, SINT64, SFIXED64 ->
          NODES.numberNode(((Number) value).longValue());
      case UINT32, FIXED32 -> NODES.numberNode(Integer.toUnsignedLong((Integer) value));
      case UINT64, FIXED64 -> NODES.numberNode(new BigInteger(Long.toUnsignedString((Long) value)));
      case FLOAT -> Plain.of((float) (Float) value);
      case DOUBLE -> Plain.of((double) (Double) value);
      case STRING -> NODES.textNode((String) value);
      case BYTES -> Plain.of(((ByteString) value).toByteArray());
      case ENUM -> {
        var symbol = (EnumValueDescriptor) value;
        yield symbol.getIndex() < 0
            ? NODES.numberNode(symbol.getNumber())
            : NODES.textNode(symbol.getName());
      }
      case MESSAGE, GROUP -> print((Message) value);
    };
  }

  private static Message read(Descriptor type, JsonNode json) {
    if (Plain.untagged(WIRE, json) != null || (!isWrapper(type) && !isWellKnown(type))) {
      return readFields(type, json);
    }
    Message.Builder builder = DynamicMessage.newBuilder(type);
    if (isWrapper(type)) {
      FieldDescriptor value = type.getFields().get(0);
      return builder.setField(value, read(value, json)).build();
    }
    requireExact(json);
    if (type.getName().equals("Duration") && !json.asText().matches("-?\\d+(\\.\\d{1,9})?s")) {
      throw new Fault("expected a duration like \"1.5s\", no finer than nanoseconds");
    }
    // JsonFormat would roll 30 February over into March.
    JsonNode checked =
        type.getName().equals("Timestamp") ? NODES.textNode(Plain.instant(json).toString()) : json;
    try {
      JsonFormat.parser().merge(JsonText.toString(checked), builder);
      return builder.build();
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("this is no %s: %s".formatted(type.getFullName(), e.getMessage()), e);
    }
  }

  /** A Struct holds each number as a double and each text as UTF-8, whatever that costs. */
  private static void requireExact(JsonNode json) {
    if (json.isNumber()) {
      var unused = Plain.real(json, false);
    } else if (json.isTextual()) {
      var unused = Body.utf8(json.textValue());
    }
    json.fieldNames().forEachRemaining(name -> requireExact(NODES.textNode(name)));
    json.forEach(ProtobufJson::requireExact);
  }

  private static Message readFields(Descriptor type, JsonNode json) {
    Message.Builder builder = DynamicMessage.newBuilder(type);
    Plain.members(
        json,
        (name, member) -> {
          if (name.equals(WIRE)) {
            merge(builder, Plain.bytes(member));
            return;
          }
          FieldDescriptor field = field(type, name);
          if (!name.equals(nameOf(field)) && json.has(nameOf(field))) {
            throw new Fault("the field is also given as " + field.getName());
          }
          if (!member.isNull() || holdsNull(field)) {
            set(builder, field, member);
          }
        });
    for (FieldDescriptor field : type.getFields()) {
      if (field.isRequired() && !builder.hasField(field)) {
        throw new Fault("the field is missing, and is required").in(field.getName());
      }
    }
    return builder.buildPartial();
  }

  private static void merge(Message.Builder builder, byte[] wire) {
    try {
      builder.mergeFrom(wire);
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("the bytes are not Protobuf fields", e);
    }
  }

  private static FieldDescriptor field(Descriptor type, String name) {
    FieldDescriptor field = type.findFieldByName(name);
    return field != null
        ? field
        : ProtobufSchemas.fields(type).stream()
            .filter(each -> name.equals(each.isExtension() ? nameOf(each) : each.getJsonName()))
            .findFirst()
            .orElseThrow(
                () ->
                    Plain.noSuchField(
                        type.getName(),
                        ProtobufSchemas.fields(type).stream().map(ProtobufJson::nameOf).toList()));
  }

  private static boolean holdsNull(FieldDescriptor field) {
    return !field.isRepeated()
        && field.getJavaType() == JavaType.MESSAGE
        && field.getMessageType().getFullName().equals("google.protobuf.Value");
  }

  private static void set(Message.Builder builder, FieldDescriptor field, JsonNode json) {
    if (field.isMapField()) {
      List<FieldDescriptor> parts = field.getMessageType().getFields();
      Set<Object> keys = new HashSet<>();
      Plain.members(
          json,
          (name, value) -> {
            boolean isText = parts.get(0).getJavaType() == JavaType.STRING;
            Object key = read(parts.get(0), isText ? NODES.textNode(name) : Plain.key(name));
            if (!keys.add(key)) {
              throw new Fault("the key is given twice");
            }
            Message.Builder entry = builder.newBuilderForField(field).setField(parts.get(0), key);
            builder.addRepeatedField(
                field, entry.setField(parts.get(1), read(parts.get(1), value)).buildPartial());
          });
    } else if (field.isRepeated()) {
      builder.setField(field, Plain.elements(json, element -> read(field, element)));
    } else if (field.getContainingOneof() != null && builder.hasOneof(field.getContainingOneof())) {
      throw new Fault(
          "the oneof %s has another member already"
              .formatted(field.getContainingOneof().getName()));
    } else {
      builder.setField(field, read(field, json));
    }
  }

  private static Object read(FieldDescriptor field, JsonNode json) {
    return switch (field.getType()) {
      case BOOL -> Plain.bool(json);
      case INT32, SINT32, SFIXED32 -> (int) Plain.signed(json, Integer.SIZE);
      case UINT32, FIXED32 -> (int) Plain.unsigned(json, Integer.SIZE);
      case INT64, SINT64, SFIXED64 -> Plain.signed(unquoted(json), Long.SIZE);
      case UINT64, FIXED64 -> Plain.unsigned(unquoted(json), Long.SIZE);
      case FLOAT -> (float) Plain.real(json, true);
      case DOUBLE -> Plain.real(json, false);
      case STRING -> {
        // protobuf-java would write half of a surrogate pair as a question mark.
        var unused = Body.utf8(Plain.text(json));
        yield json.textValue();
      }
      case BYTES -> ByteString.copyFrom(Plain.bytes(json));
      case ENUM -> symbol(field, json);
      case MESSAGE, GROUP -> read(field.getMessageType(), json);
    };
  }

  /** Protobuf's own JSON has 64-bit numbers in quotes. */
  private static JsonNode unquoted(JsonNode json) {
    return json.isTextual() ? Plain.key(json.textValue()) : json;
  }

  private static EnumValueDescriptor symbol(FieldDescriptor field, JsonNode json) {
    EnumDescriptor type = field.getEnumType();
    EnumValueDescriptor symbol;
    if (!json.isNumber()) {
      symbol = type.findValueByName(Plain.text(json));
    } else if (field.legacyEnumFieldTreatedAsClosed()) {
      symbol = type.findValueByNumber((int) Plain.signed(json, Integer.SIZE));
    } else {
      symbol = type.findValueByNumberCreatingIfUnknown((int) Plain.signed(json, Integer.SIZE));
    }
    if (symbol == null) {
      throw Plain.noSuchSymbol(
          type.getName(), type.getValues().stream().map(EnumValueDescriptor::getName).toList());
    }
    return symbol;
  }
}
