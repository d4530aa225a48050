package dev.carryover.protobuf.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.bind.Scalar;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.schema.Declaration;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.ViewBuilder;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Makes the {@link SchemaView} of a .proto file. */
final class ProtoSchemaView {
  private final ViewBuilder builder = new ViewBuilder();
  private final ProtoComments comments = new ProtoComments();
  private final List<NamedView> declared = new ArrayList<>();

  private ProtoSchemaView() {}

  static SchemaView of(FileDescriptor file) {
    var view = new ProtoSchemaView();
    view.declare(file.getMessageTypes(), file.getEnumTypes());
    Map<String, @Nullable String> attributes = new LinkedHashMap<>();
    attributes.put("package", file.getPackage().isEmpty() ? null : file.getPackage());
    attributes.put("syntax", syntax(file.toProto()));
    return view.builder.ofFile(view.declared, attributes);
  }

  private static String syntax(FileDescriptorProto file) {
    if (file.hasEdition()) {
      return file.getEdition().name().replace("EDITION_", "edition ");
    }
    return file.getSyntax().equals("proto3") ? "proto3" : "proto2";
  }

  private void declare(List<Descriptor> messages, List<EnumDescriptor> enums) {
    for (Descriptor message : messages) {
      if (!message.getOptions().getMapEntry()) {
        declare("message", message(message));
        declare(message.getNestedTypes(), message.getEnumTypes());
      }
    }
    enums.forEach(type -> declare("enum", symbols(type)));
  }

  private void declare(String keyword, NamedView type) {
    declared.add(type);
    builder.addToTop(keyword, type);
  }

  private StructView message(Descriptor message) {
    return builder.struct(
        message,
        () -> declaration(message, reserved(message.toProto())),
        () -> ProtoFields.of(message).stream().map(this::field).toList());
  }

  private static Map<String, @Nullable String> reserved(DescriptorProto message) {
    List<String> all = new ArrayList<>();
    for (DescriptorProto.ReservedRange range : message.getReservedRangeList()) {
      int last = range.getEnd() - 1;
      all.add(range.getStart() + (last > range.getStart() ? " to " + last : ""));
    }
    all.addAll(message.getReservedNameList());
    return all.isEmpty() ? Map.of() : Map.of("reserved", all.toString());
  }

  private NamedView symbols(EnumDescriptor type) {
    return builder.named(
        type,
        () -> {
          List<Symbol> symbols =
              type.getValues().stream()
                  .map(value -> new Symbol(value.getName(), value.getNumber(), comments.on(value)))
                  .toList();
          return new EnumView(declaration(type, Map.of()), symbols, symbols.get(0).name());
        });
  }

  private Declaration declaration(
      GenericDescriptor type, Map<String, @Nullable String> attributes) {
    String name = ProtoDescriptors.withoutPackage(type);
    return new Declaration(
        type.getFile().getPackage(), name, name, List.of(), comments.on(type), attributes);
  }

  private FieldView field(FieldDescriptor field) {
    OneofDescriptor group = field.getRealContainingOneof();
    String oneof = group == null ? null : group.getName();
    Map<String, @Nullable String> attributes =
        new LinkedHashMap<>(Map.of(FieldView.TYPE, spelling(field)));
    attributes.put("oneof", oneof);
    attributes.put("default", field.hasDefaultValue() ? field.toProto().getDefaultValue() : null);
    if (field.getFile().toProto().hasEdition()) {
      attributes.put(
          "encoding", field.getType() == FieldDescriptor.Type.GROUP ? "delimited" : null);
      attributes.put("presence", field.hasPresence() || field.isRepeated() ? null : "implicit");
    }
    attributes.put("deprecated", field.getOptions().getDeprecated() ? "true" : null);
    return new FieldView(
        field.getName(),
        field.getNumber(),
        List.of(),
        comments.on(field),
        type(field),
        field.isRequired(),
        field.hasPresence() && !field.isRequired(),
        field.hasDefaultValue() ? defaultOf(field).toString() : null,
        oneof,
        attributes);
  }

