package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The registry commands on a registry in a topic. */
@ExtendWith(Cluster.Shared.class)
@Timeout(120)
class RegistryTopicIT {
  private final String topic = Cluster.uniqueName("schemas");
  private final String url = "kafka:" + topic;
  private final Cluster cluster;
  private final Cli cli;

  RegistryTopicIT(Cluster cluster) {
    this.cluster = cluster;
    this.cli = Cli.OFFLINE.with("--bootstrap-servers", cluster.bootstrapServers());
  }

  @Test
  void aMistypedTopicIsReportedAndNotCreated() {
    for (String command : new String[] {"list", "level", "mode", "repair", "list"}) {
      assertThat(cli.run("registry", command, "--registry", url).failed(1))
          .contains("does not exist");
    }
    assertThat(cli.run("registry", "copy", url, url + "-copy").failed(1))
        .contains("does not exist");
  }

  @Test
  void repairsATopicAndCopiesIt(@TempDir Path folder) throws IOException {
    Path schema = Files.writeString(folder.resolve("a.thrift"), "struct A {}\n");
    Cli broken = cli.with("--registry", url);
    String line = broken.run("registry", "register", "s", schema).ok();
    var text = new StringSerializer();
    try (var producer = new KafkaProducer<>(cluster.config(), text, text)) {
      var unused = producer.send(new ProducerRecord<>(topic, "{\"basis\":99999}"));
    }
    assertThat(broken.run("registry", "list").failed(1)).contains("registry repair");

    assertThat(broken.reading("n\n").run("registry", "repair").err()).contains("not skipped");
    assertThat(broken.reading("y\n").run("registry", "repair").err())
        .contains("Offset 1 stops every client: {\"basis\":99999}", "Skipped 1 record.");

    cli.run("registry", "copy", url, url + "-copy", "--dry-run").ok();
    Cli copy = cli.with("--registry", url + "-copy");
    assertThat(copy.run("registry", "list").failed(1)).contains("does not exist");
    cli.run("registry", "copy", url, url + "-copy").ok();
    assertThat(copy.run("registry", "list", "s").ok()).isEqualTo(line);
  }
}
