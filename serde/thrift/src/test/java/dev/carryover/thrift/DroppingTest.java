package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.DropUnknown;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import generated.Order;
import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import unenhanced.Box;
import unenhanced.Label;

/** Types that have no place, and types and serdes that lose unknown fields on purpose. */
class DroppingTest {
  private static final String BOX =
      """
      struct Box { 1: Label label, 2: string owner }
      struct Label { 1: string text, 2: required string colour }
      """;
  private static final Fields LABEL = struct(1, "t", 2, "red");
  private static final Fields WHOLE = struct(1, LABEL, 2, "ann");

  private final Topics topics = new Topics();
  private final byte[] box = topics.record(BOX, WHOLE, true);

  @Test
  void classThatIsNotEnhancedIsAStartUpError() {
    assertThatThrownBy(() -> CarryoverSerde.of(Box.class, topics.config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("unenhanced.Box, unenhanced.Label", "carryover enhance");
    assertThatThrownBy(() -> CarryoverSerde.wrapping(Box.class, topics.config))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("unenhanced.Label has no place");
  }

  @Test
  void wrapperLendsAFlatClassAPlace() {
    byte[] in = Topics.frame(Topics.id(box), 1, true, Libthrift.encode(LABEL, true));
    Carried<Label> label = topics.wrap(Label.class, in);

    assertThat(topics.write(label)).isEqualTo(in);
    assertThat(topics.arrives(label.edit(copy -> copy.setText("u")))).isEqualTo(LABEL.with(1, "u"));
    assertThat(topics.arrives(label.without("colour"))).isEqualTo(struct(1, "t"));
    label.value().text = "v";
    assertThat(topics.arrives(label)).isEqualTo(LABEL.with(1, "v"));
  }

  @Test
  void namedClassLosesItsFieldsEvenIfRequiredAndUntouched() {
    topics.config.put("carryover.drop.unknown.in", "unenhanced.Label");
    Carried<Box> read = topics.wrap(Box.class, box);

    assertThat(topics.arrives(read)).isEqualTo(WHOLE.with(1, struct(1, "t")));
    assertThat(topics.idlOf(topics.write(read))).contains("optional string colour");
  }

  @Test
  void wrapperLendsNothingToATypeThatDrops() {
    topics.config.put("carryover.drop.unknown.in", "Box,Label");

    assertThat(topics.arrives(topics.wrap(Box.class, box))).isEqualTo(struct(1, struct(1, "t")));
  }

  record Orders(@Tag(1) Order last, UnknownFields unknown) {}

  @Test
  void enhancedClassThatDropsLosesAnEnumValueThatItsWriterRequires() {
    String idl =
        """
        struct Orders { 1: Order last } enum State { LOST = 7 }
        struct Order { 1: i32 qty, 3: required State state, 32: string note }
        """;
    Fields order = struct(1, 1, 3, 7, 32, "n");
    topics.config.put("carryover.drop.unknown.in", "generated.Order");

    assertThat(
            topics.arrives(topics.read(Orders.class, topics.record(idl, struct(1, order), true))))
        .isEqualTo(struct(1, order.with(3, null)));
  }

  record Inner(@Tag(1) String text, UnknownFields unknown) {}

  @DropUnknown
  record Middle(@Tag(1) Inner label, UnknownFields unknown) {}

  record Outer(@Tag(1) List<Middle> boxes, UnknownFields unknown) {}

  @Test
  void recordsWithinADroppingOneKeepTheirsAndTheLossIsCounted() throws JMException {
    String idl =
        "struct Outer { 1: list<Box> boxes, 2: i32 n } "
            + BOX.replace("string owner", "required string owner");
    byte[] in = topics.record(idl, struct(1, List.of(WHOLE), 2, 7), true);
    try (var serde = CarryoverSerde.of(Outer.class, topics.config)) {
      Outer outer = serde.deserializer().deserialize("in", in);

      assertThat(outer.boxes().get(0).unknown()).isSameAs(none());
      assertThat(topics.arrives(outer)).isEqualTo(struct(1, List.of(struct(1, LABEL)), 2, 7));
      assertThat(metric(Outer.class, "fields-dropped-total")).isEqualTo(1);
      assertThat(metric(Outer.class, "fields-carried-total")).isEqualTo(2);
    }
  }

  private static double metric(Class<?> type, String name) throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    double sum = 0;
    for (ObjectName bean : server.queryNames(new ObjectName("carryover:*"), null)) {
      if (bean.toString().contains(type.getSimpleName())) {
        sum += (Double) server.getAttribute(bean, name);
      }
    }
    return sum;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void droppingWritesNothingOutsideItsSchema(boolean pinsTheWideOne) {
    String narrow =
        "struct Box { 1: Label label } struct Label { 1: string text, 2: string colour }";
    ThriftStruct whole = topics.read(ThriftStruct.class, box);
    topics.config.put("carryover.unknown.fields", "drop");
    if (pinsTheWideOne) {
      topics.config.put("use.schema.id", Topics.id(box));
    }

    topics.config.put("carryover.value.schema", narrow);
    assertThat(topics.arrives(whole)).isEqualTo(struct(1, LABEL));
    assertThat(topics.idlOf(topics.write(whole))).isEqualTo(pinsTheWideOne ? BOX : narrow);
    topics.config.put("carryover.value.schema", "struct Other {}");
    topics.assertRefused(whole, "no struct Box");
  }

  @Test
  void droppingCutsNestedStructsDownToo() {
    ThriftStruct whole = topics.read(ThriftStruct.class, box);
    topics.config.put("carryover.unknown.fields", "drop");
    topics.config.put(
        "carryover.value.schema", "struct Box { 1: Label label } struct Label { 1: string text }");

    assertThat(topics.arrives(whole)).isEqualTo(struct(1, struct(1, "t")));
  }

  sealed interface Event permits Ping, Other {}

  @SchemaName("Ping")
  record Ping(UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Log(@Tag(1) Other event, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void unknownEventReadsAsTheFallbackAndGoesOutAsItCame(boolean hasFields) {
    byte[] in =
        topics.record("struct Refund { 1: i64 sum }", hasFields ? struct(1, 5L) : struct(), true);

    assertThat(topics.read(Event.class, in)).isInstanceOf(Other.class);
    assertThat(topics.write(topics.read(Event.class, in))).isEqualTo(in);
    assertThat(topics.read(Event.class, topics.record("struct Ping {}", struct(), true)))
        .isEqualTo(new Ping(none()));
  }

  @Test
  void fallbackThatStandsForNoTypeIsNotWritten() {
    Event refund = topics.read(Event.class, topics.record("struct Refund {}", struct(), true));

    topics.assertRefused(new Other(none()), "Other stands for an unknown type");
    topics.assertRefused(new Log(new Other(none()), none()), "Log.event", "an unknown type");
    topics.config.put("carryover.unknown.fields", "drop");
    topics.assertRefused(refund, "Other stands for an unknown type");
  }

  record Secret(@Tag(1) String ssn) {}

  @Test
  void droppingRefusesATypeThatItsSchemaLacks() {
    topics.config.put("carryover.value.schema", "struct Public { 2: string id }");
    try (var serde = CarryoverSerde.dropping(Secret.class, topics.config)) {
      assertThatThrownBy(() -> serde.serializer().serialize("out", new Secret("s")))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContaining("no struct Secret");
    }
  }
}
