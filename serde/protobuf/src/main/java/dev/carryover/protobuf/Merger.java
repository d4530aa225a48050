package dev.carryover.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.OneofDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.spi.Misfit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Grows a message's file, and the files that it imports, until they declare other messages' fields
 * too. Fields pair by number. One that clashes is left out, so that only a value that has it fails.
 */
final class Merger {
  /** A file being edited. */
  private record Draft(
      ProtoFile original, FileDescriptorProto.Builder proto, FileDescriptorProto before) {
    boolean isProto3() {
      return proto.getSyntax().equals("proto3");
    }

    String scope() {
      return proto.getPackage().isEmpty() ? "" : "." + proto.getPackage();
    }
  }

  private final Descriptor root;
  private final Map<String, Draft> files = new HashMap<>();
  private final Map<String, FileDescriptor> builtIns = new HashMap<>();

  // By qualified name, with its leading dot.
  private final Map<String, DescriptorProto.Builder> messages = new HashMap<>();
  private final Map<String, EnumDescriptorProto.Builder> enums = new HashMap<>();
  private final Map<String, Draft> homes = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  /** The types that each absorbed type went into. */
  private final Map<GenericDescriptor, Set<String>> targets = new HashMap<>();

  private final Set<List<?>> absorbed = new HashSet<>();
  private final List<FieldDescriptor> borrowed = new ArrayList<>();

  /** Starts from {@code base}, and adds what the value's {@code own} type has. */
  Merger(Descriptor base, Descriptor own) {
    this.root = base;
    open(ProtoFile.of(base.getFile()));
    absorb("." + base.getFullName(), own, Set.of());
  }

  /**
   * Adds the fields of {@code source}, less those skipped, wherever a part of the own type went.
   */
  void add(Descriptor part, Descriptor source, Set<Integer> skipped) {
    List.copyOf(targets.getOrDefault(part, Set.of()))
        .forEach(name -> absorb(name, source, skipped));
  }

  ProtoSchema build() {
    try {
      ProtoFile file = build(root.getFile().getName(), new HashMap<>());
      ProtoSchema base = ProtoSchema.of(root);
      ProtoSchema merged = file.schemaOf(requireNonNull(file.find(root.getFullName())));
      if (merged != base) {
        merged.guesses = new Guesses(base.guesses.enums(), List.copyOf(borrowed));
      }
      return merged;
    } catch (IllegalArgumentException e) {
      throw new Misfit("the writer's schema and the value's own clash: " + e.getMessage());
    }
  }

  private ProtoFile build(String path, Map<String, ProtoFile> built) {
    Draft draft = files.get(path);
    if (draft == null) {
      return ProtoFile.of(requireNonNull(builtIns.get(path)));
    }
    ProtoFile file = built.get(path);
    if (file == null) {
      List<ProtoFile> imports =
          draft.proto.getDependencyList().stream().map(each -> build(each, built)).toList();
      file = draft.original;
      if (!imports.equals(file.imports) || !draft.proto.build().equals(draft.before)) {
        List<String> changed =
            file.imports.stream()
                .filter(old -> !imports.contains(old))
                .map(old -> old.descriptor.getName())
                .toList();
        file =
            ProtoFile.of(
                Protos.link(
                    Protos.implicitLast(draft.proto),
                    imports.stream().map(each -> each.descriptor).toList()),
                file.references.stream().filter(to -> !changed.contains(to.name())).toList());
      }
      built.put(path, file);
    }
    return file;
  }

  private void open(ProtoFile file) {
    String path = file.descriptor.getName();
    if (BuiltIns.has(path)) {
      builtIns.put(path, file.descriptor);
    } else if (!files.containsKey(path)) {
      FileDescriptorProto before = Protos.qualified(file.descriptor).build();
      Draft draft = new Draft(file, before.toBuilder(), before);
      files.put(path, draft);
      index(
          draft,
          draft.scope(),
          draft.proto.getMessageTypeBuilderList(),
          draft.proto.getEnumTypeBuilderList());
      file.imports.forEach(this::open);
    }
  }

