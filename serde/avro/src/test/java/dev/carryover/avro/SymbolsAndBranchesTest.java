package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Enum symbols, union branches and event types that the application lacks. */
class SymbolsAndBranchesTest {
  private static final String STATUS = " enum Status { NEW, PAID, REFUNDED, LOST }";
  private static final Schema ORDER = schema("record Order { string id; Status status; }" + STATUS);
  private static final Schema HISTORY =
      schema(
          "record History { array<Status> steps = []; map<Status> byShop = {}; Status? last = null; }"
              + STATUS);
  private static final String EVENTS =
      " record Paid { int cents; string bank = \"\"; } record Refunded { string why; }";
  private static final Schema ENVELOPE =
      schema(
          "record Envelope { string id; union { null, Paid, Refunded, long } payload = null; }"
              + EVENTS);
  private static final Schema PAID = ENVELOPE.getField("payload").schema().getTypes().get(1);
  private static final Schema REFUNDED = ENVELOPE.getField("payload").schema().getTypes().get(2);

  @Default("OTHER")
  enum Status {
    NEW,
    PAID,
    OTHER
  }

  record Order(String id, Status status, UnknownFields unknown) {}

  record History(
      List<Status> steps,
      Map<String, Status> byShop,
      @Nullable Status last,
      UnknownFields unknown) {}

  sealed interface Event {}

  sealed interface KnownEvent {}

