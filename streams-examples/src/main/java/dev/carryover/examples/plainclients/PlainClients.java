package dev.carryover.examples.plainclients;

import dev.carryover.examples.Comparison;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends a newer payment through {@link PaymentApprover}. */
public final class PlainClients implements Example {
  record Payment(String id, String status, Card card, @Nullable String currency) {}

  record Card(String number, @Nullable String issuer) {}

  @Override
  public String name() {
    return "plain-clients";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String payments = sandbox.topic("payments");
    String approved = sandbox.topic("approved-payments");
    sandbox.send(
        payments, "ada", new Payment("pay-1", "NEW", new Card("12345678", "North"), "EUR"));

    Map<String, Object> config = new HashMap<>(sandbox.config());
    config.put("group.id", sandbox.name("approver"));
    PaymentApprover approver = new PaymentApprover(config);
    sandbox.start(() -> approver.run(payments, approved), approver::stop);

    return new Comparison(
            """
            A consumer and a producer approve a payment and mask its card, on a generated class.
            The class has neither the currency nor the card's issuer.
            """)
        .add(
            "Payment",
            new Payment("pay-1", "APPROVED", new Card("****5678", "North"), "EUR"),
            sandbox.receive(approved, Payment.class, 1).get(0))
        .report();
  }
}