  private void index(
      Draft home,
      String scope,
      List<DescriptorProto.Builder> types,
      List<EnumDescriptorProto.Builder> symbols) {
    for (var type : types) {
      String name = declare(home, scope, type.getName());
      messages.put(name, type);
      index(home, name, type.getNestedTypeBuilderList(), type.getEnumTypeBuilderList());
    }
    for (var type : symbols) {
      enums.put(declare(home, scope, type.getName()), type);
      type.getValueList().forEach(value -> taken.add(scope + "." + value.getName()));
    }
  }

  private String declare(Draft home, String scope, String simpleName) {
    String name = scope + "." + simpleName;
    homes.put(name, home);
    taken.add(name);
    return name;
  }

  private void absorb(String name, Descriptor source, Set<Integer> skipped) {
    DescriptorProto.Builder target = messages.get(name);
    if (target == null || !absorbed.add(List.of(name, source, skipped))) {
      return;
    }
    targets.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(name);
    for (FieldDescriptor field : source.getFields()) {
      if (skipped.contains(field.getNumber())) {
        continue;
      }
      var existing = fieldOf(target, field.getNumber());
      if (existing != null) {
        widen(existing, field);
      } else if (target.getFieldList().stream()
          .noneMatch(other -> other.getName().equals(field.getName()))) {
        addField(name, target, field);
        if (name.equals("." + root.getFullName()) && !source.getName().equals(root.getName())) {
          borrowed.add(field);
        }
      }
    }
  }

  private static FieldDescriptorProto.@Nullable Builder fieldOf(
      DescriptorProto.Builder message, int number) {
    return message.getFieldBuilderList().stream()
        .filter(field -> field.getNumber() == number)
        .findFirst()
        .orElse(null);
  }

