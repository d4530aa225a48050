package dev.carryover.contract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * One run of a property test: its random choices, and the steps to print if it fails. {@code
 * -Dseeds=N} runs more seeds, and {@code -Dseed=N} only that one.
 */
final class Run {
  interface Property {
    void check(Run run) throws Exception;
  }

  private final Random random;
  private final List<String> steps = new ArrayList<>();

  private Run(long seed) {
    // Random's first numbers are alike for seeds that are close.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** Each subject, such as a format, gets other choices from the same seed. */
  static void eachSeed(String subject, int byDefault, Property property) {
    Long only = Long.getLong("seed");
    LongStream seeds =
        only != null ? LongStream.of(only) : LongStream.range(0, Long.getLong("seeds", byDefault));
    for (long seed : seeds.toArray()) {
      Run run = new Run(((long) subject.hashCode() << 32) + seed);
      try {
        property.check(run);
      } catch (Exception | AssertionError e) {
        throw new AssertionError(
            "-Dseed=%d fails after%n%s%n%s".formatted(seed, String.join("\n", run.steps), e), e);
      }
    }
  }

  void note(String step) {
    steps.add("  " + step);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }
}
