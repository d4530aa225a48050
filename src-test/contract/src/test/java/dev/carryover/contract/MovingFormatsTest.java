package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DynamicMessage;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.contract.Old.Address;
import dev.carryover.contract.Old.Order;
import dev.carryover.contract.Old.Status;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One Java record type on a topic that holds two formats. */
class MovingFormatsTest {
  private final Map<String, Object> config =
      new HashMap<>(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));
  private final SchemaRegistry registry = SchemaRegistry.open(config);

  MovingFormatsTest() {
    registry.setCompatibility(Compatibility.NONE);
  }

  private byte[] write(@Nullable String format, String topic, Object value) {
    Map<String, Object> all = new HashMap<>(config);
    all.put("carryover.format", format);
    var serializer = new CarryoverSerializer<>();
    serializer.configure(all, false);
    return serializer.serialize(topic, value);
  }

  private Order read(byte[] record) {
    return CarryoverSerde.of(Order.class, config).deserializer().deserialize("in", record);
  }

  private String formatOf(byte[] record) {
    return registry
        .schema(ByteBuffer.wrap(record).getInt(1))
        .orElseThrow()
        .type()
        .toLowerCase(Locale.ROOT);
  }

  @Test
  void eachRecordGoesOutInTheFormatThatItCameIn() {
    Serde<Order> serde = CarryoverSerde.of(Order.class, config);
    for (String format : List.of("avro", "protobuf", "avro")) {
      byte[] in = write(format, "in", Next.order(1));
      Order order = serde.deserializer().deserialize("in", in);

      assertThat(formatOf(in)).isEqualTo(format);
      assertThat(order.shipTo().city()).isEqualTo("Oslo");
      assertThat(serde.serializer().serialize("out", order)).isEqualTo(in);
    }
  }

  record Basket(@Tag(1) List<Order> orders) {}

  @ParameterizedTest
  @CsvSource({"avro, protobuf", "protobuf, avro", "json, avro", "avro, json"})
  void carriedFieldsCrossOnlyByBeingDropped(String from, String to) {
    Order order = read(write(from, "in", Next.order(1)));

    for (Object value : List.of(order, new Basket(List.of(order)))) {
      assertThatThrownBy(() -> write(to, "out", value))
          .isInstanceOf(BadRecordException.class)
          .hasMessageMatching(".* carries \\[(coupon|doorCode|warehouse)] from .*")
          .hasMessageContaining("cannot be written as " + to);
    }
    config.put("carryover.unplaced.fields", "drop");
    byte[] out = write(to, "out", order);
    assertThat(formatOf(out)).isEqualTo(to);
    assertThat(read(out)).isEqualTo(order.bare());
  }

  @ParameterizedTest
  @CsvSource({"avro, protobuf", "protobuf, avro", "json, avro", "avro, json"})
  void recordThatCarriesNothingFollowsTheOutputSubject(String from, String to) {
    Order plain =
        new Order("a", 1, Status.NEW, new Address("Oslo"), List.of(), UnknownFields.none());
    write(to, "out", plain);
    registry.setCompatibility("out-value", Compatibility.BACKWARD);
    Order carrying = read(write(from, "in", Next.order(1)));

    byte[] out = write(null, "out", read(write(from, "in", plain)));

    assertThat(formatOf(out)).isEqualTo(to);
    assertThat(read(out)).isEqualTo(plain);
    assertThatThrownBy(() -> write(null, "out", carrying))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("cannot be written as " + to);
  }

  @Test
  void oneFormatsOwnTypeRefusesAnothersRecord() {
    byte[] avro = write("avro", "in", Next.order(1));

    assertThatThrownBy(
            () ->
                CarryoverSerde.of(DynamicMessage.class, config)
                    .deserializer()
                    .deserialize("in", avro))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("the record is avro");
  }

  @ParameterizedTest
  @CsvSource({"protobuf, avro", "avro, protobuf", "avro, json", "avro, thrift-compact"})
  void wrapperCrossesToAnotherFormatsOwnTypeOnlyIfItCarriesNothing(String from, String to) {
    Object own =
        CarryoverSerde.of(Object.class, config)
            .deserializer()
            .deserialize("own", write(to, "own", new Address("Oslo")));
    var plain =
        CarryoverSerde.wrapping(Address.class, config)
            .deserializer()
            .deserialize("plain", write(from, "plain", new Address("Rome")));
    var carrying =
        CarryoverSerde.wrapping(Order.class, config)
            .deserializer()
            .deserialize("in", write(from, "in", Next.order(1)));

    assertThat(write(null, "own", plain.moveTo(own))).isEqualTo(write(null, "own", own));
    assertThatThrownBy(() -> write(null, "own", carrying.moveTo(own)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("another format");
  }
}
