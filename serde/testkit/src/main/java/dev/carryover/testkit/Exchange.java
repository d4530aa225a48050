package dev.carryover.testkit;

import dev.carryover.testkit.Markers.Owner;
import java.util.List;
import java.util.stream.Stream;

/** The records of one message, and those of each message that the code gave for it. */
record Exchange(List<Owner> sent, List<List<FlatRecord>> outputs) {
  Stream<FlatRecord> received() {
    return outputs.stream().flatMap(List::stream);
  }
}
