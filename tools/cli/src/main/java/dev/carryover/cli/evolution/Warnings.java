package dev.carryover.cli.evolution;

import dev.carryover.cli.format.Breakage;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.Finding;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaVersion;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Asks a format what no level refuses, though it may corrupt data. */
final class Warnings {
  private Warnings() {}

  /**
   * Against the subject's versions before the schema. Deleted ones count, as records outlive them.
   */
  static List<Finding> of(SchemaRegistry registry, String subject, LoadedSchema next) {
    int own = next.lookup(registry, subject).map(SchemaVersion::version).orElse(Integer.MAX_VALUE);
    return of(
        registry.versions(subject, true).stream()
            .filter(number -> number < own)
            .flatMap(number -> registry.version(subject, number, true).stream())
            .map(version -> LoadedSchema.of(registry, version))
            .toList(),
        next);
  }

  static List<Finding> of(List<LoadedSchema> olds, LoadedSchema next) {
    SortedMap<Integer, SchemaRules.Source> earlier = new TreeMap<>();
    for (int i = 0; i < olds.size(); i++) {
      if (olds.get(i).type().equals(next.type())) {
        earlier.put(i, olds.get(i).source());
      }
    }
    return next.format().rules().warnings(next.source(), earlier, i -> olds.get(i).name());
  }

  /** What to do about a warning. Nothing for one that says so itself. */
  static String advice(Finding warning) {
    return switch (warning.code()) {
      case NUMBER_NOT_RESERVED -> "";
      case BAD_DEFAULT ->
          "correct the default, or add null to the field's type if that is the default";
      case ILLEGAL_NAME -> "use only letters, digits and _, and keep the old name as an alias";
      case UNKNOWN_TYPE -> "use string, number, integer, boolean, object, array or null";
      case REPEATED_KEY -> "remove or rename one of the two";
      case NUMBER_REUSED -> "give the field a number that was never used";
      default -> Breakage.NEW_FIELD;
    };
  }
}
