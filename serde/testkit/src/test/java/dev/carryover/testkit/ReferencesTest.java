package dev.carryover.testkit;

import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.DynamicMessage;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The records of a schema's other files gain a field too. */
class ReferencesTest {
  private static final String DOOR =
      "syntax = \"proto2\"; message Door { optional string street = 1; optional Side side = 2; extensions 100 to max; } enum Side { LEFT = 1; RIGHT = 2; }";
  private static final String PARCEL =
      "syntax = \"proto2\"; import \"door.proto\"; message Parcel { optional Door to = 1; reserved 2 to 10000; }";

  @Test
  void importedMessageIsTested() {
    Map<String, String> config = Shop.freshRegistry("protobuf");
    var parcels = CarryoverSerde.of(DynamicMessage.class, config);
    byte[] body = HexFormat.of().parseHex("00" + "0a05" + "0a0161" + "1002");
    byte[] message = message(config, "PROTOBUF", PARCEL, "door.proto", DOOR, body);
    DynamicMessage sample = parcels.deserializer().deserialize("in", message);
    var records = FutureRecords.of(sample, config);

    records.assertCarriedBy(parcels, parcel -> parcel.toBuilder().build());
    assertThat(
            problems(
                () ->
                    records.assertCarriedBy(
                        parcels,
                        p ->
                            p.toBuilder()
                                .clearField(p.getDescriptorForType().findFieldByName("to"))
                                .build())))
        .containsExactly("to.futureField: the new field was lost");
  }

  @Test
  void referencedJsonSchemaIsTested() {
    Map<String, String> config = Shop.freshRegistry("json");
    var parcels = CarryoverSerde.of(ObjectNode.class, config);
    String closed = "{\"type\":\"object\",\"additionalProperties\":false,\"properties\":{%s}}";
    String parcel = closed.formatted("\"to\":{\"$ref\":\"door.json\"}");
    String door = closed.formatted("\"street\":{\"type\":\"string\"}");
    byte[] body = "{\"to\":{\"street\":\"a\"}}".getBytes(StandardCharsets.UTF_8);
    byte[] message = message(config, "JSON", parcel, "door.json", door, body);
    var records = FutureRecords.of(parcels.deserializer().deserialize("in", message), config);

    records.assertCarriedBy(parcels, ObjectNode::deepCopy);
    assertThat(problems(() -> records.assertCarriedBy(parcels, p -> p.set("to", p.objectNode()))))
        .containsExactly("to.futureField: the new field was lost");
  }

  private static byte[] message(
      Map<String, String> config,
      String type,
      String schema,
      String name,
      String other,
      byte[] body) {
    try (var registry = SchemaRegistry.open(config)) {
      registry.register(name, new SchemaText(type, other));
      int id =
          registry.register(
              "in-value", new SchemaText(type, schema, List.of(new Reference(name, name, 1))));
      return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
    }
  }
}
