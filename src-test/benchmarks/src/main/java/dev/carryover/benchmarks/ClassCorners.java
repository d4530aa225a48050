package dev.carryover.benchmarks;

import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.benchmarks.Contest.Service;
import dev.carryover.benchmarks.ReaderRecords.Status;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * An order in each kind of class that people write by hand. The peer is Avro's reflect reader and
 * writer, which lose nothing only with classes that have all of the writer's fields.
 */
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // The codecs fill and read the fields.
final class ClassCorners {
  private static final Schema WRITER = Workload.ORDER.writer();

  static class Order {
    String id;
    long customerId;
    Status status;
    long createdAt;
    Address shipTo;
    List<Item> items;
    Map<String, String> tags;
    @Nullable String coupon;
    UnknownFields unknown;
  }

  static class Address {
    String street;
    String city;
    String postcode;
    String country;
    UnknownFields unknown;
  }

  static class Item {
    String sku;
    int quantity;
    long priceCents;
    UnknownFields unknown;
  }

  static class WholeOrder {
    String id;
    long customerId;
    Status status;
    @Nullable String giftNote;
    long createdAt;
    WholeAddress shipTo;
    List<WholeItem> items;
    Map<String, String> tags;
    @Nullable String coupon;
    float riskScore;
    List<String> channels;
  }

  static class WholeAddress {
    String street;
    String city;
    String postcode;
    @Nullable String doorCode;
    String country;
  }

  static class WholeItem {
    String sku;
    int quantity;
    @Nullable String warehouse;
    long priceCents;
    double taxRate;
  }

  private ClassCorners() {}

  static Contest javaRecord() {
    return besideReflect(topic -> new Service(topic.carrying(ReaderRecords.Order.class)));
  }

  static Contest plainClass() {
    return besideReflect(
        topic ->
            new Service(
                CarryoverSerde.of(
                    Order.class, topic.config(Map.of(CarryoverConfig.FORMAT, "avro"))),
                order -> {
                  order.id = Contender.NEW_NAME;
                  return order;
                }));
  }

  @SuppressWarnings("unchecked") // The class says so.
  static Contest kotlinClass() {
    Class<?> type =
        Objects.requireNonNull(
            Class.forName(ClassCorners.class.getModule(), "dev.carryover.benchmarks.kotlin.Order"));
    return besideReflect(
        topic ->
            new Service(
                new Contender.Kafka(topic.carrying(type)),
                order -> ((Function<String, Object>) order).apply(Contender.NEW_NAME)));
  }

  private static Contest besideReflect(Function<Topic, Service> carryover) {
    return Contest.of(WRITER, carryover)
        .peer(
            writer ->
                new Service(
                    Apache.reflect(withClassNames(writer)),
                    order -> {
                      ((WholeOrder) order).id = Contender.NEW_NAME;
                      return order;
                    }));
  }

  /** Avro's reflect reader finds each class by the name of its type. */
  static Schema withClassNames(Schema writer) {
    String text = writer.toString();
    for (Class<?> type :
        List.of(WholeOrder.class, WholeAddress.class, WholeItem.class, Status.class)) {
      String name = type.getSimpleName().replace("Whole", "");
      String className = type.getEnclosingClass().getName() + "." + type.getSimpleName();
      text = text.replace("\"name\":\"" + name + "\"", "\"name\":\"" + className + "\"");
    }
    return new Schema.Parser().parse(text);
  }
}
