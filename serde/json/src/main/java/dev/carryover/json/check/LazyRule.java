package dev.carryover.json.check;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rule of a member or element. It is made when one first appears, so it may be recursive. */
final class LazyRule {
  private final Supplier<Rule> source;

  // A race only makes it twice, and a rule's field is final.
  private @Nullable Rule rule;

  LazyRule(Supplier<Rule> source) {
    this.source = source;
  }

  Rule get() {
    Rule known = rule;
    if (known == null) {
      known = source.get();
      rule = known;
    }
    return known;
  }
}
