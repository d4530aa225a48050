package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.record;
import static dev.carryover.integration.streams.Shop.customer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.examples.plainclients.generated.Payment;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import dev.carryover.integration.streams.Cluster.Output;
import dev.carryover.integration.streams.Shop.Customer;
import dev.carryover.streams.Carrying;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A generated class travels in a {@link Carried}, with nothing but the default serde. */
@ExtendWith(BrokerExtension.class)
class GeneratedClassesIT {
  record Receipt(String id, String buyer) {}

  private static final Schema CARD =
      SchemaBuilder.record("bank.Card")
          .fields()
          .requiredString("number")
          .requiredString("issuer")
          .endRecord();

  private static final Schema PAYMENT =
      SchemaBuilder.record("bank.Payment")
          .fields()
          .requiredString("id")
          .requiredString("currency")
          .requiredString("status")
          .name("card")
          .type(CARD)
          .noDefault()
          .endRecord();

  @Test
  void unknownFieldsPassThroughARepartitionAStoreAndAJoin(Broker broker, @TempDir Path state) {
    try (Cluster cluster = new Cluster(broker, state)) {
      cluster.config.put("default.value.serde", CarryoverSerde.class);
      cluster.config.put("carryover.unknown.fields", "wrap");
      cluster.config.put("carryover.types", List.of(Payment.class, Customer.class));
      String payments = cluster.topic("payments");
      String customers = cluster.topic("customers");
      String masked = cluster.topic("masked");
      String receipts = cluster.topic("receipts");
      cluster.send(customers, Form.HEADER, "ann", customer("Ann"));
      cluster.send(payments, Form.HEADER, "ann", payment("1234"));

      StreamsBuilder builder = cluster.builder();
      KTable<String, Carried<Customer>> buyers = builder.table(customers);
      KTable<String, Carried<Payment>> stored =
          builder.<String, Carried<Payment>>stream(payments)
              .mapValues(Carrying.<Payment>edit(payment -> payment.getCard().setNumber("****")))
              .repartition()
              .toTable(Materialized.as("payments"));
      stored.toStream().to(masked);
      stored.toStream().join(buyers, GeneratedClassesIT::receipt).to(receipts);
      cluster.start(builder);

      assertThat(cluster.receive(masked, 1))
          .extracting(Output::value)
          .containsExactly(payment("****"));
      GenericRecord receipt = cluster.receive(receipts, 1).get(0).value();
      assertThat(receipt.getSchema().getFields())
          .extracting(field -> field.name() + "=" + receipt.get(field.pos()))
          .containsExactlyInAnyOrder("id=p", "buyer=Ann", "currency=EUR");
      Carried<?> queried = (Carried<?>) cluster.query("payments", "ann");
      assertThat(queried.unknown().names()).containsExactly("currency");
      assertThat(UnknownFields.of(((Payment) queried.value()).getCard()).names())
          .containsExactly("issuer");
    }
  }

  private static Carried<Receipt> receipt(Carried<Payment> payment, Carried<Customer> buyer) {
    return payment.moveTo(new Receipt(payment.value().getId().toString(), buyer.value().name()));
  }

  private static GenericRecord payment(String cardNumber) {
    return record(PAYMENT, "p", "EUR", "NEW", record(CARD, cardNumber, "North"));
  }
}
