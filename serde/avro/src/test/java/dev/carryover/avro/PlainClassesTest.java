package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;

import dev.carryover.Decimal;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** What differs for a class whose fields can change, or that has type arguments. */
class PlainClassesTest {
  @Default("OTHER")
  enum Size {
    OTHER,
    @SchemaName("XL")
    EXTRA_LARGE
  }

  static final class Item {
    String sku;
    UnknownFields unknown;

    @Override
    public boolean equals(Object other) {
      return other instanceof Item that && sku.equals(that.sku);
    }

    @Override
    public int hashCode() {
      return sku.hashCode();
    }
  }

  static final class Order {
    List<Size> sizes;
    List<Item> items;
    UnknownFields unknown;
  }

  private static final Schema WRITER =
      schema(
          "record Order { array<Size> sizes; array<Item> items; } enum Size { OTHER, XL, XXL } record Item { string sku; string serial; }");

  private final Fixture topics = new Fixture();
  private final Serde<Order> serde = topics.serde(Order.class);

  @Test
  void recordOfScalarsThatChangesInPlaceIsWritten() {
    Order order = read(serde, topics.message(WRITER, "{sizes:[],items:[{sku:'a',serial:'S1'}]}"));

    order.items.get(0).sku = "b";

    topics.assertHolds(write(serde, order), "{sizes:[],items:[{sku:'b',serial:'S1'}]}");
  }

  @Test
  void equalRecordBesideAnUnknownSymbolKeepsItsOwnFields() {
    Order order =
        read(serde, topics.message(WRITER, "{sizes:['XL','XXL'],items:[{sku:'a',serial:'S1'}]}"));
    order.items =
        read(serde, topics.message(WRITER, "{sizes:[],items:[{sku:'a',serial:'S2'}]}")).items;

    topics.assertHolds(write(serde, order), "{sizes:['XL','XXL'],items:[{sku:'a',serial:'S2'}]}");
  }

  record Box<T>(T value, Size size, UnknownFields unknown) {}

  record Pair(Box<Item> first, Box<String> second, UnknownFields unknown) {}

  @Test
  void usesOfAGenericTypeFromTwoWritersKeepTheirFieldsAndSymbols() {
    String types =
        "enum Size { OTHER, XXL } record Item { string sku; string serial; } record Pair { A first; B second; }"
            + " record A { Item value; Size size; int a; } record B { string value; Size size; int b; %s }";
    String pair =
        "{first:{value:{sku:'x',serial:'S'},size:'XXL',a:1},second:{value:'y',size:'XXL',b:2%s}}";
    Serde<Pair> pairs = topics.serde(Pair.class);
    Pair one =
        read(
            pairs,
            topics.message(schema("schema Pair; " + types.formatted("")), pair.formatted("")));
    Pair other =
        read(
            pairs,
            topics.message(
                schema("schema Pair; " + types.formatted("int c = 0;")), pair.formatted(",c:3")));

    topics.assertHolds(
        write(pairs, new Pair(one.first(), other.second(), one.unknown())), pair.formatted(",c:3"));
  }

  @Test
  void conversionThatFailsNamesItsMemberOnce() {
    record Prices(Map<@Decimal(precision = 2, scale = 1) BigDecimal, String> labels) {}

    assertBadRecord(
        () -> write(topics.dropping(Prices.class), new Prices(Map.of(new BigDecimal("0.15"), "x"))),
        "at Prices.labels:",
        "rounding");
  }
}
