package dev.carryover.protobuf.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TextFormat;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumConstantElement;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.ExtensionsElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.ReservedElement;
import com.squareup.wire.schema.internal.parser.RpcElement;
import com.squareup.wire.schema.internal.parser.ServiceElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import kotlin.ranges.IntRange;
import org.jspecify.annotations.Nullable;

/** Reads a schema as registries hold it: {@code .proto} text, or a descriptor in base64. */
final class ProtoTextParser {
  private static final Pattern EDITION = Pattern.compile("(?m)^\\s*edition\\s*=\\s*[\"']([^\"']*)");

  private final boolean proto3;

  private ProtoTextParser(boolean proto3) {
    this.proto3 = proto3;
  }

  /** The file with its type names as they were written. */
  static FileDescriptorProto parse(String name, String text) {
    FileDescriptorProto file = isBase64(text) ? decode(text) : parseText(name, text);
    ProtoDescriptors.refuseEdition(file);
    checkNames(file.getPackage(), file.getMessageTypeList(), file.getEnumTypeList());
    return file.toBuilder().setName(name).clearSourceCodeInfo().build();
  }

  private static void checkNames(
      String scope, List<DescriptorProto> messages, List<EnumDescriptorProto> enums) {
    SchemaLimits.checkName(scope);
    String prefix = scope.isEmpty() ? "" : scope + ".";
    enums.forEach(type -> SchemaLimits.checkName(prefix + type.getName()));
    for (DescriptorProto type : messages) {
      checkNames(prefix + type.getName(), type.getNestedTypeList(), type.getEnumTypeList());
    }
  }

  /** Any declaration has a space or a quote in it. */
  static boolean isBase64(String text) {
    return text.strip().matches("[A-Za-z0-9+/]+={0,2}");
  }

