package dev.carryover.examples.database;

import dev.carryover.CarryoverCodec;
import dev.carryover.UnknownFields;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An old and a new release of a service take turns to update the same rows. */
public final class Database implements Example {
  private static final List<String> EXPECTED =
      List.of("SHIPPED  Bergen  null      SPRING", "SHIPPED  Bergen  4711      SPRING");

  @Override
  public String name() {
    return "database";
  }

  @Override
  public boolean needsBroker() {
    return false;
  }

  @Override
  public Report run(Sandbox sandbox) {
    return run("jdbc:h2:mem:", sandbox);
  }

  Report run(String url, Sandbox sandbox) {
    Map<String, Object> dropping = new HashMap<>(sandbox.config());
    dropping.put("carryover.unknown.fields", "drop");
    List<String> carried = takeTurns(url, sandbox.name("orders"), sandbox.config());
    List<String> dropped = takeTurns(url, sandbox.name("orders"), dropping);

    StringBuilder text =
        new StringBuilder(
            """
            The old release inserts row 1, and the new one row 2, with a door code. In both rows the old
            release ships, the new one adds a coupon, and the old one changes the city.

                 With Carryover                       With a codec that drops
            Row  status   city    doorCode  coupon    status   city    doorCode  coupon
            """);
    List<String> faults = new ArrayList<>();
    for (int i = 0; i < EXPECTED.size(); i++) {
      text.append("%-4d %-36s %s\n".formatted(i + 1, carried.get(i), dropped.get(i)));
      if (!carried.get(i).equals(EXPECTED.get(i))) {
        faults.add("row " + (i + 1));
      }
    }
    return new Report(text.toString(), faults);
  }

  /** The rows as the new release sees them in the end. */
  private static List<String> takeTurns(String url, String subject, Map<String, Object> config) {
    try (Connection database = DriverManager.getConnection(url);
        Statement statement = database.createStatement();
        var oldCodec = CarryoverCodec.of(OldRelease.Order.class, subject, config);
        var newCodec = CarryoverCodec.of(NewRelease.Order.class, subject, config)) {
      statement.execute(
          "CREATE LOCAL TEMPORARY TABLE orders (id INT PRIMARY KEY, body BYTEA NOT NULL)");
      database.setAutoCommit(false);
      var older = new OrderTable<>(database, oldCodec);
      var newer = new OrderTable<>(database, newCodec);
      UnknownFields none = UnknownFields.none();
      older.insert(1, new OldRelease.Order("NEW", new OldRelease.Address("Oslo", none), none));
      newer.insert(
          2, new NewRelease.Order("NEW", new NewRelease.Address("Oslo", "4711", none), null, none));

      List<String> rows = new ArrayList<>();
      for (int id = 1; id <= EXPECTED.size(); id++) {
        older.update(id, OldRelease::ship);
        newer.update(id, NewRelease::addCoupon);
        older.update(id, OldRelease::redirect);
        NewRelease.Order order = newer.lock(id);
        rows.add(
            "%-8s %-7s %-9s %s"
                .formatted(
                    order.status(),
                    order.address().city(),
                    order.address().doorCode(),
                    order.coupon()));
      }
      database.commit();
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException("The database failed", e);
    }
  }
}
