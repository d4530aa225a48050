package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values may nest 1,000 records deep and hold 1,000,000 list items that take no bytes. */
class LimitsTest {
  private static final Schema NODE =
      schema("record Node { int n; string tag = \"\"; Node? next = null; }");

  record Node(int n, @Nullable Node next) {}

  @SchemaName("shop.Node")
  record OwnNode(int n, @Nullable OwnNode next, UnknownFields unknown) {}

  @SchemaName("shop.Node")
  record Head(int n, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record IdOnly(String id, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @BeforeEach
  void takeAnySchema() {
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
  }

  @Test
  void runawayNestingStopsAtTheLimit() {
    List<Serde<?>> serdes =
        List.of(
            topics.dropping(Node.class),
            topics.serde(OwnNode.class),
            topics.serde(Head.class),
            topics.serde(GenericRecord.class));
    for (Serde<?> serde : serdes) {
      for (int depth : new int[] {1001, 100_000}) {
        byte[] deep = chain(depth, 1);
        assertBadRecord(() -> read(serde, deep), "Node.next.next", "1000")
            .message()
            .hasSizeLessThan(500);
      }
      assertThat(read(serde, chain(1000, 1))).isNotNull();
    }
  }

  @Test
  void deepestValueCanBeWrittenInEveryWay() {
    byte[] in = chain(1000, 1);
    byte[] changed = chain(1000, 2);
    Serde<GenericRecord> generic =
        topics.generic(schema("record Node { int n; Node? next = null; }"));
    Serde<Carried<GenericRecord>> wrapped =
        topics.wrapping(
            GenericRecord.class,
            "carryover.value.schema",
            schema("record Node { int n; Node? next = null; }").toString());

    assertThat(republish(topics.serde(OwnNode.class), in)).isEqualTo(in);
    assertThat(
            republish(topics.serde(OwnNode.class), in, o -> new OwnNode(2, o.next(), o.unknown())))
        .isEqualTo(changed);
    assertThat(republish(topics.serde(Head.class), in, o -> new Head(2, o.unknown())))
        .isEqualTo(changed);
    assertThat(republish(topics.wrapping(OwnNode.class), in)).isEqualTo(in);
    assertThat(
            republish(
                topics.wrapping(OwnNode.class),
                in,
                c -> c.map(o -> new OwnNode(2, o.next(), o.unknown()))))
        .isEqualTo(changed);
    assertThat(republish(generic, in)).isEqualTo(in);
    assertThat(republish(wrapped, in, c -> c.edit(o -> o.put("n", 2)))).isEqualTo(changed);
    assertThat(body(topics.dropping(Node.class).serializer().serialize("fresh", nodes(1000))))
        .isEqualTo("02 02 ".repeat(999) + "02 00");
  }

  @Test
  void deepestValueCanBeCopiedComparedAndStripped() {
    byte[] in = chain(1000, 1);
    Serde<Carried<OwnNode>> serde = topics.wrapping(OwnNode.class);
    Carried<OwnNode> chain = read(serde, in);

    assertThat(write(serde, chain.edit(copy -> {}))).isEqualTo(in);
    assertThat(chain.unknown())
        .isEqualTo(read(serde, in).unknown())
        .hasSameHashCodeAs(read(serde, in).unknown());
    assertThat(chain.unknown().names()).contains("tag");
    assertThat(body(write(serde, chain.without("tag"))))
        .isEqualTo("02 00 02 " + body(chain(999, 1)));
  }

  @Test
  void deepestValueCanBeWrittenUnderAnotherSchema() {
    int id =
        topics.register("other", schema("record Node { string tag; long n; Node? next = null; }"));
    String expected = "02 74 02 02 ".repeat(999) + "02 74 02 00";

    assertThat(body(republish(topics.serde(Head.class, "use.schema.id", id), chain(1000, 1))))
        .isEqualTo(expected);
    assertThat(body(republish(topics.serde(OwnNode.class, "use.schema.id", id), chain(1000, 1))))
        .isEqualTo(expected);
    assertThat(body(republish(topics.wrapping(OwnNode.class, "use.schema.id", id), chain(1000, 1))))
        .isEqualTo(expected);
    assertThat(
            body(republish(topics.serde(GenericRecord.class, "use.schema.id", id), chain(1000, 1))))
        .isEqualTo(expected);
  }

  @Test
  void deepestValueMayNestThroughListsMapsAndUnions() {
    record Tree(int n, Map<String, List<@Nullable Tree>> kids, UnknownFields unknown) {}
    Schema writer = schema("record Tree { int n; string tag; map<array<Tree?>> kids; }");
    String rest = "0274" + "02 026b 02 02 02 0274".repeat(999) + "00" + "00 00".repeat(999);
    byte[] in = topics.raw(writer, "02" + rest);
    Serde<GenericRecord> generic =
        topics.generic(schema("record Tree { int n; map<array<Tree?>> kids; }"));
    GenericRecord tree = read(generic, in);
    tree.put("n", 2);

    assertThat(write(generic, tree)).isEqualTo(topics.raw(writer, "04" + rest));
    assertThat(republish(topics.wrapping(Tree.class), in, c -> c.edit(t -> {}))).isEqualTo(in);
    assertThat(
            republish(
                topics.wrapping(Tree.class),
                in,
                c -> c.map(t -> new Tree(2, t.kids(), t.unknown()))))
        .isEqualTo(topics.raw(writer, "04" + rest));
    assertThat(republish(topics.wrapping(Tree.class), in, c -> c.without("nothing"))).isEqualTo(in);
  }

  @Test
  void valueThatIsTooDeepOrHoldsItselfIsNotWritten() {
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    GenericRecord fresh = new GenericRecordBuilder(NODE).set("n", 1).build();
    GenericRecord carrying = read(serde, chain(2, 1));
    fresh.put("next", fresh);
    carrying.put("next", carrying);

    assertBadRecord(() -> write(topics.dropping(Node.class), nodes(1001)), "topic \"out\"", "1000");
    assertBadRecord(() -> write(serde, fresh), "1000");
    assertBadRecord(() -> write(serde, carrying), "1000");
    Serde<Carried<Node>> wrapped = topics.wrapping(Node.class, "carryover.drop.unknown.in", "Node");
    assertBadRecord(() -> republish(wrapped, chain(2, 1), c -> c.with(nodes(100_000))), "1000");
    assertBadRecord(
        () -> republish(wrapped, chain(2, 1), c -> c.without("tag").with(nodes(100_000))), "1000");
  }

  @ParameterizedTest
  @CsvSource({"null", "Empty", "Nothing"})
  void valuesThatTakeNoBytesAreLimited(String element) {
    Schema writer =
        schema(
            "record Order { string id; array<array<"
                + element
                + ">> many; } record Empty { } fixed Nothing(0);");
    String full = "80 89 7a 00"; // A million.

    for (Serde<?> serde : List.of(topics.serde(GenericRecord.class), topics.serde(IdOnly.class))) {
      assertBadRecord(
          () -> read(serde, topics.raw(writer, "00 02 fe ff ff ff 07 00 00")),
          "Order.many[0]",
          "no bytes");
      assertBadRecord(
          () -> read(serde, topics.raw(writer, "00 04" + full + "02 00 00")),
          "Order.many[1]",
          "no bytes");
    }
    byte[] most = topics.raw(writer, "00 02" + full + "00");
    assertThat(republish(topics.serde(IdOnly.class), most)).isEqualTo(most);
  }

  @Test
  void longMessageMayWrapEachItemInRecords() {
    Schema writer =
        schema(
            "record Order { string id; array<A> many; } record A { B b; } record B { C c; } record C { int n; }");
    byte[] in = topics.raw(writer, "00 80 80 08" + "02".repeat(65_536) + "00");

    assertThat(republish(topics.serde(GenericRecord.class), in)).isEqualTo(in);
  }

  @Test
  void longMessageMayWrapEachItemTwentyDeep() {
    String wrappers =
        IntStream.range(0, 20)
            .mapToObj(i -> "record W%d { W%d w; }".formatted(i, i + 1))
            .collect(Collectors.joining(" "));
    Schema writer =
        schema(
            "record Order { string id; array<W0> many; } " + wrappers + " record W20 { int n; }");
    byte[] in = topics.raw(writer, "00 80 80 01" + "02".repeat(8192) + "00");

    assertThat(republish(topics.serde(GenericRecord.class), in)).isEqualTo(in);
  }

  private byte[] chain(int depth, int first) {
    return topics.raw(NODE, "0" + 2 * first + "0274" + "02 02 0274".repeat(depth - 1) + "00");
  }

  private static Node nodes(int depth) {
    Node node = null;
    for (int i = 0; i < depth; i++) {
      node = new Node(1, node);
    }
    return node;
  }
}
