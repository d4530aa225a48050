package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BrokerExtension.class)
@Timeout(120)
class BrokerIT {
  @Test
  void groupsAndTransactionsWork(Broker broker) {
    String topic = Broker.uniqueName("transactions");
    broker.createTopics(topic);
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "transactional.id",
            topic,
            "group.id",
            topic,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest");

    try (var out = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      out.initTransactions();
      out.beginTransaction();
      var unused = out.send(new ProducerRecord<>(topic, "aborted"));
      out.flush();
      out.abortTransaction();
      out.beginTransaction();
      unused = out.send(new ProducerRecord<>(topic, "committed"));
      out.commitTransaction();
    }

    List<String> seen = new ArrayList<>();
    try (var in = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      in.subscribe(List.of(topic));
      while (seen.isEmpty()) {
        in.poll(Duration.ofMillis(100)).forEach(record -> seen.add(record.value()));
      }
    }
    assertThat(seen).containsExactly("committed");
  }
}
