package dev.carryover.json;

import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trees that are changed, combined, stored and used as keys. */
class TreesTest {
  record Order(int id, @Nullable String note, UnknownFields unknown) {}

  private static final String CLOSED =
      "{'title':'Order','properties':{'id':{},'x':{}},'additionalProperties':false}";
  private final Fixture topics = new Fixture();
  private final Serde<ObjectNode> trees = topics.serde(ObjectNode.class);

  @Test
  void copyIsChangedApartFromItsOriginal() {
    byte[] in = topics.message("{'a':{'pin':1,'fee':1.50},'b':[1, 2]}");
    ObjectNode tree = read(trees, in);
    ObjectNode copy = tree.deepCopy();
    copy.withObjectProperty("a").remove("pin");

    assertThat(text(write(trees, copy))).isEqualTo("{'a':{'fee':1.50},'b':[1, 2]}");
    assertThat(write(trees, tree)).isEqualTo(in);
  }

  @Test
  void treeTakesPartsOfAnotherIfItsSchemaAdmitsThem() {
    ObjectNode other = read(trees, topics.message("{'fee':1.50}"));
    byte[] in = topics.message(CLOSED, "{'id':1}");

    assertThat(text(republish(trees, in, tree -> tree.set("x", other))))
        .isEqualTo("{'id':1,'x':{'fee':1.50}}");
    assertBadRecord(() -> republish(trees, in, tree -> tree.setAll(other)), "closed", "fee");
  }

  @Test
  void equalKeysHaveEqualBytesWhateverTheyWereReadFrom() {
    Serde<ObjectNode> keys = CarryoverSerde.forKeys(ObjectNode.class, topics.config());
    ObjectNode plain = read(trees, topics.message("{}", "{'a':1}"));
    ObjectNode packed = read(trees, topics.message("{}", HexFormat.of().parseHex("81a16101")));
    ObjectNode described = read(trees, topics.message("{'description':'A key'}", "{'a':1}"));

    assertThat(write(keys, packed)).isEqualTo(write(keys, plain));
    assertThatThrownBy(() -> write(keys, described))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("carryover.key.schema");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "msgpack"})
  void stateKeepsWhatHasOutgrownItsSchema(String format) {
    Serde<Order> serde =
        topics.serde(Order.class, "carryover.format", format, "application.id", "app");
    Order order = read(serde, topics.message(CLOSED, "{'id':1,'x':1.5}"));
    Order noted = new Order(1, "n", order.unknown());
    byte[] stored = serde.serializer().serialize("app-store-changelog", noted);
    Order restored = serde.deserializer().deserialize("app-store-changelog", stored);

    assertThat(restored).isEqualTo(noted);
    assertThat(serde.serializer().serialize("app-store-changelog", restored)).isEqualTo(stored);
  }

  record Event(JsonNode details, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(strings = {"cards.pin", "cards[].PIN", "Order.cards.pin"})
  void withoutRemovesFromAnyTree(String path) throws IOException {
    String schema = "{'title':'Order','properties':{'cards':{}}}";
    String body = "{'cards':[{'pin':'secret','fee':1.5}]}";
    Map<String, Object> config = topics.config("carryover.value.schema", json(schema));
    Serde<Carried<JsonNode>> wrapping = CarryoverSerde.wrapping(JsonNode.class, config);
    byte[] in = topics.message(schema, body);
    JsonNode read = read(CarryoverSerde.of(JsonNode.class, config), in);
    JsonNode fresh = new ObjectMapper().readTree(json(body));

    for (Carried<JsonNode> tree :
        List.of(
            read(wrapping, in),
            read(wrapping, in).with(fresh),
            Carried.of(read),
            Carried.<JsonNode>of(read.deepCopy()),
            Carried.of(fresh))) {
      assertThat(text(write(wrapping, tree.without(path)))).isEqualTo("{'cards':[{'fee':1.5}]}");
      assertThat(text(write(CarryoverSerde.dropping(Object.class, config), tree.without(path))))
          .isEqualTo("{'cards':[{'fee':1.5}]}");
      assertThat(text(write(wrapping, tree))).isEqualTo(body);
    }
  }

  @Test
  void removalThatCannotBeDoneIsRefused() {
    Serde<Carried<JsonNode>> wrapping =
        CarryoverSerde.wrapping(JsonNode.class, topics.config("json.fail.invalid.schema", false));
    Carried<JsonNode> tree =
        read(wrapping, topics.message("{'required':['ssn']}", "{'ssn':'secret'}"));
    Event event = new Event(tree.value(), UnknownFields.none().without("details.ssn"));

    assertBadRecord(() -> write(wrapping, tree.without("ssn")), "requires the property ssn");
    assertBadRecord(() -> write(topics.serde(Event.class), event), "own type");
    assertBadRecord(
        () -> write(CarryoverSerde.dropping(Event.class, topics.config()), event), "own type");
  }

  @Test
  void objectThatMovesIntoAnotherMessageKeepsAllItsProperties() {
    Serde<Event> events = topics.serde(Event.class);
    JsonNode details = read(events, topics.message("{'details':{'a':1,'b':2.50}}")).details();
    byte[] in =
        topics.message(
            "{'properties':{'details':{'properties':{'a':{}},'additionalProperties':false}}}",
            "{'details':{'a':1},'x':1}");

    assertThat(text(republish(events, in, old -> new Event(details, old.unknown()))))
        .isEqualTo("{'details':{'a':1,'b':2.50},'x':1}");
  }
}
