package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The serde as Kafka's clients meet it: by class name, in each mode, through each overload. */
class ConfigurationTest {
  private static final Schema WRITER =
      schema("record Order { string id; bytes blob; string coupon; }");
  private static final String ORDER = "{id:'a',blob:'b',coupon:'X'}";

  record Order(String id, ByteBuffer blob, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Bare(String id) {}

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(WRITER, ORDER);

  @Test
  void carryIsTheDefaultByClassName() {
    Serde<Object> serde = configured("carryover.value.type", Order.class.getName());

    assertThat(read(serde, in))
        .isInstanceOfSatisfying(
            Order.class, o -> assertThat(o.unknown().names()).containsExactly("coupon"));
    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void wrapByClassName() {
    Serde<Object> serde =
        configured("carryover.value.type", Bare.class, "carryover.unknown.fields", "WRAP");

    assertThat(read(serde, in))
        .isInstanceOfSatisfying(Carried.class, c -> assertThat(c.value()).isEqualTo(new Bare("a")));
    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void dropByClassName() {
    Serde<Object> serde =
        configured(
            "carryover.value.type", Order.class.getName(), "carryover.unknown.fields", "drop");

    assertThat(read(serde, in))
        .isInstanceOfSatisfying(Order.class, o -> assertThat(o.unknown().isEmpty()).isTrue());
    topics.assertHolds(republish(serde, in), "{id:'a',blob:'b'}");
  }

  @Test
  void droppingSerializerStripsWhatAnotherSerdeRead() {
    Serde<Object> dropping = configured("carryover.unknown.fields", "drop");

    topics.assertHolds(write(dropping, read(topics.serde(Order.class), in)), "{id:'a',blob:'b'}");
    topics.assertHolds(write(dropping, read(topics.wrapping(Bare.class), in)), "{id:'a'}");
  }

  @Test
  void serializerTakesAnyTypeAndCarriesForAnotherSerde() {
    try (Serializer<Object> serializer = new CarryoverSerializer<>()) {
      serializer.configure(topics.config("carryover.value.type", Bare.class), false);

      topics.assertHolds(serializer.serialize("bare", new Bare("a")), "{id:'a'}");
      assertThat(serializer.serialize("out", read(topics.serde(Order.class), in))).isEqualTo(in);
      assertThat(serializer.serialize("out", read(topics.wrapping(Bare.class), in))).isEqualTo(in);
    }
  }

  @Test
  void typeWithNoPlaceFailsAtStartUpNamingTheWaysOut() {
    String[] waysOut = {"UnknownFields", "CarryoverSerde.wrapping", "CarryoverSerde.dropping"};

    assertBadConfig(() -> topics.serde(Bare.class), waysOut);
    assertBadConfig(() -> topics.serde(shop.plain.Item.class), "carryover enhance", "-javaagent");
    assertBadConfig(() -> configured("carryover.value.type", Bare.class.getName()), waysOut);
    assertBadConfig(() -> configured("carryover.types", Bare.class.getName()), waysOut);
  }

  @ParameterizedTest
  @CsvSource({
    "carryover.unknown.fields, keep, carryover.unknown.fields",
    "carryover.unplaced.fields, ignore, carryover.unplaced.fields",
    "carryover.unknown.field, drop, carryover.unknown.fields",
    "carryover.value.type, shop.Missing, shop.Missing",
    "carryover.types, shop.Missing, shop.Missing",
    "carryover.value.schema, {, carryover.value.schema",
    "carryover.format, xml, xml",
    "schema.registry.url, ftp://registry, schema.registry.url",
    "schema.registry.url, , schema.registry.url"
  })
  void badSettingFailsAtStartUp(String key, String value, String advice) {
    assertBadConfig(() -> configured(key, value), advice);
  }

  @Test
  void useBeforeConfigurationSaysWhatIsMissing() {
    Serde<Order> serde = CarryoverSerde.of(Order.class, Map.of());

    assertBadConfig(() -> read(serde, in), "schema.registry.url");
    serde.configure(topics.config(), false);
    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void factorysArgumentsWinOverConfigure() {
    Serde<Order> serde = topics.serde(Order.class);

    serde.configure(new Fixture().config("carryover.value.type", Bare.class), false);

    assertThat(read(serde, in).unknown().names()).containsExactly("coupon");
    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void aConfiguredDropWinsOverAFactory() {
    Serde<Order> serde = topics.serde(Order.class);

    serde.configure(topics.config("carryover.unknown.fields", "drop"), false);

    assertThat(read(serde, in).unknown().names()).isEmpty();
  }

  @Test
  void configureAddsToAFactorysArguments() {
    Serde<Order> serde = topics.serde(Order.class);

    serde.configure(Map.of("auto.register.schemas", "false"), false);

    assertRefused(() -> republish(serde, in), "auto.register.schemas");
  }

  @Test
  void nullIsATombstone() {
    for (Serde<?> serde :
        List.of(
            topics.serde(Order.class), topics.wrapping(Bare.class), topics.dropping(Bare.class))) {
      assertThat(read(serde, null)).isNull();
      assertThat(serde.deserializer().deserialize("in", new RecordHeaders(), (ByteBuffer) null))
          .isNull();
      assertThat(write(serde, null)).isNull();
    }
    assertThat(topics.registry.subjects()).containsExactly("in-value");
  }

  @Test
  void bufferIsReadFromItsPositionToItsLimitAndLeftAlone() {
    Serde<Order> serde = topics.serde(Order.class);
    for (ByteBuffer whole : List.of(ByteBuffer.allocate(64), ByteBuffer.allocateDirect(64))) {
      whole.put(7, in).position(7).limit(7 + in.length);
      for (ByteBuffer buffer : List.of(whole, whole.slice(), whole.asReadOnlyBuffer())) {
        assertThat(
                write(serde, serde.deserializer().deserialize("in", new RecordHeaders(), buffer)))
            .isEqualTo(in);
        assertThat(buffer.remaining()).isEqualTo(in.length);
      }
    }
  }

  @Test
  void valueNeverAliasesItsCallersBytes() {
    List<Serde<Object>> serdes =
        List.of(
            configured(),
            configured("carryover.unknown.fields", "drop"),
            configured("carryover.value.type", Order.class),
            configured("carryover.value.type", Order.class, "carryover.unknown.fields", "drop"),
            configured("carryover.unknown.fields", "wrap"));
    for (Serde<Object> serde : serdes) {
      byte[] expected = republish(serde, in).clone();
      byte[] reused = in.clone();
      Object fromArray = read(serde, reused);
      Object fromBuffer =
          serde.deserializer().deserialize("in", new RecordHeaders(), ByteBuffer.wrap(reused));

      Arrays.fill(reused, (byte) 2);
      Arrays.fill(write(serde, fromArray), (byte) 2);

      assertThat(write(serde, fromArray)).isEqualTo(expected);
      assertThat(write(serde, fromBuffer)).isEqualTo(expected);
    }
  }

  @Test
  void serdeStillWorksAfterKafkaClosesIt() {
    Serde<Order> serde = topics.serde(Order.class);

    serde.close();

    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void threadsShareOneSerdeAndOneValue() throws Exception {
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    Serde<Order> serde = topics.serde(Order.class);
    Order shared = read(topics.serde(Order.class), in);
    CyclicBarrier start = new CyclicBarrier(8);
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int thread = 0; thread < start.getParties(); thread++) {
      Schema writer = schema("record Order { string f" + thread % 3 + "; string id; bytes blob; }");
      String json = "{f" + thread % 3 + ":'" + "t".repeat(thread * 50) + "',id:'%s',blob:'b'}";
      byte[] before = topics.message(writer, json.formatted("a"));
      byte[] after = topics.message(writer, json.formatted("b"));
      tasks.add(
          () -> {
            start.await();
            for (int i = 0; i < 500; i++) {
              assertThat(republish(serde, before, o -> new Order("b", o.blob(), o.unknown())))
                  .isEqualTo(after);
              assertThat(write(serde, shared)).isEqualTo(in);
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    try {
      for (Future<Void> result : threads.invokeAll(tasks)) {
        result.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void listedClassesAreMatchedBySchemaNameAndOthersArriveGeneric() {
    Serde<Object> serde = configured("carryover.types", Order.class.getName());

    assertThat(read(serde, in)).isInstanceOf(Order.class);
    assertThat(read(serde, topics.message(schema("record Audit { int n; }"), "{n:1}")))
        .isInstanceOf(GenericRecord.class)
        .hasToString("{\"n\": 1}");
    assertThat(read(serde, topics.raw(schema("schema string;"), "02 61"))).isEqualTo("a");
  }

  @Test
  void listedPackagesAreSearchedByTheSchemasName() {
    Serde<Object> serde =
        configured("carryover.types", "shop.typed", "carryover.unknown.fields", "drop");
    Schema union =
        schema(
            "schema union { Address, Audit }; record Address { string street; int floor; } record Audit { int n; }");

    assertThat(read(serde, topics.message(union.getTypes().get(0), "{street:'a',floor:1}")))
        .isEqualTo(new shop.typed.Address("a"));
    assertThat(read(serde, topics.message(union, "{street:'a',floor:1}")))
        .isEqualTo(new shop.typed.Address("a"));
    assertThat(read(serde, topics.message(union, "{n:1}"))).isInstanceOf(GenericRecord.class);
  }

  @Test
  void schemaTextServesFreshValuesThatBringNone() {
    Serde<Object> serde =
        configured("carryover.value.schema", schema("schema map<array<long>>;").toString());

    topics.assertHolds(write(serde, Map.of("k", List.of(1L))), "{k:[1]}");
  }

  private Serde<Object> configured(Object... pairs) {
    Serde<Object> serde = new CarryoverSerde<>();
    serde.configure(topics.config(pairs), false);
    return serde;
  }
}
