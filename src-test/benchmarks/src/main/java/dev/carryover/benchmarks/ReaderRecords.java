package dev.carryover.benchmarks;

import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The workloads' reader schemas as Java records. */
final class ReaderRecords {
  private ReaderRecords() {}

  /** A record that can be rebuilt with another value in its first field. */
  interface Renamable {
    Object renamed(String name);
  }

  record Person(
      String userName, @Nullable Long favoriteNumber, List<String> interests, UnknownFields unknown)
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
      String id,
      long customerId,
      Status status,
      long createdAt,
      Address shipTo,
      List<Item> items,
      Map<String, String> tags,
      @Nullable String coupon,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Order renamed(String name) {
      return new Order(name, customerId, status, createdAt, shipTo, items, tags, coupon, unknown);
    }
  }

  record Address(
      String street, String city, String postcode, String country, UnknownFields unknown) {}

  record Item(String sku, int quantity, long priceCents, UnknownFields unknown) {}

  record Click(
      String id,
      long timestamp,
      String kind,
      @Nullable String attr16,
      @Nullable Long attr57,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Click renamed(String name) {
      return new Click(name, timestamp, kind, attr16, attr57, unknown);
    }
  }

  record Telemetry(
      String deviceId,
      long startedAt,
      List<Double> samples,
      List<Long> offsets,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Telemetry renamed(String name) {
      return new Telemetry(name, startedAt, samples, offsets, unknown);
    }
  }
}
