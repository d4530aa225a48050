package dev.carryover.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.broker.LocalBroker;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

/** The application as its properties configure it, with a real broker and registry server. */
@Timeout(120)
class OrderCheckerIT {
  private static final Map<String, String> STORE = Map.of("schema.registry.url", "mock://spring");

  private static LocalBroker broker;
  private static RegistryServer server;
  private static ConfigurableApplicationContext application;

  @SchemaName("shop.Order")
  record Version2(String id, String status, @Nullable String coupon) {}

  @SchemaName("shop.Order")
  record Version3(String id, String status, @Nullable String coupon, @Nullable String note) {}

  /** A second listener, whose results can never be written. */
  record Breaker(KafkaTemplate<String, Order> template) {
    @KafkaListener(topics = "fragile", groupId = "breaker")
    void spoil(Order order) {
      template.send("checked-orders", new Order(order.id(), null, order.unknown())).join();
    }
  }

  @BeforeAll
  static void start() {
    broker = LocalBroker.start();
    broker.createTopics("orders", "checked-orders", "orders-dlt", "fragile", "fragile-dlt");
    server = serve(0);
    application =
        new SpringApplication(OrderChecker.class, Breaker.class)
            .run(
                "--spring.main.banner-mode=off",
                "--logging.level.root=off",
                "--spring.kafka.bootstrap-servers=" + broker.bootstrapServers(),
                "--spring.kafka.properties.schema.registry.url=" + server.url(),
                "--spring.kafka.properties.schema.registry.max.retries=0");
  }

  @AfterAll
  static void stop() {
    application.close();
    server.close();
    broker.close();
  }

  @Test
  void badRecordBecomesADeadLetterAndTheNextKeepsItsUnknownField() throws Exception {
    byte[] garbage = "hello".getBytes(UTF_8);
    send("bad", garbage);
    send("bad", null);
    awaitCommitted(send("bad", bytes(new Version2("a", "NEW", "SPRING"))));

    assertThat(results("bad")).containsExactly(null, new Version3("a", "CHECKED", "SPRING", null));
    assertThat(records("orders-dlt", "bad"))
        .singleElement()
        .satisfies(
            letter -> {
              assertThat(letter.value()).isEqualTo(garbage);
              assertThat(letter.headers().lastHeader("kafka_dlt-exception-stacktrace").value())
                  .asString(UTF_8)
                  .contains("BadRecordException", "plain text");
            });
  }

  @Test
  void outageHoldsAGoodRecordBackUntilTheRegistryReturns() throws Exception {
    long before = send("outage", bytes(new Version2("before", "NEW", "A")));
    awaitCommitted(before);
    server.close();
    double errors = registryErrors();

    send("outage", bytes(new Version3("during", "NEW", "B", "fragile")));
    long after = send("outage", bytes(new Version2("after", "NEW", "C")));
    while (registryErrors() < errors + 3 && committed() == before) {
      Thread.sleep(100);
    }
    long committedInOutage = committed();
    server = serve(server.port());
    awaitCommitted(after);

    assertThat(committedInOutage).isEqualTo(before);
    assertThat(records("orders-dlt", "outage")).isEmpty();
    assertThat(results("outage"))
        .containsExactly(
            new Version3("before", "CHECKED", "A", null),
            new Version3("during", "CHECKED", "B", "fragile"),
            new Version3("after", "CHECKED", "C", null));
  }

  @Test
  void inputOfAnUnwritableResultBecomesADeadLetter() throws Exception {
    byte[] input = bytes(new Version2("a", "NEW", "SPRING"));
    send("fragile", "unwritable", input);

    while (records("fragile-dlt", "unwritable").isEmpty()) {
      Thread.sleep(100);
    }
    assertThat(records("fragile-dlt", "unwritable").get(0).value()).isEqualTo(input);
  }

  private static RegistryServer serve(int port) {
    return RegistryServer.builder(SchemaRegistry.open(STORE)).port(port).start();
  }

  private static double registryErrors() {
    return CarryoverSerde.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals("registry-errors-total"))
        .mapToDouble(metric -> (Double) metric.metricValue())
        .sum();
  }

  private static byte[] bytes(Object order) {
    try (var serde = CarryoverSerde.of(Object.class, STORE)) {
      return serde.serializer().serialize("orders", order);
    }
  }

  /** Returns the offset that the group commits once it is done with this record. */
  private static long send(String key, byte[] value) throws Exception {
    return send("orders", key, value);
  }

  private static long send(String topic, String key, byte[] value) throws Exception {
    try (var producer =
        new KafkaProducer<>(client(), new StringSerializer(), new ByteArraySerializer())) {
      return producer.send(new ProducerRecord<>(topic, key, value)).get().offset() + 1;
    }
  }

  private static void awaitCommitted(long offset) throws Exception {
    while (committed() < offset) {
      Thread.sleep(100);
    }
  }

  private static long committed() throws Exception {
    try (Admin admin = Admin.create(client())) {
      var offsets = admin.listConsumerGroupOffsets("order-checker").partitionsToOffsetAndMetadata();
      var offset = offsets.get().get(new TopicPartition("orders", 0));
      return offset == null ? 0 : offset.offset();
    }
  }

  private static List<Version3> results(String key) {
    try (var serde = CarryoverSerde.dropping(Version3.class, STORE)) {
      return records("checked-orders", key).stream()
          .map(record -> serde.deserializer().deserialize(record.topic(), record.value()))
          .toList();
    }
  }

  private static List<ConsumerRecord<String, byte[]>> records(String topic, String key) {
    var partition = new TopicPartition(topic, 0);
    try (var consumer =
        new KafkaConsumer<>(client(), new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      List<ConsumerRecord<String, byte[]>> all = new ArrayList<>();
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(all::add);
      }
      return all.stream().filter(record -> record.key().equals(key)).toList();
    }
  }

  private static Map<String, Object> client() {
    return Map.of("bootstrap.servers", broker.bootstrapServers(), "fetch.max.wait.ms", 20);
  }
}
