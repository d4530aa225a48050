package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.bind.EnumType;
import dev.carryover.protobuf.schema.BuiltInFiles;
import dev.carryover.protobuf.schema.EnumNames;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Adjusts a derived schema so that each record that was read keeps its writer's encoding.
 *
 * <p>Take a writer's {@code Item} with a {@code uint64} price, which the application puts in an
 * aggregate of its own. Java's {@code long} would derive as {@code int64}, and the writer's
 * generated class could then read another value. So the aggregate's schema takes over the kinds of
 * integers, wrappers, presence, oneofs and the numbers of enums without tags.
 */
final class DerivedSchemaAligner {
  /** Numbers from here to twice this are far from any that a writer counts up to. */
  private static final int SPARE = 1_000_000;

  private final FileDescriptorProto.Builder file;
  private final List<FileDescriptor> imports;

  private DerivedSchemaAligner(FileDescriptor derived) {
    this.file = derived.toProto().toBuilder();
    this.imports = new ArrayList<>(derived.getDependencies());
  }

  /**
   * The mapping's message in the aligned file, or its own if nothing differs.
   *
   * @param complete whether to declare the constants that no writer has. They are left out until a
   *     value needs one, since the writer may yet number them
   */
  static ProtoSchema of(MessageMapping mapping, Set<HeldRecord> held, boolean complete) {
    Set<MessageBinding> read = new LinkedHashSet<>();
    held.forEach(each -> reach(each.binding(), read));
    Set<MessageBinding> own = new LinkedHashSet<>();
    reach(mapping.binding(mapping.own()), own);

    DerivedSchemaAligner alignment = new DerivedSchemaAligner(mapping.own().getFile());
    own.forEach(binding -> alignment.alignFields(binding, read));
    Map<EnumType, Set<EnumDescriptor>> writers = untagged(read);
    untagged(own)
        .forEach(
            (type, only) -> {
              if (writers.containsKey(type)) {
                alignment.renumber(only.iterator().next(), writers.get(type), complete);
              }
            });
    return alignment.link(mapping);
  }

  private ProtoSchema link(MessageMapping mapping) {
    FileDescriptorProto aligned = ProtoDescriptors.implicitLast(file);
    if (aligned.equals(mapping.own().getFile().toProto())) {
      return mapping.schema();
    }
    ProtoSchema schema =
        ProtoSchema.of(
            ProtoDescriptors.link(aligned, imports).findMessageTypeByName(mapping.own().getName()));
    schema.guesses = mapping.schema().guesses;
    return schema;
  }

  private static void reach(MessageBinding binding, Set<MessageBinding> reached) {
    if (reached.add(binding)) {
      for (FieldBinding member : binding.members) {
        MessageBinding inside = member.codec.inside();
        if (member.declared && inside != null) {
          reach(inside, reached);
        }
      }
    }
  }

  /**
   * Each field follows the first writer that has it. In another record type it is another field.
   */
  private void alignFields(MessageBinding own, Set<MessageBinding> read) {
    DescriptorProto.Builder message = file.getMessageTypeBuilder(own.wire.getIndex());
    for (FieldDescriptor field : own.wire.getFields()) {
      read.stream()
          .filter(binding -> binding.mapping.type == own.mapping.type)
          .map(binding -> requireNonNull(binding.member(field.getNumber())))
          .filter(member -> member.declared)
          .findFirst()
          .ifPresent(member -> align(message, field, member.codec.field));
    }
  }

  private void align(DescriptorProto.Builder message, FieldDescriptor own, FieldDescriptor theirs) {
    if (own.isMapField()) {
      Descriptor entry = own.getMessageType();
      for (FieldDescriptor part : entry.getFields()) {
        alignType(
            message.getNestedTypeBuilder(entry.getIndex()).getFieldBuilder(part.getIndex()),
            part,
            theirs.getMessageType().findFieldByNumber(part.getNumber()));
      }
      return;
    }
    FieldDescriptorProto.Builder out = message.getFieldBuilder(own.getIndex());
    alignType(out, own, theirs);
    if (own.isRepeated() || own.getRealContainingOneof() != null) {
      return;
    }
    if (theirs.getRealContainingOneof() != null) {
      out.setOneofIndex(ProtoDescriptors.oneofFor(message, theirs.getRealContainingOneof()))
          .clearProto3Optional();
    } else if (out.getType() == FieldDescriptorProto.Type.TYPE_MESSAGE) {
      out.clearProto3Optional().clearOneofIndex();
    } else if (theirs.hasPresence()) {
      out.setProto3Optional(true);
    }
  }

