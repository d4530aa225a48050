package dev.carryover.streams;

import static dev.carryover.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A registry that answers, but is not the one that the writers use. */
class WrongRegistryTest {
  private final Map<String, Object> registry = Shop.freshRegistry();
  private final TopologyTestDriver driver;

  WrongRegistryTest() {
    var builder = new StreamsBuilder();
    builder.stream("orders").to("checked");
    driver = new TopologyTestDriver(builder.build(), Shop.application("app", registry));
  }

  @AfterEach
  void close() {
    driver.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stopsAtTheTenthRecordOfATopicThatNeverReads(boolean hasAnotherSchemaUnderTheId) {
    if (hasAnotherSchemaUnderTheId) {
      Shop.write(registry, 7L);
    }
    byte[] good = Shop.write(Shop.freshRegistry(), order("a"));

    assertThatThrownBy(() -> pipe(good, 100))
        .cause()
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("check that schema.registry.url is the writers' registry");
    assertThat(deadLetters()).isEqualTo(9);
  }

  @Test
  void goesOnOnceARecordHasRead() {
    pipe(Shop.write(registry, order("a")), 1);
    pipe(new byte[] {0, 0, 0, 0, 99, 1}, 100);

    assertThat(deadLetters()).isEqualTo(100);
  }

  @Test
  void goesOnAtRecordsThatNameNoSchema() {
    pipe(new byte[] {'h', 'e', 'l', 'l', 'o'}, 100);

    assertThat(deadLetters()).isEqualTo(100);
  }

  private void pipe(byte[] value, int times) {
    var input =
        driver.createInputTopic("orders", new ByteArraySerializer(), new ByteArraySerializer());
    for (int i = 0; i < times; i++) {
      input.pipeInput(value);
    }
  }

  private long deadLetters() {
    var bytes = new ByteArrayDeserializer();
    return driver.createOutputTopic("app-dead", bytes, bytes).getQueueSize();
  }
}
