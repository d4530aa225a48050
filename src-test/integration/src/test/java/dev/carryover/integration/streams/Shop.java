package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.as;
import static dev.carryover.integration.streams.Apache.record;

import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData.EnumSymbol;
import org.apache.avro.generic.GenericRecord;

/** What the producers write, and the older types with which the applications read it. */
final class Shop {
  record Order(
      String id,
      String customer,
      String status,
      Payment payment,
      List<Item> items,
      UnknownFields unknown) {
    Order withStatus(String next) {
      return new Order(id, customer, next, payment, items, unknown);
    }
  }

  record Item(String sku, UnknownFields unknown) {}

  @Default("OTHER")
  enum Payment {
    OTHER,
    CARD
  }

  record Customer(String name, UnknownFields unknown) {}

  static final Schema NEWEST_ORDER = orderSchema(3);

  static final Schema CUSTOMER =
      SchemaBuilder.record("shop.Customer")
          .fields()
          .requiredString("name")
          .optionalString("tier")
          .endRecord();

  private Shop() {}

  /** Version 2 adds a coupon. Version 3 adds a way to pay, and a warehouse to each item. */
  static Schema orderSchema(int version) {
    var item = SchemaBuilder.record("shop.Item").fields().requiredString("sku");
    if (version >= 3) {
      item = item.optionalString("warehouse");
    }
    List<String> symbols = List.of("OTHER", "CARD", "WALLET").subList(0, version >= 3 ? 3 : 2);
    var order = SchemaBuilder.record("shop.Order").fields().requiredString("id");
    if (version >= 2) {
      order = order.optionalString("coupon");
    }
    return order
        .requiredString("customer")
        .requiredString("status")
        .name("payment")
        .type(Schema.createEnum("Payment", null, "shop", symbols, "OTHER"))
        .noDefault()
        .name("items")
        .type(Schema.createArray(item.endRecord()))
        .noDefault()
        .endRecord();
  }

  /** An order that fills every field of its version with values that no other order has. */
  static GenericRecord order(int version, String id, String customer) {
    Schema item = NEWEST_ORDER.getField("items").schema().getElementType();
    Schema payment = NEWEST_ORDER.getField("payment").schema();
    return as(
        orderSchema(version),
        record(
            NEWEST_ORDER,
            id,
            "coupon-of-" + id,
            customer,
            "NEW",
            new EnumSymbol(payment, version >= 3 ? "WALLET" : "CARD"),
            List.of(record(item, "tea", "north-of-" + id), record(item, "pot", "south-of-" + id))));
  }

  static GenericRecord customer(String name) {
    return record(CUSTOMER, name, "tier-of-" + name);
  }

  /** The order as the newest consumer reads it. */
  static GenericRecord newest(Object order) {
    return as(NEWEST_ORDER, order);
  }
}
