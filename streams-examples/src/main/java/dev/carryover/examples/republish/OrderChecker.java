package dev.carryover.examples.republish;

import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** A service that was built when orders were at version 1, and has not been touched since. */
public final class OrderChecker {
  /** Whatever later versions add to a record travels in its own {@code unknown}. */
  public record Order(
      String id,
      String status,
      Payment payment,
      Address address,
      List<Item> items,
      UnknownFields unknown) {}

  public record Address(String city, UnknownFields unknown) {}

  public record Item(String sku, UnknownFields unknown) {}

  /** A later version's symbol reads as {@code OTHER}, and is written back as it came. */
  @Default("OTHER")
  public enum Payment {
    OTHER,
    CARD
  }

  private OrderChecker() {}

  /**
   * Marks each order as checked.
   *
   * @param orders {@code CarryoverSerde.of(Order.class, config)}
   */
  public static Topology topology(String from, String to, Serde<Order> orders) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(from, Consumed.with(Serdes.String(), orders))
        .mapValues(order -> order == null ? null : check(order)) // Null is a tombstone.
        .to(to, Produced.with(Serdes.String(), orders));
    return builder.build();
  }

  private static Order check(Order o) {
    return new Order(o.id(), "CHECKED", o.payment(), o.address(), o.items(), o.unknown());
  }
}