  private void alignType(
      FieldDescriptorProto.Builder out, FieldDescriptor own, FieldDescriptor theirs) {
    if (ProtoFields.isMessage(own) || ProtoFields.isEnum(own)) {
      return;
    }
    if (!ProtoFields.isMessage(theirs)) {
      if (own.getJavaType() == theirs.getJavaType()) {
        out.setType(theirs.getType().toProto());
      }
      return;
    }
    // The writer has a wrapper, a date, a time of day or a decimal. A wrapper of another kind of
    // value, such as an Int32Value for a long, may not hold all that the property does.
    Descriptor message = theirs.getMessageType();
    String path = message.getFile().getName();
    if (ProtoFields.isWrapper(message)
        ? message.findFieldByNumber(1).getJavaType() == own.getJavaType()
        : BuiltInFiles.has(path)) {
      out.setType(theirs.getType().toProto()).setTypeName("." + message.getFullName());
      if (!file.getDependencyList().contains(path)) {
        imports.add(message.getFile());
        file.addDependency(path);
      }
    }
  }

  private void renumber(EnumDescriptor own, Set<EnumDescriptor> writers, boolean complete) {
    Map<Integer, String> names = new TreeMap<>(EnumNames.ZERO_FIRST);
    List<EnumValueDescriptor> lacking = new ArrayList<>(own.getValues());
    for (EnumDescriptor writer : writers) {
      for (EnumValueDescriptor theirs : writer.getValues()) {
        lacking.removeIf(
            value ->
                EnumNames.areNamesakes(value.getName(), own.getName(), theirs)
                    && names.putIfAbsent(theirs.getNumber(), value.getName()) == null);
      }
    }
    // A writer that numbers by place, as an older release of this record does, is continued.
    boolean byPlace =
        writers.stream().noneMatch(writer -> EnumNames.conflict(own.toProto(), writer));
    for (EnumValueDescriptor value : complete ? lacking : List.<EnumValueDescriptor>of()) {
      int spare = SPARE + Math.floorMod(value.getName().hashCode(), SPARE);
      names.putIfAbsent(byPlace ? value.getNumber() : spare, value.getName());
    }
    var out = file.getEnumTypeBuilder(own.getIndex()).clearValue();
    names.computeIfAbsent(0, unused -> zeroName(own, writers.iterator().next()));
    names.forEach((number, name) -> out.addValueBuilder().setNumber(number).setName(name));
  }

  /** Proto3 needs a 0, and the enums of a file share one space of names. */
  private String zeroName(EnumDescriptor own, EnumDescriptor writer) {
    EnumValueDescriptor zero = writer.findValueByNumber(0);
    String name = zero == null ? "UNSPECIFIED" : zero.getName();
    boolean taken =
        file.getEnumTypeList().stream()
            .flatMap(other -> other.getValueList().stream())
            .anyMatch(value -> value.getName().equals(name));
    return taken || zero == null ? EnumNames.prefixed(own.getName(), name) : name;
  }

  /** For each Java enum without tags, the enums that the bindings pair it with. */
  private static Map<EnumType, Set<EnumDescriptor>> untagged(Set<MessageBinding> bindings) {
    Map<EnumType, Set<EnumDescriptor>> found = new LinkedHashMap<>();
    for (MessageBinding binding : bindings) {
      for (FieldBinding member : binding.members) {
        EnumFieldCodec symbols = member.codec.symbols();
        if (member.declared && symbols != null && !symbols.type.isTagged()) {
          found
              .computeIfAbsent(symbols.type, unused -> new LinkedHashSet<>())
              .add(symbols.field.getEnumType());
        }
      }
    }
    return found;
  }
}
