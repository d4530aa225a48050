package dev.carryover.integration.confluent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.SubjectNameStrategy;
import dev.carryover.registry.RegistryException;
import java.util.Map;
import org.apache.kafka.common.ClusterResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssociationsTest extends OnConfluent {
  private static final String FALLBACK = "subject.name.strategy.fallback.type";

  private void associate(String cluster, String subject) {
    register(subject, FEE_FIRST);
    server.associate(cluster, "payments", subject);
  }

  @Test
  void valuesGoUnderTheAssociatedSubject() {
    associate("east", "money");

    write("payments", fresh());

    assertThat(registry.versions("money")).containsExactly(1, 2);
    assertThat(registry.versions("payments-value")).isEmpty();
  }

  @Test
  void toolsNameTheSameSubjects() {
    associate("east", "money");
    var config = Map.of("schema.registry.url", server.url());

    assertThat(SubjectNameStrategy.of(config, false).subjectName("payments", false, null))
        .isEqualTo("money");
    assertThat(SubjectNameStrategy.forIds(config, "payments", false)).isEqualTo("money");
    assertThat(SubjectNameStrategy.forIds(config, "payments", true)).isEqualTo("payments-key");
  }

  @Test
  void readersAndPinsFollowItIntoItsContext() {
    register("other-value", AMOUNT_FIRST);
    associate("east", ":.eu:money");

    assertThat(read("payments", nineOne(1)).values()).containsExactly(1, 9);
    assertThat(write("payments", fresh(), "use.latest.version", true))
        .containsExactly(0, 0, 0, 0, 1, 2, 18);
  }

  @Test
  void topicNameStrategyIgnoresIt() {
    associate("east", "money");

    write(
        "payments",
        fresh(),
        "value.subject.name.strategy",
        "io.confluent.kafka.serializers.subject.TopicNameStrategy");

    assertThat(registry.versions("payments-value")).containsExactly(1);
  }

  @ParameterizedTest
  @CsvSource({"TOPIC, payments-value", "record, Payment", "TOPIC_RECORD, payments-Payment"})
  void withoutOneTheFallbackNamesTheSubject(String fallback, String subject) {
    write("payments", fresh(), FALLBACK, fallback);

    assertThat(registry.versions(subject)).containsExactly(1);
  }

  @Test
  void withoutAFallbackWritingStops() {
    assertThatThrownBy(() -> write("payments", fresh(), FALLBACK, "NONE"))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining("associates no subject");
  }

  @Test
  void theClusterDecidesBetweenTwo() {
    associate("east", "dollars");
    associate("west", "pesos");
    var serializer = serde(Payment.class).serializer();

    assertThatThrownBy(() -> serializer.serialize("payments", fresh()))
        .isInstanceOf(RegistryException.class)
        .hasMessageContainingAll("dollars", "pesos", "subject.name.strategy.kafka.cluster.id");

    serializer.onUpdate(new ClusterResource("west"));
    serializer.serialize("payments", fresh());
    assertThat(registry.versions("pesos")).hasSize(2);
    assertThat(registry.versions("dollars")).hasSize(1);

    write("payments", fresh(), "subject.name.strategy.kafka.cluster.id", "east");
    assertThat(registry.versions("dollars")).hasSize(2);
  }
}
