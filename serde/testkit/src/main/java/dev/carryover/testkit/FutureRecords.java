package dev.carryover.testkit;

import static dev.carryover.registry.SchemaRegistry.URL_CONFIG;
import static java.util.Objects.requireNonNull;

import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverSerializer;
import dev.carryover.TypeOf;
import dev.carryover.testkit.Future.Symbol;
import dev.carryover.testkit.SampleType.StandIn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.jspecify.annotations.Nullable;

/**
 * A sample as next year's producer might write it, with a new field in every record and a new
 * symbol in every enum. The assertions run such records through your code, and throw {@link
 * AssertionError} with the path of whatever did not come out, or came out on another record.
 * Immutable.
 *
 * <pre>{@code
 * Map<String, String> config = Map.of("schema.registry.url", "mock://orders");
 * Serde<Order> orders = CarryoverSerde.of(Order.class, config);
 *
 * FutureRecords.of(sampleOrder, config).assertCarriedBy(orders, Checker::check);
 * }</pre>
 */
public final class FutureRecords {
  private static final AtomicInteger RUNS = new AtomicInteger();

  private final Trial.Plan plan;
  private final List<String> ignored;
  private final Function<String, byte @Nullable []> keyForTopic;

  private FutureRecords(
      Trial.Plan plan, List<String> ignored, Function<String, byte @Nullable []> keyForTopic) {
    this.plan = plan;
    this.ignored = ignored;
    this.keyForTopic = keyForTopic;
  }

  /**
   * Makes the records.
   *
   * @param sample a value of the type that your code reads, with something in each nested record,
   *     list and map
   * @param config the configuration of your serdes, whose registry must be a {@code mock://} one
   */
  public static FutureRecords of(Object sample, Map<String, ?> config) {
    String url = String.valueOf(config.get(URL_CONFIG));
    if (!url.startsWith("mock://")) {
      throw new IllegalArgumentException(
          URL_CONFIG + " must start with mock://, so that made-up schemas reach no real registry");
    }
    // Confluent's keys could pin another schema than the sample's own.
    Map<String, Object> own = new HashMap<>(config);
    own.keySet().removeIf(key -> !key.equals(URL_CONFIG) && !key.startsWith("carryover."));
    try (var serializer = new CarryoverSerializer<Object>();
        var messages = new Messages(own)) {
      serializer.configure(own, false);
      byte[] present = requireNonNull(serializer.serialize(null, sample), "sample");
      var future = new Future(messages.read(present), messages);
      if (future.fields.isEmpty()) {
        throw new IllegalArgumentException("The sample holds no record that could gain a field");
      }
      var type = new SampleType(sample, own, future, messages);
      Map<Symbol, StandIn> standIns = new LinkedHashMap<>();
      future.symbols.forEach(symbol -> standIns.put(symbol, type.standInFor(symbol)));
      var plan = new Trial.Plan(future, own, type.droppedFields(), standIns);
      return new FutureRecords(plan, List.of(), topic -> null);
    }
  }

  /** The same for a sample of a generic type, such as {@code new TypeOf<Envelope<Order>>() {}}. */
  public static FutureRecords of(Object sample, TypeOf<?> type, Map<String, ?> config) {
    Map<String, Object> typed = new HashMap<>(config);
    typed.put(CarryoverConfig.VALUE_TYPE, type.getClass());
    return of(sample, typed);
  }

  /**
   * Accepts whatever happens at or below these paths, for code that removes, replaces or moves it
   * on purpose. {@code items} stands for every element, and {@code items[1]} for one.
   *
   * @throws IllegalArgumentException if nothing is checked at such a path
   */
  public FutureRecords ignoring(String... paths) {
    Future future = plan.future();
    List<String> checked = new ArrayList<>(future.fields);
    future.symbols.forEach(symbol -> checked.add(symbol.path()));
    checked.addAll(future.gaps);
    for (String path : paths) {
      if (checked.stream().noneMatch(each -> isWithin(each, path))) {
        throw new IllegalArgumentException(
            "Nothing is checked at \"%s\". The paths are %s".formatted(path, checked));
      }
    }
    List<String> all = Stream.concat(ignored.stream(), Stream.of(paths)).toList();
    return new FutureRecords(plan, all, keyForTopic);
  }

  /** Gives the records a key in a topology, as joins and aggregations need. The default is null. */
  public <K> FutureRecords withKey(K key, Serializer<K> serializer) {
    return new FutureRecords(plan, ignored, topic -> serializer.serialize(topic, key));
  }

  /** Reads each record with the serde, applies the function, and writes the result with it. */
  public <T> void assertCarriedBy(
      Serde<T> serde, Function<? super T, ? extends @Nullable T> function) {
    assertCarriedBy(serde, function, serde);
  }

  /** The same for a function to another type. */
  public <T, R> void assertCarriedBy(
      Serde<T> input, Function<? super T, ? extends @Nullable R> function, Serde<R> output) {
    // A new topic has a new subject, which earlier assertions on other types have not shaped.
    String topic = "future-records-" + RUNS.incrementAndGet();
    run(
        bytes -> {
          Headers headers = new ProducerRecord<>(topic, bytes).headers();
          R result = function.apply(input.deserializer().deserialize(topic, headers, bytes));
          byte[] written = output.serializer().serialize(topic, headers, result);
          return List.of(new ProducerRecord<>(topic, null, (byte[]) null, written, headers));
        });
  }

  /**
   * Pipes each record into one topic and reads what follows on another, whose earlier records are
   * discarded. Fill the tables that the topology joins first.
   */
  public void assertCarriedThrough(
      TopologyTestDriver driver, String inputTopic, String outputTopic) {
    var input =
        driver.createInputTopic(inputTopic, new ByteArraySerializer(), new ByteArraySerializer());
    var output =
        driver.createOutputTopic(
            outputTopic, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    run(
        bytes -> {
          output.readRecordsToList();
          input.pipeInput(keyForTopic.apply(inputTopic), bytes);
          return output.readRecordsToList().stream()
              .map(r -> new ProducerRecord<>(outputTopic, null, r.key(), r.value(), r.headers()))
              .toList();
        });
  }

  private void run(Trial.Code code) {
    Trial.run(plan, path -> ignored.stream().anyMatch(i -> isWithin(path, i)), code);
  }

  private static boolean isWithin(String path, String outer) {
    return Stream.of(path, Position.withoutIndexes(path))
        .anyMatch(p -> p.equals(outer) || (!outer.isEmpty() && Position.isBelow(p, outer)));
  }
}
