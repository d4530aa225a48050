package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.Alias;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is kept of a record that is read, changed and written again. */
class CarryingTest {
  private static final String NUMBERS =
      "{'n':1,'id':9007199254740993,'rate':0.123456789012345678901,'fee':1.50,'e':1E+3,'z':-0}";

  record Narrow(int n, UnknownFields unknown) {}

  record Exact(int n, long id, BigDecimal rate, BigDecimal fee, UnknownFields unknown) {}

  record Rough(int n, double id, double rate, float fee, UnknownFields unknown) {}

  record Series(List<Double> values, UnknownFields unknown) {}

  record Order(int id, @Nullable String note, UnknownFields unknown) {}

  @SchemaName("Order")
  record OldOrder(int id, UnknownFields unknown) {}

  record Renamed(@Alias("old") String name, @Default("7") int qty, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void numbersKeepTheirSpellingWhetherOrNotTheyAreDeclared() {
    byte[] in = topics.message(NUMBERS);

    assertThat(
            List.of(
                republish(topics.serde(Narrow.class), in, old -> new Narrow(2, old.unknown())),
                republish(
                    topics.serde(Exact.class),
                    in,
                    old -> new Exact(2, old.id(), old.rate(), old.fee(), old.unknown())),
                republish(
                    topics.serde(Rough.class),
                    in,
                    old -> new Rough(2, old.id(), old.rate(), old.fee(), old.unknown())),
                republish(topics.serde(ObjectNode.class), in, old -> old.deepCopy().put("n", 2))))
        .allSatisfy(out -> assertThat(text(out)).isEqualTo(NUMBERS.replace("'n':1", "'n':2")));
    assertThat(read(topics.serde(Exact.class), in))
        .extracting(Exact::id, Exact::fee)
        .containsExactly(9007199254740993L, new BigDecimal("1.50"));
  }

  @Test
  void numbersThatMoveInAListKeepTheirSpelling() {
    Serde<Series> serde = topics.serde(Series.class);
    Series series = read(serde, topics.message("{'values':[1.0,2.50,0.10000000000000000001]}"));

    series.values().remove(0);

    assertThat(text(write(serde, series))).isEqualTo("{'values':[2.50,0.10000000000000000001]}");
  }

  @Test
  void untouchedKeepsWhiteSpaceAndEscapes() {
    byte[] in = topics.message(" {\n 'x' : [ 1 , {} ], '\\u006e' : 1.0, 'y':'\\/\\ud83d' }\n");

    assertThat(republish(topics.serde(Narrow.class), in, old -> new Narrow(1, old.unknown())))
        .isEqualTo(in);
    assertThat(republish(topics.serde(JsonNode.class), in, JsonNode::deepCopy)).isEqualTo(in);
    assertThat(text(republish(topics.serde(Narrow.class), in, old -> new Narrow(2, old.unknown()))))
        .isEqualTo("{\n 'x' : [ 1 , {} ], '\\u006e' : 2, 'y':'\\/\\ud83d' }");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'additionalProperties':false"})
  void optionalPropertyIsAddedToAnOpenOrClosedSchema(String model) {
    String v1 = "{'type':'object','properties':{'id':{'type':'integer'}}" + model + "}";
    String v2 = v1.replace("}}", "},'note':{'type':'string'}}");
    byte[] newer = topics.message(v2, "{'id':1,'note':'x'}");

    assertThat(read(topics.serde(Order.class), topics.message(v1, "{'id':1}")))
        .isEqualTo(new Order(1, null, none()));
    byte[] out =
        republish(topics.serde(OldOrder.class), newer, old -> new OldOrder(2, old.unknown()));
    assertThat(text(out)).isEqualTo("{'id':2,'note':'x'}");
    assertThat(id(out)).isEqualTo(id(newer));
    assertThat(
            republish(
                topics.serde(JsonNode.class, "carryover.value.schema", json(v1)),
                newer,
                tree -> tree))
        .isEqualTo(newer);
  }

  @Test
  void clearedPropertyIsLeftOutUnlessTheSchemaRequiresIt() {
    UnaryOperator<Order> clear = old -> new Order(old.id(), null, old.unknown());
    String body = "{'note':'x','id':1}";
    topics.registry.setCompatibility(Compatibility.NONE);

    assertThat(
            text(
                republish(
                    topics.serde(Order.class),
                    topics.message("{'properties':{'note':{'type':'string'}}}", body),
                    clear)))
        .isEqualTo("{'id':1}");
    assertThat(
            text(
                republish(
                    topics.serde(Order.class),
                    topics.message("{'required':['note']}", body),
                    clear)))
        .isEqualTo("{'note':null,'id':1}");
  }

  @Test
  void aliasAndDefaultAreWrittenBackAsTheyCame() {
    Serde<Renamed> serde = topics.serde(Renamed.class);
    Renamed read = read(serde, topics.message("{'old':'a'}"));

    assertThat(read).isEqualTo(new Renamed("a", 7, none()));
    assertThat(text(write(serde, new Renamed("b", 7, read.unknown())))).isEqualTo("{'old':'b'}");
    assertThat(text(write(serde, new Renamed("b", 8, read.unknown()))))
        .isEqualTo("{'old':'b','qty':8}");
    assertBadRecord(
        () -> read(serde, topics.message("{'old':'a','name':'b'}")),
        "Renamed.name",
        "two of its names");
  }

  @Test
  void withoutReachesIntoAnUnknownValue() {
    byte[] in =
        topics.message(
            "{'properties':{'cards':{'items':{'required':['pin']}}}}",
            "{'n':1,'cards':[{'pin':1,'fee':1.50}],'a.b':2}");

    byte[] out =
        republish(
            topics.serde(Narrow.class),
            in,
            old -> new Narrow(1, old.unknown().without("cards.pin").without("a.b")));

    assertThat(text(out)).isEqualTo("{'n':1,'cards':[{'fee':1.50}]}");
    assertThat(id(out)).isNotEqualTo(id(in));
  }

  @Test
  void valueThatOutgrowsAClosedSchemaTakesAVersionThatHoldsIt() {
    String closed = "{'properties':{'id':{},'x':{}},'additionalProperties':false}";
    int superset =
        topics.registry.register("out-value", schema(closed.replace("'x'", "'note':{},'x'")));

    byte[] out =
        republish(
            topics.serde(Order.class),
            topics.message(closed, "{'id':1,'x':2}"),
            old -> new Order(1, "n", old.unknown()));

    assertThat(text(out)).isEqualTo("{'id':1,'x':2,'note':'n'}");
    assertThat(id(out)).isEqualTo(superset);
  }

  @Test
  void treeIsPrunedOnlyOnPurposeAndKeysAreSorted() {
    String schema = json("{'properties':{'a':{},'b':{'items':{'properties':{'c':{}}}}}}");
    byte[] in = topics.message("{'b':[{'c':1,'x':2}],'y':3,'a':0}");
    Serde<JsonNode> dropping =
        CarryoverSerde.dropping(JsonNode.class, topics.config("carryover.value.schema", schema));
    Serde<JsonNode> keys =
        CarryoverSerde.forKeys(JsonNode.class, topics.config("carryover.key.schema", schema));

    assertThat(text(write(dropping, read(topics.serde(JsonNode.class), in))))
        .isEqualTo("{'b':[{'c':1}],'a':0}");
    assertThat(text(write(keys, read(dropping, in)))).isEqualTo("{'a':0,'b':[{'c':1}]}");
    assertBadRecord(() -> read(keys, in), "the key has a property");
    assertBadRecord(
        () -> write(topics.serde(JsonNode.class), JsonNodeFactory.instance.objectNode()),
        "carryover.value.schema");
  }

  record Parts(
      List<Integer> list, Map<String, List<String>> map, ByteBuffer bytes, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(strings = {"json", "msgpack"})
  void changesInPlaceAreSeen(String format) {
    Serde<Parts> serde = topics.serde(Parts.class, "carryover.format", format);
    byte[] in =
        republish(
            serde,
            topics.message("{'list':[1,2],'x':0,'map':{'a':['b'],'c':[]},'bytes':'AQI='}"),
            same -> same);
    List<Consumer<Parts>> changes =
        List.of(
            parts -> parts.list().add(3),
            parts -> parts.list().remove(1),
            parts -> parts.list().set(1, 1),
            parts -> parts.map().remove("c"),
            parts -> parts.map().put("d", List.of()),
            parts -> parts.map().put("d", parts.map().remove("c")),
            parts -> parts.map().values().forEach(List::clear),
            parts -> parts.bytes().put(0, (byte) 9));

    for (Consumer<Parts> change : changes) {
      Parts parts = read(serde, in);
      change.accept(parts);
      assertThat(read(serde, write(serde, parts))).isEqualTo(parts).isNotEqualTo(read(serde, in));
    }
  }
}