  private static FileDescriptorProto decode(String text) {
    try {
      return FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip()));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new IllegalArgumentException("it is neither .proto text nor a base64 descriptor", e);
    }
  }

  private static FileDescriptorProto parseText(String name, String text) {
    SchemaLimits.checkBlocks(text);
    ProtoFileElement file;
    try {
      file = ProtoParser.Companion.parse(Location.get(name), text);
    } catch (RuntimeException e) {
      var edition = EDITION.matcher(text);
      throw edition.find() ? ProtoDescriptors.unsupportedEdition(edition.group(1)) : e;
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("its declarations are nested too deeply");
    }
    return new ProtoTextParser(file.getSyntax() == Syntax.PROTO_3).file(file);
  }

  private FileDescriptorProto file(ProtoFileElement file) {
    var out = FileDescriptorProto.newBuilder();
    if (proto3) {
      out.setSyntax("proto3");
    }
    if (file.getPackageName() != null) {
      out.setPackage(file.getPackageName());
    }
    out.addAllDependency(file.getImports());
    file.getPublicImports()
        .forEach(path -> out.addPublicDependency(out.getDependencyCount()).addDependency(path));
    file.getWeakImports()
        .forEach(path -> out.addWeakDependency(out.getDependencyCount()).addDependency(path));
    ProtoOptions.read(file.getOptions(), out::getOptionsBuilder);
    types(file.getTypes(), out::addMessageType, out::addEnumType);
    out.addAllExtension(extensions(file.getExtendDeclarations()));
    file.getServices().forEach(service -> out.addService(service(service)));
    return out.build();
  }

  private void types(
      List<TypeElement> types,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message));
      } else {
        enums.accept(symbols((EnumElement) type));
      }
    }
  }

  /** The types of groups and maps come last, so they shift no message index. */
  private DescriptorProto message(MessageElement message) {
    var out = DescriptorProto.newBuilder().setName(message.getName());
    ProtoOptions.read(message.getOptions(), out::getOptionsBuilder);
    types(message.getNestedTypes(), out::addNestedType, out::addEnumType);
    message.getFields().forEach(field -> out.addField(fieldOrMap(field, out)));
    for (OneOfElement oneof : message.getOneOfs()) {
      int index = out.getOneofDeclCount();
      ProtoOptions.read(
          oneof.getOptions(),
          out.addOneofDeclBuilder().setName(oneof.getName())::getOptionsBuilder);
      oneof.getFields().forEach(field -> out.addField(field(field).setOneofIndex(index)));
      oneof.getGroups().forEach(group -> out.addField(group(group, out).setOneofIndex(index)));
    }
    message.getGroups().forEach(group -> out.addField(group(group, out)));
    for (ReservedElement reserved : message.getReserveds()) {
      ranges(
          reserved.getValues(),
          out::addReservedName,
          (first, last) -> out.addReservedRangeBuilder().setStart(first).setEnd(last + 1));
    }
    for (ExtensionsElement range : message.getExtensions()) {
      ranges(
          range.getValues(),
          name -> {},
          (first, last) -> out.addExtensionRangeBuilder().setStart(first).setEnd(last + 1));
    }
    out.addAllExtension(extensions(message.getExtendDeclarations()));
    ProtoDescriptors.settleOneofs(out);
    return out.build();
  }

  private static void ranges(
      List<?> values, Consumer<String> names, BiConsumer<Integer, Integer> numbers) {
    for (Object value : values) {
      if (value instanceof IntRange range) {
        numbers.accept(range.getFirst(), range.getLast());
      } else if (value instanceof Integer number) {
        numbers.accept(number, number);
      } else {
        names.accept(value.toString());
      }
    }
  }

  private FieldDescriptorProto.Builder fieldOrMap(
      FieldElement field, DescriptorProto.Builder owner) {
    String type = field.getType();
    if (!type.startsWith("map<")) {
      return field(field);
    }
    String[] parts = type.substring(4, type.length() - 1).split(",", 2);
    String entry =
        ProtoDescriptors.addEntry(
            owner, field.getName(), typed(parts[0].strip()), typed(parts[1].strip()));
    return field(field).setTypeName(entry).setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
  }

  private FieldDescriptorProto.Builder field(FieldElement field) {
    var out =
        typed(field.getType())
            .setName(field.getName())
            .setNumber(field.getTag())
            .setLabel(label(field.getLabel()));
    if (proto3 && field.getLabel() == Field.Label.OPTIONAL) {
      out.setProto3Optional(true);
    }
    if (field.getJsonName() != null) {
      out.setJsonName(field.getJsonName());
    }
    String given = field.getDefaultValue();
    if (given != null) {
      boolean bytes = field.getType().equals("bytes");
      out.setDefaultValue(bytes ? TextFormat.escapeBytes(given.getBytes(ISO_8859_1)) : given);
    }
    ProtoOptions.read(field.getOptions(), out::getOptionsBuilder);
    return out;
  }

  private FieldDescriptorProto.Builder group(GroupElement group, DescriptorProto.Builder owner) {
    var type = owner.addNestedTypeBuilder().setName(group.getName());
    group.getFields().forEach(field -> type.addField(fieldOrMap(field, type)));
    return FieldDescriptorProto.newBuilder()
        .setName(group.getName().toLowerCase(Locale.ROOT))
        .setNumber(group.getTag())
        .setLabel(label(group.getLabel()))
        .setType(FieldDescriptorProto.Type.TYPE_GROUP)
        .setTypeName(group.getName());
  }

  private static FieldDescriptorProto.Builder typed(String type) {
    var out = FieldDescriptorProto.newBuilder();
    return type.matches("double|float|[us]?int(32|64)|s?fixed(32|64)|bool|string|bytes")
        ? out.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : out.setTypeName(type);
  }

  private static FieldDescriptorProto.Label label(Field.@Nullable Label label) {
    if (label == Field.Label.REPEATED) {
      return FieldDescriptorProto.Label.LABEL_REPEATED;
    }
    return label == Field.Label.REQUIRED
        ? FieldDescriptorProto.Label.LABEL_REQUIRED
        : FieldDescriptorProto.Label.LABEL_OPTIONAL;
  }

  private List<FieldDescriptorProto> extensions(List<ExtendElement> blocks) {
    return blocks.stream()
        .flatMap(
            block ->
                block.getFields().stream()
                    .map(field -> field(field).setExtendee(block.getName()).build()))
        .toList();
  }

  private static EnumDescriptorProto symbols(EnumElement type) {
    var out = EnumDescriptorProto.newBuilder().setName(type.getName());
    ProtoOptions.read(type.getOptions(), out::getOptionsBuilder);
    for (EnumConstantElement constant : type.getConstants()) {
      var value = out.addValueBuilder().setName(constant.getName()).setNumber(constant.getTag());
      ProtoOptions.read(constant.getOptions(), value::getOptionsBuilder);
    }
    for (ReservedElement reserved : type.getReserveds()) {
      ranges(
          reserved.getValues(),
          out::addReservedName,
          (first, last) -> out.addReservedRangeBuilder().setStart(first).setEnd(last));
    }
    return out.build();
  }

  private static ServiceDescriptorProto service(ServiceElement service) {
    var out = ServiceDescriptorProto.newBuilder().setName(service.getName());
    ProtoOptions.read(service.getOptions(), out::getOptionsBuilder);
    for (RpcElement rpc : service.getRpcs()) {
      var method =
          out.addMethodBuilder()
              .setName(rpc.getName())
              .setInputType(rpc.getRequestType())
              .setOutputType(rpc.getResponseType())
              .setClientStreaming(rpc.getRequestStreaming())
              .setServerStreaming(rpc.getResponseStreaming());
      ProtoOptions.read(rpc.getOptions(), method::getOptionsBuilder);
    }
    return out.build();
  }
}
