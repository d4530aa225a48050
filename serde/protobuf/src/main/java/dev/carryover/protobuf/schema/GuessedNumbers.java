package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The numbers in a schema that the application did not choose, such as those of an enum without
 * tags. If the output subject already uses them for something else, a registry sees only a rename
 * and accepts it, and its readers then misread the values. So we check that ourselves.
 *
 * @param enums whether the enums were derived from Java's
 * @param borrowed the fields that were carried over from a message of another name
 */
public record GuessedNumbers(boolean enums, List<FieldDescriptor> borrowed) {
  static final GuessedNumbers NONE = new GuessedNumbers(false, List.of());
  public static final GuessedNumbers DERIVED = new GuessedNumbers(true, List.of());

  /** Why readers of the type that is in use would misread the own one, or null. */
  @Nullable String contradicted(Descriptor own, Descriptor inUse) {
    for (FieldDescriptor field : borrowed) {
      if (ProtoFields.isTaken(field, inUse)) {
        return "number %s is both the carried field %s and their %s"
            .formatted(
                field.getNumber(), field.getName(), ProtoFields.nameOf(inUse, field.getNumber()));
      }
    }
    return enums ? renumbered(own, inUse, new HashSet<>()) : null;
  }

  private static @Nullable String renumbered(
      Descriptor own, Descriptor inUse, Set<List<Descriptor>> compared) {
    if (!compared.add(List.of(own, inUse))) {
      return null;
    }
    for (FieldDescriptor field : ProtoFields.of(own)) {
      FieldDescriptor theirs = ProtoFields.at(inUse, field.getNumber());
      String problem = null;
      if (theirs != null && ProtoFields.isMessage(field) && ProtoFields.isMessage(theirs)) {
        problem = renumbered(field.getMessageType(), theirs.getMessageType(), compared);
      } else if (theirs != null && ProtoFields.isEnum(field) && ProtoFields.isEnum(theirs)) {
        problem = renumbered(field.getEnumType(), theirs.getEnumType());
      }
      if (problem != null) {
        return problem;
      }
    }
    return null;
  }

  private static @Nullable String renumbered(EnumDescriptor own, EnumDescriptor inUse) {
    for (EnumValueDescriptor value : own.getValues()) {
      for (EnumValueDescriptor theirs : inUse.getValues()) {
        if (value.getNumber() != theirs.getNumber()
            && EnumNames.areNamesakes(value.getName(), own.getName(), theirs)) {
          return "their enum %s has other numbers. Give each constant its @Tag"
              .formatted(inUse.getName());
        }
      }
    }
    return null;
  }
}
