package dev.carryover.protobuf.schema;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.DescriptorProtoOrBuilder;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.OneofDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Message;
import dev.carryover.protobuf.wire.ProtoExtensions;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.Names;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What protoc would do to a descriptor, and small questions about one. */
public final class ProtoDescriptors {
  static final int MAX_NUMBER = (1 << 29) - 1;

  private static final Pattern UNDERSCORES = Pattern.compile("_+(.?)");

  private static final Cache<FileDescriptor, Boolean> LINKED_HERE =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private ProtoDescriptors() {}

  /** The highest number that a message's ranges reach, which text calls {@code max}. */
  static int maxNumber(DescriptorProtoOrBuilder message) {
    return message.getOptions().getMessageSetWireFormat() ? Integer.MAX_VALUE - 1 : MAX_NUMBER;
  }

  public static FileDescriptor link(FileDescriptorProto file, List<FileDescriptor> imports) {
    try {
      FileDescriptor linked =
          FileDescriptor.buildFrom(file, imports.toArray(FileDescriptor[]::new));
      ProtoExtensions.declaredIn(linked)
          .filter(field -> isLinkedHere(field.getContainingType().getFile()))
          .forEach(ProtoExtensions::addFromImporter);
      LINKED_HERE.put(linked, true);
      return linked;
    } catch (DescriptorValidationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /**
   * Whether the file was parsed, derived or merged by this library, and is not the application's.
   */
  public static boolean isLinkedHere(FileDescriptor file) {
    return LINKED_HERE.getIfPresent(file) != null;
  }

  /** Every message of the file, at any depth. */
  public static Stream<Descriptor> messages(FileDescriptor file) {
    return file.getMessageTypes().stream().flatMap(ProtoDescriptors::withNested);
  }

  private static Stream<Descriptor> withNested(Descriptor message) {
    return Stream.concat(
        Stream.of(message),
        message.getNestedTypes().stream().flatMap(ProtoDescriptors::withNested));
  }

  /** The file with every type name in full, and with {@code edit} applied to every field. */
  static FileDescriptorProto.Builder qualified(
      FileDescriptor file, BiConsumer<FieldDescriptor, FieldDescriptorProto.Builder> edit) {
    BiConsumer<FieldDescriptor, FieldDescriptorProto.Builder> both =
        edit.andThen(ProtoDescriptors::qualify);
    var out = file.toProto().toBuilder();
    file.getMessageTypes()
        .forEach(type -> visit(type, out.getMessageTypeBuilder(type.getIndex()), both));
    file.getExtensions()
        .forEach(field -> both.accept(field, out.getExtensionBuilder(field.getIndex())));
    for (var service : file.getServices()) {
      for (var rpc : service.getMethods()) {
        out.getServiceBuilder(service.getIndex())
            .getMethodBuilder(rpc.getIndex())
            .setInputType("." + rpc.getInputType().getFullName())
            .setOutputType("." + rpc.getOutputType().getFullName());
      }
    }
    return out;
  }

  static FileDescriptorProto.Builder qualified(FileDescriptor file) {
    return qualified(file, (field, out) -> {});
  }

  private static void visit(
      Descriptor type,
      DescriptorProto.Builder out,
      BiConsumer<FieldDescriptor, FieldDescriptorProto.Builder> edit) {
    type.getFields().forEach(field -> edit.accept(field, out.getFieldBuilder(field.getIndex())));
    type.getExtensions()
        .forEach(field -> edit.accept(field, out.getExtensionBuilder(field.getIndex())));
    type.getNestedTypes()
        .forEach(nested -> visit(nested, out.getNestedTypeBuilder(nested.getIndex()), edit));
  }

  private static void qualify(FieldDescriptor field, FieldDescriptorProto.Builder out) {
    // An edition's delimited field reads as a group, but is declared as a message.
    boolean isDelimited =
        field.getType() == FieldDescriptor.Type.GROUP
            && field.toProto().getType() != FieldDescriptorProto.Type.TYPE_GROUP;
    out.setType(isDelimited ? FieldDescriptorProto.Type.TYPE_MESSAGE : field.getType().toProto());
    if (ProtoFields.isMessage(field) || ProtoFields.isEnum(field)) {
      out.setTypeName("." + ProtoFields.typeName(field));
    }
    if (field.isExtension()) {
      out.setExtendee("." + field.getContainingType().getFullName());
    }
  }

  /** Moves the types of maps and groups last, where text that does not spell them out has them. */
  public static FileDescriptorProto implicitLast(FileDescriptorProto.Builder file) {
    file.getMessageTypeBuilderList().forEach(ProtoDescriptors::implicitLast);
    return file.build();
  }

  private static void implicitLast(DescriptorProto.Builder message) {
    message.getNestedTypeBuilderList().forEach(ProtoDescriptors::implicitLast);
    List<DescriptorProto> nested =
        message.getNestedTypeList().stream()
            .sorted(Comparator.comparing(implicitIn(message)::test))
            .toList();
    message.clearNestedType().addAllNestedType(nested);
    settleOneofs(message);
  }

  /** Tells which of a message's nested types belong to its maps and groups. */
  static Predicate<DescriptorProto> implicitIn(DescriptorProtoOrBuilder owner) {
    return groupsIn(owner).or(type -> type.getOptions().getMapEntry());
  }

  static Predicate<DescriptorProto> groupsIn(DescriptorProtoOrBuilder owner) {
    Set<String> names =
        owner.getFieldList().stream()
            .filter(field -> field.getType() == FieldDescriptorProto.Type.TYPE_GROUP)
            .map(field -> Names.simple(field.getTypeName()))
            .collect(Collectors.toSet());
    return type -> names.contains(type.getName());
  }

  /** Gives each proto3 optional field a oneof of its own, after the real ones. */
  static void settleOneofs(DescriptorProto.Builder message) {
    List<OneofDescriptorProto> before = List.copyOf(message.getOneofDeclList());
    Map<Integer, Integer> moved = new HashMap<>();
    message.clearOneofDecl();
    for (var field : message.getFieldBuilderList()) {
      if (field.hasOneofIndex() && !field.getProto3Optional()) {
        if (moved.putIfAbsent(field.getOneofIndex(), moved.size()) == null) {
          message.addOneofDecl(before.get(field.getOneofIndex()));
        }
        field.setOneofIndex(requireNonNull(moved.get(field.getOneofIndex())));
      }
    }
    Set<String> taken = new HashSet<>();
    message.getFieldList().forEach(field -> taken.add(field.getName()));
    message.getOneofDeclList().forEach(oneof -> taken.add(oneof.getName()));
    for (var field : message.getFieldBuilderList()) {
      if (field.getProto3Optional()) {
        String name = "_" + field.getName();
        while (!taken.add(name)) {
          name = "X" + name;
        }
        field.setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName(name);
      }
    }
  }

  static FieldDescriptorProto.@Nullable Builder fieldOf(
      DescriptorProto.Builder message, int number) {
    return message.getFieldBuilderList().stream()
        .filter(field -> field.getNumber() == number)
        .findFirst()
        .orElse(null);
  }

  /** The index of the message's oneof that stands for this one, which is added if need be. */
  public static int oneofFor(DescriptorProto.Builder target, OneofDescriptor oneof) {
    for (FieldDescriptor member : oneof.getFields()) {
      var sibling = fieldOf(target, member.getNumber());
      if (sibling != null && sibling.hasOneofIndex() && !sibling.getProto3Optional()) {
        return sibling.getOneofIndex();
      }
    }
    List<String> names =
        target.getOneofDeclList().stream().map(OneofDescriptorProto::getName).toList();
    if (names.contains(oneof.getName())) {
      return names.indexOf(oneof.getName());
    }
    target.addOneofDeclBuilder().setName(oneof.getName());
    return names.size();
  }

  /** Adds the entry type of a map field, and returns its name. */
  public static String addEntry(
      DescriptorProto.Builder owner,
      String field,
      FieldDescriptorProto.Builder key,
      FieldDescriptorProto.Builder value) {
    var optional = FieldDescriptorProto.Label.LABEL_OPTIONAL;
    var entry = owner.addNestedTypeBuilder().setName(camelCase("_" + field) + "Entry");
    entry.addField(key.setName("key").setNumber(1).setLabel(optional));
    entry.addField(value.setName("value").setNumber(2).setLabel(optional));
    entry.getOptionsBuilder().setMapEntry(true);
    return entry.getName();
  }

  /** The descriptor less the fields, at any depth, that are unwanted or that it does not know. */
  @SuppressWarnings("unchecked") // A message's builder builds the same class.
  static <T extends Message> T without(T descriptor, Predicate<FieldDescriptor> unwanted) {
    Message.Builder out = descriptor.newBuilderForType();
    descriptor
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (!unwanted.test(field)) {
                out.setField(
                    field, ProtoFields.mapMessages(value, part -> without(part, unwanted)));
              }
            });
    return (T) out.build();
  }

