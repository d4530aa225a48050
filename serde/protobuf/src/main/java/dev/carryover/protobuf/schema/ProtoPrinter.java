package dev.carryover.protobuf.schema;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.DescriptorProtos.SymbolVisibility;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a descriptor as {@code .proto} text, with its sections in the order that Confluent uses.
 */
final class ProtoPrinter {
  enum Style {
    /** As people write it. */
    PLAIN,
    /** Without the differences of order that carry no meaning. */
    SORTED,
    /**
     * With the entry type of every map spelled out, for entries that {@code map<>} cannot stand
     * for.
     */
    ENTRIES,
    /**
     * What Confluent's serializer registers for the descriptor, but for white space: every entry
     * type, type names as they stand, and {@code json_name} wherever it is set.
     */
    CONFLUENT
  }

  private final StringBuilder out = new StringBuilder();
  private final FileDescriptorProto file;
  private final ProtoOptions options;
  private final Style style;

  /** Names that could hide a top-level type from a field that names it without its package. */
  private final Set<String> nestedNames = new HashSet<>();

  private String indent = "";

  private ProtoPrinter(FileDescriptorProto file, FileDescriptor linked, Style style) {
    this.file = file;
    this.options = new ProtoOptions(linked);
    this.style = style;
    ProtoDescriptors.messages(linked)
        .forEach(
            message -> {
              message.getNestedTypes().forEach(type -> nestedNames.add(type.getName()));
              message.getEnumTypes().forEach(type -> nestedNames.add(type.getName()));
            });
  }

  /**
   * Prints a file whose type names are qualified.
   *
   * @param linked the same file, for what it imports
   */
  static String print(FileDescriptorProto file, FileDescriptor linked, Style style) {
    return new ProtoPrinter(file, linked, style).file();
  }

  private String file() {
    if (isEdition()) {
      line("edition = \"%s\";".formatted(file.getEdition().name().replace("EDITION_", "")));
    } else if (style != Style.CONFLUENT || !file.getSyntax().isEmpty()) {
      line("syntax = \"%s\";".formatted(isProto3() ? "proto3" : "proto2"));
    }
    if (!file.getPackage().isEmpty()) {
      line("package " + file.getPackage() + ";");
    }
    section(this::imports);
    section(() -> options(file.getOptions()));
    String scope = file.getPackage().isEmpty() ? "" : "." + file.getPackage();
    Map<String, FieldDescriptorProto> groups = groupsAmong(file.getExtensionList());
    file.getMessageTypeList().forEach(message -> section(() -> message(message, scope, groups)));
    file.getEnumTypeList().forEach(type -> section(() -> symbols(type)));
    section(() -> extensions(file.getExtensionList()));
    file.getServiceList().forEach(service -> section(() -> service(service)));
    return out.toString();
  }

  private void imports() {
    sorted(IntStream.range(0, file.getDependencyCount()).mapToObj(this::importOf).toList())
        .forEach(this::line);
    sorted(file.getOptionDependencyList())
        .forEach(path -> line("import option " + ProtoOptions.quoted(path) + ";"));
  }

  private String importOf(int index) {
    String kind =
        file.getPublicDependencyList().contains(index)
            ? "public "
            : file.getWeakDependencyList().contains(index) ? "weak " : "";
    return "import " + kind + ProtoOptions.quoted(file.getDependency(index)) + ";";
  }

  /** The group of an extension is declared where its type stands, so no message index shifts. */
  private void message(
      DescriptorProto message, String scope, Map<String, FieldDescriptorProto> groups) {
    String name = scope + "." + message.getName();
    FieldDescriptorProto group = groups.get(name);
    if (group == null) {
      block(
          visibility(message.getVisibility()) + "message " + message.getName(),
          () -> body(message, name));
    } else {
      block("extend " + shortened(group.getExtendee()), () -> field(label(group), group, message));
    }
  }

  /** By the name of their type. */
  private static Map<String, FieldDescriptorProto> groupsAmong(
      List<FieldDescriptorProto> extensions) {
    Map<String, FieldDescriptorProto> groups = new HashMap<>();
    extensions.stream()
        .filter(ProtoPrinter::isGroup)
        .forEach(field -> groups.put(field.getTypeName(), field));
    return groups;
  }

  private static boolean isGroup(FieldDescriptorProto field) {
    return field.getType() == FieldDescriptorProto.Type.TYPE_GROUP;
  }

  private static String visibility(SymbolVisibility given) {
    return switch (given) {
      case VISIBILITY_EXPORT -> "export ";
      case VISIBILITY_LOCAL -> "local ";
      case VISIBILITY_UNSET -> "";
    };
  }

