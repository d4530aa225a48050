package dev.carryover.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.server.RegistryServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Thrift through a broker, with its schemas in the registry's topic behind Carryover's server. */
@ExtendWith(BrokerExtension.class)
@Timeout(120)
class ThriftIT {
  record Order(@Tag(1) int qty, UnknownFields unknown) {}

  private static final SchemaText TYPES = new SchemaText("THRIFT", "typedef string Coupon");

  private final Broker broker;

  ThriftIT(Broker broker) {
    this.broker = broker;
  }

  @Test
  void changedRecordKeepsItsUnknownFieldAndItsSchema() throws Exception {
    String in = Broker.uniqueName("thrift-in");
    String out = Broker.uniqueName("thrift-out");
    broker.createTopics(in, out);
    Map<String, Object> inTopic =
        Map.of(
            "schema.registry.url",
            "kafka:" + Broker.uniqueName("schemas"),
            "bootstrap.servers",
            broker.bootstrapServers());
    try (var store = SchemaRegistry.open(inTopic);
        var server = RegistryServer.builder(store).port(0).start();
        var client = SchemaRegistry.open(Map.of("schema.registry.url", server.url()));
        var serde = CarryoverSerde.of(Order.class, Map.of("schema.registry.url", server.url()))) {
      client.register("types", TYPES);
      SchemaText schema = order("2: types.Coupon coupon");
      int id = client.register(in + "-value", schema);

      send(in, new ByteArraySerializer(), record(id, 1));
      Order order = receive(in, serde.deserializer());
      send(out, serde.serializer(), new Order(order.qty() + 1, order.unknown()));

      assertThat(receive(out, new ByteArrayDeserializer())).isEqualTo(record(id, 2));
      assertThat(store.latest(out + "-value").orElseThrow().schema()).isEqualTo(schema);
      assertThatThrownBy(() -> client.register(in + "-value", order("2: i64 coupon")))
          .isInstanceOf(SchemaRefusedException.class)
          .hasMessageContaining("cannot be read as i64");
    }
  }

  /** Confluent's client and Kafka UI fail on a whole list for one type that they don't know. */
  @ParameterizedTest
  @ValueSource(strings = {"/subjects", "/schemas", "/schemas/types"})
  void theServerListsThriftOnlyOnRequest(String path) throws Exception {
    String scope = "mock://" + Broker.uniqueName("lists");
    try (var store = SchemaRegistry.open(Map.of("schema.registry.url", scope));
        var server = RegistryServer.builder(store).port(0).start()) {
      store.register("THRIFT-value", TYPES);
      store.register("AVRO-value", AvroTexts.order());

      assertThat(get(server.url() + path)).contains("AVRO").doesNotContain("THRIFT");
      assertThat(get(server.url() + path + "?allTypes=true")).contains("AVRO", "THRIFT");
    }
  }

  private static String get(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static SchemaText order(String field) {
    return new SchemaText(
        "THRIFT",
        "include \"types.thrift\" struct Order { 1: i32 qty, " + field + " }",
        List.of(new Reference("types.thrift", "types", 1)));
  }

  /** The body is libthrift's. */
  private static byte[] record(int id, int qty) throws TException {
    TMemoryBuffer bytes = new TMemoryBuffer(32);
    bytes.write(ByteBuffer.allocate(7).putInt(1, id).put(5, (byte) 0x11).array());
    TProtocol out = new TCompactProtocol(bytes);
    out.writeStructBegin(new TStruct());
    out.writeFieldBegin(new TField("qty", TType.I32, (short) 1));
    out.writeI32(qty);
    out.writeFieldBegin(new TField("coupon", TType.STRING, (short) 2));
    out.writeString("X");
    out.writeFieldStop();
    return Arrays.copyOf(bytes.getArray(), bytes.length());
  }

  private <T> void send(String topic, Serializer<T> serializer, T value) throws Exception {
    try (var producer = new KafkaProducer<>(connection(), new ByteArraySerializer(), serializer)) {
      producer.send(new ProducerRecord<>(topic, value)).get();
    }
  }

  private <T> T receive(String topic, Deserializer<T> deserializer) {
    List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
    try (var consumer =
        new KafkaConsumer<>(connection(), new ByteArrayDeserializer(), deserializer)) {
      consumer.assign(partition);
      consumer.seekToBeginning(partition);
      ConsumerRecords<byte[], T> records;
      do {
        records = consumer.poll(Duration.ofMillis(100));
      } while (records.isEmpty());
      return records.iterator().next().value();
    }
  }

  private Map<String, Object> connection() {
    return Map.of("bootstrap.servers", broker.bootstrapServers(), "fetch.max.wait.ms", 50);
  }
}
