package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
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
import java.util.function.IntFunction;

/** The changes that Confluent's registry lets through and that can corrupt data. */
final class ProtobufWarnings {
  private final Set<Finding> found = new LinkedHashSet<>();
  private final IntFunction<String> names;

  private ProtobufWarnings(IntFunction<String> names) {
    this.names = names;
  }

  static List<Finding> of(
      FileDescriptor file, SortedMap<Integer, FileDescriptor> earlier, IntFunction<String> names) {
    ProtobufWarnings all = new ProtobufWarnings(names);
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
              now.getFields().forEach(field -> all.checkRequired(field, history));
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
              Code.NUMBER_REUSED,
              is,
              "has number %s, which %s reserved"
                  .formatted(is.getNumber(), names.apply(version.getKey())));
        }
      } else if (isReused(was, is, wasDeleted)) {
        add(
            Code.NUMBER_REUSED,
            is,
            "has number %s, which was %s %s in %s"
                .formatted(
                    is.getNumber(),
                    ProtoFields.typeName(was),
                    was.getName(),
                    names.apply(version.getKey())));
        return;
      } else if (!narrowed && isNarrower(is, was)) {
        narrowed = true;
        add(
            Code.NARROWED,
            is,
            "is %s and cannot hold every %s of %s"
                .formatted(describe(is), describe(was), names.apply(version.getKey())));
      }
    }
  }

  /** A parser refuses a message without a required field, which the other side may leave out. */
  private void checkRequired(FieldDescriptor is, SortedMap<Integer, Descriptor> newestFirst) {
    for (Map.Entry<Integer, Descriptor> version : newestFirst.entrySet()) {
      FieldDescriptor was = version.getValue().findFieldByNumber(is.getNumber());
      if (was != null && was.isRequired() != is.isRequired()) {
        String what =
            is.isRequired()
                ? "is required, and records of %s may lack it"
                : "may be left out, and readers of %s require it";
        add(
            is.isRequired() ? Code.REQUIRED_FIELD_ADDED : Code.REQUIRED_FIELD_REMOVED,
            is,
            what.formatted(names.apply(version.getKey())));
        return;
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
                  Code.NUMBER_NOT_RESERVED,
                  was,
                  "of %s is gone; add \"reserved %s;\" so that its number is never used again"
                      .formatted(names.apply(version), number));
            }
          }
        });
  }

  private void add(Code code, FieldDescriptor field, String what) {
    found.add(ProtobufIncompatibilities.finding(code, field, what));
  }
}
