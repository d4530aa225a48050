package dev.carryover.benchmarks;

import static dev.carryover.benchmarks.Sums.bits;
import static dev.carryover.benchmarks.Sums.entries;
import static dev.carryover.benchmarks.Sums.part;

import example.workload.proto.older.Address;
import example.workload.proto.older.Click;
import example.workload.proto.older.Item;
import example.workload.proto.older.Order;
import example.workload.proto.older.Person;
import example.workload.proto.older.Telemetry;
import java.util.function.ToLongFunction;

/** Reads every field of an older generated message, as {@link RecordReads} does of a record. */
final class ProtobufReads {
  private ProtobufReads() {}

  static ToLongFunction<Object> older(Workload workload) {
    return switch (workload) {
      case PERSON -> value -> read((Person) value);
      case ORDER -> value -> read((Order) value);
      case WIDE -> value -> read((Click) value);
      case TELEMETRY -> value -> read((Telemetry) value);
    };
  }

  private static long read(Person m) {
    long sum = part(m.getUserName()) + m.getFavoriteNumber();
    for (int i = 0; i < m.getInterestsCount(); i++) {
      sum += part(m.getInterests(i));
    }
    return sum;
  }

  private static long read(Order m) {
    long sum = part(m.getId()) + m.getCustomerId() + part(m.getStatus().toString());
    Address to = m.getShipTo();
    sum += part(to.getStreet()) + part(to.getCity()) + part(to.getPostcode());
    sum += part(to.getCountry()) + m.getCreatedAt() + entries(m.getTagsMap());
    for (int i = 0; i < m.getItemsCount(); i++) {
      Item item = m.getItems(i);
      sum += part(item.getSku()) + item.getQuantity() + item.getPriceCents();
    }
    return sum + (m.hasCoupon() ? part(m.getCoupon()) : 0);
  }

  private static long read(Click m) {
    long sum = part(m.getId()) + m.getTimestamp() + part(m.getKind()) + m.getAttr57();
    return sum + (m.hasAttr16() ? part(m.getAttr16()) : 0);
  }

  private static long read(Telemetry m) {
    long sum = part(m.getDeviceId()) + m.getStartedAt();
    for (int i = 0; i < m.getSamplesCount(); i++) {
      sum += bits(m.getSamples(i));
    }
    for (int i = 0; i < m.getOffsetsCount(); i++) {
      sum += m.getOffsets(i);
    }
    return sum;
  }
}
