package dev.carryover.integration.faults;

import checkout.Account;
import checkout.Order;
import java.util.ArrayList;
import java.util.Objects;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * Counts each account's orders in a store, and writes the count into the order's status. An account
 * also keeps its 1st, 2nd, 4th, 8th... order, so that one stored value holds many versions. The
 * classes are generated from the oldest version, and enhanced.
 */
final class OrderCounter extends ContextualFixedKeyProcessor<String, Order, Order> {
  static final String STORE = "accounts";

  private KeyValueStore<String, Account> accounts;

  static Topology topology(String from, String to, Serde<Order> orders, Serde<Account> accounts) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(
        Stores.keyValueStoreBuilder(
                Stores.persistentKeyValueStore(STORE), Serdes.String(), accounts)
            .withCachingEnabled());
    builder.stream(from, Consumed.with(Serdes.String(), orders))
        .processValues(OrderCounter::new, STORE)
        .to(to, Produced.with(Serdes.String(), orders));
    return builder.build();
  }

  @Override
  public void init(FixedKeyProcessorContext<String, Order> context) {
    super.init(context);
    accounts = context.getStateStore(STORE);
    System.out.println("Running task " + context.taskId());
  }

  @Override
  public void process(FixedKeyRecord<String, Order> record) {
    String key = "" + Integer.parseInt(record.key()) % Orders.ACCOUNTS;
    Account account =
        Objects.requireNonNullElse(accounts.get(key), new Account(0, new ArrayList<>()));
    account.setCount(account.getCount() + 1);
    if (Integer.bitCount(account.getCount()) == 1) {
      account.getSamples().add(record.value());
    }
    accounts.put(key, account);
    Order counted = Order.newBuilder(record.value()).setStatus("#" + account.getCount()).build();
    context().forward(record.withValue(counted));
  }
}
