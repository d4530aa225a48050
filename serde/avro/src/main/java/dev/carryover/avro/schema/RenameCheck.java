package dev.carryover.avro.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Finds a field that a merge has twice, under the names from before and after a rename. Apache Avro
 * refuses to read such a record into the version with the alias, and masking one of the two leaves
 * the other.
 */
final class RenameCheck {
  private RenameCheck() {}

  static @Nullable String doubledIn(Schema merged, List<Schema> versions) {
    Map<String, List<Schema>> histories =
        versions.stream()
            .flatMap(version -> allRecords(version).stream())
            .collect(Collectors.groupingBy(Schema::getFullName));
    for (Schema record : allRecords(merged)) {
      List<Schema> history = histories.getOrDefault(record.getFullName(), List.of());
      for (Set<String> names : namesOfEachField(history)) {
        List<String> doubled =
            names.stream().filter(name -> record.getField(name) != null).toList();
        // A version that has them all has used an old name again on purpose.
        if (doubled.size() > 1
            && history.stream()
                .noneMatch(
                    version -> doubled.stream().allMatch(name -> version.getField(name) != null))) {
          return "%s would have the fields %s, which are one field before and after a rename. Give the field of your type its other names as aliases"
              .formatted(record.getName(), doubled);
        }
      }
    }
    return null;
  }

  /** For each field that was renamed, all the names that its aliases link. */
  private static List<Set<String>> namesOfEachField(List<Schema> history) {
    List<Set<String>> groups = new ArrayList<>();
    for (Field field :
        history.stream()
            .flatMap(version -> version.getFields().stream())
            .filter(each -> !each.aliases().isEmpty())
            .toList()) {
      Set<String> names = new TreeSet<>(field.aliases());
      names.add(field.name());
      List<Set<String>> linked =
          groups.stream().filter(group -> !Collections.disjoint(group, names)).toList();
      linked.forEach(names::addAll);
      groups.removeAll(linked);
      groups.add(names);
    }
    return groups;
  }

  private static Collection<Schema> allRecords(Schema root) {
    Map<String, Schema> found = new LinkedHashMap<>();
    Deque<Schema> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      for (Schema record : SchemaTypes.recordsIn(open.remove()).toList()) {
        if (found.putIfAbsent(record.getFullName(), record) == null) {
          record.getFields().forEach(field -> open.add(field.schema()));
        }
      }
    }
    return found.values();
  }
}
