package dev.carryover.registry.internal;

import static java.util.stream.Collectors.toMap;

import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.limits.GuardedRules;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** The {@link SchemaRules} on the class path. */
public final class Formats {
  private static final Map<String, SchemaRules> RULES =
      ServiceLoader.load(SchemaRules.class, SchemaRules.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .collect(toMap(SchemaRules::type, GuardedRules::new, (first, second) -> first));

  private Formats() {}

  public static List<String> types() {
    return RULES.keySet().stream().sorted().toList();
  }

  public static SchemaRules rules(String type) {
    SchemaRules rules = RULES.get(type);
    if (rules == null) {
      throw new SchemaRefusedException(
          Reason.INVALID,
          "Unknown schema type \"%s\": the class path has rules for %s".formatted(type, types()));
    }
    return rules;
  }

  /** The schema as a registry stores it. */
  public static SchemaText canonical(
      SchemaText schema, Map<String, SchemaText> referenced, boolean normalize) {
    SchemaRules rules = rules(schema.type());
    String text;
    try {
      text = rules.canonical(new SchemaRules.Source(schema.text(), referenced), normalize);
    } catch (RuntimeException e) {
      throw new SchemaRefusedException(
          e instanceof SchemaLimits.Exceeded ? Reason.TOO_LARGE : Reason.INVALID,
          "Invalid %s schema: %s".formatted(schema.type(), e.getMessage()));
    }
    return new SchemaText(
        schema.type(), text, normalize ? sorted(schema.references()) : schema.references());
  }

  private static List<Reference> sorted(List<Reference> references) {
    return references.stream()
        .distinct()
        .sorted(Comparator.comparing(Reference::subject).thenComparingInt(Reference::version))
        .toList();
  }
}
