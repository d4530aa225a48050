package dev.carryover.integration.confluent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The command line on a topic whose id 1 is not the default context's. */
@ExtendWith(BrokerExtension.class)
@Timeout(180)
class ContextCommandsIT extends OnConfluent {
  @TempDir Path folder;

  @Test
  void commandsReadTheWritersSchemaAndRestoreItWhereReadersLook(Broker broker) throws Exception {
    String topic = Broker.uniqueName("linked");
    String copy = Broker.uniqueName("copy");
    broker.createTopics(1, topic, copy);
    register("local-value", AMOUNT_FIRST);
    register(":.eu:" + topic + "-value", FEE_FIRST);
    var bytes = new ByteArraySerializer();
    Map<String, Object> cluster = Map.of("bootstrap.servers", broker.bootstrapServers());
    try (var producer = new KafkaProducer<>(cluster, bytes, bytes)) {
      producer.send(new ProducerRecord<>(topic, nineOne(1))).get();
    }

    assertThat(run(broker, "scan", topic)).contains(":.eu:" + topic + "-value:1");
    assertThat(run(broker, "explain", topic, "0", "0")).containsPattern("fee +9");
    run(broker, "archive", topic, "all.avro");
    run(broker, "restore", "all.avro", copy);
    for (String each : List.of(topic, copy)) {
      assertThat(run(broker, "consume", each)).contains("\"fee\":9");
    }
  }

  private String run(Broker broker, String... words) throws Exception {
    List<String> all = new ArrayList<>(List.of(words));
    all.add("--bootstrap-servers=" + broker.bootstrapServers());
    all.add("--registry=" + server.url());
    Program.Result result = Program.carryover(folder, all.toArray(String[]::new)).finish();
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }
}
