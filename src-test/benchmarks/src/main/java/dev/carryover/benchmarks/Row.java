package dev.carryover.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One timing, which gets a JVM of its own: a JMH benchmark with a value for each parameter.
 *
 * @param warmUps how many times the usual warm-up it needs
 * @param enhanced whether its JVM gets the agent, which no peer's does
 */
record Row(
    String name,
    String benchmark,
    Map<String, String> parameters,
    Kind kind,
    int warmUps,
    boolean enhanced) {
  Row(String name, String benchmark, Map<String, String> parameters, Kind kind, int warmUps) {
    this(name, benchmark, parameters, kind, warmUps, false);
  }

  enum Kind {
    PLAIN,
    TWO_THREADS,

    /** One of many, which gets about two seconds. */
    BRIEF,

    /** One invocation in each of several new JVMs. */
    COLD
  }

  /** Such as {@code avro/every-item/order/generic}. */
  static String path(Object... parts) {
    return Arrays.stream(parts)
        .map(part -> part.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
        .collect(Collectors.joining("/"));
  }
}
