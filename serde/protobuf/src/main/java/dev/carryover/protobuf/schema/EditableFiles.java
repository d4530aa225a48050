package dev.carryover.protobuf.schema;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file and those that it imports, opened for editing. Type names have their leading dot. */
final class EditableFiles {
  record OpenFile(
      ProtoFile original, FileDescriptorProto.Builder proto, FileDescriptorProto before) {
    Features features() {
      return new Features(before);
    }

    String scope() {
      return proto.getPackage().isEmpty() ? "" : "." + proto.getPackage();
    }

    boolean sees(OpenFile other) {
      return this == other || proto.getDependencyList().contains(other.proto.getName());
    }
  }

  private final Map<String, OpenFile> files = new HashMap<>();
  private final Map<String, FileDescriptor> builtIns = new HashMap<>();
  private final Map<String, DescriptorProto.Builder> messages = new HashMap<>();
  private final Map<String, EnumDescriptorProto.Builder> enums = new HashMap<>();
  private final Map<String, OpenFile> homes = new HashMap<>();
  private final Map<List<?>, FieldDescriptorProto.Builder> extensions = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  EditableFiles(ProtoFile root) {
    open(root);
  }

  DescriptorProto.@Nullable Builder message(String name) {
    return messages.get(name);
  }

  EnumDescriptorProto.@Nullable Builder symbols(String name) {
    return enums.get(name);
  }

  /** The field or extension of the message with that name. */
  FieldDescriptorProto.@Nullable Builder field(String message, int number) {
    var own = ProtoDescriptors.fieldOf(requireNonNull(messages.get(message)), number);
    return own != null ? own : extensions.get(List.of(message, number));
  }

  OpenFile homeOf(String name) {
    return requireNonNull(homes.get(name));
  }

  void addImport(OpenFile home, FileDescriptor builtIn) {
    builtIns.putIfAbsent(builtIn.getName(), builtIn);
    if (!home.proto.getDependencyList().contains(builtIn.getName())) {
      home.proto.addDependency(builtIn.getName());
    }
  }

  /** Declares a type like this one, with no fields yet, and returns the name that it got. */
  String addEmpty(OpenFile home, String scope, GenericDescriptor type) {
    String simpleName = type.getName();
    for (int suffix = 2; taken.contains(scope + "." + simpleName); suffix++) {
      simpleName = type.getName() + suffix;
    }
    String name = declare(home, scope, simpleName);
    DescriptorProto.Builder parent = messages.get(scope);
    if (type instanceof Descriptor message) {
      var copy =
          (parent == null ? home.proto.addMessageTypeBuilder() : parent.addNestedTypeBuilder())
              .setName(simpleName);
      if (message.getOptions().getMapEntry()) {
        copy.getOptionsBuilder().setMapEntry(true);
      }
      messages.put(name, copy);
    } else {
      var copy =
          (parent == null ? home.proto.addEnumTypeBuilder() : parent.addEnumTypeBuilder())
              .setName(simpleName);
      enums.put(name, copy);
      if (home.features().isEdition) {
        home.features().setClosed(copy, ((EnumDescriptor) type).isClosed());
      } else if (home.features().isProto3) {
        EnumValueDescriptor zero = ((EnumDescriptor) type).findValueByNumber(0);
        addSymbol(name, copy, zero == null ? "UNSPECIFIED" : zero.getName(), 0);
      }
    }
    return name;
  }

  /** Enums that lie side by side share one space of names for their values. */
  void addSymbol(String enumName, EnumDescriptorProto.Builder target, String name, int number) {
    String scope = enumName.substring(0, enumName.lastIndexOf('.') + 1);
    target
        .addValueBuilder()
        .setNumber(number)
        .setName(taken.add(scope + name) ? name : EnumNames.prefixed(target.getName(), name));
  }

  /** Links the file. One that is unchanged, with all its imports, stays the file that it was. */
  ProtoFile build(String path) {
    return build(path, new HashMap<>());
  }

  private ProtoFile build(String path, Map<String, ProtoFile> built) {
    OpenFile edited = files.get(path);
    if (edited == null) {
      return ProtoFile.of(requireNonNull(builtIns.get(path)));
    }
    ProtoFile file = built.get(path);
    if (file == null) {
      List<ProtoFile> imports =
          edited.proto.getDependencyList().stream().map(each -> build(each, built)).toList();
      file = edited.original;
      if (!imports.equals(file.imports) || !edited.proto.build().equals(edited.before)) {
        List<String> changed =
            file.imports.stream()
                .filter(old -> !imports.contains(old))
                .map(old -> old.descriptor.getName())
                .toList();
        file =
            ProtoFile.of(
                ProtoDescriptors.link(
                    ProtoDescriptors.implicitLast(edited.proto),
                    imports.stream().map(each -> each.descriptor).toList()),
                file.references.stream().filter(to -> !changed.contains(to.name())).toList());
      }
      built.put(path, file);
    }
    return file;
  }

  private void open(ProtoFile file) {
    String path = file.descriptor.getName();
    if (BuiltInFiles.has(path)) {
      builtIns.put(path, file.descriptor);
    } else if (!files.containsKey(path)) {
      FileDescriptorProto before = ProtoDescriptors.qualified(file.descriptor).build();
      OpenFile edited = new OpenFile(file, before.toBuilder(), before);
      files.put(path, edited);
      edited.proto.getExtensionBuilderList().forEach(this::index);
      index(
          edited,
          edited.scope(),
          edited.proto.getMessageTypeBuilderList(),
          edited.proto.getEnumTypeBuilderList());
      file.imports.forEach(this::open);
    }
  }

  private void index(
      OpenFile home,
      String scope,
      List<DescriptorProto.Builder> types,
      List<EnumDescriptorProto.Builder> symbols) {
    for (var type : types) {
      String name = declare(home, scope, type.getName());
      messages.put(name, type);
      type.getExtensionBuilderList().forEach(this::index);
      index(home, name, type.getNestedTypeBuilderList(), type.getEnumTypeBuilderList());
    }
    for (var type : symbols) {
      enums.put(declare(home, scope, type.getName()), type);
      type.getValueList().forEach(value -> taken.add(scope + "." + value.getName()));
    }
  }

  private void index(FieldDescriptorProto.Builder extension) {
    extensions.putIfAbsent(List.of(extension.getExtendee(), extension.getNumber()), extension);
  }

  private String declare(OpenFile home, String scope, String simpleName) {
    String name = scope + "." + simpleName;
    homes.put(name, home);
    taken.add(name);
    return name;
  }
}
