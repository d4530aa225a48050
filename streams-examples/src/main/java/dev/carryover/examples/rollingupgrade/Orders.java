package dev.carryover.examples.rollingupgrade;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.carryover.SchemaName;
import dev.carryover.examples.Example.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the producers write, and the check of what arrives. */
final class Orders {
  @SchemaName("Order")
  record Version1(int id) {}

  @SchemaName("Order")
  record Version2(int id, @Nullable String coupon) {}

  @SchemaName("Order")
  record Version3(int id, @Nullable String coupon, @Nullable Address address) {}

  record Address(String city, int doorCode) {}

  /** Every field that a producer or a release writes. */
  @SchemaName("Order")
  record Shipped(
      int id,
      @Nullable String coupon,
      @Nullable Address address,
      String checkedBy,
      String shippedBy,
      @Nullable Integer risk) {}

  private Orders() {}

  /** The versions take turns. */
  static Record written(int id) {
    return switch (id % 3) {
      case 0 -> new Version1(id);
      case 1 -> new Version2(id, coupon(id));
      default -> new Version3(id, coupon(id), address(id));
    };
  }

  static Shipped expected(int id, String checkedBy, String shippedBy) {
    Integer risk = checkedBy.equals(Pipeline.NEW.name()) ? Pipeline.riskOf(id) : null;
    return new Shipped(id, coupon(id), address(id), checkedBy, shippedBy, risk);
  }

  private static @Nullable String coupon(int id) {
    return id % 3 >= 1 ? "coupon-" + id : null;
  }

  private static @Nullable Address address(int id) {
    return id % 3 == 2 ? new Address("city-" + id, id) : null;
  }

  /** Checks that the orders numbered from 0 to {@code sent - 1} each arrived once, and whole. */
  static Report report(int sent, List<Shipped> arrived) {
    long distinct = arrived.stream().map(Shipped::id).distinct().count();
    long damaged =
        arrived.stream()
            .filter(o -> !o.equals(expected(o.id(), o.checkedBy(), o.shippedBy())))
            .count();
    Map<String, Long> routes =
        arrived.stream().collect(groupingBy(Orders::route, TreeMap::new, counting()));
    Map<String, Long> problems =
        new TreeMap<>(
            Map.of(
                "missing", sent - distinct,
                "duplicated", arrived.size() - distinct,
                "with a field lost or changed", damaged));

    var text =
        new StringBuilder(
            """
            An old and a new release of a service share a group, and orders of three versions.
            The old one is killed at work, and a new one takes its place.

            """);
    routes.forEach((route, count) -> text.append(row(route, count)));
    text.append('\n').append(row("sent", sent)).append(row("arrived", arrived.size()));
    List<String> faults = new ArrayList<>();
    problems.forEach(
        (problem, count) -> {
          text.append(row(problem, count));
          if (count != 0) {
            faults.add(count + " orders " + problem);
          }
        });
    return new Report(text.toString(), faults);
  }

  private static String route(Shipped order) {
    return "checked by " + order.checkedBy() + ", shipped by " + order.shippedBy();
  }

  private static String row(String label, long count) {
    return String.format(Locale.ROOT, "  %-34s%,8d\n", label, count);
  }
}
