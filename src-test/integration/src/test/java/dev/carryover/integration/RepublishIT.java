package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.examples.Example.Report;
import dev.carryover.examples.Sandbox;
import dev.carryover.examples.republish.Republish;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BrokerExtension.class)
@Timeout(180)
class RepublishIT {
  @Test
  void newerFieldsArriveAndOnlyTheExamplesTopicsAreDeleted(Broker broker) throws Exception {
    String bystander = Broker.uniqueName("carryover-bystander");
    broker.createTopics(bystander);

    Report report;
    String ours;
    try (var sandbox = new Sandbox(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      ours = sandbox.topic("");
      report = new Republish().run(sandbox);
    }

    assertThat(report.faults()).isEmpty();
    assertThat(report.text().replaceAll(" +", " "))
        .contains(
            "status NEW NEW CHECKED CHECKED",
            "coupon SPRING - SPRING - (lost)",
            "address.doorCode 0815 - 0815 - (lost)",
            "items[1].warehouse south - south - (lost)",
            "payment WALLET OTHER WALLET OTHER (lost)");
    try (Admin admin = broker.admin()) {
      Set<String> topics;
      do { // The broker hears of a deletion a moment after the controller confirms it.
        topics = admin.listTopics().names().get();
      } while (topics.stream().anyMatch(name -> name.startsWith(ours)));
      assertThat(topics).contains(bystander);
    }
  }
}
