package dev.carryover.integration.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Opens what commit ed7900e stored, when a nested type needed no place and generated classes were
 * wrapped and not enhanced. The types here are that application's, after the changelog's upgrade
 * step.
 *
 * <p>It read two parcels of newer versions from each input topic, gave each a new part with the id
 * 9, and wrote it to {@code -out}. With Java records it also collected both in a van. With classes
 * it stored each under its own key. The files in {@code stored} are its topics and its registry.
 */
@ExtendWith(BrokerExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StoredStateIT {
  @SchemaName("post.Part")
  record Part(@Tag(1) int id, UnknownFields unknown) {}

  @SchemaName("post.Parcel")
  record Parcel(@Tag(1) List<Part> parts, UnknownFields unknown) {}

  @SchemaName("post.Van")
  record Van(@Tag(1) List<Parcel> parcels, UnknownFields unknown) {}

  public static class PartBean {
    public int id;
    UnknownFields unknown;
  }

  @SchemaName("post.Parcel")
  public static class ParcelBean {
    public List<PartBean> parts;
  }

  @SchemaName("post.Part")
  record WholePart(
      @Tag(1) int id, @Tag(2) @Nullable String colour, @Tag(3) @Nullable String engraving) {}

  @SchemaName("post.Parcel")
  record WholeParcel(
      @Tag(1) List<WholePart> parts,
      @Tag(4) @Nullable String coupon,
      @Tag(5) @Nullable String channel) {}

  @SchemaName("post.Van")
  record WholeVan(@Tag(1) List<WholeParcel> parcels) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stored(String topic, String key, byte[] value) {}

  /** What the application now does with a class: adds an update's parts to the stored ones. */
  private record Classes<T>(String format, Class<T> type, BinaryOperator<Carried<T>> merge) {
    String topic() {
      return format + "-classes";
    }

    @Override
    public String toString() {
      return format;
    }
  }

  private static final List<String> FORMATS =
      List.of("avro", "protobuf", "json", "msgpack", "thrift-compact", "thrift-binary");

  private static final List<Classes<?>> CLASSES =
      List.of(
          new Classes<>(
              "avro",
              post.avro.Parcel.class,
              (a, b) -> a.edit(copy -> copy.getParts().addAll(b.value().getParts()))),
          new Classes<>(
              "protobuf",
              post.protobuf.Parcel.class,
              (a, b) ->
                  a.with(a.value().toBuilder().addAllParts(b.value().getPartsList()).build())),
          new Classes<>(
              "thrift-compact",
              post.Parcel.class,
              (a, b) -> a.edit(copy -> copy.getParts().addAll(b.value().getParts()))),
          new Classes<>(
              "json",
              ParcelBean.class,
              (a, b) -> a.edit(copy -> copy.parts.addAll(b.value().parts))));

  private static final WholePart BLUE = new WholePart(1, "blue", null);
  private static final WholePart GREEN = new WholePart(2, "green", null);
  private static final WholePart RED = new WholePart(1, "red", "Ada");
  private static final WholePart ADDED = new WholePart(9, null, null);

  private Cluster cluster;
  private List<Stored> stored;
  private final Map<String, String> results = new HashMap<>();

  /** Puts the schemas and changelogs back, and starts the upgraded application on them. */
  @BeforeAll
  void restore(Broker broker, @TempDir Path state) throws IOException {
    cluster = new Cluster(broker, state);
    // Without a cache, every step of an aggregate is written to its store and read back.
    cluster.config.put("statestore.cache.max.bytes", 0);
    cluster.registry.setCompatibility(Compatibility.NONE);
    for (String line : lines("schemas.jsonl")) {
      JsonNode schema = new ObjectMapper().readTree(line);
      var text = new SchemaText(schema.get("type").asText(), schema.get("text").asText());
      for (JsonNode subject : schema.get("subjects")) {
        assertThat(cluster.registry.register(subject.asText(), text))
            .isEqualTo(schema.get("id").asInt());
      }
    }
    stored =
        lines("records.csv").stream()
            .map(line -> line.split(",", 3))
            .map(cells -> new Stored(cells[0], cells[1], HexFormat.of().parseHex(cells[2])))
            .toList();

    StreamsBuilder builder = cluster.builder();
    FORMATS.forEach(format -> collectInAVan(builder, broker, format));
    CLASSES.forEach(classes -> merge(builder, broker, classes));
    cluster.start(builder);
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @ParameterizedTest
  @FieldSource("FORMATS")
  void javaRecordsOpenWhole(String format) {
    assertWrittenBackIdentical(serde(Parcel.class, format), format + "-records-out");
    assertWrittenBackIdentical(serde(Van.class, format), format + "-records-changelog");
    assertOutputIsWhole(format + "-records-out");
  }

  @ParameterizedTest
  @FieldSource("CLASSES")
  void classesOpenWhole(Classes<?> classes) {
    Serde<?> serde = CarryoverSerde.wrapping(classes.type(), cluster.config);

    assertWrittenBackIdentical(serde, classes.topic() + "-out");
    assertWrittenBackIdentical(serde, classes.topic() + "-changelog");
    assertOutputIsWhole(classes.topic() + "-out");
  }

  @ParameterizedTest
  @FieldSource("FORMATS")
  void restoredVanKeepsEveryFieldWhenItsRecordsAreRebuilt(String format) {
    byte[] van = cluster.receiveBytes(results.get(format + "-records"), 1).get(0);

    assertThat(whole(WholeVan.class, van).parcels())
        .containsExactly(
            parcel("SPRING", null, doubled(BLUE), doubled(GREEN), doubled(ADDED)),
            parcel("WELCOME", "app", doubled(RED), doubled(ADDED)),
            parcel("SPRING", null, BLUE, GREEN));
  }

  @ParameterizedTest
  @FieldSource("CLASSES")
  void restoredClassesKeepEveryFieldWhenTheyMeetAnotherVersion(Classes<?> classes) {
    assertThat(cluster.receiveBytes(results.get(classes.topic()), 2))
        .extracting(bytes -> whole(WholeParcel.class, bytes))
        .containsExactly(
            parcel("WELCOME", "app", RED, ADDED, BLUE, GREEN),
            parcel("SPRING", null, BLUE, GREEN, ADDED, RED));
  }

  private void collectInAVan(StreamsBuilder builder, Broker broker, String format) {
    String name = format + "-records";
    String input = prepare(broker, name);
    cluster.send(input, "a".getBytes(UTF_8), topic(name).get(0).value());
    Serde<Van> vans = serde(Van.class, format);
    builder.stream(input, Consumed.<String, Parcel>with(null, serde(Parcel.class, format)))
        .groupByKey()
        .aggregate(
            () -> new Van(List.of(), UnknownFields.none()),
            (key, parcel, van) -> load(van, parcel),
            store(name, vans))
        .toStream()
        .to(results.get(name), Produced.with(null, vans));
  }

  /** Doubles every stored id, so that nothing can go out as the bytes that it came in. */
  private static Van load(Van van, Parcel parcel) {
    Stream<Parcel> earlier = van.parcels().stream().map(StoredStateIT::doubled);
    return new Van(Stream.concat(earlier, Stream.of(parcel)).toList(), van.unknown());
  }

  private static Parcel doubled(Parcel parcel) {
    return new Parcel(
        parcel.parts().stream().map(part -> new Part(2 * part.id(), part.unknown())).toList(),
        parcel.unknown());
  }

  private static WholePart doubled(WholePart part) {
    return new WholePart(2 * part.id(), part.colour(), part.engraving());
  }

  private <T> void merge(StreamsBuilder builder, Broker broker, Classes<T> classes) {
    String name = classes.topic();
    String input = prepare(broker, name);
    // Each key now gets the parcel that the other got before.
    cluster.send(input, "b".getBytes(UTF_8), topic(name).get(0).value());
    cluster.send(input, "a".getBytes(UTF_8), topic(name).get(1).value());
    Serde<Carried<T>> serde = CarryoverSerde.wrapping(classes.type(), cluster.config);
    builder.stream(input, Consumed.<String, Carried<T>>with(null, serde))
        .groupByKey()
        .reduce(classes.merge()::apply, store(name, serde))
        .toStream()
        .to(results.get(name), Produced.with(null, serde));
  }

  /** Fills the store's changelog, makes a topic for results, and names a new one for input. */
  private String prepare(Broker broker, String store) {
    String changelog = cluster.applicationId + "-" + store + "-changelog";
    broker.createTopics(changelog);
    topic(store + "-changelog")
        .forEach(record -> cluster.send(changelog, record.key().getBytes(UTF_8), record.value()));
    results.put(store, cluster.topic("results"));
    return cluster.topic("parcels");
  }

  private <T> void assertWrittenBackIdentical(Serde<T> serde, String topic) {
    String name = topic.endsWith("-changelog") ? cluster.applicationId + "-" + topic : topic;
    assertThat(topic(topic))
        .hasSize(2)
        .allSatisfy(
            record -> {
              T value = serde.deserializer().deserialize(name, record.value());
              assertThat(serde.serializer().serialize(name, value)).isEqualTo(record.value());
            });
  }

  private void assertOutputIsWhole(String topic) {
    assertThat(topic(topic))
        .extracting(record -> whole(WholeParcel.class, record.value()))
        .containsExactly(
            parcel("SPRING", null, BLUE, GREEN, ADDED), parcel("WELCOME", "app", RED, ADDED));
  }

  /** As a consumer that knows every field reads it. */
  private <T> T whole(Class<T> type, byte[] record) {
    try (Serde<T> serde = CarryoverSerde.dropping(type, cluster.config)) {
      return serde.deserializer().deserialize("any", record);
    }
  }

  private <T> Serde<T> serde(Class<T> type, String format) {
    Map<String, Object> config = new HashMap<>(cluster.config);
    config.put("carryover.format", format);
    return CarryoverSerde.of(type, config);
  }

  private List<Stored> topic(String name) {
    return stored.stream().filter(record -> record.topic().equals(name)).toList();
  }

  private static <V> Materialized<String, V, KeyValueStore<Bytes, byte[]>> store(
      String name, Serde<V> serde) {
    return Materialized.<String, V, KeyValueStore<Bytes, byte[]>>as(name).withValueSerde(serde);
  }

  private static WholeParcel parcel(String coupon, @Nullable String channel, WholePart... parts) {
    return new WholeParcel(Arrays.asList(parts), coupon, channel);
  }

  private static List<String> lines(String file) throws IOException {
    try (InputStream in = StoredStateIT.class.getResourceAsStream("stored/" + file)) {
      return new String(in.readAllBytes(), UTF_8).lines().filter(l -> !l.startsWith("#")).toList();
    }
  }
}
