package dev.carryover.examples.migrate;

import dev.carryover.SchemaName;
import dev.carryover.examples.Comparison;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import dev.carryover.registry.SchemaRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Sends newer orders through {@link Billing}, and reads its last statement with Apache Avro. */
public final class Migrate implements Example {
  private static final String SHOP = "dev.carryover.examples.migrate.generated.";

  @SchemaName(SHOP + "Order")
  record SecondOrder(
      String id,
      String customerId,
      String status,
      List<SecondItem> items,
      @Nullable String coupon) {}

  @SchemaName(SHOP + "Item")
  record SecondItem(String sku, @Nullable String colour) {}

  @SchemaName(SHOP + "Order")
  record ThirdOrder(
      String id,
      String customerId,
      String status,
      List<ThirdItem> items,
      @Nullable String coupon,
      @Nullable String channel) {}

  @SchemaName(SHOP + "Item")
  record ThirdItem(String sku, @Nullable String colour, @Nullable String engraving) {}

  @SchemaName(SHOP + "Customer")
  record Customer(String name, @Nullable String tier) {}

  record Invoice(ThirdOrder order, Customer customer) {}

  private static final Customer ADA = new Customer("Ada", "GOLD");
  private static final ThirdItem RED_MUG = new ThirdItem("mug", "red", "For Ada");

  @Override
  public String name() {
    return "migrate";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String orders = sandbox.topic("orders");
    String customers = sandbox.topic("customers");
    String statements = sandbox.topic("statements");
    // To the service, the three mugs are equal. So it would show if one got another's fields.
    sandbox.send(customers, "ada", ADA);
    sandbox.send(orders, "order-1", oneMug("order-1", "blue", "SPRING"));
    sandbox.send(
        orders,
        "order-1",
        new ThirdOrder("order-1", "ada", "NEW", List.of(RED_MUG), "SPRING", "app"));
    sandbox.send(orders, "order-2", oneMug("order-2", "green", "WELCOME"));

    Map<String, Object> config = new HashMap<>(sandbox.config());
    config.remove("value.schema.id.serializer"); // The check looks for the id before the body.
    sandbox.start(Billing.topology(orders, customers, statements, config));

    byte[] last = sandbox.receive(statements, new ByteArrayDeserializer(), 3).get(2).value();
    List<?> invoices = (List<?>) readWithApacheAvro(last, config).get("invoices");
    List<ThirdItem> merged = List.of(new ThirdItem("mug", "blue", null), RED_MUG);
    List<ThirdItem> green = List.of(new ThirdItem("mug", "green", null));
    return new Comparison(
            """
            A service on generated classes merges two parts of an order in a reduce, joins each
            order to its customer, and collects the invoices in an aggregate. Its classes have no
            coupon, channel, colour, engraving or tier. Apache Avro reads what arrives.
            """)
        .add("First invoice", billed("order-1", merged, "SPRING", "app"), invoices.get(0))
        .add("Second invoice", billed("order-2", green, "WELCOME", null), invoices.get(1))
        .report();
  }

  private static SecondOrder oneMug(String id, String colour, String coupon) {
    return new SecondOrder(id, "ada", "NEW", List.of(new SecondItem("mug", colour)), coupon);
  }

  private static Invoice billed(
      String id, List<ThirdItem> items, String coupon, @Nullable String channel) {
    return new Invoice(new ThirdOrder(id, "ada", "BILLED", items, coupon, channel), ADA);
  }

  /** A message is a zero byte, its schema's id in four more, and then the body. */
  private static GenericRecord readWithApacheAvro(byte[] message, Map<String, ?> config) {
    try (SchemaRegistry registry = SchemaRegistry.open(config)) {
      String text = registry.schema(ByteBuffer.wrap(message).getInt(1)).orElseThrow().text();
      return new GenericDatumReader<GenericRecord>(new Schema.Parser().parse(text))
          .read(null, DecoderFactory.get().binaryDecoder(message, 5, message.length - 5, null));
    } catch (IOException e) {
      throw new UncheckedIOException("Apache Avro cannot read the statement", e);
    }
  }
}