  private void body(DescriptorProto message, String scope) {
    int max = ProtoDescriptors.maxNumber(message);
    reserved(
        message.getReservedRangeList().stream()
            .map(range -> range(range.getStart(), range.getEnd() - 1, max)),
        message.getReservedNameList());
    options(message.getOptions());
    // An entry that comes before a message takes a message index, so it must be spelled out.
    List<DescriptorProto> nested = message.getNestedTypeList();
    Predicate<DescriptorProto> isImplicit = ProtoDescriptors.implicitIn(message);
    Predicate<DescriptorProto> isGroup = ProtoDescriptors.groupsIn(message);
    int spelled = nested.size();
    boolean spellsAll = style == Style.ENTRIES || style == Style.CONFLUENT;
    while (!spellsAll && spelled > 0 && isImplicit.test(nested.get(spelled - 1))) {
      spelled--;
    }
    Map<String, DescriptorProto> implicit = new HashMap<>();
    for (int i = 0; i < nested.size(); i++) {
      if (i >= spelled || isGroup.test(nested.get(i))) {
        implicit.put(scope + "." + nested.get(i).getName(), nested.get(i));
      }
    }
    Map<Integer, List<FieldDescriptorProto>> oneofs = new LinkedHashMap<>();
    for (FieldDescriptorProto field :
        sorted(message.getFieldList(), Comparator.comparing(FieldDescriptorProto::getNumber))) {
      if (field.hasOneofIndex() && !field.getProto3Optional()) {
        oneofs.computeIfAbsent(field.getOneofIndex(), unused -> new ArrayList<>()).add(field);
      } else {
        field(label(field), field, implicit.get(field.getTypeName()));
      }
    }
    oneofs.forEach(
        (index, members) ->
            block(
                "oneof " + message.getOneofDecl(index).getName(),
                () -> {
                  options(message.getOneofDecl(index).getOptions());
                  members.forEach(field -> field("", field, implicit.get(field.getTypeName())));
                }));
    message
        .getExtensionRangeList()
        .forEach(
            range -> line("extensions " + range(range.getStart(), range.getEnd() - 1, max) + ";"));
    extensions(message.getExtensionList());
    Map<String, FieldDescriptorProto> groups = groupsAmong(message.getExtensionList());
    nested.stream()
        .filter(type -> !implicit.containsKey(scope + "." + type.getName()))
        .forEach(type -> message(type, scope, groups));
    message.getEnumTypeList().forEach(this::symbols);
  }

  private String label(FieldDescriptorProto field) {
    return switch (field.getLabel()) {
      case LABEL_REPEATED -> "repeated ";
      case LABEL_REQUIRED -> "required ";
      case LABEL_OPTIONAL ->
          (!isProto3() && !isEdition()) || field.getProto3Optional() ? "optional " : "";
    };
  }

  private void field(String label, FieldDescriptorProto field, @Nullable DescriptorProto implicit) {
    String end = " = " + field.getNumber() + bracketed(optionsOf(field));
    if (implicit != null && isGroup(field)) {
      block(label + "group " + implicit.getName() + end, () -> body(implicit, field.getTypeName()));
    } else if (implicit != null && implicit.getOptions().getMapEntry()) {
      line(
          "map<%s, %s> %s%s;"
              .formatted(
                  typeOf(implicit.getField(0)),
                  typeOf(implicit.getField(1)),
                  field.getName(),
                  end));
    } else {
      line(label + typeOf(field) + " " + field.getName() + end + ";");
    }
  }

  private List<String> optionsOf(FieldDescriptorProto field) {
    List<String> all = new ArrayList<>();
    if (field.hasDefaultValue()) {
      all.add(
          "default = "
              + switch (field.getType()) {
                case TYPE_STRING -> ProtoOptions.quoted(field.getDefaultValueBytes());
                case TYPE_BYTES -> '"' + field.getDefaultValue() + '"';
                default -> field.getDefaultValue();
              });
    }
    boolean isUsualName = field.getJsonName().equals(ProtoDescriptors.camelCase(field.getName()));
    if (field.hasJsonName() && (!isUsualName || style == Style.CONFLUENT)) {
      all.add("json_name = " + ProtoOptions.quoted(field.getJsonName()));
    }
    all.addAll(printed(field.getOptions()));
    return all;
  }

  private String typeOf(FieldDescriptorProto field) {
    return field.hasTypeName()
        ? shortened(field.getTypeName())
        : field.getType().name().substring("TYPE_".length()).toLowerCase(Locale.ROOT);
  }

