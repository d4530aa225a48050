package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.schema.EnumNames;
import dev.carryover.protobuf.schema.GuessedNumbers;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.spi.Binding;
import dev.carryover.support.Names;
import dev.carryover.support.PerClass;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.config.ConfigException;

/** Derives a proto3 file from a Java record and the types that it reaches. */
public final class ProtoSchemaDeriver {
  private static final PerClass<MessageMapping> BY_ROOT =
      new PerClass<>(
          type -> {
            try {
              return new ProtoSchemaDeriver(type).link(type);
            } catch (IllegalArgumentException e) {
              throw new ConfigException(
                  "Cannot derive a schema from " + type.getName() + ": " + e.getMessage());
            }
          });

  private final FileDescriptorProto.Builder file =
      FileDescriptorProto.newBuilder().setSyntax("proto3");
  private final Map<Class<?>, MessageMapping> family = new HashMap<>();
  private final Map<String, Class<?>> classesByName = new HashMap<>();
  private final Set<FileDescriptor> imports = new LinkedHashSet<>();
  private final Set<String> symbolNames = new HashSet<>();

  private ProtoSchemaDeriver(Class<?> root) {
    String name = Binding.schemaName(root);
    file.setName(name + ".proto");
    if (name.contains(".")) {
      file.setPackage(Names.namespace(name));
    }
  }

  public static MessageMapping of(Class<?> record) {
    return BY_ROOT.get(record);
  }

  /** The record itself, or those that a sealed interface permits. */
  public static List<Class<?>> alternatives(Class<?> type) {
    List<Class<?>> all = Binding.alternatives(type);
    for (Class<?> each : all) {
      if (!each.isRecord()) {
        throw new ConfigException(
            "Protobuf reads into messages, Java records and sealed interfaces of records, and not into "
                + each.getName());
      }
    }
    return all;
  }

  private MessageMapping link(Class<?> root) {
    declare(root);
    imports.forEach(imported -> file.addDependency(imported.getName()));
    FileDescriptor linked =
        ProtoDescriptors.link(ProtoDescriptors.implicitLast(file), List.copyOf(imports));
    family.forEach((type, shape) -> shape.define(linked.findMessageTypeByName(nameOf(type))));
    if (!linked.getEnumTypes().isEmpty()) {
      family.values().forEach(shape -> shape.schema().guesses = GuessedNumbers.DERIVED);
    }
    return requireNonNull(family.get(root));
  }

  private static String nameOf(Class<?> type) {
    return Names.simple(Binding.schemaName(type));
  }

  /** Adds the record or enum unless it is there, and returns its qualified name. */
  private String declare(Class<?> type) {
    Class<?> other = classesByName.putIfAbsent(nameOf(type), type);
    if (other == null && type.isEnum()) {
      symbols(type);
    } else if (other == null) {
      message(type);
    } else if (other != type) {
      throw new ConfigException(
          "%s and %s have the same name in a schema; give one a @SchemaName"
              .formatted(other.getName(), type.getName()));
    }
    return (file.hasPackage() ? "." + file.getPackage() : "") + "." + nameOf(type);
  }

  private void message(Class<?> type) {
    MessageMapping shape = new MessageMapping(type, family);
    family.put(type, shape);
    var message = file.addMessageTypeBuilder().setName(nameOf(type));
    shape.choices.forEach(choice -> message.addOneofDeclBuilder().setName(choice.name()));
    for (MessageMapping.Slot slot : shape.slots) {
      var field = field(slot, message, type.getSimpleName() + "." + slot.name());
      for (int i = 0; i < shape.choices.size(); i++) {
        if (shape.choices.get(i).members().contains(slot)) {
          field.setOneofIndex(i);
        }
      }
      message.addField(field.setName(slot.name()).setNumber(slot.number()));
    }
  }

  private FieldDescriptorProto.Builder field(
      MessageMapping.Slot slot, DescriptorProto.Builder owner, String where) {
    var repeated = FieldDescriptorProto.Label.LABEL_REPEATED;
    Class<?> raw = FieldCodecs.raw(slot.type());
    if (raw == List.class || raw == Collection.class) {
      return typed(FieldCodecs.argument(slot.type(), 0), where).setLabel(repeated);
    }
    if (raw == Map.class) {
      Class<?> key = FieldCodecs.argument(slot.type(), 0);
      if (!List.of(String.class, Integer.class, Long.class, Boolean.class, UUID.class)
          .contains(key)) {
        throw new ConfigException(
            "Cannot use "
                + where
                + ": a Protobuf map's keys are String, UUID, Integer, Long or Boolean");
      }
      String entry =
          ProtoDescriptors.addEntry(
              owner,
              slot.name(),
              typed(key, where),
              typed(FieldCodecs.argument(slot.type(), 1), where));
      return FieldDescriptorProto.newBuilder()
          .setType(FieldDescriptorProto.Type.TYPE_MESSAGE)
          .setTypeName(entry)
          .setLabel(repeated);
    }
    var field = typed(raw, where).setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return slot.nullable() && field.getType() != FieldDescriptorProto.Type.TYPE_MESSAGE
        ? field.setProto3Optional(true)
        : field;
  }

  private FieldDescriptorProto.Builder typed(Class<?> type, String where) {
    var field = FieldDescriptorProto.newBuilder();
    if (type.isRecord() || type.isEnum()) {
      return field
          .setType(
              type.isEnum()
                  ? FieldDescriptorProto.Type.TYPE_ENUM
                  : FieldDescriptorProto.Type.TYPE_MESSAGE)
          .setTypeName(declare(type));
    }
    Descriptor known = FieldCodecs.wellKnown(type);
    if (known != null) {
      imports.add(known.getFile());
      return field
          .setType(FieldDescriptorProto.Type.TYPE_MESSAGE)
          .setTypeName("." + known.getFullName());
    }
    FieldDescriptor.Type scalar = FieldCodecs.scalar(type);
    if (scalar == null) {
      throw new ConfigException(
          ("Cannot use %s as %s. Supported are records, enums, sealed interfaces, a List or Map of anything but those two and sealed interfaces,"
                  + " primitives, String, byte[], ByteBuffer, UUID, BigDecimal, Instant, Duration, LocalDate, LocalTime and LocalDateTime")
              .formatted(type.getName(), where));
    }
    return field.setType(scalar.toProto());
  }

  /** In proto3 the first value is 0, and the enums of a file share one space of names. */
  private void symbols(Class<?> type) {
    var out = file.addEnumTypeBuilder().setName(nameOf(type));
    Map<Integer, String> names = new TreeMap<>(EnumNames.ZERO_FIRST);
    EnumFieldCodec.numbers(type).forEach((constant, number) -> names.put(number, constant.name()));
    names.putIfAbsent(0, EnumNames.prefixed(out.getName(), "UNSPECIFIED"));
    names.forEach(
        (number, name) ->
            out.addValueBuilder()
                .setNumber(number)
                .setName(symbolNames.add(name) ? name : EnumNames.prefixed(out.getName(), name)));
  }
}
