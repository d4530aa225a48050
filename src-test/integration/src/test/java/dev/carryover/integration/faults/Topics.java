package dev.carryover.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.integration.Broker;
import dev.carryover.integration.streams.Apache;
import dev.carryover.registry.SchemaRegistry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Feeds an application's input, and judges its output with no help from Carryover's serdes. */
final class Topics implements AutoCloseable {
  private final Broker broker;
  private final String application;
  private final SchemaRegistry registry;
  private final Orders orders;
  private final Admin admin;
  private final Map<Integer, Schema> schemas = new HashMap<>();

  Topics(Broker broker, String application, SchemaRegistry registry) {
    this.broker = broker;
    this.application = application;
    this.registry = registry;
    orders = new Orders(registry, application + Orders.INPUT + "-value");
    broker.createTopics(
        Orders.PARTITIONS,
        application + Orders.INPUT,
        application + Orders.OUTPUT,
        application + Orders.DEAD_LETTERS);
    admin = broker.admin();
  }

  void sendBatch(int size) {
    int first = orders.count();
    orders.addBatch(size);
    // One request at a time: a partition that is just getting its leader may refuse only the first.
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "max.in.flight.requests.per.connection",
            1,
            "batch.size",
            500_000);
    String topic = application + Orders.INPUT;
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer())) {
      for (int n = first; n < orders.count(); n++) {
        var unused =
            producer.send(
                new ProducerRecord<>(topic, n % Orders.PARTITIONS, "" + n, orders.bytes(n)));
      }
    }
  }

  /** How many of the records that were sent lie beyond the application's committed offsets. */
  long lag() throws ExecutionException, InterruptedException {
    var offsets = admin.listConsumerGroupOffsets(application).partitionsToOffsetAndMetadata().get();
    return orders.count() - offsets.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
  }

  /** The transactional ids that have one. */
  List<String> openTransactions() throws ExecutionException, InterruptedException {
    return admin.listTransactions().all().get().stream()
        .filter(each -> each.state() == TransactionState.ONGOING)
        .map(TransactionListing::transactionalId)
        .filter(id -> id.startsWith(application + "-"))
        .toList();
  }

  /** Does at once what the broker would do to a dead instance after its timeouts. */
  void giveUpOn(String instance, String processId) throws ExecutionException, InterruptedException {
    List<String> open = openTransactions().stream().filter(id -> id.contains(processId)).toList();
    assertThat(open).as("the dead instance's open transactions").hasSize(1);
    admin.fenceProducers(open).all().get();
    var member = List.of(new MemberToRemove(instance + "-1")); // Streams adds the thread's number.
    admin
        .removeMembersFromConsumerGroup(
            application, new RemoveMembersFromConsumerGroupOptions(member))
        .all()
        .get();
  }

  /** Results and dead letters, with those of aborted transactions. */
  int written() {
    return read(Orders.OUTPUT, "read_uncommitted", (number, value) -> {})
        + read(Orders.DEAD_LETTERS, "read_uncommitted", (number, value) -> {});
  }

  /** Returns how many results and dead letters are committed. */
  int assertEverythingArrived() {
    BitSet arrived = new BitSet();
    int[] counts = orders.runningCounts();
    int results =
        read(
            Orders.OUTPUT,
            "read_committed",
            (number, value) -> {
              assertThat(orders.isCorrupt(number)).as("corrupt record %d passed", number).isFalse();
              assertThat(arrived.get(number)).as("order %d arrived twice", number).isFalse();
              GenericRecord expected = orders.order(number, "#" + counts[number]);
              assertThat(decode(value, expected.getSchema()))
                  .as("every field of order %d", number)
                  .isEqualTo(expected);
              arrived.set(number);
            });
    int letters =
        read(
            Orders.DEAD_LETTERS,
            "read_committed",
            (number, value) -> {
              assertThat(orders.isCorrupt(number)).as("dead letter %d is corrupt", number).isTrue();
              assertThat(arrived.get(number)).as("dead letter %d came twice", number).isFalse();
              assertThat(value).as("dead letter %d", number).isEqualTo(orders.bytes(number));
              arrived.set(number);
            });
    assertThat(arrived.nextClearBit(0)).as("the first missing record").isEqualTo(orders.count());
    System.out.printf(
        "%,d records: %,d results, %,d dead letters%n", orders.count(), results, letters);
    return results + letters;
  }

  /** Each account in the store's changelog has the right count, and its orders are whole. */
  void assertStateIsRight() {
    Map<Integer, byte[]> stored = new HashMap<>();
    read("-" + OrderCounter.STORE + "-changelog", "read_committed", stored::put);
    assertThat(stored).hasSize(Orders.ACCOUNTS);
    Schema account = orders.wholeAccount();
    Schema newest = account.getField("samples").schema().getElementType();
    stored.forEach(
        (key, value) -> {
          int count = 0;
          List<GenericRecord> samples = new ArrayList<>();
          for (int number = key; number < orders.count(); number += Orders.ACCOUNTS) {
            if (!orders.isCorrupt(number) && Integer.bitCount(++count) == 1) {
              samples.add(Apache.as(newest, orders.order(number, "NEW")));
            }
          }
          assertThat(decode(value, account))
              .as("every field of account %d", key)
              .isEqualTo(Apache.record(account, count, samples));
        });
  }

  private GenericRecord decode(byte[] value, Schema reader) {
    assertThat(value[0]).as("the magic byte").isZero();
    Schema writer =
        schemas.computeIfAbsent(
            ByteBuffer.wrap(value).getInt(1),
            id -> new Schema.Parser().parse(registry.schema(id).orElseThrow().text()));
    return Apache.decode(writer, reader, Arrays.copyOfRange(value, 5, value.length));
  }

  /** Reads to the very end, which for committed records means waiting out open transactions. */
  private int read(String suffix, String isolation, BiConsumer<Integer, byte[]> action) {
    List<TopicPartition> partitions =
        IntStream.range(0, Orders.PARTITIONS)
            .mapToObj(partition -> new TopicPartition(application + suffix, partition))
            .toList();
    int count = 0;
    try (var everything = consumer("read_uncommitted");
        var consumer = consumer(isolation)) {
      Map<TopicPartition, Long> ends = everything.endOffsets(partitions);
      consumer.assign(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        for (var record : consumer.poll(Duration.ofMillis(50))) {
          action.accept(Integer.valueOf(record.key()), record.value());
          count++;
        }
      }
    }
    return count;
  }

  private KafkaConsumer<String, byte[]> consumer(String isolation) {
    return new KafkaConsumer<>(
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20,
            "isolation.level",
            isolation),
        new StringDeserializer(),
        new ByteArrayDeserializer());
  }

  @Override
  public void close() {
    admin.close();
  }
}
