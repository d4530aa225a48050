package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverDeserializer;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText.Reference;
import example.next.Order;
import example.next.Refund;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Message indexes, references and Confluent's keys. */
class FramingTest extends Fixture {
  private static final String CONFLUENT = "io.confluent.kafka.serializers.";

  static Stream<Object[]> indexes() {
    return Stream.of(
        new Object[] {Order.newBuilder().setQty(1).build(), "00"},
        new Object[] {Refund.newBuilder().setCents(1).build(), "02 02"},
        // Confluent's spelling gives a position to the entry of each map before it.
        new Object[] {Order.Item.newBuilder().setSku("a").build(), "04 00 04"},
        new Object[] {Order.Wallet.getDefaultInstance(), "04 00 06"});
  }

  @ParameterizedTest
  @MethodSource("indexes")
  void indexesFollowTheIdOrTheGuid(Message message, String indexes) {
    config.put("carryover.types", "example.next,example.next.Order$Item,example.next.Order$Wallet");
    byte[] prefixed = write(carrying(Message.class), message);
    config.put("value.schema.id.serializer", CONFLUENT + "schema.id.HeaderSchemaIdSerializer");
    Headers headers = new ProducerRecord<>("out", "").headers();
    byte[] bare = carrying(Message.class).serializer().serialize("out", headers, message);

    assertThat(HexFormat.of().formatHex(prefixed, 5, prefixed.length))
        .isEqualTo(indexes.replace(" ", "") + HexFormat.of().formatHex(message.toByteArray()));
    assertThat(bare).isEqualTo(message.toByteArray());
    assertThat(headers.lastHeader("__value_schema_id").value())
        .hasSize(17 + hex(indexes).length)
        .endsWith(hex(indexes));
    assertThat(read(carrying(Message.class), prefixed)).isEqualTo(message);
    assertThat(carrying(Message.class).deserializer().deserialize("in", headers, bare))
        .isEqualTo(message);
  }

  @Test
  void spelledOutEntryTakesAPosition() {
    int id =
        proto3(
            "in-value",
            "message A { repeated MEntry m = 1; message MEntry { option map_entry = true; string key = 1; string value = 2; } message B { int32 n = 1; } }");

    assertThat(shown(hex("00 %08x 04 00 02 08 07".formatted(id)))).isEqualTo("n: 7");
    assertThat(byRegistry(hex("00 %08x 02 00".formatted(id))).getDescriptorForType().getName())
        .isEqualTo("A");
  }

  @ParameterizedTest
  @CsvSource({
    "'', are missing",
    "02 04, name no message",
    "01 01, name no message",
    "04 00 00, name no message",
    "fe ff ff ff 0f 00, ends inside"
  })
  void badIndexesAreABadRecord(String indexes, String problem) {
    byte[] record =
        hex(
            "00 %08x %s"
                .formatted(
                    proto3("in-value", "message A {} message B {}"),
                    indexes.replace("0f 00", "0f")));

    assertThatThrownBy(() -> byRegistry(record))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void importsAreRegisteredFirstUnderTheirPaths() {
    byte[] record = write(carrying(Order.class), Order.getDefaultInstance());

    assertThat(registry.subjects()).containsExactly("out-value", "shop/address.proto");
    assertThat(registry.schema(id(record)).orElseThrow().references())
        .containsExactly(new Reference("shop/address.proto", "shop/address.proto", 1));
  }

  @Test
  void referenceKeysAreHonoured() {
    config.put(
        "reference.subject.name.strategy",
        CONFLUENT + "subject.QualifiedReferenceSubjectNameStrategy");
    config.put("reference.lookup.only", true);
    assertThatThrownBy(() -> write(carrying(Order.class), Order.getDefaultInstance()))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("shop.address");

    source("shop.address", "next", "address");
    write(carrying(Order.class), Order.getDefaultInstance());
    assertThat(registry.subjects()).containsExactly("out-value", "shop.address");

    config.put("skip.known.types", false);
    assertThatThrownBy(() -> carrying(Order.class))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("skip.known.types");
  }

  @Test
  void schemaRegisteredFromSourceIsFoundFromItsGeneratedClass() {
    int order = source("out-value", "next", "order");
    int legacy = source("legacy-value", "next", "legacy");
    config.put("auto.register.schemas", false);

    assertThat(id(write(carrying(Order.class), Order.getDefaultInstance()))).isEqualTo(order);
    assertThat(
            id(
                carrying(Message.class)
                    .serializer()
                    .serialize("legacy", example.next.Legacy.newBuilder().setId("a").build())))
        .isEqualTo(legacy);
  }

  @Test
  void confluentsTypeKeysPickTheClass() throws IOException {
    byte[] record = nextOrder("qty: 1");

    for (var key :
        List.of(
            Map.entry("derive.type", "true"),
            Map.entry("specific.protobuf.value.type", Order.class.getName()))) {
      var deserializer = new CarryoverDeserializer<>();
      deserializer.configure(
          Map.ofEntries(key, Map.entry("schema.registry.url", config.get("schema.registry.url"))),
          false);
      assertThat(deserializer.deserialize("in", record))
          .isInstanceOf(Order.class)
          .isEqualTo(order("qty: 1"));
    }
  }

  @Test
  void stateLeavesTheImportsSubjectAlone() {
    byte[] stored =
        carrying(Order.class)
            .serializer()
            .serialize("app-store-changelog", Order.newBuilder().setQty(1).build());

    assertThat(shown(stored)).isEqualTo("qty: 1");
    assertThat(registry.subjects())
        .hasSize(2)
        .allMatch(subject -> subject.startsWith("carryover-state-"));
  }
}
