package dev.carryover.protobuf.schema;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The changes that Confluent's registry refuses, under its names for them. */
public final class ProtobufIncompatibilities {
  private final List<Finding> found = new ArrayList<>();
  private final Set<Descriptor> compared = new HashSet<>();
  private final FileDescriptor file;

  private ProtobufIncompatibilities(FileDescriptor file) {
    this.file = file;
  }

  public static List<Finding> of(FileDescriptor reader, FileDescriptor writer) {
    ProtobufIncompatibilities all = new ProtobufIncompatibilities(writer);
    if (!reader.getPackage().equals(writer.getPackage())) {
      String change = "\"%s\" became \"%s\"".formatted(writer.getPackage(), reader.getPackage());
      all.found.add(
          new Finding(Code.PACKAGE_CHANGED, "", change, Code.PACKAGE_CHANGED + ": " + change));
    }
    Map<String, Descriptor> byName =
        ProtoDescriptors.messages(reader)
            .collect(Collectors.toMap(ProtoDescriptors::withoutPackage, type -> type));
    Map<Descriptor, Predicate<DescriptorProto>> implicit = new HashMap<>();
    ProtoDescriptors.messages(writer)
        .filter(
            old ->
                old.getContainingType() == null
                    || !implicit
                        .computeIfAbsent(
                            old.getContainingType(),
                            owner -> ProtoDescriptors.implicitIn(owner.toProto()))
                        .test(old.toProto()))
        .forEach(
            old -> {
              Descriptor now = byName.get(ProtoDescriptors.withoutPackage(old));
              if (now == null) {
                all.add(Code.MESSAGE_REMOVED, old, "is gone");
              } else {
                all.compare(old, now);
              }
            });
    return List.copyOf(all.found);
  }

  private void compare(Descriptor old, Descriptor now) {
    if (!compared.add(old)) {
      return;
    }
    for (FieldDescriptor was : old.getFields()) {
      FieldDescriptor is = now.findFieldByNumber(was.getNumber());
      if (is != null) {
        compareTypes(was, is, is);
        compareLabels(was, is);
      } else if (was.isRequired()) {
        add(Code.REQUIRED_FIELD_REMOVED, was, "is gone");
      }
    }
    now.getFields().stream()
        .filter(is -> is.isRequired() && old.findFieldByNumber(is.getNumber()) == null)
        .forEach(is -> add(Code.REQUIRED_FIELD_ADDED, is, "is new"));
    now.getRealOneofs().forEach(oneof -> compareOneof(old, oneof));
  }

  private void compareTypes(FieldDescriptor was, FieldDescriptor is, FieldDescriptor shown) {
    boolean wasGroup = was.getType() == FieldDescriptor.Type.GROUP;
    boolean isGroup = is.getType() == FieldDescriptor.Type.GROUP;
    // Confluent's rules pass over proto2 groups. They have none for editions.
    if ((wasGroup || isGroup)
        && !was.getFile().toProto().hasEdition()
        && !is.getFile().toProto().hasEdition()) {
      return;
    }
    String change = "was %s and is %s".formatted(describe(was), describe(is));
    if (was.isMapField() != is.isMapField()
        || wasGroup != isGroup
        || ProtoFields.isMessage(was) != ProtoFields.isMessage(is)) {
      add(Code.FIELD_KIND_CHANGED, shown, change);
    } else if (was.isMapField()) {
      for (int number = 1; number <= 2; number++) {
        compareTypes(
            was.getMessageType().findFieldByNumber(number),
            is.getMessageType().findFieldByNumber(number),
            shown);
      }
    } else if (!ProtoFields.isMessage(was)) {
      if (group(was) != group(is)) {
        add(Code.FIELD_SCALAR_KIND_CHANGED, shown, change);
      }
    } else if (!ProtoDescriptors.withoutPackage(was.getMessageType())
        .equals(ProtoDescriptors.withoutPackage(is.getMessageType()))) {
      add(Code.FIELD_NAMED_TYPE_CHANGED, shown, change);
    } else if (was.getMessageType().getFile() != file) {
      int before = found.size();
      compare(was.getMessageType(), is.getMessageType());
      if (found.size() > before) {
        add(Code.FIELD_NAMED_TYPE_CHANGED, shown, "has an imported type that changed");
      }
    }
  }

  private static String describe(FieldDescriptor field) {
    String encoding = field.getType() == FieldDescriptor.Type.GROUP ? "delimited " : "";
    return field.isMapField() ? "a map" : encoding + ProtoFields.typeName(field);
  }

  /** One type for all those that share an encoding. */
  private static FieldDescriptor.Type group(FieldDescriptor field) {
    return switch (field.getType()) {
      case INT32, UINT32, UINT64, BOOL, ENUM -> FieldDescriptor.Type.INT64;
      case SINT32 -> FieldDescriptor.Type.SINT64;
      case STRING -> FieldDescriptor.Type.BYTES;
      case SFIXED32 -> FieldDescriptor.Type.FIXED32;
      case SFIXED64 -> FieldDescriptor.Type.FIXED64;
      default -> field.getType();
    };
  }

  private void compareLabels(FieldDescriptor was, FieldDescriptor is) {
    boolean changed = was.isRepeated() != is.isRepeated() || was.isRequired() != is.isRequired();
    if (changed && spellsLabel(was) && spellsLabel(is) && is.getLiteType().isPackable()) {
      add(Code.FIELD_NUMERIC_LABEL_CHANGED, is, "has another label");
    }
  }

  private static boolean spellsLabel(FieldDescriptor field) {
    return field.isRepeated() || (field.hasPresence() && field.getRealContainingOneof() == null);
  }

  private void compareOneof(Descriptor old, OneofDescriptor oneof) {
    old.getRealOneofs().stream()
        .filter(earlier -> earlier.getName().equals(oneof.getName()))
        .flatMap(earlier -> earlier.getFields().stream())
        .filter(
            was -> oneof.getFields().stream().noneMatch(is -> is.getNumber() == was.getNumber()))
        .forEach(
            was -> add(Code.ONEOF_FIELD_REMOVED, was, "has left the oneof " + oneof.getName()));
    List<FieldDescriptor> existing =
        oneof.getFields().stream()
            .map(is -> old.findFieldByNumber(is.getNumber()))
            .filter(Objects::nonNull)
            .toList();
    long moved = existing.stream().filter(was -> was.getRealContainingOneof() == null).count();
    if (moved > 1) {
      add(Code.MULTIPLE_FIELDS_MOVED_TO_ONEOF, oneof, "holds fields that could be set together");
    } else if (moved == 1 && existing.size() > 1) {
      add(
          Code.FIELD_MOVED_TO_EXISTING_ONEOF,
          oneof,
          "gained a field that could be set beside its members");
    }
  }

  private void add(Code code, GenericDescriptor where, String what) {
    found.add(finding(code, where, what));
  }

  static Finding finding(Code code, GenericDescriptor where, String what) {
    String path = ProtoDescriptors.withoutPackage(where);
    return new Finding(code, path, what, code + ": " + path + " " + what);
  }
}
