package dev.carryover.protobuf.schema;

import static com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label.LABEL_OPTIONAL;
import static com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label.LABEL_REPEATED;
import static com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label.LABEL_REQUIRED;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Type;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.DescriptorProtos.SymbolVisibility;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a schema as registries hold it: {@code .proto} text, or a descriptor in base64. It takes
 * protoc's whole grammar, and leaves names and types to protobuf-java's linker.
 *
 * <p>Unlike protoc, it orders a file as Confluent's registry does. Texts, and so ids and message
 * indexes, depend on that order.
 */
final class ProtoTextParser {
  private static final Pattern SCALAR =
      Pattern.compile("double|float|[us]?int(32|64)|s?fixed(32|64)|bool|string|bytes");

  /** The end of a range that says {@code max}, until the message's options are known. */
  private static final int OPEN_END = -1;

  /** Is told of each message, enum, field and enum value, with the gaps before and after it. */
  interface Listener {
    void declared(String nameInPackage, CharSequence before, CharSequence after);
  }

  /** A field, with the type that it declares if it is a map or a group. */
  private record Member(FieldDescriptorProto.Builder field, @Nullable DescriptorProto type) {
    /** Plain fields come first, then each oneof with its groups last, then the other groups. */
    int rank() {
      boolean isGroup = field.getType() == Type.TYPE_GROUP;
      if (field.hasOneofIndex()) {
        return 2 * field.getOneofIndex() + (isGroup ? 2 : 1);
      }
      return isGroup ? Integer.MAX_VALUE : 0;
    }
  }

  private final FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder();
  private final ProtoScanner in;
  private final Listener listener;
  private int types;

  private ProtoTextParser(String text, Listener listener) {
    this.in = new ProtoScanner(text);
    this.listener = listener;
  }

  /** The file with its type names as they were written. */
  static FileDescriptorProto parse(String name, String text) {
    return parse(name, text, (declared, before, after) -> {});
  }

  static FileDescriptorProto parse(String name, String text, Listener listener) {
    FileDescriptorProto file =
        isBase64(text) ? decode(text) : new ProtoTextParser(text, listener).file();
    checkNames(file.getPackage(), file.getMessageTypeList(), file.getEnumTypeList());
    return file.toBuilder().setName(name).clearSourceCodeInfo().build();
  }

  private static void checkNames(
      String scope, List<DescriptorProto> messages, List<EnumDescriptorProto> enums) {
    SchemaLimits.checkName(scope);
    enums.forEach(type -> SchemaLimits.checkName(within(scope, type.getName())));
    for (DescriptorProto type : messages) {
      checkNames(within(scope, type.getName()), type.getNestedTypeList(), type.getEnumTypeList());
    }
  }

