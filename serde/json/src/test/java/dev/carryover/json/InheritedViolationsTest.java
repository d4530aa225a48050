package dev.carryover.json;

import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service answers for what it changed, and not for what its input got wrong. */
class InheritedViolationsTest {
  record Item(int qty, UnknownFields unknown) {}

  record Order(List<Item> items, UnknownFields unknown) {}

  private static final String ITEM =
      "{'type':'object','properties':{'qty':{'minimum':1},'bin':{'type':'string'},'lot':{}},'required':['lot'],'additionalProperties':false}";
  private final Fixture topics = new Fixture();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      %s                               | ,'lot':1,'bin':7 | json    | false
      %s                               | ,'lot':1,'x':7   | msgpack | false
      %s                               | ~~               | json    | false
      %s                               | ,'lot':1,'bin':7 | json    | true
      %s                               | ,'lot':1,'x':7   | json    | true
      {'oneOf':[{'type':'null'},%s]}   | ,'lot':1,'bin':7 | json    | false
      {'anyOf':[{'properties':{'qty':{'type':'string'}}},%s]} | ,'lot':1,'bin':7 | json | false
      """)
  void brokenUnknownPropertyIsForwarded(
      String wrapper, String broken, String format, boolean pinned) {
    String schema = "{'properties':{'items':{'items':" + wrapper.formatted(ITEM) + "}}}";
    byte[] in =
        topics.message(
            schema,
            "{'items':[" + ("{'qty':1" + broken + "},").repeat(300) + "{'qty':2,'lot':1}]}");
    Serde<Order> serde =
        topics.serde(
            Order.class, "carryover.format", format, "use.schema.id", pinned ? id(in) : -1);
    Order order = read(serde, in);
    Item item = order.items().get(0);
    Order sound = read(serde, topics.message(schema, "{'items':[]}"));

    assertThat(read(serde, write(serde, order))).isEqualTo(order);
    for (UnknownFields place : List.of(order.unknown(), sound.unknown())) {
      Order changed =
          new Order(List.of(order.items().get(300), new Item(5, item.unknown())), place);
      assertThat(read(serde, write(serde, changed))).isEqualTo(changed);
      assertThat(id(write(serde, changed))).isEqualTo(id(in));
    }
    order.items().add(new Item(0, item.unknown()));
    assertBadRecord(() -> write(serde, order), "Order.items[301].qty");
  }

  @Test
  void valueThatIsWrongInANewWayIsRefused() {
    byte[] in = topics.message(ITEM, "{'qty':0,'lot':1}");
    Serde<ObjectNode> trees = topics.serde(ObjectNode.class);

    assertThat(republish(trees, in, same -> same)).isEqualTo(in);
    assertThat(text(republish(trees, in, tree -> tree.put("lot", 2))))
        .isEqualTo("{'qty':0,'lot':2}");
    assertBadRecord(() -> republish(trees, in, tree -> tree.put("qty", -1)), "minimum");
    assertBadRecord(() -> republish(trees, in, tree -> tree.put("x", 1)), "closed");
    assertBadRecord(() -> republish(trees, in, tree -> tree.without("lot")), "requires");
  }
}
