package dev.carryover.examples.migrate;

import dev.carryover.avro.SpecificAvroSerde;
import dev.carryover.examples.migrate.generated.Customer;
import dev.carryover.examples.migrate.generated.Invoice;
import dev.carryover.examples.migrate.generated.Item;
import dev.carryover.examples.migrate.generated.Order;
import dev.carryover.examples.migrate.generated.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Merges the parts of each order, joins it to its customer, and keeps a statement for each
 * customer. It is written as for Confluent's serdes: only the import of {@code SpecificAvroSerde}
 * differs, and the build enhances the generated classes.
 */
public final class Billing {
  private Billing() {}

  public static Topology topology(
      String orders, String customers, String statements, Map<String, ?> config) {
    Serde<String> keys = Serdes.String();
    Serde<Order> orderSerde = serde(config);
    Serde<Customer> customerSerde = serde(config);
    Serde<Invoice> invoiceSerde = serde(config);
    Serde<Statement> statementSerde = serde(config);

    StreamsBuilder builder = new StreamsBuilder();
    KTable<String, Customer> customersById =
        builder.table(customers, Consumed.with(keys, customerSerde));
    builder.stream(orders, Consumed.with(keys, orderSerde))
        .groupByKey()
        .reduce(Billing::merge, store("orders", orderSerde))
        .toStream((id, order) -> order.getCustomerId().toString())
        .join(customersById, Billing::invoice, Joined.with(keys, orderSerde, customerSerde))
        .groupByKey(Grouped.with(keys, invoiceSerde))
        .aggregate(
            () -> Statement.newBuilder().build(),
            (customerId, invoice, statement) -> add(statement, invoice),
            store("statements", statementSerde))
        .toStream()
        .to(statements, Produced.with(keys, statementSerde));
    return builder.build();
  }

  private static Order merge(Order earlier, Order later) {
    List<Item> items = new ArrayList<>(earlier.getItems());
    items.addAll(later.getItems());
    return Order.newBuilder(later).setItems(items).build();
  }

  private static Invoice invoice(Order order, Customer customer) {
    return Invoice.newBuilder()
        .setOrderBuilder(Order.newBuilder(order).setStatus("BILLED"))
        .setCustomer(customer)
        .build();
  }

  /** An order's new invoice replaces its old one. */
  private static Statement add(Statement statement, Invoice invoice) {
    Statement.Builder next = Statement.newBuilder(statement);
    List<Invoice> invoices = new ArrayList<>(next.getInvoices());
    invoices.removeIf(old -> orderId(old).equals(orderId(invoice)));
    invoices.add(invoice);
    return next.setInvoices(invoices).build();
  }

  private static String orderId(Invoice invoice) {
    return invoice.getOrder().getId().toString();
  }

  private static <T extends SpecificRecord> Serde<T> serde(Map<String, ?> config) {
    Serde<T> serde = new SpecificAvroSerde<>();
    serde.configure(config, false);
    return serde;
  }

  /** With no cache, each result goes on at once and not at the next commit. */
  private static <T> Materialized<String, T, KeyValueStore<Bytes, byte[]>> store(
      String name, Serde<T> serde) {
    return Materialized.<String, T, KeyValueStore<Bytes, byte[]>>as(name)
        .withKeySerde(Serdes.String())
        .withValueSerde(serde)
        .withCachingDisabled();
  }
}
