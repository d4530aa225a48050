package dev.carryover.registry.internal;

import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Follows references. Where two use one name, the first met wins, as in Confluent's clients. */
public final class References {
  private final Function<Reference, SchemaVersion> fetch;
  private final Set<String> entered = new HashSet<>();
  private final Map<String, SchemaText> resolved = new LinkedHashMap<>();

  private References(Function<Reference, SchemaVersion> fetch) {
    this.fetch = fetch;
  }

  public static Map<String, SchemaText> resolve(
      SchemaText schema, Function<Reference, SchemaVersion> fetch) {
    var references = new References(fetch);
    references.follow(schema, 0);
    return Collections.unmodifiableMap(references.resolved);
  }

  public static String missing(Reference reference) {
    return "The reference \"%s\" names version %d of subject \"%s\", which the registry lacks"
        .formatted(reference.name(), reference.version(), reference.subject());
  }

  private void follow(SchemaText schema, int depth) {
    if (depth > SchemaLimits.MAX_DEPTH) {
      throw new SchemaRefusedException(
          Reason.TOO_LARGE,
          "The schema has a chain of over %d references, which is the limit"
              .formatted(SchemaLimits.MAX_DEPTH));
    }
    for (Reference reference : schema.references()) {
      if (entered.add(reference.name())) {
        SchemaText target = fetch.apply(reference).schema();
        follow(target, depth + 1);
        resolved.put(reference.name(), target);
      }
    }
  }
}
