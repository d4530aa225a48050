package dev.carryover.streams;

import static dev.carryover.streams.Shop.newerOrder;
import static dev.carryover.streams.Shop.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.streams.Shop.NewerOrder;
import dev.carryover.streams.Shop.Order;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.ProductionExceptionHandler.Result;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the handler must stop, and what a dead letter holds. */
class DeadLetterHandlerTest {
  private static final byte[] GARBAGE = "hello".getBytes(UTF_8);

  private final Map<String, Object> registry = Shop.freshRegistry();
  private final Properties config = Shop.application("app", registry);
  private final StreamsBuilder builder = new StreamsBuilder();
  private TopologyTestDriver driver;

  @AfterEach
  void close() {
    if (driver != null) {
      driver.close();
    }
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = " ")
  void stopsAtBadRecordsWithoutADeadLetterTopic(String topic) {
    config.compute("errors.dead.letter.queue.topic.name", (key, old) -> topic);
    orders().mapValues(order -> order.withStatus(null)).to("checked");

    assertStops(() -> pipe(GARBAGE), BadRecordException.class);
    assertStops(() -> pipe(Shop.write(registry, order("a"))), BadRecordException.class);
  }

  @Test
  void stopsWhenTheRegistryRefusesTheOutputSchema() {
    config.put("auto.register.schemas", "false");
    orders().to("checked");

    assertStops(() -> pipe(Shop.write(registry, order("a"))), SchemaRefusedException.class);
  }

  @Test
  void stopsAtASerdeThatWasNeverConfigured() {
    builder.stream("orders", Consumed.with(Serdes.String(), new CarryoverSerde<>())).to("checked");

    assertStops(() -> pipe(Shop.write(registry, order("a"))), ConfigException.class);
  }

  @Test
  void stopsAtAnotherDeserializersFailure() {
    builder.stream("orders", Consumed.with(Serdes.String(), Serdes.Long())).to("checked");

    assertStops(() -> pipe(GARBAGE), SerializationException.class);
  }

  @Test
  void stopsAtAnUnwritableResultThatHasNoInputRecord() {
    orders().process(Ticker::new).to("checked");

    assertStops(
        () -> driver().advanceWallClockTime(Duration.ofSeconds(1)), BadRecordException.class);
  }

  @Test
  void stopsAtASecondSinkSinceStreamsHasFreedTheInputsBytes() {
    var orders = orders();
    orders.to("archive");
    orders.mapValues(order -> order.withStatus(null)).to("checked");

    assertStops(() -> pipe(Shop.write(registry, order("a"))), BadRecordException.class);
  }

  @Test
  void unwritableResultOfAStoreSetsItsInputAside() {
    orders()
        .groupByKey()
        .reduce((older, newer) -> newer, Materialized.as(Stores.inMemoryKeyValueStore("latest")))
        .toStream()
        .mapValues(order -> order.withStatus(null))
        .to("checked");
    byte[] input = Shop.write(registry, order("a"));

    pipe(input);

    assertThat(deadLetters()).extracting(TestRecord::value).containsExactly(input);
  }

  @Test
  void deadLetterOfAnUnwritableResultKeepsTheSchemaHeaderOfItsInput() {
    orders().mapValues(order -> order.withStatus(null)).to("checked");
    Map<String, Object> headerForm = new HashMap<>(registry);
    headerForm.put(
        "value.schema.id.serializer",
        "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");

    try (var serde = CarryoverSerde.of(NewerOrder.class, headerForm)) {
      driver()
          .createInputTopic("orders", new StringSerializer(), serde.serializer())
          .pipeInput("key", newerOrder("a", "NEW"));

      var letter = deadLetters().get(0);
      assertThat(serde.deserializer().deserialize("app-dead", letter.headers(), letter.value()))
          .isEqualTo(newerOrder("a", "NEW"));
    }
  }

  @Test
  void failedSendIsRetriedOrStopsButIsNeverSkipped() {
    var handler = new DeadLetterHandler();
    handler.configure(Map.of("errors.dead.letter.queue.topic.name", "dead"));
    var record = new ProducerRecord<byte[], byte[]>("dead", GARBAGE);

    assertThat(handler.handleError(null, record, new NotEnoughReplicasException("")).result())
        .isEqualTo(Result.RETRY);
    assertThat(handler.handleError(null, record, new RecordTooLargeException()).result())
        .isEqualTo(Result.FAIL);
  }

  private static final class Ticker implements Processor<String, Order, String, Order> {
    @Override
    public void init(ProcessorContext<String, Order> context) {
      context.schedule(
          Duration.ofSeconds(1),
          PunctuationType.WALL_CLOCK_TIME,
          now -> context.forward(new Record<>("key", order("a").withStatus(null), now)));
    }

    @Override
    public void process(Record<String, Order> record) {}
  }

  private KStream<String, Order> orders() {
    return builder.stream("orders");
  }

  private TopologyTestDriver driver() {
    if (driver == null) {
      driver = new TopologyTestDriver(builder.build(), config);
    }
    return driver;
  }

  private void pipe(byte[] value) {
    driver()
        .createInputTopic("orders", new StringSerializer(), new ByteArraySerializer())
        .pipeInput("key", value);
  }

  private List<TestRecord<String, byte[]>> deadLetters() {
    return driver()
        .createOutputTopic("app-dead", new StringDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList();
  }

  private void assertStops(Runnable step, Class<? extends Exception> cause) {
    assertThatThrownBy(step::run).rootCause().isExactlyInstanceOf(cause);
    assertThat(deadLetters()).isEmpty();
  }
}
