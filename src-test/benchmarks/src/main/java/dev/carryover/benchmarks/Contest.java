package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.Feed.Message;
import dev.carryover.registry.Compatibility;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serde;

/**
 * One job, as Carryover does it and as Apache Avro does. Unless told otherwise, the job is to
 * republish with the first field replaced, and the peer does it with a generic record.
 */
final class Contest implements Rivals {
  /** A codec, and what its application does between reading and writing. */
  record Service(Codec codec, UnaryOperator<Object> change) {
    Service(Codec codec) {
      this(codec, Contender::renamed);
    }

    Service(Serde<?> serde) {
      this(new Kafka(serde));
    }

    @SuppressWarnings("unchecked") // It is given only the serde's values.
    <T> Service(Serde<T> serde, UnaryOperator<T> change) {
      this(new Kafka(serde), (UnaryOperator<Object>) change);
    }

    Object changed(byte[] payload) {
      return change.apply(codec.decode(payload));
    }
  }

  private final IntFunction<Feed> feed;
  private final Function<Topic, Service> carryover;
  private UnaryOperator<Object> effect = Contender::renamed;
  private Function<Schema, Service> peer = w -> new Service(Apache.generic(w, w), effect);
  private boolean encodeOnly;

  private Contest(IntFunction<Feed> feed, Function<Topic, Service> carryover) {
    this.feed = feed;
    this.carryover = carryover;
  }

  static Contest of(Schema writer, Function<Topic, Service> carryover) {
    return of(List.of(writer), carryover);
  }

  static Contest of(List<Schema> writers, Function<Topic, Service> carryover) {
    return of(records -> Feed.of(writers, records), carryover);
  }

  /** With one serde for all the writers. */
  static Contest of(IntFunction<Feed> feed, Function<Topic, Service> carryover) {
    return new Contest(feed, carryover);
  }

  /** Says what the job does to a generic record, by which both sides are checked. */
  Contest effect(UnaryOperator<Object> effect) {
    this.effect = effect;
    return this;
  }

  Contest peer(Function<Schema, Service> peer) {
    this.peer = peer;
    return this;
  }

  /** Times only the writing. Carryover's service must decode to values that carry nothing. */
  Contest encodeOnly() {
    encodeOnly = true;
    return this;
  }

  /** The peer is handed each message's own reader and writer, and looks nothing up. */
  @Override
  public Task apache(int records) {
    Feed input = feed.apply(records);
    return task(
        input,
        input.writers().stream().map(peer).toList(),
        Message::body,
        UnaryOperator.identity());
  }

  @Override
  public Task carryover(int records) {
    Feed input = feed.apply(records);
    Topic topic = new Topic();
    topic.registry.setCompatibility(Compatibility.FORWARD);
    List<Integer> ids =
        input.writers().stream().map(w -> topic.register(w.getFullName(), w.toString())).toList();
    return task(
        input,
        Collections.nCopies(ids.size(), carryover.apply(topic)),
        message -> Data.framed(ids.get(message.writer()), message.body()),
        Topic::body);
  }

  private Task task(
      Feed input,
      List<Service> services,
      Function<Message, byte[]> payload,
      UnaryOperator<byte[]> body) {
    List<Message> messages = input.messages();
    List<Supplier<byte[]>> steps =
        messages.stream().map(m -> step(services.get(m.writer()), payload.apply(m))).toList();
    IntFunction<Apache> oracle =
        i -> {
          Schema writer = input.writers().get(messages.get(i).writer());
          return Apache.generic(writer, writer);
        };
    return Task.of(steps, Supplier::get)
        .checked(
            i -> oracle.apply(i).decode(body.apply(steps.get(i).get())),
            i -> effect.apply(oracle.apply(i).decode(messages.get(i).body())));
  }

  private Supplier<byte[]> step(Service service, byte[] payload) {
    if (encodeOnly) {
      Object value = service.changed(payload);
      return () -> service.codec().encode(value);
    }
    return () -> service.codec().encode(service.changed(payload));
  }
}
