package dev.carryover.examples.enrich;

import dev.carryover.examples.Comparison;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import org.jspecify.annotations.Nullable;

/** Sends a newer order and a newer customer through {@link Invoicer}. */
public final class Enrich implements Example {
  record Order(String id, String customerId, @Nullable String coupon) {}

  record Customer(String name, @Nullable String tier) {}

  record Invoice(String id, @Nullable String coupon, Customer customer) {}

  @Override
  public String name() {
    return "enrich";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String orders = sandbox.topic("orders");
    String customers = sandbox.topic("customers");
    String invoices = sandbox.topic("invoices");
    Customer customer = new Customer("Ada", "GOLD");
    Order order = new Order("order-1", "customer-1", "SPRING");
    sandbox.send(customers, order.customerId(), customer);
    sandbox.send(orders, order.id(), order);

    sandbox.start(Invoicer.topology(orders, customers, invoices, sandbox.config()));

    return new Comparison(
            """
            A service joins an order to its customer and writes an invoice.
            It knows of neither the order's coupon nor the customer's tier.
            """)
        .add(
            "Invoice",
            new Invoice(order.id(), order.coupon(), customer),
            sandbox.receive(invoices, Invoice.class, 1).get(0))
        .report();
  }
}
