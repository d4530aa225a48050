package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.Feed.Message;
import example.workload.older.Order;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

/**
 * Reads two orders, and writes the first with the items of both, as a {@code reduce} does.
 * Carryover has the older generated class. The peer reads both as generic records of the newest
 * schema, which it must know in order to lose nothing.
 *
 * @param writers the versions that take turns, oldest first
 */
record Merge(List<Schema> writers) implements Rivals {
  @Override
  public Task apache(int records) {
    return task(records, apacheCodecs(), Message::body, UnaryOperator.identity());
  }

  @Override
  public Task carryover(int records) {
    Topic topic = new Topic();
    List<Integer> ids =
        writers.stream().map(writer -> topic.register("in-value", writer.toString())).toList();
    return task(
        records,
        Collections.nCopies(writers.size(), new Kafka(topic.carrying(Order.class))),
        message -> Data.framed(ids.get(message.writer()), message.body()),
        Topic::body);
  }

  private List<Apache> apacheCodecs() {
    Schema newest = writers.get(writers.size() - 1);
    return writers.stream().map(writer -> Apache.generic(writer, newest)).toList();
  }

  private Task task(
      int records,
      List<? extends Codec> codecs,
      Function<Message, byte[]> payload,
      UnaryOperator<byte[]> body) {
    List<Message> messages = Feed.inTurn(writers, records).messages();
    List<byte[]> payloads = messages.stream().map(payload).toList();
    IntFunction<Object> read = i -> codecs.get(messages.get(i).writer()).decode(payloads.get(i));
    Function<Integer, byte[]> step =
        i -> codecs.get(0).encode(merged(read.apply(i), read.apply(i + 1)));

    List<Apache> oracles = apacheCodecs();
    IntFunction<Object> whole =
        i -> oracles.get(messages.get(i).writer()).decode(messages.get(i).body());
    return Task.of(IntStream.range(0, messages.size() - 1).boxed().toList(), step)
        .checked(
            i -> oracles.get(writers.size() - 1).decode(body.apply(step.apply(i))),
            i -> merged(whole.apply(i), whole.apply(i + 1)));
  }

  private static Object merged(Object first, Object second) {
    IndexedRecord order = (IndexedRecord) first;
    int position = OrderCorners.itemsAt(order);
    List<Object> items = new ArrayList<>((List<?>) order.get(position));
    items.addAll((List<?>) ((IndexedRecord) second).get(position));
    order.put(position, items);
    return order;
  }
}