  private String shortened(String qualified) {
    String prefix = file.getPackage().isEmpty() ? "." : "." + file.getPackage() + ".";
    if (style == Style.CONFLUENT || !qualified.startsWith(prefix)) {
      return qualified;
    }
    String relative = qualified.substring(prefix.length());
    boolean plain =
        Character.isUpperCase(relative.charAt(0))
            && !nestedNames.contains(relative.split("\\.", 2)[0]);
    return plain ? relative : qualified;
  }

  private void symbols(EnumDescriptorProto type) {
    // The first value is the default, so it stays first.
    List<EnumValueDescriptorProto> values = type.getValueList();
    block(
        visibility(type.getVisibility()) + "enum " + type.getName(),
        () -> {
          reserved(
              type.getReservedRangeList().stream()
                  .map(range -> range(range.getStart(), range.getEnd(), Integer.MAX_VALUE)),
              type.getReservedNameList());
          options(type.getOptions());
          Stream.concat(
                  values.stream().limit(1),
                  sorted(
                      values.subList(1, values.size()),
                      Comparator.comparing(EnumValueDescriptorProto::getNumber))
                      .stream())
              .forEach(
                  value ->
                      line(
                          value.getName()
                              + " = "
                              + value.getNumber()
                              + bracketed(printed(value.getOptions()))
                              + ";"));
        });
  }

  private void extensions(List<FieldDescriptorProto> fields) {
    // Confluent's serializer prints one block for each extended message.
    Map<Object, List<FieldDescriptorProto>> blocks = new LinkedHashMap<>();
    for (FieldDescriptorProto field : fields) {
      Object key = style == Style.CONFLUENT ? field.getExtendee() : field;
      if (!isGroup(field)) {
        blocks.computeIfAbsent(key, unused -> new ArrayList<>()).add(field);
      }
    }
    for (List<FieldDescriptorProto> members : blocks.values()) {
      block(
          "extend " + shortened(members.get(0).getExtendee()),
          () -> members.forEach(field -> field(label(field), field, null)));
    }
  }

  private void service(ServiceDescriptorProto service) {
    block(
        "service " + service.getName(),
        () -> {
          options(service.getOptions());
          for (MethodDescriptorProto rpc : service.getMethodList()) {
            block(
                "rpc %s (%s%s) returns (%s%s)"
                    .formatted(
                        rpc.getName(),
                        rpc.getClientStreaming() ? "stream " : "",
                        shortened(rpc.getInputType()),
                        rpc.getServerStreaming() ? "stream " : "",
                        shortened(rpc.getOutputType())),
                () -> options(rpc.getOptions()));
          }
        });
  }

  private void reserved(Stream<String> ranges, List<String> names) {
    Stream<String> spelled =
        names.stream().map(name -> isEdition() ? name : ProtoOptions.quoted(name));
    sorted(Stream.concat(ranges, spelled).toList()).forEach(each -> line("reserved " + each + ";"));
  }

  private String range(int first, int last, int max) {
    boolean isOpen = last >= (style == Style.CONFLUENT ? ProtoDescriptors.MAX_NUMBER : max);
    return first == last ? String.valueOf(first) : first + " to " + (isOpen ? "max" : last);
  }

  private void options(Message given) {
    sorted(printed(given)).forEach(option -> line("option " + option + ";"));
  }

  private List<String> printed(Message given) {
    return style == Style.CONFLUENT ? ConfluentOptions.print(given) : options.print(given);
  }

  private String bracketed(List<String> all) {
    return all.isEmpty() ? "" : " [" + String.join(", ", sorted(all)) + "]";
  }

  private List<String> sorted(List<String> lines) {
    return sorted(lines, Comparator.naturalOrder());
  }

  private <T> List<T> sorted(List<T> items, Comparator<T> order) {
    return style == Style.SORTED ? items.stream().sorted(order).toList() : items;
  }

  private boolean isEdition() {
    return file.getSyntax().equals("editions");
  }

  private boolean isProto3() {
    return file.getSyntax().equals("proto3");
  }

  /** The content after an empty line, if there is any. */
  private void section(Runnable content) {
    int start = out.length();
    content.run();
    if (out.length() > start) {
      out.insert(start, '\n');
    }
  }

  private void block(String head, Runnable content) {
    line(head + " {");
    indent += "  ";
    content.run();
    indent = indent.substring(2);
    line("}");
  }

  private void line(String text) {
    out.append(indent).append(text).append('\n');
  }
}
