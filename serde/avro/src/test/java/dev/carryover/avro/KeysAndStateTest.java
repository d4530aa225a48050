package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys do not carry, and Streams' own topics can always be written. */
class KeysAndStateTest {
  private static final Schema KEY = schema("record Key { string id; }");
  private static final Schema ORDER = schema("record Order { string id; string coupon; }");

  @SchemaName("shop.Key")
  record Key(String id) {}

  record Order(String id, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Serde<Key> keys = CarryoverSerde.forKeys(Key.class, topics.config());
  private final byte[] in = topics.message(ORDER, "{id:'a',coupon:'X'}");

  @Test
  void equalKeysHaveEqualBytesWhateverTheyWereReadFrom() {
    byte[] documented = topics.message(schema("record Key { /** Who. */ string id; }"), "{id:'k'}");
    byte[] fresh = write(keys, new Key("k"));

    assertThat(republish(keys, documented)).isEqualTo(fresh);
    assertThat(republish(keys, topics.raw(KEY, "82 00 6b"))).isEqualTo(fresh);
    assertThat(keys.serializer().serialize("other", new Key("k"))).isEqualTo(fresh);
    assertThat(keys.serializer().serialize("app-repartition", new Key("k"))).isEqualTo(fresh);
    assertThat(topics.registry.subjects()).contains("out-key").doesNotContain("out-value");
  }

  @Test
  void equalMapsInKeysHaveEqualBytes() {
    @SchemaName("shop.Key")
    record MapKey(Map<String, Integer> parts) {}
    Serde<MapKey> serde = CarryoverSerde.forKeys(MapKey.class, topics.config());
    Map<String, Integer> one = new LinkedHashMap<>(Map.of("a", 1));
    Map<String, Integer> other = new LinkedHashMap<>(Map.of("b", 2));
    one.put("b", 2);
    other.put("a", 1);

    assertThat(write(serde, new MapKey(one))).isEqualTo(write(serde, new MapKey(other)));
  }

  @Test
  void genericKeysAreWrittenWithTheConfiguredSchema() {
    Serde<GenericRecord> serde =
        CarryoverSerde.forKeys(
            GenericRecord.class, topics.config("carryover.key.schema", KEY.toString()));
    Schema documented = schema("record Key { /** Who. */ string id; }");
    byte[] expected = topics.message(KEY, "{id:'k'}");

    assertThat(republish(serde, topics.message(documented, "{id:'k'}"))).isEqualTo(expected);
    assertThat(write(serde, (GenericRecord) Fixture.datum(documented, "{id:'k'}")))
        .isEqualTo(expected);
  }

  @Test
  void pinnedKeyHasTheSameBytesInState() {
    byte[] pinned = topics.message(schema("record Key { /** Who. */ string id; }"), "{id:'k'}");
    Serde<Key> serde =
        CarryoverSerde.forKeys(Key.class, topics.config("use.schema.id", idOf(pinned)));

    assertThat(write(serde, new Key("k"))).isEqualTo(pinned);
    assertThat(serde.serializer().serialize("app-changelog", new Key("k"))).isEqualTo(pinned);
  }

  @Test
  void carryingValueUsedAsAKeyLeavesItsUnknownFieldsBehind() {
    Serde<Order> serde = CarryoverSerde.forKeys(Order.class, topics.config());

    assertThat(write(serde, read(topics.serde(Order.class), in)))
        .isEqualTo(write(serde, new Order("a", UnknownFields.none())));
  }

  @Test
  void keyWithFieldsThatItsTypeLacksIsAnError() {
    byte[] wider =
        topics.message(schema("record Key { string id; string region; }"), "{id:'k',region:'eu'}");

    assertBadRecord(() -> read(keys, wider), "the key from topic \"in\"", "region");
  }

  @Test
  void keyNeverReadsAnUnknownSymbolAsTheDefault() {
    Serde<GenericRecord> serde =
        CarryoverSerde.forKeys(
            GenericRecord.class,
            topics.config(
                "carryover.key.schema",
                schema("record Key { Hue hue; } enum Hue { RED } = RED;").toString()));

    assertBadRecord(
        () ->
            read(
                serde,
                topics.message(
                    schema("record Key { Hue hue; } enum Hue { RED, BLUE }"), "{hue:'BLUE'}")),
        "Key.hue",
        "BLUE");
  }

  @Test
  void keySideOfOneConfigurationUsesTheKeyType() {
    Serde<Object> serde = new CarryoverSerde<>();

    serde.configure(
        topics.config(
            "carryover.key.type",
            Key.class,
            "carryover.value.type",
            Order.class,
            "carryover.unknown.fields",
            "wrap"),
        true);

    assertThat(read(serde, write(serde, new Key("k")))).isEqualTo(new Key("k"));
    assertThat(topics.registry.versions("out-key")).containsExactly(1);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"app-store-changelog", "app-join-subscription-registration-topic-vh"})
  void stateKeepsKnownIdsAndIgnoresPinsAndHeaders(String topic) {
    Serde<Order> serde =
        topics.serde(
            Order.class,
            "auto.register.schemas",
            false,
            "use.latest.version",
            true,
            "value.schema.id.serializer",
            "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
    Headers headers = new RecordHeaders().add("__value_schema_id", new byte[] {0, 0, 0, 0, 99});

    assertThat(serde.serializer().serialize(topic, headers, read(serde, in))).isEqualTo(in);
    assertThat(serde.deserializer().deserialize(topic, headers, in)).isEqualTo(read(serde, in));
    assertThat(headers).hasSize(1);
  }

  @Test
  void stateTakesSchemasThatNoLevelWouldAllowTogether() {
    topics.registry.setCompatibility(Compatibility.FULL_TRANSITIVE);
    Serializer<Object> serializer = topics.serde(Object.class).serializer();

    topics.assertHolds(serializer.serialize("app-changelog", new Key("k")), "{id:'k'}");
    topics.assertHolds(serializer.serialize("app-changelog", 7L), "7");
  }

  @Test
  void forStoresTreatsAnyTopicAsState() {
    topics.register("out-value", KEY);
    CarryoverSerde<Order> serde = topics.serde(Order.class);

    assertThat(republish(serde.forStores(), in)).isEqualTo(in);
    assertThat(topics.registry.versions("out-value")).containsExactly(1);
    assertRefused(() -> republish(serde, in), "out-value");
  }

  @Test
  void changedValueCarriesThroughAStoreAndOnwards() {
    @SchemaName("shop.Order")
    record Counted(String id, @Default("0") int count, UnknownFields unknown) {}
    Serde<Counted> serde = topics.serde(Counted.class);
    Counted order = read(serde, in);

    byte[] stored =
        serde.serializer().serialize("app-changelog", new Counted("a", 2, order.unknown()));
    Serde<Counted> restarted = topics.serde(Counted.class);
    Counted restored = restarted.deserializer().deserialize("app-changelog", stored);

    assertThat(restored.unknown()).isEqualTo(order.unknown());
    assertThat(restarted.serializer().serialize("app-changelog", restored)).isEqualTo(stored);
    topics.assertHolds(write(restarted, restored), "{id:'a',coupon:'X',count:2}");
  }
}
