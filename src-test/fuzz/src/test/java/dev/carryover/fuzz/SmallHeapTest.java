package dev.carryover.fuzz;

import static dev.carryover.fuzz.Topic.read;
import static dev.carryover.fuzz.Topic.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values at the limits of docs/limits.md, in the heap that the page names. */
@org.junit.jupiter.api.Tag("small-heap")
class SmallHeapTest {
  record Link(@Tag(1) @Nullable Link next) {}

  @SchemaName("shop.Cart")
  record Cart(@Tag(1) String id, @Tag(2) List<Line> lines) {}

  record Line(@Tag(1) String sku, @Tag(2) String note) {}

  @SchemaName("shop.Cart")
  record OldCart(@Tag(1) String id, @Tag(2) List<OldLine> lines, UnknownFields unknown) {}

  record OldLine(@Tag(1) String sku, UnknownFields unknown) {}

  @BeforeAll
  static void heapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(64 << 20);
  }

  @ParameterizedTest
  @MethodSource("dev.carryover.fuzz.Library#all")
  void deepestValueIsRepublished(Library library) {
    Map<String, Object> config = new Topic(library).config("carryover.format", library.format());
    Serde<Link> links = CarryoverSerde.dropping(Link.class, config);
    Link chain = null;
    for (int i = 0; i < 1000; i++) {
      chain = new Link(chain);
    }
    byte[] in = write(links, chain);
    assertThat(write(links, read(links, in))).isEqualTo(in);
    assertRepublishedWhole(config, in);
    Link deeper = new Link(chain);
    assertThatThrownBy(() -> write(links, deeper)).isInstanceOf(BadRecordException.class);
  }

  @ParameterizedTest
  @MethodSource("dev.carryover.fuzz.Library#all")
  void megabyteOfSmallRecordsIsRepublished(Library library) {
    Map<String, Object> config = new Topic(library).config("carryover.format", library.format());
    Serde<Cart> carts = CarryoverSerde.dropping(Cart.class, config);
    Serde<OldCart> old = CarryoverSerde.of(OldCart.class, config);
    Line line = new Line("0123456789", "0123456789");
    int perThousand = write(carts, new Cart("a", Collections.nCopies(1000, line))).length;
    List<Line> lines = Collections.nCopies(1_060_000_000 / perThousand, line);
    byte[] in = write(carts, new Cart("a", lines));
    assertThat(in.length).isGreaterThan(1 << 20);
    assertRepublishedWhole(config, in);
    OldCart cart = read(old, in);
    assertThat(write(old, new OldCart("b", new ArrayList<>(cart.lines()), cart.unknown())))
        .isEqualTo(write(carts, new Cart("b", lines)));
  }

  @Test
  void millionValuesThatTakeNoBytesAreRead() {
    Topic topic = new Topic(new AvroLibrary());
    int id = topic.register("{\"type\":\"array\",\"items\":\"null\"}");
    assertRepublishedWhole(topic.config(), topic.record(id, HexFormat.of().parseHex("80897a00")));
  }

  @Test
  void emptyRecordsAreReadUntilTheyWouldFillTheHeap() {
    Topic topic = new Topic(new AvroLibrary());
    int id =
        topic.register(
            "{\"type\":\"array\",\"items\":{\"type\":\"record\",\"name\":\"E\",\"fields\":[]}}");
    assertRepublishedWhole(topic.config(), topic.record(id, HexFormat.of().parseHex("ba8c0b00")));
    byte[] nearlyAMillion = topic.record(id, HexFormat.of().parseHex("b0f97900"));
    assertThatThrownBy(() -> assertRepublishedWhole(topic.config(), nearlyAMillion))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("no bytes");
  }

  @Test
  void oneByteBuysNoCrowdOfRecordsOrNulls() {
    Schema empty = SchemaBuilder.record("Empty").fields().endRecord();
    for (Schema type : List.of(Schema.create(Schema.Type.NULL), empty)) {
      var wide = SchemaBuilder.record("Wide").fields().requiredBoolean("b");
      IntStream.range(0, 1000).forEach(i -> wide.name("f" + i).type(type).noDefault());
      Topic topic = new Topic(new AvroLibrary());
      int id = topic.register(Schema.createArray(wide.endRecord()).toString());
      byte[] in = topic.record(id, HexFormat.of().parseHex("8040" + "00".repeat(4097)));

      assertThatThrownBy(() -> assertRepublishedWhole(topic.config(), in))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContainingAll("no bytes", "-Xmx");
    }
  }

  @Test
  void wideAvroSchemaMayBeParsedAnewForEachRecord() {
    var fields = SchemaBuilder.record("Wide").fields();
    IntStream.range(0, 101).forEach(i -> fields.optionalString("f" + i));
    String text = fields.endRecord().toString();
    Serde<Object> serde = CarryoverSerde.of(Object.class, new Topic(new AvroLibrary()).config());
    for (int i = 0; i < 1500; i++) {
      assertThat(write(serde, new GenericData.Record(new Schema.Parser().parse(text))))
          .hasSize(5 + 101);
    }
  }

  private static void assertRepublishedWhole(Map<String, Object> config, byte[] in) {
    Serde<Carried<Object>> generic = CarryoverSerde.wrapping(Object.class, config);
    assertThat(write(generic, read(generic, in))).isEqualTo(in);
  }
}
