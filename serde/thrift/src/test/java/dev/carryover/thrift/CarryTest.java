package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Java records and generic values keep what they do not know, in both protocols. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class CarryTest {
  @Parameter boolean compact;
  private final Topics topics = new Topics();

  @Default("OTHER")
  enum State {
    @Tag(0)
    OTHER,
    @Tag(1)
    NEW,
    @Tag(2)
    PAID
  }

  record Order(@Tag(1) int qty, @Tag(3) @Nullable State state, UnknownFields unknown) {}

  private static final String ORDER =
      """
      enum State { NEW = 1, PAID = 2, REFUNDED = 7 }
      struct Order { 1: i32 qty, 2: string coupon, 3: optional State state, 4: bool gift, 40: Extra extra }
      struct Extra { 1: string secret, 2: list<bool> flags }
      """;

  private byte[] record(String idl, Fields struct) {
    return topics.record(idl, struct, compact);
  }

  @Test
  void fieldAndEnumValueAddedUpstreamSurviveAChange() {
    byte[] in = record(ORDER, struct(1, 1, 2, "X", 3, 7));
    Order order = topics.read(Order.class, in);

    assertThat(order.state()).isEqualTo(State.OTHER);
    assertThat(topics.write(new Order(2, order.state(), order.unknown())))
        .isEqualTo(record(ORDER, struct(1, 2, 2, "X", 3, 7)));
  }

  @Test
  void runAfterAClearedFieldGetsItsOwnIds() {
    Fields whole = struct(1, 1, 3, 1, 4, false, 40, struct(2, List.of(true, false)));
    Order order = topics.read(Order.class, record(ORDER, whole));

    assertThat(topics.write(new Order(1, null, order.unknown())))
        .isEqualTo(record(ORDER, whole.with(3, null)));
  }

  @Test
  void absentPrimitiveStaysAbsentUntilItIsSet() {
    byte[] in = record(ORDER, struct(2, "X"));
    Order order = topics.read(Order.class, in);

    assertThat(topics.write(order)).isEqualTo(in);
    assertThat(topics.arrives(new Order(5, null, order.unknown()))).isEqualTo(struct(1, 5, 2, "X"));
  }

  @Test
  void withoutReachesIntoAnUnknownStruct() {
    Fields extra = struct(1, "s", 2, List.of(true));
    Order order = topics.read(Order.class, record(ORDER, struct(1, 1, 40, extra)));
    byte[] clean = record(ORDER, struct(1, 1, 40, extra.with(1, null)));
    UnknownFields less = order.unknown().without("extra.secret");

    assertThat(topics.write(new Order(1, null, less))).isEqualTo(clean);
    assertThat(less).isEqualTo(topics.read(Order.class, clean).unknown());
  }

  @Test
  void fieldsThatNoSchemaDeclaresAreKeptByNumber() {
    Fields whole = struct(-3, "x", 1, 1, 900, Map.of(1L, struct(1, true)));
    Order order = topics.read(Order.class, record(ORDER, whole));
    topics.config.put("carryover.format", compact ? "thrift-binary" : "thrift-compact");

    assertThat(order.unknown().names()).containsExactly("-3", "900");
    assertThat(topics.write(order)).isEqualTo(topics.record(ORDER, whole, !compact));
  }

  record Payment(@Tag(1) @Nullable Long cash, UnknownFields unknown) {}

  @Test
  void unknownUnionMemberIsKeptUntilAnotherIsSet() {
    byte[] in = record("union Payment { 1: i64 cash, 2: string voucher }", struct(2, "v"));
    Payment payment = topics.read(Payment.class, in);

    assertThat(payment.unknown().names()).containsExactly("voucher");
    assertThat(topics.write(payment)).isEqualTo(in);
    assertThat(topics.arrives(new Payment(5L, payment.unknown()))).isEqualTo(struct(1, 5L));
    topics.assertRefused(new Payment(null, payment.unknown().without("voucher")), "0 members");
  }

  record Clashing(@Tag(2) String email, UnknownFields unknown) {}

  @Test
  void idOfACarriedFieldCannotBeTakenByAnother() {
    Order order = topics.read(Order.class, record(ORDER, struct(1, 1, 2, "X")));

    topics.assertRefused(new Clashing("e", order.unknown()), "email", "clashes", "coupon");
  }

  @SchemaName("Order")
  record Wider(@Tag(1) long qty, UnknownFields unknown) {}

  @Test
  void schemaWidensOnlyForAValueThatNeedsIt() {
    byte[] in = record(ORDER, struct(1, 1, 2, "X"));
    UnknownFields unknown = topics.read(Wider.class, in).unknown();

    assertThat(topics.write(new Wider(2, unknown))).isEqualTo(record(ORDER, struct(1, 2, 2, "X")));
    assertThat(topics.arrives(new Wider(1L << 40, unknown))).isEqualTo(struct(1, 1L << 40, 2, "X"));
    assertThat(topics.idlOf(topics.write(new Wider(1L << 40, unknown))))
        .contains("1: i64 qty", "2: string coupon", "REFUNDED = 7");
  }

  record Batch(@Tag(1) List<Order> orders) {}

  @Test
  void recordsOfSeveralVersionsShareOneSchemaOrClash() {
    Order first = topics.read(Order.class, record(ORDER, struct(1, 1, 2, "X", 3, 7)));
    Order second =
        topics.read(
            Order.class,
            record("struct Order { 1: i32 qty, 5: required i16 fee }", struct(1, 2, 5, (short) 3)));
    Order third =
        topics.read(
            Order.class,
            record("struct Order { 1: i32 qty, 2: double tax }", struct(1, 3, 2, 0.5)));

    assertThat(topics.read(ThriftStruct.class, topics.write(new Batch(List.of(first, second)))))
        .hasToString("Batch{orders=[Order{qty=1, state=REFUNDED, coupon=X}, Order{qty=2, fee=3}]}");
    topics.assertRefused(new Batch(List.of(first, third)), "Batch.orders[1].tax", "clashes");
  }

  @Test
  void removedRequiredFieldTakesItsDefaultOrBecomesOptional() {
    String idl = "struct Order { 1: i32 qty, 5: required string a = 'd', 6: required string b }";
    Order order = topics.read(Order.class, record(idl, struct(1, 1, 5, "x", 6, "y")));

    assertThat(topics.arrives(new Order(1, null, order.unknown().without("a"))))
        .isEqualTo(struct(1, 1, 5, "d", 6, "y"));
    Order less = new Order(1, null, order.unknown().without("b"));
    assertThat(topics.arrives(less)).isEqualTo(struct(1, 1, 5, "x"));
    assertThat(topics.idlOf(topics.write(less))).contains("required string a", "optional string b");
    topics.config.put("use.schema.id", topics.register(idl));
    topics.assertRefused(less, "Order.b", "requires");
  }

  record Everything(
      @Tag(1) boolean on,
      @Tag(2) byte tiny,
      @Tag(3) short small,
      @Tag(4) long large,
      @Tag(5) float ratio,
      @Tag(6) ByteBuffer blob,
      @Tag(7) UUID id,
      @Tag(30) Set<String> tags,
      @Tag(31) Map<Integer, List<Boolean>> flags,
      UnknownFields unknown) {}

  @Test
  void freshRecordHasTheBytesThatLibthriftWrites() {
    UUID id = new UUID(1, -2);
    Map<Integer, List<Boolean>> flags = Map.of(-1, Collections.nCopies(20, false));
    Everything value =
        new Everything(
            false,
            (byte) -1,
            (short) -300,
            Long.MIN_VALUE,
            -0.25f,
            UTF_8.encode("b"),
            id,
            Set.of("t"),
            flags,
            none());
    topics.config.put("carryover.format", compact ? "thrift-compact" : "thrift-binary");
    byte[] out = topics.write(value);

    assertThat(Topics.body(out))
        .isEqualTo(
            Libthrift.encode(
                struct(
                    1,
                    false,
                    2,
                    (byte) -1,
                    3,
                    (short) -300,
                    4,
                    Long.MIN_VALUE,
                    5,
                    -0.25,
                    6,
                    "b",
                    7,
                    id,
                    30,
                    Set.of("t"),
                    31,
                    flags),
                compact));
    assertThat(topics.read(Everything.class, out)).isEqualTo(value);
  }

  record Rates(@Tag(1) Map<String, Integer> rates, UnknownFields unknown) {}

  @Test
  void equalMapInAnotherOrderIsNoChange() {
    TreeMap<String, Integer> rates = new TreeMap<>(Map.of("a", 1, "b", 2));
    byte[] in =
        record("struct Rates { 1: map<string, i32> rates }", struct(1, rates.descendingMap()));

    assertThat(topics.write(new Rates(rates, topics.read(Rates.class, in).unknown())))
        .isEqualTo(in);
  }

  @Test
  void genericValueIsBuiltReadAndChangedByName() {
    topics.config.put("carryover.format", compact ? "thrift-compact" : "thrift-binary");
    byte[] out = topics.write(ThriftStruct.of(ORDER, "Order").with("qty", 1).with("state", "PAID"));
    ThriftStruct read = topics.read(ThriftStruct.class, out);

    assertThat(out).isEqualTo(record(ORDER, struct(1, 1, 3, 2)));
    assertThat(read.fields()).isEqualTo(Map.of("qty", 1, "state", "PAID"));
    assertThat(topics.arrives(read.with("state", 99).with("qty", null))).isEqualTo(struct(3, 99));
    topics.assertRefused(read.with("qty", 1.5), "Order.qty", "Java type");
  }

  @Test
  void damagedRecordIsRefusedOrGoesOutAsItCame() {
    byte[] in =
        record(ORDER, struct(1, 300, 2, "X", 3, 7, 4, true, 40, struct(1, "s", 2, List.of(true))));
    Random random = new Random(1);
    int refused = 0;
    for (Class<?> type : List.of(Order.class, ThriftStruct.class)) {
      @SuppressWarnings("unchecked")
      Serde<Object> serde = (Serde<Object>) CarryoverSerde.of(type, topics.config);
      for (int i = 0; i < 5000; i++) {
        byte[] damaged = in.clone();
        for (int n = 0; n <= i % 2; n++) {
          damaged[7 + random.nextInt(in.length - 7)] = (byte) random.nextInt(i % 3 == 0 ? 16 : 256);
        }
        Object value;
        try {
          value = serde.deserializer().deserialize("in", damaged);
        } catch (BadRecordException e) {
          refused++;
          continue;
        }
        assertThat(serde.serializer().serialize("out", value)).isEqualTo(damaged);
      }
    }
    assertThat(refused).isBetween(1000, 9500);
  }
}