  private static String within(String scope, String name) {
    return scope.isEmpty() ? name : scope + "." + name;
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

  private FileDescriptorProto file() {
    syntax();
    List<String> publicImports = new ArrayList<>();
    List<String> weakImports = new ArrayList<>();
    while (!in.atEnd()) {
      if (in.accept("package")) {
        file.setPackage(in.name());
        in.expect(';');
      } else if (in.accept("import")) {
        importInto(publicImports, weakImports);
      } else if (in.accept("service")) {
        file.addService(service());
      } else if (in.acceptBeforeType("extend")) {
        extend("", file::addExtension, file::addMessageType);
      } else if (!in.accept(';')
          && !acceptOption(file::getOptionsBuilder)
          && !acceptType("", file::addMessageType, file::addEnumType)) {
        throw in.expected("a declaration");
      }
    }
    publicImports.forEach(
        path -> file.addPublicDependency(file.getDependencyCount()).addDependency(path));
    weakImports.forEach(
        path -> file.addWeakDependency(file.getDependencyCount()).addDependency(path));
    return file.build();
  }

  private void syntax() {
    boolean isEdition = in.accept("edition");
    if (!isEdition && !in.accept("syntax")) {
      return;
    }
    in.expect('=');
    String name = in.string().toStringUtf8();
    if (isEdition) {
      // A later edition may give a word of the grammar another meaning.
      if (!name.matches("2023|2024|2026")) {
        throw in.error("edition " + name + " is not supported; use 2023, 2024 or 2026");
      }
      file.setSyntax("editions").setEdition(Edition.valueOf("EDITION_" + name));
    } else if (name.equals("proto3")) {
      file.setSyntax(name);
    } else if (!name.equals("proto2")) {
      throw in.error("the syntax must be proto2 or proto3");
    }
    in.expect(';');
  }

  private boolean isProto3() {
    return file.getSyntax().equals("proto3");
  }

  private boolean isSince2024() {
    return file.getEdition().getNumber() >= Edition.EDITION_2024_VALUE;
  }

  private void importInto(List<String> publicImports, List<String> weakImports) {
    if (in.accept("public")) {
      publicImports.add(path());
    } else if (in.accept("weak")) {
      weakImports.add(path());
    } else if (isSince2024() && in.accept("option")) {
      // It gives only custom options, which are not interpreted, so it needs no reference.
      file.addOptionDependency(path());
    } else {
      file.addDependency(path());
    }
    in.expect(';');
  }

  /** As references name it: with single forward slashes, and no {@code ./}. */
  private String path() {
    return in.string().toStringUtf8().replaceAll("[\\\\/]+", "/").replaceAll("(?<![^/])\\./", "");
  }

  private boolean acceptOption(Supplier<Message.Builder> options) {
    if (!in.accept("option")) {
      return false;
    }
    ParsedOption.read(in).addTo(options.get(), file.hasEdition());
    in.expect(';');
    return true;
  }

  /** Runs {@code statement} for each one between braces that is not empty. */
  private void block(Runnable statement) {
    in.expect('{');
    while (!in.accept('}')) {
      if (!in.accept(';')) {
        statement.run();
      }
    }
  }

  private boolean acceptType(
      String scope, Consumer<DescriptorProto> messages, Consumer<EnumDescriptorProto> enums) {
    CharSequence before = in.gap();
    SymbolVisibility visibility = visibility();
    if (in.accept("message")) {
      var message = message(scope, typeName(scope, before));
      messages.accept((visibility == null ? message : message.setVisibility(visibility)).build());
    } else if (in.accept("enum")) {
      var symbols = symbols(scope, typeName(scope, before));
      enums.accept((visibility == null ? symbols : symbols.setVisibility(visibility)).build());
    } else if (visibility == null) {
      return false;
    } else {
      throw in.expected("a message or an enum");
    }
    return true;
  }

  private @Nullable SymbolVisibility visibility() {
    if (isSince2024() && in.accept("export")) {
      return SymbolVisibility.VISIBILITY_EXPORT;
    }
    return isSince2024() && in.accept("local") ? SymbolVisibility.VISIBILITY_LOCAL : null;
  }

  /** The limit on a name also bounds how deep this parser recurses. */
  private String typeName(String scope, CharSequence before) {
    String name = in.identifier();
    SchemaLimits.checkTypes(++types);
    SchemaLimits.checkName(within(scope, name));
    listener.declared(within(scope, name), before, "");
    return name;
  }

  /** The types of groups and maps come last, so they shift no message index. */
  private DescriptorProto.Builder message(String outer, String name) {
    var out = DescriptorProto.newBuilder().setName(name);
    String scope = within(outer, name);
    List<Member> members = new ArrayList<>();
    block(() -> statement(scope, out, members));
    members.sort(Comparator.comparingInt(Member::rank));
    for (Member member : members) {
      out.addField(member.field);
      if (member.type != null) {
        out.addNestedType(member.type);
      }
    }
    int end = ProtoDescriptors.maxNumber(out) + 1;
    out.getReservedRangeBuilderList().stream()
        .filter(range -> range.getEnd() == OPEN_END + 1)
        .forEach(range -> range.setEnd(end));
    out.getExtensionRangeBuilderList().stream()
        .filter(range -> range.getEnd() == OPEN_END + 1)
        .forEach(range -> range.setEnd(end));
    ProtoDescriptors.settleOneofs(out);
    return out;
  }

  private void statement(String scope, DescriptorProto.Builder out, List<Member> members) {
    if (in.accept("oneof")) {
      oneof(scope, out, members);
    } else if (in.accept("reserved")) {
      reserved(
          out::addReservedName,
          OPEN_END,
          (first, last) -> out.addReservedRangeBuilder().setStart(first).setEnd(last + 1));
    } else if (in.accept("extensions")) {
      ranges(
          OPEN_END,
          (first, last) -> out.addExtensionRangeBuilder().setStart(first).setEnd(last + 1));
      // A range's options only guide protoc's checks, and are no part of a stored text.
      ParsedOption.readBracketed(in);
      in.expect(';');
    } else if (in.acceptBeforeType("extend")) {
      extend(scope, out::addExtension, out::addNestedType);
    } else if (!acceptOption(out::getOptionsBuilder)
        && !acceptType(scope, out::addNestedType, out::addEnumType)) {
      members.add(member(scope, false));
    }
  }

  private void oneof(String scope, DescriptorProto.Builder owner, List<Member> members) {
    int index = owner.getOneofDeclCount();
    var oneof = owner.addOneofDeclBuilder().setName(in.identifier());
    block(
        () -> {
          if (!acceptOption(oneof::getOptionsBuilder)) {
            Member member = member(scope, true);
            member.field.setOneofIndex(index);
            members.add(member);
          }
        });
  }

  private void extend(
      String scope, Consumer<FieldDescriptorProto> extensions, Consumer<DescriptorProto> groups) {
    String extended = in.name();
    block(
        () -> {
          Member member = member(scope, false);
          if (member.type != null) {
            if (member.field.getType() != Type.TYPE_GROUP) {
              throw in.error("a map cannot be an extension");
            }
            groups.accept(member.type);
          }
          extensions.accept(member.field.setExtendee(extended).build());
        });
  }

  private void reserved(Consumer<String> names, int max, BiConsumer<Integer, Integer> numbers) {
    do {
      if (in.atNumber()) {
        range(max, numbers);
      } else {
        names.accept(file.hasEdition() ? in.identifier() : in.string().toStringUtf8());
      }
    } while (in.accept(','));
    in.expect(';');
  }

  private void ranges(int max, BiConsumer<Integer, Integer> numbers) {
    do {
      range(max, numbers);
    } while (in.accept(','));
  }

  private void range(int max, BiConsumer<Integer, Integer> numbers) {
    int first = in.integer();
    numbers.accept(first, !in.accept("to") ? first : in.accept("max") ? max : in.integer());
  }

  private Member member(String scope, boolean isInOneof) {
    CharSequence before = in.gap();
    Label label = isInOneof ? null : label();
    String type = in.name();
    if (type.equals("map") && in.accept('<')) {
      if (label != null || isInOneof) {
        throw in.error("a map cannot have a label or be in a oneof");
      }
      return map(scope, before);
    }
    if (label == null && !isInOneof && !file.hasSyntax()) {
      throw in.error("a proto2 field must be optional, required or repeated");
    }
    Member member =
        type.equals("group")
            ? group(scope, before)
            : new Member(field(scope, typed(type), before), null);
    member.field.setLabel(label == null ? LABEL_OPTIONAL : label);
    if (isProto3() && label == LABEL_OPTIONAL && member.type == null) {
      member.field.setProto3Optional(true);
    }
    return member;
  }

  private @Nullable Label label() {
    if (in.acceptBeforeType("repeated")) {
      return LABEL_REPEATED;
    }
    boolean isRequired = in.acceptBeforeType("required");
    if (!isRequired && !in.acceptBeforeType("optional")) {
      return null;
    } else if (file.hasEdition()) {
      throw in.error("an edition has features.field_presence in place of optional and required");
    } else if (isRequired && isProto3()) {
      throw in.error("proto3 has no required fields");
    }
    return isRequired ? LABEL_REQUIRED : LABEL_OPTIONAL;
  }

  private static FieldDescriptorProto.Builder typed(String type) {
    var out = FieldDescriptorProto.newBuilder();
    return SCALAR.matcher(type).matches()
        ? out.setType(Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : out.setTypeName(type);
  }

  private Member map(String scope, CharSequence before) {
    var key = typed(in.name());
    in.expect(',');
    var value = typed(in.name());
    in.expect('>');
    var field = field(scope, FieldDescriptorProto.newBuilder(), before).setLabel(LABEL_REPEATED);
    if (field.getOptions().hasFeatures()) {
      key.getOptionsBuilder().setFeatures(field.getOptions().getFeatures());
      value.getOptionsBuilder().setFeatures(field.getOptions().getFeatures());
    }
    var holder = DescriptorProto.newBuilder();
    field.setTypeName(ProtoDescriptors.addEntry(holder, field.getName(), key, value));
    return new Member(field, holder.getNestedType(0));
  }

  private Member group(String scope, CharSequence before) {
    if (file.hasEdition()) {
      throw in.error("an edition has features.message_encoding in place of groups");
    }
    String name = typeName(scope, before);
    var field =
        FieldDescriptorProto.newBuilder()
            .setName(name.toLowerCase(Locale.ROOT))
            .setType(Type.TYPE_GROUP)
            .setTypeName(name);
    numberAndOptions(field);
    return new Member(field, message(scope, name).build());
  }

  private FieldDescriptorProto.Builder field(
      String scope, FieldDescriptorProto.Builder field, CharSequence before) {
    numberAndOptions(field.setName(in.identifier()));
    in.expect(';');
    listener.declared(within(scope, field.getName()), before, in.gap());
    return field;
  }

  private void numberAndOptions(FieldDescriptorProto.Builder field) {
    in.expect('=');
    field.setNumber(in.integer());
    for (ParsedOption option : ParsedOption.readBracketed(in)) {
      if (option.is("default")) {
        field.setDefaultValueBytes(defaultOf(field, option.bytes()));
      } else if (option.is("json_name")) {
        field.setJsonName(option.bytes().toStringUtf8());
      } else {
        option.addTo(field.getOptionsBuilder(), file.hasEdition());
      }
    }
  }

  /** A default keeps its spelling, unless protobuf-java would read that otherwise than protoc. */
  private static ByteString defaultOf(FieldDescriptorProto.Builder field, ByteString given) {
    if (field.getType() == Type.TYPE_BYTES) {
      return ByteString.copyFromUtf8(TextFormat.escapeBytes(given));
    }
    if (!field.hasType()
        || (field.getType() != Type.TYPE_FLOAT && field.getType() != Type.TYPE_DOUBLE)) {
      return given;
    }
    String number = given.toStringUtf8();
    var integer = Pattern.compile("(-?)0(?:[xX](\\p{XDigit}+)|([0-7]+))").matcher(number);
    if (integer.matches()) {
      long bits =
          integer.group(2) != null
              ? Long.parseUnsignedLong(integer.group(2), 16)
              : Long.parseUnsignedLong(integer.group(3), 8);
      number = integer.group(1) + Long.toUnsignedString(bits);
    }
    return ByteString.copyFromUtf8(number.equals("-nan") ? "nan" : number);
  }

  private EnumDescriptorProto.Builder symbols(String scope, String name) {
    var out = EnumDescriptorProto.newBuilder().setName(name);
    block(
        () -> {
          if (in.accept("reserved")) {
            reserved(
                out::addReservedName,
                Integer.MAX_VALUE,
                (first, last) -> out.addReservedRangeBuilder().setStart(first).setEnd(last));
          } else if (!acceptOption(out::getOptionsBuilder)) {
            symbol(within(scope, name), out);
          }
        });
    return out;
  }

  private void symbol(String scope, EnumDescriptorProto.Builder type) {
    CharSequence before = in.gap();
    var value = type.addValueBuilder().setName(in.identifier());
    in.expect('=');
    value.setNumber(in.integer());
    ParsedOption.readBracketed(in)
        .forEach(option -> option.addTo(value.getOptionsBuilder(), file.hasEdition()));
    in.expect(';');
    listener.declared(within(scope, value.getName()), before, in.gap());
  }

  private ServiceDescriptorProto service() {
    var out = ServiceDescriptorProto.newBuilder().setName(in.identifier());
    block(
        () -> {
          if (!acceptOption(out::getOptionsBuilder)) {
            out.addMethod(rpc());
          }
        });
    return out.build();
  }

  private MethodDescriptorProto rpc() {
    in.expect("rpc");
    var out = MethodDescriptorProto.newBuilder().setName(in.identifier());
    in.expect('(');
    out.setClientStreaming(in.acceptBeforeType("stream")).setInputType(in.name());
    in.expect(')');
    in.expect("returns");
    in.expect('(');
    out.setServerStreaming(in.acceptBeforeType("stream")).setOutputType(in.name());
    in.expect(')');
    if (!in.accept(';')) {
      block(
          () -> {
            if (!acceptOption(out::getOptionsBuilder)) {
              throw in.expected("an option");
            }
          });
    }
    return out.build();
  }
}
