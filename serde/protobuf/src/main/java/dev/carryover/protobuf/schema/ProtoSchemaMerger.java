package dev.carryover.protobuf.schema;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.schema.EditableFiles.OpenFile;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Grows a message's file, and the files that it imports, until they declare other messages' fields
 * too. Fields pair by number. One that clashes is left out, so that only a value that has it fails.
 */
public final class ProtoSchemaMerger {
  private final Descriptor root;
  private final EditableFiles files;
  private final Set<Descriptor> ownTypes;

  /** The types that each absorbed type went into. */
  private final Map<GenericDescriptor, Set<String>> targets = new HashMap<>();

  private final Set<List<?>> absorbed = new HashSet<>();
  private final List<FieldDescriptor> borrowed = new ArrayList<>();

  /** Starts from {@code base}, and adds what the value's {@code own} type has. */
  public ProtoSchemaMerger(Descriptor base, Descriptor own) {
    this.root = base;
    this.ownTypes = ProtoDescriptors.withParts(own).collect(Collectors.toSet());
    this.files = new EditableFiles(ProtoFile.of(base.getFile()));
    absorb("." + base.getFullName(), own, Set.of());
  }

  /**
   * Adds the fields of {@code source}, less those skipped, wherever a part of the own type went.
   */
  public void add(Descriptor part, Descriptor source, Set<Integer> skipped) {
    List.copyOf(targets.getOrDefault(part, Set.of()))
        .forEach(name -> absorb(name, source, skipped));
  }

  /** The base, in which these fields of the own type may be absent and tell that from a zero. */
  public static ProtoSchema withOptional(
      Descriptor base, Descriptor own, Set<FieldDescriptor> fields) {
    ProtoSchemaMerger merger = new ProtoSchemaMerger(base, own);
    merger.borrowed.addAll(ProtoSchema.of(base).guesses.borrowed());
    fields.forEach(merger::makeOptional);
    return merger.build();
  }

  private void makeOptional(FieldDescriptor own) {
    for (String name : targets.getOrDefault(own.getContainingType(), Set.of())) {
      var field = ProtoDescriptors.fieldOf(requireNonNull(files.message(name)), own.getNumber());
      if (field == null || field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED) {
        continue;
      }
      files.homeOf(name).features().setOptional(field, true);
    }
  }

  public ProtoSchema build() {
    try {
      ProtoFile file = files.build(root.getFile().getName());
      ProtoSchema base = ProtoSchema.of(root);
      ProtoSchema merged = file.schemaOf(requireNonNull(file.find(root.getFullName())));
      if (merged != base) {
        merged.guesses = new GuessedNumbers(base.guesses.enums(), List.copyOf(borrowed));
      }
      return merged;
    } catch (IllegalArgumentException e) {
      throw new DoesNotFitSchemaException(
          "the writer's schema and the value's own clash: " + e.getMessage());
    }
  }

  private void absorb(String name, Descriptor source, Set<Integer> skipped) {
    DescriptorProto.Builder target = files.message(name);
    if (target == null || !absorbed.add(List.of(name, source, skipped))) {
      return;
    }
    targets.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(name);
    for (FieldDescriptor field : ProtoFields.of(source)) {
      if (skipped.contains(field.getNumber())) {
        continue;
      }
      var existing = files.field(name, field.getNumber());
      if (existing != null) {
        widen(existing, field);
      } else if (target.getFieldList().stream()
          .noneMatch(other -> other.getName().equals(field.getName()))) {
        addField(name, target, field);
        if (field.getRealContainingOneof() != null && !ownTypes.contains(source)) {
          gather(target, field.getRealContainingOneof(), skipped);
        }
        if (name.equals("." + root.getFullName()) && !source.getName().equals(root.getName())) {
          borrowed.add(field);
        }
      }
    }
  }

  /**
   * The plain fields that a carried member excludes join its oneof, so that setting one clears it.
   */
  private static void gather(
      DescriptorProto.Builder target, OneofDescriptor oneof, Set<Integer> skipped) {
    int index = ProtoDescriptors.oneofFor(target, oneof);
    for (FieldDescriptor member : oneof.getFields()) {
      var existing = ProtoDescriptors.fieldOf(target, member.getNumber());
      if (existing != null
          && existing.getLabel() != FieldDescriptorProto.Label.LABEL_REPEATED
          && !Features.isRequired(existing)
          && (!existing.hasOneofIndex() || existing.getProto3Optional())
          && (!skipped.contains(member.getNumber())
              || ProtoFields.areAlike(existing.getName(), member.getName()))) {
        Features.clearPresence(existing.setOneofIndex(index).clearProto3Optional());
      }
    }
  }

