package dev.carryover.avro.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** A type's branches by name, so that two wide unions are not compared each with each. */
final class UnionIndex {
  private final List<Schema> unnamed = new ArrayList<>();
  private final Map<String, List<Schema>> byFullName = new HashMap<>();
  private final Map<String, List<Schema>> byName = new HashMap<>();
  private final Map<String, List<Schema>> byAlias = new HashMap<>();

  UnionIndex(Schema type) {
    for (Schema branch : SchemaTypes.branches(type)) {
      if (SchemaTypes.isNamed(branch)) {
        index(byFullName, branch.getFullName(), branch);
        index(byName, branch.getName(), branch);
        branch.getAliases().forEach(alias -> index(byAlias, alias, branch));
      } else {
        unnamed.add(branch);
      }
    }
  }

  private static void index(Map<String, List<Schema>> index, String name, Schema branch) {
    index.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(branch);
  }

  /** The branches that their names do not rule out, the likeliest first. */
  List<Schema> mayRead(Schema written) {
    return !SchemaTypes.isNamed(written)
        ? unnamed
        : Stream.of(
                byFullName.getOrDefault(written.getFullName(), List.of()),
                byName.getOrDefault(written.getName(), List.of()),
                byAlias.getOrDefault(written.getFullName(), List.of()))
            .flatMap(List::stream)
            .toList();
  }
}
