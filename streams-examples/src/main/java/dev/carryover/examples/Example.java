package dev.carryover.examples;

import dev.carryover.examples.aggregate.Aggregate;
import dev.carryover.examples.database.Database;
import dev.carryover.examples.enrich.Enrich;
import dev.carryover.examples.migrate.Migrate;
import dev.carryover.examples.plainclients.PlainClients;
import dev.carryover.examples.protobuf.Protobuf;
import dev.carryover.examples.republish.Republish;
import dev.carryover.examples.requestreply.RequestReply;
import dev.carryover.examples.rollingupgrade.RollingUpgrade;
import dev.carryover.examples.sizes.Sizes;
import java.util.List;

/** A topology with some input and a check of its output. To add one, list it in {@link #all}. */
public interface Example {
  /** Every example, the default first. */
  static List<Example> all() {
    return List.of(
        new Republish(),
        new Migrate(),
        new Enrich(),
        new Aggregate(),
        new PlainClients(),
        new RequestReply(),
        new Protobuf(),
        new Database(),
        new Sizes(),
        new RollingUpgrade(100_000));
  }

  /** As in {@code carryover demo NAME}. */
  String name();

  default boolean needsBroker() {
    return true;
  }

  Report run(Sandbox sandbox);

  /**
   * What a run showed.
   *
   * @param faults how the output differs from what it should be; empty if the example passed
   */
  record Report(String text, List<String> faults) {}
}
