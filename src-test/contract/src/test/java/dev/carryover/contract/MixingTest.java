package dev.carryover.contract;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a service does with its records, each goes out with its own unknown fields. */
class MixingTest {
  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("dev.carryover.contract.Kind#all")
  void everyRecordKeepsItsOwnFields(Oracle format, Kind kind) {
    Run.eachSeed(
        format + " " + kind,
        10,
        run -> {
          try (Mixer mixer = new Mixer(format, kind, run)) {
            mixer.mix();
          }
        });
  }
}
