package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The changes that Confluent's registry lets through and that can corrupt data. */
final class ProtobufWarnings {
  private final Set<String> found = new LinkedHashSet<>();

  private ProtobufWarnings() {}

  static List<String> of(FileDescriptor file, SortedMap<Integer, FileDescriptor> earlier) {
    ProtobufWarnings all = new ProtobufWarnings();
    Map<String, SortedMap<Integer, Descriptor>> histories = new HashMap<>();
    earlier.forEach(
        (version, old) ->
            ProtoDescriptors.messages(old)
                .forEach(
                    type ->
                        histories
                            .computeIfAbsent(
                                ProtoDescriptors.withoutPackage(type),
                                unused -> new TreeMap<>(Comparator.reverseOrder()))
                            .put(version, type)));
    ProtoDescriptors.messages(file)
        .forEach(
            now -> {
              SortedMap<Integer, Descriptor> history =
                  histories.getOrDefault(
                      ProtoDescriptors.withoutPackage(now), Collections.emptySortedMap());
              now.getFields().forEach(field -> all.checkField(field, history));
              all.checkDeleted(now, history);
            });
    return List.copyOf(all.found);
  }

  /**
   * A rename looks like reuse from its two ends; only a version between that lacks the number
   * tells.
   */
  private void checkField(FieldDescriptor is, SortedMap<Integer, Descriptor> newestFirst) {
    boolean wasDeleted = false;
    boolean narrowed = false;
    for (Map.Entry<Integer, Descriptor> version : newestFirst.entrySet()) {
      FieldDescriptor was = version.getValue().findFieldByNumber(is.getNumber());
      if (was == null) {
        wasDeleted = true;
        if (version.getValue().isReservedNumber(is.getNumber())) {
          add(
              "NUMBER_REUSED",
              is,
              "has number %s, which version %s reserved"
                  .formatted(is.getNumber(), version.getKey()));
        }
      } else if (isReused(was, is, wasDeleted)) {
        add(
            "NUMBER_REUSED",
            is,
            "has number %s, which was %s %s in version %s"
                .formatted(
                    is.getNumber(), ProtoFields.typeName(was), was.getName(), version.getKey()));
        return;
      } else if (!narrowed && isNarrower(is, was)) {
        narrowed = true;
        add(
            "NARROWED",
            is,
            "is %s and cannot hold every %s of version %s"
                .formatted(describe(is), describe(was), version.getKey()));
      }
    }
  }

  private static boolean isReused(FieldDescriptor was, FieldDescriptor is, boolean wasDeleted) {
    if (was.getName().equals(is.getName())) {
      return wasDeleted && was.getLiteType().getWireType() != is.getLiteType().getWireType();
    }
    // If the old name lives on under another number, this is no rename.
    return wasDeleted || is.getContainingType().findFieldByName(was.getName()) != null;
  }

  private static boolean isNarrower(FieldDescriptor is, FieldDescriptor was) {
    return (was.isRepeated() && !is.isRepeated())
        || !NumericTypes.holdsAll(is.getType(), was.getType());
  }

  private static String describe(FieldDescriptor field) {
    return (field.isRepeated() ? "repeated " : "") + ProtoFields.typeName(field);
  }

  private void checkDeleted(Descriptor now, SortedMap<Integer, Descriptor> newestFirst) {
    Set<Integer> numbers = new HashSet<>();
    newestFirst.forEach(
        (version, old) -> {
          for (FieldDescriptor was : old.getFields()) {
            int number = was.getNumber();
            if (now.findFieldByNumber(number) == null
                && !now.isReservedNumber(number)
                && numbers.add(number)) {
              add(
                  "NUMBER_NOT_RESERVED",
                  was,
                  "of version %s is gone; add \"reserved %s;\" so that its number is never used again"
                      .formatted(version, number));
            }
          }
        });
  }

  private void add(String hazard, FieldDescriptor field, String what) {
    found.add(hazard + ": " + ProtoDescriptors.withoutPackage(field) + " " + what);
  }
}
