package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverCodec;
import dev.carryover.CarryoverSerde;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.Serializable;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What stored unknown fields do in every format when types, classes or bytes are unusual. */
@ParameterizedClass(name = "{0}")
@EnumSource(Oracle.class)
class StoringTest {
  @Parameter Oracle format;

  @AutoClose private Topics topics;

  @BeforeEach
  void start() {
    topics = new Topics(format);
  }

  private <T> T read(Class<T> type, Object written) {
    return topics.read(type, topics.write("in", written));
  }

  private <T> T arrives(Class<T> type, Object value) {
    try (var serde = CarryoverSerde.dropping(type, topics.config)) {
      return serde.deserializer().deserialize("out", topics.write("out", value));
    }
  }

  @Test
  void untouchedRecordHasTheSameBytesAndIsEqual() throws Exception {
    byte[] in = topics.write("in", Next.order(1));
    Old.Order order = topics.read(Old.Order.class, in);
    Old.Order back = Storage.JACKSON.andBack(order);

    assertThat(back).isEqualTo(order).hasSameHashCodeAs(order).isNotEqualTo(order.bare());
    assertThat(topics.write("out", back)).isEqualTo(in);
    assertThat(arrives(Next.Order.class, back.with(Old.Status.NEW)).status())
        .isEqualTo(Next.Status.NEW);
    assertThat(Storage.JACKSON.andBack(order.bare())).isEqualTo(order.bare());
  }

  @Test
  void partGoesOutAlone() throws Exception {
    Old.Item item = Storage.JACKSON.andBack(read(Old.Order.class, Next.order(1)).items().get(1));

    assertThat(topics.show(topics.write("items", item))).contains("warehouse=south");
  }

  @Test
  void everyChangeToTheTextIsRefused() {
    String text = read(Old.Order.class, Next.order(1)).unknown().store();

    for (int i = 0; i < text.length(); i++) {
      String changed =
          text.substring(0, i) + (text.charAt(i) == 'A' ? 'B' : 'A') + text.substring(i + 1);
      for (String bad : List.of(changed, text.substring(0, i + 1) + " ", text.substring(i) + "A")) {
        assertThatThrownBy(() -> UnknownFields.restore(bad)).isInstanceOf(BadRecordException.class);
      }
    }
  }

  @Test
  void laterVersionIsRefused() throws Exception {
    byte[] bytes = Arrays.copyOf(new byte[] {2}, 9);
    System.arraycopy(MessageDigest.getInstance("SHA-256").digest(new byte[] {2}), 0, bytes, 1, 8);

    assertThatThrownBy(() -> UnknownFields.restore(Base64.getUrlEncoder().encodeToString(bytes)))
        .hasMessageContaining("later release");
  }

