package dev.carryover.examples;

import dev.carryover.examples.republish.Republish;
import java.util.List;

/** A topology with some input and a check of its output. To add one, list it in {@link #all}. */
public interface Example {
  /** Every example, the default first. */
  static List<Example> all() {
    return List.of(new Republish());
  }

  /** As in {@code carryover demo NAME}. */
  String name();

  Report run(Sandbox sandbox);

  /**
   * What a run showed.
   *
   * @param faults how the output differs from what it should be; empty if the example passed
   */
  record Report(String text, List<String> faults) {}
}