  public static String camelCase(String name) {
    return UNDERSCORES.matcher(name).replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
  }

  public static String upperSnakeCase(String name) {
    return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }

  /** Such as {@code Order.Item}. */
  public static String withoutPackage(GenericDescriptor type) {
    String space = type.getFile().getPackage();
    return type.getFullName().substring(space.isEmpty() ? 0 : space.length() + 1);
  }

  /** The type, and those that it holds at any depth. */
  public static Stream<Descriptor> withParts(Descriptor type) {
    return Stream.concat(Stream.of(type), parts(type).stream());
  }

  private static Set<Descriptor> parts(Descriptor outer) {
    Set<Descriptor> reached = new HashSet<>();
    Deque<Descriptor> open = new ArrayDeque<>(List.of(outer));
    while (!open.isEmpty()) {
      ProtoFields.of(open.pop()).stream()
          .filter(ProtoFields::isMessage)
          .map(FieldDescriptor::getMessageType)
          .filter(reached::add)
          .forEach(open::push);
    }
    return reached;
  }

  public record Pair(Descriptor first, Descriptor second) {}

  /** The two types, and those that they hold under the same numbers at any depth. */
  public static Set<Pair> pairs(Descriptor first, Descriptor second) {
    Set<Pair> reached = new HashSet<>();
    Deque<Pair> open = new ArrayDeque<>(List.of(new Pair(first, second)));
    while (!open.isEmpty()) {
      Pair pair = open.pop();
      for (FieldDescriptor one :
          reached.add(pair) ? ProtoFields.of(pair.first) : List.<FieldDescriptor>of()) {
        FieldDescriptor other = ProtoFields.at(pair.second, one.getNumber());
        if (other != null && ProtoFields.isMessage(one) && ProtoFields.isMessage(other)) {
          open.push(new Pair(one.getMessageType(), other.getMessageType()));
        }
      }
    }
    return reached;
  }
}
