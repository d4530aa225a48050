package dev.carryover.examples.rollingupgrade;

import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import dev.carryover.examples.rollingupgrade.Orders.Shipped;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Replaces the old release of the {@link Pipeline} under load, and checks every order. */
public final class RollingUpgrade implements Example {
  private final int records;

  public RollingUpgrade(int records) {
    this.records = records;
  }

  @Override
  public String name() {
    return "rolling-upgrade";
  }

  @Override
  public Report run(Sandbox sandbox) {
    sandbox.shareSchemasBetweenProcesses();
    String orders = sandbox.topic("orders", 4);
    String shipped = sandbox.topic("shipped-orders");
    String group = sandbox.name("pipeline");
    int third = records / 3;

    Instance old = launch(sandbox, group, "first", Pipeline.OLD, orders, shipped);
    launch(sandbox, group, "second", Pipeline.NEW, orders, shipped);
    sandbox.awaitGroup(group, "first", "second");
    sandbox.send(orders, batch(0, third));
    sandbox.receive(shipped, Shipped.class, third);

    sandbox.send(orders, batch(third, 2 * third));
    old.kill();
    launch(sandbox, group, "third", Pipeline.NEW, orders, shipped);
    sandbox.awaitGroup(group, "second", "third");

    // These queue up behind whatever is processed again, so a duplicate would arrive before them.
    sandbox.send(orders, batch(2 * third, records));
    return Orders.report(records, sandbox.receive(shipped, Shipped.class, records));
  }

  private static Instance launch(
      Sandbox sandbox, String group, String client, Pipeline release, String from, String to) {
    Map<String, Object> config = new HashMap<>(sandbox.application(group));
    config.put("client.id", client);
    config.put("processing.guarantee", "exactly_once_v2");
    // The group waits this long for a killed instance, and readers for its open transaction.
    config.putIfAbsent("session.timeout.ms", 6_000);
    config.putIfAbsent("transaction.timeout.ms", 6_000);
    config.putIfAbsent("heartbeat.interval.ms", 500);
    Instance instance = new Instance(release, from, to, config);
    sandbox.start(instance::watch, instance::kill);
    return instance;
  }

  private static Map<String, Record> batch(int from, int to) {
    Map<String, Record> orders = new LinkedHashMap<>();
    for (int id = from; id < to; id++) {
      orders.put(String.valueOf(id), Orders.written(id));
    }
    return orders;
  }
}
