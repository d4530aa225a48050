package dev.carryover.integration.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.fail;

import dev.carryover.integration.Broker;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/** One test's topics, registry and exactly-once application, on the shared broker. */
final class Cluster implements AutoCloseable {
  static final String SCHEMA_HEADER = "__value_schema_id";

  /** Where a producer names the schema. */
  enum Form {
    PREFIX,
    HEADER
  }

  /** A committed record, as Apache Avro reads it with the schema that its prefix names. */
  record Output(ConsumerRecord<byte[], byte[]> raw, GenericRecord value) {
    String key() {
      return new String(raw.key(), UTF_8);
    }
  }

  final String applicationId = Broker.uniqueName("streams");

  /** For the application and for its explicit serdes. Add to it before building either. */
  final Map<String, Object> config = new HashMap<>();

  final SchemaRegistry registry;

  private final Broker broker;
  private final KafkaProducer<byte[], byte[]> producer;
  private KafkaStreams streams;
  private volatile Throwable failure;

  Cluster(Broker broker, Path stateFolder) {
    this(broker, stateFolder, "mock://");
  }

  Cluster(Broker broker, Path stateFolder, String registryScheme) {
    this.broker = broker;
    config.put("bootstrap.servers", broker.bootstrapServers());
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    config.put("schema.registry.url", registryScheme + applicationId + "-schemas");
    config.put("application.id", applicationId);
    config.put("state.dir", stateFolder.toString());
    config.put("processing.guarantee", "exactly_once_v2");
    config.put("default.key.serde", Serdes.StringSerde.class);
    registry = SchemaRegistry.open(config);
  }

  String topic(String name) {
    return topic(name, 1);
  }

  String topic(String name, int partitions) {
    String topic = Broker.uniqueName(name);
    broker.createTopics(partitions, topic);
    return topic;
  }

  int register(String subject, Schema schema) {
    return registry.register(subject, new SchemaText("AVRO", schema.toString()));
  }

  /** Registers the record's schema under the subject, and puts its id before the body. */
  byte[] prefixed(String subject, GenericRecord record) {
    byte[] body = Apache.encode(record);
    int id = register(subject, record.getSchema());
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  void send(String topic, Form form, String key, GenericRecord value) {
    if (form == Form.PREFIX) {
      send(topic, key.getBytes(UTF_8), prefixed(topic + "-value", value));
      return;
    }
    UUID guid = registry.guid(register(topic + "-value", value.getSchema())).orElseThrow();
    ByteBuffer header = ByteBuffer.allocate(17).put((byte) 1);
    header.putLong(guid.getMostSignificantBits()).putLong(guid.getLeastSignificantBits());
    var record = new ProducerRecord<>(topic, key.getBytes(UTF_8), Apache.encode(value));
    record.headers().add(SCHEMA_HEADER, header.array());
    send(record);
  }

  void send(String topic, byte[] key, byte[] value) {
    send(new ProducerRecord<>(topic, key, value));
  }

  private void send(ProducerRecord<byte[], byte[]> record) {
    var unused = producer.send(record);
    producer.flush();
  }

  StreamsBuilder builder() {
    return new StreamsBuilder(new TopologyConfig(new StreamsConfig(config)));
  }

  void start(StreamsBuilder builder) {
    Properties properties = new Properties();
    properties.putAll(config);
    failure = null;
    streams = new KafkaStreams(builder.build(properties), properties);
    streams.setUncaughtExceptionHandler(
        e -> {
          failure = e;
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  /** Stops the application and deletes its local state, so that the next start must restore. */
  void stop() {
    if (streams != null) {
      streams.close(CloseOptions.groupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
      streams.cleanUp();
      streams = null;
    }
  }

  /** An interactive query, repeated until the store is open and has the key. */
  Object query(String store, String key) {
    var parameters =
        StoreQueryParameters.fromNameAndType(
            store, QueryableStoreTypes.<String, Object>keyValueStore());
    return await(
        key + " in store " + store,
        () -> {
          try {
            return Optional.ofNullable(streams.store(parameters).get(key));
          } catch (InvalidStateStoreException notYetOpen) {
            return Optional.empty();
          }
        });
  }

  List<Output> receive(String topic, int count) {
    return receive(topic, outputs -> outputs.size() >= count);
  }

  /** Reads the topic from its start until the records so far are enough. */
  List<Output> receive(String topic, Predicate<List<Output>> enough) {
    return receive(topic, record -> new Output(record, decode(record.value())), enough);
  }

  /** For values of any format. */
  List<byte[]> receiveBytes(String topic, int count) {
    return receive(topic, ConsumerRecord::value, values -> values.size() >= count);
  }

  private <T> List<T> receive(
      String topic, Function<ConsumerRecord<byte[], byte[]>, T> read, Predicate<List<T>> enough) {
    Map<String, Object> committed =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20,
            "isolation.level",
            "read_committed");
    var bytes = new ByteArrayDeserializer();
    List<T> outputs = new ArrayList<>();
    try (var consumer = new KafkaConsumer<>(committed, bytes, bytes)) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList());
      return await(
          "records in " + topic,
          () -> {
            consumer.poll(Duration.ofMillis(50)).forEach(record -> outputs.add(read.apply(record)));
            return Optional.of(outputs).filter(enough);
          });
    }
  }

  GenericRecord decode(byte[] payload) {
    if (payload[0] != 0) {
      fail("The payload does not begin with the magic byte");
    }
    String text = registry.schema(ByteBuffer.wrap(payload).getInt(1)).orElseThrow().text();
    Schema schema = new Schema.Parser().parse(text);
    return Apache.decode(schema, schema, Arrays.copyOfRange(payload, 5, payload.length));
  }

  /** Also takes the application out of its group, which it does not leave when it fails. */
  Throwable awaitFailure() throws Exception {
    Throwable cause = await("the application to fail", () -> Optional.ofNullable(failure));
    stop();
    try (Admin admin = broker.admin()) {
      var group = admin.describeConsumerGroups(List.of(applicationId)).all().get();
      if (!group.get(applicationId).members().isEmpty()) {
        var everyone = new RemoveMembersFromConsumerGroupOptions();
        admin.removeMembersFromConsumerGroup(applicationId, everyone).all().get();
      }
    }
    return cause;
  }

  private <T> T await(String what, Supplier<Optional<T>> attempt) {
    Instant deadline = Instant.now().plusSeconds(90);
    while (Instant.now().isBefore(deadline)) {
      Throwable earlier = failure;
      Optional<T> result = attempt.get();
      if (result.isPresent()) {
        return result.get();
      }
      if (earlier != null) {
        return fail("The application failed while the test waited for " + what, earlier);
      }
      try {
        Thread.sleep(20);
      } catch (InterruptedException e) {
        return fail("Interrupted while waiting for " + what, e);
      }
    }
    return fail("Gave up waiting for " + what);
  }

  @Override
  public void close() {
    stop();
    producer.close();
    registry.close();
  }
}
