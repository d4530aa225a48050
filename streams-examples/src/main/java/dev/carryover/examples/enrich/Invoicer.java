package dev.carryover.examples.enrich;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Produced;

/** Joins each order to its customer. The invoice keeps the unknown fields of both. */
public final class Invoicer {
  public record Order(String id, String customerId, UnknownFields unknown) {}

  public record Customer(String name, UnknownFields unknown) {}

  /** The order's unknown fields become the invoice's. The customer's stay in the customer. */
  public record Invoice(String id, Customer customer, UnknownFields unknown) {}

  private Invoicer() {}

  public static Topology topology(
      String orders, String customers, String invoices, Map<String, ?> config) {
    StreamsBuilder builder = new StreamsBuilder();
    KTable<String, Customer> customersById =
        builder.table(
            customers, Consumed.with(Serdes.String(), CarryoverSerde.of(Customer.class, config)));
    builder.stream(orders, Consumed.with(Serdes.String(), CarryoverSerde.of(Order.class, config)))
        .filter((key, order) -> order != null)
        .selectKey((key, order) -> order.customerId())
        .join(
            customersById,
            (order, customer) -> new Invoice(order.id(), customer, order.unknown()),
            Joined.<String, Order, Customer>keySerde(Serdes.String()))
        .to(invoices, Produced.with(Serdes.String(), CarryoverSerde.of(Invoice.class, config)));
    return builder.build();
  }
}
