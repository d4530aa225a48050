package dev.carryover.registry.limits;

import dev.carryover.registry.Finding;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaRules;
import java.util.List;
import java.util.SortedMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Rules follow a schema's types by recursion, and their verdict must not depend on the thread. */
public record GuardedRules(SchemaRules rules) implements SchemaRules {
  @Override
  public String type() {
    return rules.type();
  }

  @Override
  public String canonical(Source schema, boolean normalize) {
    return guard(() -> rules.canonical(schema, normalize));
  }

  @Override
  public String structure(Source schema) {
    return guard(() -> rules.structure(schema));
  }

  @Override
  public List<Finding> incompatibilities(Source reader, Source writer) {
    return guard(() -> rules.incompatibilities(reader, writer));
  }

  @Override
  public List<Finding> lenientIncompatibilities(Source reader, Source writer) {
    return guard(() -> rules.lenientIncompatibilities(reader, writer));
  }

  @Override
  public List<Finding> warnings(
      Source schema, SortedMap<Integer, Source> earlier, IntFunction<String> names) {
    return guard(() -> rules.warnings(schema, earlier, names));
  }

  @Override
  public String formatted(Source schema, String format) {
    return guard(() -> rules.formatted(schema, format));
  }

  private static <T> T guard(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError e) {
      // Types that hold one another in cycles can lead deeper than the chain that is limited.
      return DeepStack.retry(
          work,
          () ->
              new SchemaRefusedException(
                  Reason.INVALID, "The schema's types are nested too deeply"));
    }
  }
}