  private TypeView type(FieldDescriptor field) {
    if (field.isMapField()) {
      Descriptor entry = field.getMessageType();
      return new MapView(
          spelling(field), single(entry.findFieldByNumber(1)), single(entry.findFieldByNumber(2)));
    }
    return field.isRepeated() ? new ListView(spelling(field), single(field), false) : single(field);
  }

  private TypeView single(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case MESSAGE -> wellKnownOr(field.getMessageType());
      case ENUM -> symbols(field.getEnumType());
      default -> scalar(field);
    };
  }

  private TypeView wellKnownOr(Descriptor message) {
    StructView stored = message(message);
    if (message.getFile().getName().equals("google/protobuf/wrappers.proto")) {
      ScalarView value = scalar(message.findFieldByNumber(1));
      return new ScalarView(stored.spelling(), value.kind(), value.unsigned(), null, null, stored);
    }
    BiFunction<Scalar, @Nullable ChronoUnit, TypeView> as =
        (kind, unit) -> new ScalarView(stored.spelling(), kind, false, unit, null, stored);
    return switch (message.getFullName()) {
      case "google.protobuf.Timestamp" -> as.apply(Scalar.INSTANT, ChronoUnit.NANOS);
      case "google.protobuf.Duration" -> as.apply(Scalar.DURATION, ChronoUnit.NANOS);
      case "google.type.Date" -> as.apply(Scalar.LOCAL_DATE, ChronoUnit.DAYS);
      case "google.type.TimeOfDay" -> as.apply(Scalar.LOCAL_TIME, ChronoUnit.NANOS);
      case "confluent.type.Decimal" -> as.apply(Scalar.BIG_DECIMAL, null);
      default -> stored;
    };
  }

  private static ScalarView scalar(FieldDescriptor field) {
    var java = field.getJavaType();
    Scalar kind =
        java == FieldDescriptor.JavaType.BYTE_STRING ? Scalar.BYTES : Scalar.valueOf(java.name());
    return new ScalarView(typeName(field), kind, isUnsigned(field), null, null, null);
  }

  private static boolean isUnsigned(FieldDescriptor field) {
    return switch (field.getType()) {
      case UINT32, UINT64, FIXED32, FIXED64 -> true;
      default -> false;
    };
  }

  private static JsonNode defaultOf(FieldDescriptor field) {
    JsonNodeFactory json = JsonNodeFactory.instance;
    Object value = field.getDefaultValue();
    return switch (field.getJavaType()) {
      case BOOLEAN -> json.booleanNode((Boolean) value);
      case INT ->
          json.numberNode(isUnsigned(field) ? Integer.toUnsignedLong((int) value) : (int) value);
      case LONG ->
          json.numberNode(
              new BigInteger(
                  isUnsigned(field) ? Long.toUnsignedString((long) value) : value.toString()));
      case FLOAT -> json.numberNode((float) value);
      case DOUBLE -> json.numberNode((double) value);
      case BYTE_STRING -> json.textNode(((ByteString) value).toString(ISO_8859_1));
      default -> json.textNode(value.toString());
    };
  }

  private static String spelling(FieldDescriptor field) {
    if (field.isMapField()) {
      List<FieldDescriptor> entry = field.getMessageType().getFields();
      return "map<%s, %s>".formatted(typeName(entry.get(0)), typeName(entry.get(1)));
    }
    String label = field.isRepeated() ? "repeated " : field.isRequired() ? "required " : "";
    return (field.toProto().getProto3Optional() ? "optional " : label) + typeName(field);
  }

  private static String typeName(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case MESSAGE -> ProtoDescriptors.withoutPackage(field.getMessageType());
      case ENUM -> ProtoDescriptors.withoutPackage(field.getEnumType());
      default -> field.getType().name().toLowerCase(Locale.ROOT);
    };
  }
}
