package dev.carryover.examples.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;

class ShipmentRouterTest {
  private final Map<String, Object> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID());

  @Test
  void shipmentArrivesWholeAndStillInProtobuf() {
    var service = CarryoverSerde.of(ShipmentRouter.Shipment.class, config);
    var whole = Protobuf.whole(config);

    try (var driver = new TopologyTestDriver(ShipmentRouter.topology("in", "out", service))) {
      driver
          .createInputTopic("in", new StringSerializer(), whole.serializer())
          .pipeValueList(Arrays.asList(Protobuf.shipment(""), null));

      assertThat(
              driver
                  .createOutputTopic("out", new StringDeserializer(), whole.deserializer())
                  .readValuesToList())
          .containsExactly(Protobuf.shipment("Oslo"), null);
    }
    assertThat(SchemaRegistry.open(config).latest("out-value").orElseThrow().schema().type())
        .isEqualTo("PROTOBUF");
  }
}
