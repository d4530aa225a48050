package dev.carryover.integration.confluent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;

/** Settings and habits that applications bring along from Confluent's serdes. */
class ClientSettingsTest extends OnConfluent {
  @Test
  void aRecordInTheHeaderFormCanBeSentAgain() {
    var serializer =
        serde(
                Payment.class,
                "value.schema.id.serializer",
                "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer")
            .serializer();
    var headers = new RecordHeaders();
    byte[] first = serializer.serialize("payments", headers, fresh());
    headers.setReadOnly(); // As a producer does.

    assertThat(serializer.serialize("payments", headers, fresh())).isEqualTo(first);
    assertThat(headers).hasSize(1);
  }

  @Test
  void anUnsupportedKeyMayBeEmpty() {
    assertThat(
            write(
                "payments",
                fresh(),
                "rule.executors",
                List.of(),
                "use.latest.with.metadata",
                Map.of()))
        .isEqualTo(nineOne(1));
    assertThatThrownBy(() -> serde(Payment.class, "rule.executors", List.of("cel")))
        .isInstanceOf(ConfigException.class);
  }

  @Test
  void aPasswordAmongTheBrokersIsRefusedAndNotRepeated() {
    assertThatThrownBy(
            () ->
                serde(
                    Payment.class,
                    "schema.registry.url",
                    "kafka:",
                    "bootstrap.servers",
                    List.of("ann:hunter2@127.0.0.1:1")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("sasl.jaas.config")
        .hasMessageNotContaining("hunter2");
  }
}