  private void widen(FieldDescriptorProto.Builder existing, FieldDescriptor field) {
    FieldDescriptor.Type wider =
        NumericTypes.wider(FieldDescriptor.Type.valueOf(existing.getType()));
    if (ProtoFields.isMessage(field)) {
      absorb(existing.getTypeName(), field.getMessageType(), Set.of());
    } else if (ProtoFields.isEnum(field)) {
      absorbSymbols(existing.getTypeName(), field.getEnumType());
    } else if (wider != null && NumericTypes.isWide(field.getType())) {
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
      Features.clearPresence(existing);
    }
  }

  private void addField(String owner, DescriptorProto.Builder target, FieldDescriptor field) {
    OpenFile home = files.homeOf(owner);
    Features features = home.features();
    if (!features.canDeclare(field)) {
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
      added.setOneofIndex(ProtoDescriptors.oneofFor(target, oneof));
    }
    boolean isInEntry = target.getOptions().getMapEntry();
    if (!isInEntry) {
      features.copyEncoding(field, added);
    }
    if (field.hasDefaultValue() && !features.isProto3) {
      added.setDefaultValue(field.toProto().getDefaultValue());
    }
    if (ProtoFields.isMessage(field)) {
      boolean implicit =
          field.isMapField() || added.getType() == FieldDescriptorProto.Type.TYPE_GROUP;
      String type =
          implicit
              ? files.addEmpty(home, owner, field.getMessageType())
              : typeFor(home, field.getMessageType(), field.getMessageType().getContainingType());
      added.setTypeName(type);
      absorb(type, field.getMessageType(), Set.of());
    } else if (ProtoFields.isEnum(field)) {
      added.setTypeName(
          typeFor(home, field.getEnumType(), field.getEnumType().getContainingType()));
      absorbSymbols(added.getTypeName(), field.getEnumType());
    }
    if (!field.isRepeated() && !isInEntry) {
      boolean needsPresence = field.hasPresence() || (features.isEdition && isClosedEnum(added));
      features.setOptional(
          added, needsPresence && !(features.isProto3 && ProtoFields.isMessage(field)));
    }
  }

  private boolean isClosedEnum(FieldDescriptorProto.Builder field) {
    EnumDescriptorProto.Builder type = files.symbols(field.getTypeName());
    return type != null && files.homeOf(field.getTypeName()).features().isClosed(type);
  }

  /** Old code may still set a field that the writer has deleted, or has left to extensions. */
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
    var open = List.copyOf(target.getExtensionRangeList());
    target.clearExtensionRange();
    for (var range : open) {
      if (range.getStart() < number) {
        target.addExtensionRange(range.toBuilder().setEnd(Math.min(range.getEnd(), number)));
      }
      if (range.getEnd() > number + 1) {
        target.addExtensionRange(
            range.toBuilder().setStart(Math.max(range.getStart(), number + 1)));
      }
    }
  }

  /** The type that stands for this one and that the file can see, or else an empty copy of it. */
  private String typeFor(OpenFile home, GenericDescriptor type, @Nullable Descriptor parent) {
    if (BuiltInFiles.has(type.getFile().getName())) {
      files.addImport(home, type.getFile());
      return "." + type.getFullName();
    }
    String scope =
        targets.getOrDefault(parent, Set.of()).stream()
            .filter(name -> files.homeOf(name) == home)
            .findFirst()
            .orElse(home.scope());
    return Stream.concat(
            targets.getOrDefault(type, Set.of()).stream(), Stream.of("." + type.getFullName()))
        .filter(
            name ->
                (type instanceof Descriptor ? files.message(name) : files.symbols(name)) != null)
        .filter(name -> home.sees(files.homeOf(name)))
        .filter(
            name ->
                !(type instanceof EnumDescriptor symbols
                    && EnumNames.conflict(requireNonNull(files.symbols(name)), symbols)))
        .findFirst()
        .orElseGet(() -> files.addEmpty(home, scope, type));
  }

  private void absorbSymbols(String name, EnumDescriptor source) {
    EnumDescriptorProto.Builder target = files.symbols(name);
    if (target == null) {
      return;
    }
    targets.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(name);
    Set<Integer> numbers =
        target.getValueList().stream()
            .map(other -> other.getNumber())
            .collect(Collectors.toCollection(HashSet::new));
    Set<String> names =
        target.getValueList().stream()
            .map(other -> other.getName())
            .collect(Collectors.toCollection(HashSet::new));
    for (EnumValueDescriptor value : source.getValues()) {
      if (!numbers.contains(value.getNumber())
          && !names.contains(value.getName())
          && !names.contains(EnumNames.prefixed(target.getName(), value.getName()))) {
        files.addSymbol(name, target, value.getName(), value.getNumber());
        numbers.add(value.getNumber());
        names.add(target.getValue(target.getValueCount() - 1).getName());
      }
    }
  }
}