  @Test
  void schemaMayHaveBeenNamedByItsGuid() throws Exception {
    Map<String, Object> config = new HashMap<>(topics.config);
    config.put(
        "value.schema.id.serializer",
        "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
    Headers headers = new ProducerRecord<>("in", null).headers();
    try (var writer = CarryoverSerde.dropping(Next.Order.class, config);
        var reader = CarryoverSerde.of(Old.Order.class, config)) {
      byte[] body = writer.serializer().serialize("in", headers, Next.order(1));
      Old.Order order = reader.deserializer().deserialize("in", headers, body);

      assertThat(arrives(Next.Order.class, Storage.JACKSON.andBack(order)))
          .isEqualTo(Next.order(1));
    }
  }

  @SchemaName("Parcel")
  record Sent(
      @Tag(1) UUID id,
      @Tag(2) List<Long> sizes,
      @Tag(3) Map<String, Next.Status> states,
      @Tag(4) Next.Address to,
      @Tag(5) int weight,
      @Tag(6) String note) {}

  record Address(@Tag(1) String city, UnknownFields unknown) implements Serializable {
    Address {
      if (city.isEmpty()) {
        throw new IllegalArgumentException("A blank must never get here");
      }
    }
  }

  record Parcel(
      @Tag(1) UUID id,
      @Tag(2) List<Long> sizes,
      @Tag(3) Map<String, Old.Status> states,
      @Tag(4) Address to,
      @Tag(5) int weight,
      UnknownFields unknown)
      implements Serializable {}

  private static final Sent SENT =
      new Sent(
          new UUID(1, 2),
          List.of(3L, 4L),
          Map.of("box", Next.Status.RETURNED, "ann@example.com", Next.Status.NEW),
          new Next.Address("Oslo", "42"),
          0,
          "fragile");

  @ParameterizedTest
  @EnumSource
  void numbersMapsOfSymbolsAndStrictConstructors(Storage storage) throws Exception {
    Parcel parcel = read(Parcel.class, SENT);

    assertThat(arrives(Sent.class, storage.andBack(parcel))).isEqualTo(SENT);
    assertThat(storage.exposed(parcel.unknown()))
        .contains("fragile")
        .doesNotContain("ann@", "Oslo");
  }

  @SchemaName("Parcel")
  record Grown(@Tag(6) @Nullable String note, UnknownFields unknown) {}

  @SchemaName("Parcel")
  record Shrunk(@Tag(3) Map<String, Old.Status> states, UnknownFields unknown) {}

  @SchemaName("Parcel")
  record WithEverySymbol(@Tag(3) Map<String, Next.Status> states, UnknownFields unknown) {}

  @SchemaName("Parcel")
  record OnlyId(@Tag(1) UUID id, UnknownFields unknown) {}

  record Invoice(@Tag(9) String number, UnknownFields unknown) {}

  @Test
  void classThatHasChangedLosesNothingUnasked() {
    Parcel parcel = read(Parcel.class, SENT);
    UnknownFields stored = UnknownFields.restore(parcel.unknown().store());
    UnknownFields noSymbols = UnknownFields.restore(read(OnlyId.class, SENT).unknown().store());

    assertThatThrownBy(() -> topics.write("a", new Grown(null, noSymbols)))
        .hasMessageContaining("note, which has since become a member");
    assertThat(topics.show(topics.write("b", new Grown("new", noSymbols.without("note")))))
        .contains("note=new", "Oslo");
    assertThatThrownBy(
            () -> topics.write("c", new WithEverySymbol(Map.of("box", Next.Status.OTHER), stored)))
        .hasMessageContaining("enum symbol");
    assertThatThrownBy(() -> topics.write("d", new Invoice("1", stored)))
        .hasMessageContaining("stored from a Parcel");
    assertThat(topics.show(topics.write("e", new Shrunk(parcel.states(), stored))))
        .contains("note=fragile", "RETURNED")
        .doesNotContain("to", "id=", "sizes");
  }

  @SchemaName("Parcel")
  static final class Bean {
    @Tag(5)
    public int weight;

    private UnknownFields unknown;
  }

  @Test
  void privatePlaceIsStored() throws Exception {
    Bean bean = Storage.JACKSON.andBack(read(Bean.class, SENT));

    assertThat(bean.unknown.names()).contains("note");
    assertThat(arrives(Sent.class, bean)).isEqualTo(SENT);
  }

  @SchemaName("Parcel")
  static final class Renamed {
    @Tag(5)
    public int weight;

    @JsonProperty("rest")
    transient UnknownFields unknown;
  }

  @Test
  void placeKeepsTheNameThatItIsGiven() throws Exception {
    Renamed read = read(Renamed.class, SENT);

    assertThat(Storage.MAPPER.valueToTree(read).fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("weight", "rest");
    assertThat(arrives(Sent.class, Storage.JACKSON.andBack(read))).isEqualTo(SENT);
  }

  @SchemaName("Parcel")
  record Ignored(@Tag(5) int weight, @JsonIgnore UnknownFields unknown) {}

  @SchemaName("Parcel")
  @JsonIgnoreProperties("unknown")
  static final class IgnoredInClass {
    @Tag(5)
    public int weight;

    UnknownFields unknown;
  }

  @Test
  void placeThatJacksonIgnoresIsRefused() {
    for (Object value : List.of(read(Ignored.class, SENT), read(IgnoredInClass.class, SENT))) {
      assertThatThrownBy(() -> Storage.JACKSON.put(value)).hasMessageContaining("would lose them");
    }
  }

  record Box<T>(@Tag(1) T city, UnknownFields unknown) {}

  @SchemaName("Parcel")
  record Boxed(@Tag(4) Box<String> to, UnknownFields unknown) {}

  @Test
  void genericPartIsRefused() throws Exception {
    Boxed back = Storage.JACKSON.andBack(read(Boxed.class, SENT));

    assertThatThrownBy(() -> topics.write("out", back)).isInstanceOf(ConfigException.class);
  }

  sealed interface Event extends Serializable {}

  @Tag(1)
  record Opened(@Tag(1) String by, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Log(@Tag(1) Event event, UnknownFields unknown) implements Serializable {}

  interface Later {
    @SchemaName("Event")
    sealed interface LaterEvent {}

    @Tag(1)
    record Opened(@Tag(1) String by) implements LaterEvent {}

    @Tag(2)
    record Closed(@Tag(1) String why) implements LaterEvent {}

    record Log(@Tag(1) LaterEvent event) {}
  }

  @Test
  void unknownEventTypeAndUnionBranchSurvive() throws Exception {
    byte[] event = topics.write("events", new Later.Closed("done"));
    assertThat(topics.write("out", Storage.JAVA.andBack(topics.read(Event.class, event))))
        .isEqualTo(event);

    // JSON has sealed types only at the top.
    if (!format.usesJsonSchema()) {
      byte[] log = topics.write("in", new Later.Log(new Later.Closed("done")));
      assertThat(topics.write("logs", Storage.JAVA.andBack(topics.read(Log.class, log))))
          .isEqualTo(log);
    }
  }

  @Test
  void codecWritesTheSerdesBytesUnderTheSubjectThatItIsGiven() {
    byte[] viaTopic = topics.write("in", Next.order(1));
    // Neither a name like one of Streams' nor a strategy for topics counts.
    topics.config.put("application.id", "shop");
    topics.config.put(
        "value.subject.name.strategy", "io.confluent.kafka.serializers.subject.RecordNameStrategy");
    topics.config.put(
        "value.schema.id.serializer",
        "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");

    try (var codec = CarryoverCodec.of(Old.Order.class, "shop-changelog", topics.config)) {
      assertThat(codec.encode(codec.decode(viaTopic))).isEqualTo(viaTopic);
      assertThat(topics.registry.latest("shop-changelog").orElseThrow().id())
          .isEqualTo(Topics.id(viaTopic));
      assertThat(codec.decode(codec.encode(null))).isNull();
      assertThatThrownBy(() -> codec.decode(new byte[] {'{'}))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContaining("under subject \"shop-changelog\"");
    }
    assertThatThrownBy(() -> CarryoverCodec.of(Next.Order.class, "orders", topics.config))
        .isInstanceOf(ConfigException.class);
  }
}