  private void widen(FieldDescriptorProto.Builder existing, FieldDescriptor field) {
    FieldDescriptor.Type wider = Scalars.wider(FieldDescriptor.Type.valueOf(existing.getType()));
    if (Fields.isMessage(field)) {
      absorb(existing.getTypeName(), field.getMessageType(), Set.of());
    } else if (Fields.isEnum(field)) {
      absorbSymbols(existing.getTypeName(), field.getEnumType());
    } else if (wider != null && Scalars.isWide(field.getType())) {
      existing.setType(wider.toProto());
    }
    if (field.isRepeated()
        && !field.isMapField()
        && (!existing.hasOneofIndex() || existing.getProto3Optional())) {
      existing
          .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED)
          .clearProto3Optional()
          .clearOneofIndex()
          .clearDefaultValue();
    }
  }

  private void addField(String owner, DescriptorProto.Builder target, FieldDescriptor field) {
    Draft home = requireNonNull(homes.get(owner));
    if (field.getType() == FieldDescriptor.Type.GROUP && home.isProto3()) {
      return;
    }
    unreserve(target, field);
    var added =
        target
            .addFieldBuilder()
            .setName(field.getName())
            .setNumber(field.getNumber())
            .setType(field.getType().toProto())
            .setLabel(
                field.isRepeated()
                    ? FieldDescriptorProto.Label.LABEL_REPEATED
                    : FieldDescriptorProto.Label.LABEL_OPTIONAL);
    OneofDescriptor oneof = field.getRealContainingOneof();
    if (oneof != null) {
      added.setOneofIndex(oneofFor(target, oneof));
    } else if (home.isProto3()
        && field.hasPresence()
        && !Fields.isMessage(field)
        && !target.getOptions().getMapEntry()) {
      added.setProto3Optional(true);
    }
    if (field.hasDefaultValue() && !home.isProto3()) {
      added.setDefaultValue(field.toProto().getDefaultValue());
    }
    if (Fields.isMessage(field)) {
      boolean implicit = field.isMapField() || field.getType() == FieldDescriptor.Type.GROUP;
      String type =
          implicit
              ? copy(home, owner, field.getMessageType())
              : typeFor(home, field.getMessageType(), field.getMessageType().getContainingType());
      added.setTypeName(type);
      absorb(type, field.getMessageType(), Set.of());
    } else if (Fields.isEnum(field)) {
      added.setTypeName(
          typeFor(home, field.getEnumType(), field.getEnumType().getContainingType()));
      absorbSymbols(added.getTypeName(), field.getEnumType());
    }
  }

  /** Old code may still set a field that the writer has deleted. */
  private static void unreserve(DescriptorProto.Builder target, FieldDescriptor field) {
    int number = field.getNumber();
    var ranges = List.copyOf(target.getReservedRangeList());
    List<String> names =
        target.getReservedNameList().stream()
            .filter(name -> !name.equals(field.getName()))
            .toList();
    target.clearReservedRange().clearReservedName().addAllReservedName(names);
    for (var range : ranges) {
      if (range.getStart() < number) {
        target.addReservedRange(range.toBuilder().setEnd(Math.min(range.getEnd(), number)));
      }
      if (range.getEnd() > number + 1) {
        target.addReservedRange(range.toBuilder().setStart(Math.max(range.getStart(), number + 1)));
      }
    }
  }

  private static int oneofFor(DescriptorProto.Builder target, OneofDescriptor oneof) {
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

  /** The type that stands for this one and that the file can see, or else an empty copy of it. */
  private String typeFor(Draft home, GenericDescriptor type, @Nullable Descriptor parent) {
    String path = type.getFile().getName();
    if (BuiltIns.has(path)) {
      builtIns.putIfAbsent(path, type.getFile());
      if (!home.proto.getDependencyList().contains(path)) {
        home.proto.addDependency(path);
      }
      return "." + type.getFullName();
    }
    String scope =
        targets.getOrDefault(parent, Set.of()).stream()
            .filter(name -> homes.get(name) == home)
            .findFirst()
            .orElse(home.scope());
    Map<String, ?> ofKind = type instanceof Descriptor ? messages : enums;
    return Stream.concat(
            targets.getOrDefault(type, Set.of()).stream(), Stream.of("." + type.getFullName()))
        .filter(name -> ofKind.containsKey(name) && sees(home, requireNonNull(homes.get(name))))
        .filter(
            name ->
                !(type instanceof EnumDescriptor symbols
                    && Symbols.conflict(requireNonNull(enums.get(name)), symbols)))
        .findFirst()
        .orElseGet(() -> copy(home, scope, type));
  }

  private static boolean sees(Draft from, Draft other) {
    return from == other || from.proto.getDependencyList().contains(other.proto.getName());
  }

  private String copy(Draft home, String scope, GenericDescriptor type) {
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
      if (home.isProto3()) {
        EnumValueDescriptor zero = ((EnumDescriptor) type).findValueByNumber(0);
        addSymbol(name, copy, zero == null ? "UNSPECIFIED" : zero.getName(), 0);
      }
    }
    return name;
  }

  private void absorbSymbols(String name, EnumDescriptor source) {
    EnumDescriptorProto.Builder target = enums.get(name);
    if (target == null) {
      return;
    }
    targets.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(name);
    for (EnumValueDescriptor value : source.getValues()) {
      if (target.getValueList().stream()
          .noneMatch(
              other ->
                  other.getNumber() == value.getNumber()
                      || Symbols.isNamed(other.getName(), target.getName(), value.getName()))) {
        addSymbol(name, target, value.getName(), value.getNumber());
      }
    }
  }

  /** Enums that lie side by side share one space of names for their values. */
  private void addSymbol(
      String enumName, EnumDescriptorProto.Builder target, String name, int number) {
    String scope = enumName.substring(0, enumName.lastIndexOf('.') + 1);
    target
        .addValueBuilder()
        .setNumber(number)
        .setName(taken.add(scope + name) ? name : Symbols.prefixed(target.getName(), name));
  }
}
