package dev.carryover.benchmarks;

import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The workloads' reader schemas as Java records, for Avro and Protobuf alike. */
final class ReaderRecords {
  private ReaderRecords() {}

  /** A record that can be rebuilt with another value in its first field. */
  interface Renamable {
    Object renamed(String name);
  }

  record Person(
      @Tag(1) String userName,
      @Tag(2) @Nullable Long favoriteNumber,
      @Tag(3) List<String> interests,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Person renamed(String name) {
      return new Person(name, favoriteNumber, interests, unknown);
    }
  }

  @Default("UNKNOWN")
  enum Status {
    UNKNOWN,
    NEW,
    PAID,
    SHIPPED
  }

  record Order(
      @Tag(1) String id,
      @Tag(2) long customerId,
      @Tag(3) Status status,
      @Tag(5) long createdAt,
      @Tag(6) Address shipTo,
      @Tag(7) List<Item> items,
      @Tag(8) Map<String, String> tags,
      @Tag(9) @Nullable String coupon,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Order renamed(String name) {
      return new Order(name, customerId, status, createdAt, shipTo, items, tags, coupon, unknown);
    }

    Order without(String path) {
      return new Order(
          id, customerId, status, createdAt, shipTo, items, tags, coupon, unknown.without(path));
    }

    /** With twice the quantity of every item. */
    Order doubled() {
      List<Item> more = new ArrayList<>(items.size());
      for (Item item : items) {
        more.add(new Item(item.sku(), 2 * item.quantity(), item.priceCents(), item.unknown()));
      }
      return new Order(id, customerId, status, createdAt, shipTo, more, tags, coupon, unknown);
    }
  }

  record Address(
      @Tag(1) String street,
      @Tag(2) String city,
      @Tag(3) String postcode,
      @Tag(5) String country,
      UnknownFields unknown) {}

  record Item(
      @Tag(1) String sku, @Tag(2) int quantity, @Tag(4) long priceCents, UnknownFields unknown) {}

  record Click(
      @Tag(1) String id,
      @Tag(2) long timestamp,
      @Tag(3) String kind,
      @Tag(20) @Nullable String attr16,
      @Tag(61) @Nullable Long attr57,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Click renamed(String name) {
      return new Click(name, timestamp, kind, attr16, attr57, unknown);
    }
  }

  record Telemetry(
      @Tag(1) String deviceId,
      @Tag(2) long startedAt,
      @Tag(3) List<Double> samples,
      @Tag(4) List<Long> offsets,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Telemetry renamed(String name) {
      return new Telemetry(name, startedAt, samples, offsets, unknown);
    }
  }
}
