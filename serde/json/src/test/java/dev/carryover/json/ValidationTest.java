package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.framed;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Validation, and the references that it follows. */
class ValidationTest {
  record Item(int qty, UnknownFields unknown) {}

  record Order(List<Item> items, Map<String, String> tags, UnknownFields unknown) {}

  private static final String ORDER =
      "{'properties':{'items':{'items':{'properties':{'qty':{'minimum':1}}}},'tags':{'additionalProperties':{'maxLength':2}}}}";
  private static final String VALID = "{'items':[{'qty':1}],'tags':{}}";

  private final Fixture topics = new Fixture();

  private static Order withEmptyItem(Order old) {
    return new Order(List.of(new Item(0, none())), old.tags(), old.unknown());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://json-schema.org/draft-07/schema#",
        "https://json-schema.org/draft/2019-09/schema",
        "https://json-schema.org/draft/2020-12/schema"
      })
  void writingValidatesAndNamesThePath(String draft) {
    byte[] in = topics.message("{'$schema':'" + draft + "'," + ORDER.substring(1), VALID);
    Serde<Order> serde = topics.serde(Order.class);

    assertBadRecord(
        () -> republish(serde, in, ValidationTest::withEmptyItem),
        "Order.items[0].qty",
        "\"minimum\": 1");
    assertBadRecord(
        () ->
            republish(
                serde,
                in,
                old -> new Order(old.items(), Map.of("secret", "secret"), old.unknown())),
        "Order.tags.*",
        "maxLength");
  }

  @Test
  void aChangedConstantPutsTheUnchangedRestUnderAnotherAlternative() {
    byte[] in =
        topics.message(
            """
            {'oneOf':[{'properties':{'kind':{'const':'a'},'n':{'minimum':1}}},
                      {'properties':{'kind':{'const':'b'},'n':{'minimum':5}}}]}""",
            "{'kind':'a','n':2}");
    Serde<ObjectNode> serde = topics.serde(ObjectNode.class);

    assertThat(text(republish(serde, in, tree -> tree.put("n", 1))))
        .isEqualTo("{'kind':'a','n':1}");
    assertBadRecord(() -> republish(serde, in, tree -> tree.put("n", 0)), "the value breaks");
    assertBadRecord(() -> republish(serde, in, tree -> tree.put("kind", "b")), "the value breaks");
  }

  @Test
  void confluentsKeyTurnsValidationOffOrOnForBothDirections() {
    byte[] invalid =
        republish(
            topics.serde(Order.class, "json.fail.invalid.schema", false),
            topics.message(ORDER, VALID),
            ValidationTest::withEmptyItem);

    assertThat(read(topics.serde(Order.class), invalid).items().get(0).qty()).isZero();
    assertBadRecord(
        () -> read(topics.serde(Order.class, "json.fail.invalid.schema", true), invalid),
        "Order.items[0].qty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "'$id':'https://shop.example/schemas/order.json',"})
  void referencesComeFromTheRegistry(String address) {
    topics.registry.register("qty", schema("{'definitions':{'qty':{'minimum':1}}}"));
    topics.registry.register(
        "item",
        new SchemaText(
            "JSON",
            json("{'properties':{'qty':{'$ref':'qty.json#/definitions/qty'}}}"),
            List.of(new SchemaText.Reference("qty.json", "qty", 1))));
    int id =
        topics.registry.register(
            "in-value",
            new SchemaText(
                "JSON",
                json(
                    "{" + address + "'properties':{'items':{'items':{'$ref':'parts/item.json'}}}}"),
                List.of(new SchemaText.Reference("parts/item.json", "item", 1))));
    byte[] in = framed(id, json(VALID).getBytes(UTF_8));

    assertThat(republish(topics.serde(Order.class), in, same -> same)).isEqualTo(in);
    assertBadRecord(
        () -> republish(topics.serde(Order.class), in, ValidationTest::withEmptyItem),
        "Order.items[0].qty");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'$ref':'%s'}",
        "{'$schema':'%s'}",
        "{'$schema':'https://json-schema.org/draft/2020-12/schema','$dynamicRef':'%s'}"
      })
  void schemaOnTheDiskIsNeverRead(String text, @TempDir Path folder) throws IOException {
    URI file = Files.writeString(folder.resolve("schema.json"), "{}").toUri();

    assertThatThrownBy(() -> topics.registry.register("s", schema(text.formatted(file))))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("never fetched");
  }

  @Test
  void valueNeverGoesOutUnderAnotherTypesTitle() {
    int id = topics.registry.register("other", schema("{'title':'Refund'}"));

    assertBadRecord(
        () -> write(topics.serde(Item.class, "use.schema.id", id), new Item(1, none())), "Refund");
    assertBadRecord(
        () -> read(topics.serde(Item.class), framed(id, json("{'qty':1}").getBytes(UTF_8))),
        "Refund",
        "@SchemaName");
  }
}
