package dev.carryover.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Once a serde's caches are full, further schema versions do not pile up. */
class ManyVersionsTest {
  /** Enough to fill the caches and the metrics, and to turn them over once. */
  private static final int FULL = 2000;

  private static final int VERSIONS = Integer.getInteger("versions", 4000);

  @SchemaName("shop.Order")
  record Head(@Tag(1) String id, UnknownFields unknown) {}

  /** Each version gives the second field another name. The body is in hex, with 61 for the id. */
  record Family(Library library, String schema, String body) {
    @Override
    public String toString() {
      return library.format();
    }
  }

  private record Memory(long heap, long metaspace) {
    static Memory now() {
      CarryoverSerde.metrics(); // Otherwise they take their memory whenever they reach JMX.
      System.gc();
      System.gc(); // Classes are unloaded only after what refers to them weakly has gone.
      return new Memory(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getName().equals("Metaspace"))
              .findAny()
              .orElseThrow()
              .getUsage()
              .getUsed());
    }
  }

  static List<Family> families() {
    return List.of(
        new Family(
            new AvroLibrary(),
            """
            {"type":"record","name":"shop.Order","fields":[
            {"name":"id","type":"string"},{"name":"f%d","type":"int"}]}""",
            "026102"),
        new Family(
            new ProtobufLibrary(),
            "syntax = 'proto3'; package shop; message Order { string id = 1; int32 f%d = 2; }",
            "0a01611001"),
        new Family(
            JsonLibrary.MSGPACK, "{\"properties\":{\"id\":{},\"f%d\":{}}}", "82a26964a161a16601"),
        new Family(
            ThriftLibrary.COMPACT, "struct Order { 1: string id, 2: i32 f%d }", "180161150200"));
  }

  @ParameterizedTest
  @MethodSource("families")
  void heapAndMetaspaceStayFlat(Family family) {
    Topic topic = new Topic(family.library());
    int[] ids = IntStream.range(0, VERSIONS).map(i -> register(topic, family, i)).toArray();
    byte[] before = HexFormat.of().parseHex(family.body());
    byte[] after = HexFormat.of().parseHex(family.body().replace("61", "62"));
    try (Serde<Head> serde = CarryoverSerde.of(Head.class, topic.config())) {
      // The registry has every text already, so all growth is the serde's.
      Map<Integer, Memory> used = new TreeMap<>(Map.of(0, Memory.now()));
      for (int i = 0; i < VERSIONS; i++) {
        Head head = serde.deserializer().deserialize(name(i), topic.record(ids[i], before));
        assertThat(serde.serializer().serialize(name(i), new Head("b", head.unknown())))
            .isEqualTo(topic.record(ids[i], after));
        if ((i + 1) % FULL == 0 || i + 1 == VERSIONS) {
          used.put(i + 1, Memory.now());
        }
      }
      System.out.println(family + " " + used);
      assertFlat("heap", count -> used.get(count).heap());
      assertFlat("metaspace", count -> used.get(count).metaspace());
    }
  }

  /**
   * A version that stayed would take over 2 kB. Which ones a full cache holds depends on hash
   * codes, so its size wanders by some hundred kilobytes.
   */
  private static void assertFlat(String what, IntToLongFunction usedAfter) {
    long growth = usedAfter.applyAsLong(VERSIONS) - usedAfter.applyAsLong(FULL);
    assertThat(growth).as("%s for all later versions", what).isLessThan(2_000_000);
  }

  private static int register(Topic topic, Family family, int version) {
    String type = family.library().schema().type();
    return topic.registry.register(
        name(version) + "-value", new SchemaText(type, family.schema().formatted(version)));
  }

  /** A registry searches a subject for each new version, so they are spread over topics. */
  private static String name(int version) {
    return "orders-" + version / 20;
  }
}
