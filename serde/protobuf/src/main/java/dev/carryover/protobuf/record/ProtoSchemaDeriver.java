package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.bind.DeclaredType;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import dev.carryover.protobuf.schema.EnumNames;
import dev.carryover.protobuf.schema.GuessedNumbers;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.support.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigException;

/**
 * Derives a proto3 file from a record and the types that it reaches, and refuses what Protobuf
 * cannot hold. Stored records name these files by id, so their text must never change.
 */
final class ProtoSchemaDeriver {
  private final FileDescriptorProto.Builder file =
      FileDescriptorProto.newBuilder().setSyntax("proto3");
  private final Map<ObjectType, MessageMapping> family = new HashMap<>();
  private final Map<String, DeclaredType> typesByName = new HashMap<>();
  private final Set<FileDescriptor> imports = new LinkedHashSet<>();
  private final Set<String> symbolNames = new HashSet<>();

  private ProtoSchemaDeriver(String name) {
    file.setName(name + ".proto");
    if (name.contains(".")) {
      file.setPackage(Names.namespace(name));
    }
  }

  static MessageMapping derive(ObjectType root) {
    try {
      return new ProtoSchemaDeriver(root.name()).link(root);
    } catch (IllegalArgumentException e) {
      throw new ConfigException("Cannot derive a schema from " + root + ": " + e.getMessage());
    }
  }

  private MessageMapping link(ObjectType root) {
    declare(root);
    imports.forEach(imported -> file.addDependency(imported.getName()));
    FileDescriptor linked =
        ProtoDescriptors.link(ProtoDescriptors.implicitLast(file), List.copyOf(imports));
    family.forEach(
        (type, mapping) -> mapping.define(linked.findMessageTypeByName(type.simpleName())));
    if (!linked.getEnumTypes().isEmpty()) {
      family.values().forEach(mapping -> mapping.schema().guesses = GuessedNumbers.DERIVED);
    }
    return requireNonNull(family.get(root));
  }

  /** Adds the record or enum unless it is there, and returns its qualified name. */
  private String declare(DeclaredType type) {
    DeclaredType other = typesByName.putIfAbsent(type.simpleName(), type);
    if (other == null && type instanceof EnumType symbols) {
      addEnum(symbols);
    } else if (other == null) {
      addMessage((ObjectType) type);
    } else if (other != type) {
      throw new ConfigException(
          "%s and %s have the same name in a schema; give one a @SchemaName"
              .formatted(other, type));
    }
    return (file.hasPackage() ? "." + file.getPackage() : "") + "." + type.simpleName();
  }

  private void addMessage(ObjectType type) {
    MessageMapping mapping = new MessageMapping(type, family);
    family.put(type, mapping);
    var message = file.addMessageTypeBuilder().setName(type.simpleName());
    mapping.choices.forEach(choice -> message.addOneofDeclBuilder().setName(choice.name()));
    for (MessageMapping.Slot slot : mapping.slots) {
      var field = field(slot, message, mapping.describe(slot.javaName()));
      for (int i = 0; i < mapping.choices.size(); i++) {
        if (mapping.choices.get(i).members().contains(slot)) {
          field.setOneofIndex(i);
        }
      }
      message.addField(field.setName(slot.name()).setNumber(slot.number()));
    }
  }

  private FieldDescriptorProto.Builder field(
      MessageMapping.Slot slot, DescriptorProto.Builder owner, String where) {
    if (slot.type() instanceof ListType list) {
      return element(list.element(), list.hasNulls(), where).setLabel(Label.LABEL_REPEATED);
    }
    if (slot.type() instanceof MapType map) {
      String entry =
          ProtoDescriptors.addEntry(
              owner,
              slot.name(),
              single(map.key(), where),
              element(map.value(), map.hasNulls(), where));
      return named(Type.MESSAGE, entry).setLabel(Label.LABEL_REPEATED);
    }
    var field = single(slot.type(), where).setLabel(Label.LABEL_OPTIONAL);
    return slot.nullable() && field.getType() != FieldDescriptorProto.Type.TYPE_MESSAGE
        ? field.setProto3Optional(true)
        : field;
  }

  private FieldDescriptorProto.Builder element(JavaType type, boolean nullable, String where) {
    String refused =
        nullable
            ? "null or an Optional"
            : type instanceof UnionType
                ? "a sealed type, which is a oneof"
                : type instanceof ListType || type instanceof MapType
                    ? "another list or map"
                    : null;
    if (refused != null) {
      throw new ConfigException(
          "Cannot use %s: a Protobuf list or map cannot hold %s. Let it hold a record that has that as its member"
              .formatted(where, refused));
    }
    return single(type, where);
  }

  private FieldDescriptorProto.Builder single(JavaType type, String where) {
    if (type instanceof DeclaredType declared) {
      return named(type instanceof EnumType ? Type.ENUM : Type.MESSAGE, declare(declared));
    }
    if (!(type instanceof ScalarType scalar)) {
      throw new ConfigException(
          "Cannot use %s as %s: in Protobuf, a member cannot be a generated message or an Object. Declare a record with the fields that you need"
              .formatted(type.valueClass().getName(), where));
    }
    Descriptor message = WellKnownCodecs.derivedFor(scalar.kind());
    if (message == null) {
      return FieldDescriptorProto.newBuilder()
          .setType(FieldCodecs.derivedFor(scalar.kind()).toProto());
    }
    imports.add(message.getFile());
    return named(Type.MESSAGE, "." + message.getFullName());
  }

  private static FieldDescriptorProto.Builder named(Type kind, String typeName) {
    return FieldDescriptorProto.newBuilder().setType(kind.toProto()).setTypeName(typeName);
  }

  /** In proto3 the first value is 0, and the enums of a file share one space of names. */
  private void addEnum(EnumType type) {
    var unused = type.isTagged(); // Refuses tags that are missing or repeated.
    var out = file.addEnumTypeBuilder().setName(type.simpleName());
    Map<Integer, String> names = new TreeMap<>(EnumNames.ZERO_FIRST);
    type.symbols().forEach(symbol -> names.put(symbol.number(), symbol.name()));
    names.putIfAbsent(0, EnumNames.prefixed(out.getName(), "UNSPECIFIED"));
    names.forEach(
        (number, name) ->
            out.addValueBuilder()
                .setNumber(number)
                .setName(symbolNames.add(name) ? name : EnumNames.prefixed(out.getName(), name)));
  }
}
