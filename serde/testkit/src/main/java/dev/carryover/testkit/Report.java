package dev.carryover.testkit;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What went wrong in a trial, and what to do about it. */
final class Report {
  enum Remedy {
    PASS_THE_PLACE_ON(
        "Pass a record's unknown fields on when you rebuild it: new Order(..., order.unknown()), or"
            + " Order.newBuilder(order), order.toBuilder() or order.deepCopy() for a generated class. A dropping serde on the way loses"
            + " them too. A type that is meant to lose them needs @DropUnknown."),
    KEEP_THE_PLACE_WITH_ITS_RECORD(
        "Take a record's unknown fields from the record that gave it its other values, not from"
            + " one at the same position, an equal one or an earlier message's. A new record gets UnknownFields.none()."),
    GIVE_THE_ENUM_A_DEFAULT(
        "Give the enum a symbol that stands for unknown ones, with @Default or \"default\" in its"
            + " schema, and let your code accept it."),
    REACH_THE_OUTPUT(
        "Choose a sample that passes every filter. In a topology, fill the joined tables first,"
            + " and give joins and aggregations a key with withKey(...)."),
    FILL_THE_SAMPLE("Put a value in each nested record, list and map of the sample."),
    READ_THE_FAILURE("Each failure's stack trace is attached to this error as suppressed.");

    private final String text;

    Remedy(String text) {
      this.text = text;
    }
  }

  private final List<String> problems = new ArrayList<>();
  private final Set<Remedy> remedies = EnumSet.noneOf(Remedy.class);
  private final List<RuntimeException> failures = new ArrayList<>();

  void add(String problem, Remedy remedy) {
    problems.add(problem);
    remedies.add(remedy);
  }

  void addFailure(String what, RuntimeException failure, Remedy remedy) {
    add(what + " failed: " + explanation(failure), remedy);
    failures.add(failure);
  }

  void throwIfAny() {
    if (problems.isEmpty()) {
      return;
    }
    var text = new StringBuilder("Your code does not carry what a newer producer adds.");
    text.append(" By path in the sample:\n");
    problems.forEach(problem -> text.append("  ").append(problem).append('\n'));
    text.append("What to do:\n");
    remedies.forEach(remedy -> text.append("- ").append(remedy.text).append('\n'));
    text.append("- If a path is meant to be so, pass it to ignoring(...).");
    var error = new AssertionError(text.toString());
    failures.forEach(error::addSuppressed);
    throw error;
  }

  /** Streams wraps failures in long messages of its own, which say less. */
  private static Throwable explanation(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null && failure.getClass().getName().startsWith("org.apache.kafka.streams.")
        ? explanation(cause)
        : failure;
  }
}