  record Paid(int cents, UnknownFields unknown) implements Event, KnownEvent {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Envelope(String id, @Nullable Event payload, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Serde<Order> orders = topics.serde(Order.class);
  private final Serde<History> histories = topics.serde(History.class);
  private final Serde<Envelope> envelopes = topics.serde(Envelope.class);

  @Test
  void unknownSymbolReadsAsTheDefaultAndGoesBackAsItCame() {
    Order order = read(orders, topics.message(ORDER, "{id:'a',status:'REFUNDED'}"));

    assertThat(order.status()).isEqualTo(Status.OTHER);
    assertThat(order.unknown().isEmpty()).isFalse();
    assertThat(write(orders, new Order("b", order.status(), order.unknown())))
        .isEqualTo(topics.message(ORDER, "{id:'b',status:'REFUNDED'}"));
  }

  @Test
  void ordersThatDifferInAnUnknownSymbolAreNotEqual() {
    assertThat(read(orders, topics.message(ORDER, "{id:'a',status:'REFUNDED'}")))
        .isNotEqualTo(read(orders, topics.message(ORDER, "{id:'a',status:'LOST'}")));
  }

  @Test
  void symbolThatTheApplicationSetsWins() {
    byte[] out =
        republish(
            orders,
            topics.message(ORDER, "{id:'a',status:'REFUNDED'}"),
            o -> new Order("a", Status.PAID, o.unknown()));

    assertThat(out).isEqualTo(topics.message(ORDER, "{id:'a',status:'PAID'}"));
  }

  @Test
  void symbolThatTheWriterLacksIsAddedAfterTheWriters() {
    byte[] out =
        republish(
            orders,
            topics.message(ORDER, "{id:'a',status:'NEW'}"),
            o -> new Order("a", Status.OTHER, o.unknown()));

    topics.assertHolds(out, "{id:'a',status:'OTHER'}");
    assertThat(topics.schemaOf(out).getField("status").schema().getEnumSymbols())
        .containsExactly("NEW", "PAID", "REFUNDED", "LOST", "OTHER");
  }

  @Test
  void defaultOnTheFieldDoesNotCoverAnUnknownSymbol() {
    Serde<GenericRecord> reader =
        topics.generic(
            schema("record Order { Status status = \"NEW\"; } enum Status { NEW, PAID }"));

    assertBadRecord(
        () -> read(reader, topics.message(ORDER, "{id:'a',status:'REFUNDED'}")),
        "Order.status",
        "REFUNDED",
        "must be on the enum itself");
    assertThat(read(reader, topics.message(ORDER, "{id:'a',status:'PAID'}")).get("status"))
        .hasToString("PAID");
  }

  @Test
  void unknownSymbolsSurviveInListsMapsAndUnions() {
    String rest = "byShop:{a:'LOST',b:'REFUNDED'},last:'LOST'}";
    byte[] in = topics.message(HISTORY, "{steps:['REFUNDED','NEW','LOST']," + rest);

    byte[] out =
        republish(
            histories,
            in,
            h ->
                new History(
                    List.of(Status.OTHER, Status.PAID, Status.OTHER),
                    h.byShop(),
                    h.last(),
                    h.unknown()));

    topics.assertHolds(out, "{steps:['REFUNDED','PAID','LOST']," + rest);
  }

  @Test
  void appendingToAListKeepsItsUnknownSymbols() {
    byte[] out =
        republish(
            histories,
            topics.message(HISTORY, "{steps:['REFUNDED','LOST']}"),
            h ->
                new History(
                    List.of(Status.OTHER, Status.OTHER, Status.PAID),
                    h.byShop(),
                    null,
                    h.unknown()));

    assertThat(out).isEqualTo(topics.message(HISTORY, "{steps:['REFUNDED','LOST','PAID']}"));
  }

  @Test
  void removingOneOfTwoUnknownSymbolsFromAListIsInDoubt() {
    byte[] in = topics.message(HISTORY, "{steps:['REFUNDED','LOST']}");

    assertBadRecord(
        () ->
            republish(
                histories,
                in,
                h -> new History(h.steps().subList(1, 2), h.byShop(), null, h.unknown())),
        "History.steps",
        "unclear");
  }

  @Test
  void removingAMapEntryKeepsTheOthersUnknownSymbol() {
    byte[] out =
        republish(
            histories,
            topics.message(HISTORY, "{byShop:{a:'LOST',b:'REFUNDED'}}"),
            h -> new History(h.steps(), Map.of("b", h.byShop().get("b")), null, h.unknown()));

    assertThat(out).isEqualTo(topics.message(HISTORY, "{byShop:{b:'REFUNDED'}}"));
  }

  @Test
  void unknownSymbolFollowsItsRecordThroughAList() {
    record Step(int n, Status status, UnknownFields unknown) {}
    record Log(List<Step> steps, UnknownFields unknown) {}
    Schema writer =
        schema("record Log { array<Step> steps; } record Step { int n; Status status; }" + STATUS);
    Serde<Log> logs = topics.serde(Log.class);
    Log log =
        read(logs, topics.message(writer, "{steps:[{n:1,status:'LOST'},{n:2,status:'REFUNDED'}]}"));

    topics.assertHolds(
        write(logs, new Log(log.steps().subList(1, 2), log.unknown())),
        "{steps:[{n:2,status:'REFUNDED'}]}");
    topics.assertHolds(
        write(
            logs, new Log(List.of(new Step(3, Status.OTHER, UnknownFields.none())), log.unknown())),
        "{steps:[{n:3,status:'OTHER'}]}");
    assertThat(log.unknown().isEmpty()).isTrue();
    assertThat(log.steps().get(0).unknown().isEmpty()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NEW OTHER PAID NEW | 'NEW','LOST','PAID','NEW'",
        "NEW OTHER PAID OTHER | 'NEW','LOST','PAID','OTHER'",
        "OTHER PAID | 'LOST','PAID'",
        "PAID OTHER NEW | 'PAID','LOST','NEW'",
        "NEW PAID | 'NEW','PAID'"
      },
      quoteCharacter = '"')
  void oneUnknownSymbolSurvivesChangesToItsList(String changed, String expected) {
    List<Status> steps = Stream.of(changed.split(" ")).map(Status::valueOf).toList();

    byte[] out =
        republish(
            histories,
            topics.message(HISTORY, "{steps:['NEW','LOST','PAID']}"),
            h -> new History(steps, h.byShop(), null, h.unknown()));

    topics.assertHolds(out, "{steps:[" + expected + "],byShop:{},last:null}");
  }

  @Test
  void differentUnknownSymbolsKeepTheirOrderOnlyIfTheListDoes() {
    History history = read(histories, topics.message(HISTORY, "{steps:['REFUNDED','LOST','NEW']}"));
    List<Status> reversed = List.of(Status.NEW, Status.OTHER, Status.OTHER);

    assertBadRecord(
        () -> write(histories, new History(reversed, Map.of(), null, history.unknown())),
        "History.steps",
        "unclear");
  }

  sealed interface Signal {}

  @SchemaName("shop.Ping")
  record Ping(UnknownFields unknown) implements Signal {}

  @Fallback
  record OtherSignal(UnknownFields unknown) implements Signal {}

  sealed interface Doubtful {}

  record Pong(UnknownFields unknown) implements Doubtful {}

  @Test
  void eventWithoutFieldsIsNoFallback() {
    Serde<Signal> signals = topics.serde(Signal.class);

    assertThat(read(signals, topics.message(REFUNDED, "{why:'late'}")))
        .isInstanceOf(OtherSignal.class);
    assertThat(read(signals, topics.message(schema("record Ping { int n; }"), "{n:1}")))
        .isInstanceOf(Ping.class);
    assertBadConfig(() -> topics.serde(Doubtful.class), "Pong", "@Fallback", "@SchemaName");
    assertBadConfig(() -> topics.dropping(Doubtful.class), "Pong", "@Fallback");
  }

  @Test
  void droppingRefusesToWriteAnUnknownEvent() {
    Event event = read(topics.serde(Event.class), topics.message(REFUNDED, "{why:'late'}"));
    Envelope envelope = read(envelopes, envelope("{why:'late'}"));

    assertBadRecord(() -> write(topics.dropping(Event.class), event), "Other", "unknown type");
    assertBadRecord(
        () -> write(topics.dropping(Envelope.class), envelope), "Envelope.payload", "unknown type");
  }

  @Test
  void wrapperKeepsItsEventType() {
    Carried<Event> refund =
        read(topics.wrapping(Event.class), topics.message(REFUNDED, "{why:'late'}"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> refund.with(new Paid(1, UnknownFields.none())))
        .withMessageContainingAll("Other", "Paid", "moveTo");
  }

  @Test
  void unknownBranchNeverPassesForNull() {
    @SchemaName("shop.Envelope")
    record PaidOnly(@Nullable Paid payload, UnknownFields unknown) {}
    Serde<PaidOnly> serde = topics.serde(PaidOnly.class);

    assertThat(read(serde, envelope("{cents:5}")).payload().cents()).isEqualTo(5);
    assertThat(read(serde, envelope("null")).payload()).isNull();
    assertBadRecord(() -> read(serde, envelope("{why:'late'}")), "Envelope.payload", "Refunded");
    assertBadRecord(
        () -> read(topics.dropping(PaidOnly.class), envelope("{why:'late'}")),
        "Envelope.payload",
        "Refunded");
  }

  @Test
  void genericRecordRefusesAnUnknownBranch() {
    Serde<GenericRecord> serde =
        topics.generic(
            schema("record Envelope { Paid? payload = null; } record Paid { int cents; }"));

    assertBadRecord(() -> read(serde, envelope("{why:'late'}")), "Envelope.payload", "Refunded");
  }

  @Test
  void sealedInterfaceWithoutACatchAllRefusesAnUnknownBranch() {
    @SchemaName("shop.Envelope")
    record Closed(@Nullable KnownEvent payload, UnknownFields unknown) {}

    assertBadRecord(
        () -> read(topics.serde(Closed.class), envelope("{why:'late'}")),
        "Envelope.payload",
        "Refunded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{why:'late'}", "7"})
  void catchAllCarriesAnUnknownBranch(String payload) {
    Envelope envelope = read(envelopes, envelope(payload));

    assertThat(envelope.payload())
        .isInstanceOfSatisfying(
            Other.class, other -> assertThat(other.unknown().isEmpty()).isFalse());
    assertThat(envelope.toString()).doesNotContain("late");
    assertThat(write(envelopes, envelope)).isEqualTo(envelope(payload));
    assertThat(write(envelopes, new Envelope("b", envelope.payload(), envelope.unknown())))
        .isEqualTo(topics.message(ENVELOPE, "{id:'b',payload:" + payload + "}"));
  }

  @Test
  void unknownBranchCanBeReplaced() {
    Envelope envelope = read(envelopes, envelope("{why:'late'}"));

    assertThat(write(envelopes, new Envelope("a", null, envelope.unknown())))
        .isEqualTo(envelope("null"));
    assertThat(
            write(
                envelopes,
                new Envelope("a", new Paid(5, UnknownFields.none()), envelope.unknown())))
        .isEqualTo(envelope("{cents:5}"));
  }

  @Test
  void unknownBranchMovesIntoAFreshRecord() {
    byte[] out =
        republish(
            envelopes,
            envelope("{why:'late'}"),
            e -> new Envelope("n", e.payload(), UnknownFields.none()));

    topics.assertHolds(out, "{id:'n',payload:{why:'late'}}");
  }

  @Test
  void unknownBranchesInAListCanBeReordered() {
    record Batch(List<Event> events, UnknownFields unknown) {}
    Schema writer = schema("record Batch { array<union { Paid, Refunded }> events; }" + EVENTS);
    byte[] in = topics.message(writer, "{events:[{why:'a'},{cents:1,bank:'b'},{why:'c'}]}");

    byte[] out =
        republish(
            topics.serde(Batch.class),
            in,
            b -> new Batch(List.of(b.events().get(2), b.events().get(1)), b.unknown()));

    assertThat(out).isEqualTo(topics.message(writer, "{events:[{why:'c'},{cents:1,bank:'b'}]}"));
  }

  @Test
  void emptyCatchAllCannotBeWritten() {
    assertBadRecord(
        () ->
            write(
                envelopes,
                new Envelope("a", new Other(UnknownFields.none()), UnknownFields.none())),
        "Envelope.payload",
        "Other");
  }

  @Test
  void unknownEventTypeIsRecognisedAndForwardedIntact() {
    Serde<Event> events =
        topics.serde(
            Event.class,
            "value.subject.name.strategy",
            "io.confluent.kafka.serializers.subject.RecordNameStrategy");
    byte[] paid = topics.message(PAID, "{cents:5,bank:'b'}");
    byte[] refunded = topics.message(REFUNDED, "{why:'late'}");

    assertThat(Stream.of(paid, refunded, paid).map(message -> read(events, message)))
        .hasExactlyElementsOfTypes(Paid.class, Other.class, Paid.class);
    assertThat(republish(events, paid)).isEqualTo(paid);
    assertThat(republish(events, refunded)).isEqualTo(refunded);
    assertThat(topics.registry.subjects()).contains("shop.Paid", "shop.Refunded");
  }

  @Test
  void eventTypeIsNeverReadAsAnother() {
    byte[] lookalike = topics.message(schema("record Charged { int cents; }"), "{cents:5}");

    assertBadRecord(() -> read(topics.serde(KnownEvent.class), lookalike), "Charged");
    assertBadRecord(() -> read(topics.serde(Paid.class), lookalike), "Charged", "Paid");
  }

  @Test
  void topLevelUnionKeepsItsSchema() {
    Schema union = Schema.createUnion(REFUNDED, PAID);
    Serde<Event> events = topics.serde(Event.class);
    byte[] refunded = topics.message(union, "{why:'late'}");

    assertThat(republish(events, refunded)).isEqualTo(refunded);
    assertThat(
            republish(
                events,
                topics.message(union, "{cents:5,bank:'b'}"),
                e -> new Paid(6, ((Paid) e).unknown())))
        .isEqualTo(topics.message(union, "{cents:6,bank:'b'}"));
  }

  private byte[] envelope(String payload) {
    return topics.message(ENVELOPE, "{id:'a',payload:" + payload + "}");
  }

  @Test
  void unknownSymbolDoesNotPassToAnotherEnum() {
    @Default("OTHER")
    enum Stage {
      OTHER
    }
    @Default("OTHER")
    enum Pay {
      OTHER,
      PAID
    }
    record Parcel(Stage status, UnknownFields unknown) {}
    record Bill(Pay status, UnknownFields unknown) {}
    Parcel parcel =
        read(
            topics.serde(Parcel.class),
            topics.message(
                schema("record Parcel { Stage status; } enum Stage { OTHER, LOST }"),
                "{status:'LOST'}"));

    byte[] out = write(topics.serde(Bill.class), new Bill(Pay.OTHER, parcel.unknown()));

    topics.assertHolds(out, "{status:'OTHER'}");
    assertThat(topics.schemaOf(out).getField("status").schema().getEnumSymbols())
        .containsExactly("OTHER", "PAID");
  }
}
