package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.NullSerializer;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the application drops, removes or hides is not forwarded. */
class WithholdingTest {
  record Narrow(int n, UnknownFields unknown) {}

  record Box(Narrow content, UnknownFields unknown) {}

  record Crate(Box box, UnknownFields unknown) {}

  @JsonIgnoreProperties("password")
  static class Login {
    public String user = "u";
    public String password = "secret";
  }

  record WriteOnly(@JsonProperty(access = JsonProperty.Access.WRITE_ONLY) String password) {}

  @JsonIgnoreProperties("password")
  record Ignoring(String user, String password) {}

  record IgnoringWithin(@JsonIgnoreProperties("n") Narrow part) {}

  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonSerialize(using = NullSerializer.class)
  @interface Masked {}

  record Bundled(@Masked String password) {}

  interface Guarded {
    @JsonSerialize(using = NullSerializer.class)
    String password();
  }

  record Inheriting(@Override String password) implements Guarded {}

  static class Skipping {
    @JsonSetter(nulls = Nulls.SKIP)
    public String note = "";
  }

  private final Fixture topics = new Fixture();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {'$ref':'#/$defs/a','$defs':{'a':{'properties':{'a':{'$ref':'#'}}}}} | {'a':{'a':{},'x':1},'x':1} | {'a':{'a':{}}}
      {'properties':{}} | {'x':1} | {}
      {'additionalProperties':false} | {'x':1} | {}
      {'properties':{'free':{'type':'object'}}} | {'free':{'a':1},'x':1} | {'free':{'a':1}}
      {'properties':{'a':{}},'required':['b']} | {'b':1,'x':1} | {'b':1}
      {'items':[{'properties':{'a':{}}},{}],'additionalItems':{'properties':{'b':{}}}} | [{'a':1,'b':1},{'b':1},{'a':1,'b':1}] | [{'a':1},{'b':1},{'b':1}]
      {'prefixItems':[{'properties':{'a':{}}}]} | [{'a':1,'x':1}] | [{'a':1}]
      {'properties':{'a':{}},'if':{'required':['a']},'then':{'properties':{'b':{}}}} | {'a':1,'b':1,'x':1} | {'a':1,'b':1}
      {'properties':{'a':{}},'dependencies':{'a':{'properties':{'b':{}}}}} | {'a':1,'b':1,'x':1} | {'a':1,'b':1}
      {'properties':{'a':{'$recursiveRef':'#'}}} | {'a':{'x':1}} | {'a':{}}
      {'properties':{'a':{}},'unevaluatedProperties':{'properties':{'b':{}}}} | {'k':{'b':1,'x':1}} | {'k':{'b':1}}
      {'patternProperties':{'^a':{'properties':{'a':{}}},'^b':{}}} | {'a1':{'a':1,'x':1},'b1':{'b':1},'x':1} | {'a1':{'a':1},'b1':{'b':1}}
      {'oneOf':[{'properties':{'is':{'const':'person'}}},{'properties':{'is':{'enum':['firm']},'tax':{}}}]} | {'is':'person','tax':1} | {'is':'person'}
      {'oneOf':[{'$ref':'#/$defs/a'},{'properties':{'b':{},'x':{}},'required':['b']}],'$defs':{'a':{'properties':{'a':{}}}}} | {'a':1,'x':1} | {'a':1}
      {'anyOf':[{'type':'null'},{'properties':{'a':{}}}]} | {'a':1,'x':1} | {'a':1}
      """)
  void droppingLeavesATreeWhatItsSchemaDeclares(String reader, String body, String kept) {
    Serde<JsonNode> dropping =
        CarryoverSerde.dropping(
            JsonNode.class,
            topics.config(
                "carryover.value.schema", json(reader), "json.fail.invalid.schema", false));
    byte[] in = topics.message(body);

    assertThat(read(dropping, in)).hasToString(json(kept));
    assertThat(text(write(dropping, read(topics.serde(JsonNode.class), in)))).isEqualTo(kept);
  }

  @Test
  void droppingKeepsNoMoreOfATreeThatFitsNoAlternative() {
    String reader =
        "{'oneOf':[{'properties':{'is':{'const':1}}},{'properties':{'is':{'const':2}}}]}";
    Serde<JsonNode> dropping =
        CarryoverSerde.dropping(
            JsonNode.class, topics.config("carryover.value.schema", json(reader)));

    assertThat(read(dropping, topics.message("{'is':3,'x':1}"))).hasToString(json("{'is':3}"));
  }

  @Test
  void withoutLeadsThroughAMapThatOnlyTheWriterKnows() {
    byte[] in =
        topics.message(
            "{'properties':{'content':{'properties':{'cards':{'additionalProperties':{'type':'object'}}}}}}",
            "{'content':{'n':1,'cards':{'a':{'pin':1,'fee':2}}}}");
    Serde<Box> serde = topics.serde(Box.class);
    Box box = read(serde, in);
    String expected = "{'content':{'n':1,'cards':{'a':{'fee':2}}}}";

    assertThat(
            text(write(serde, new Box(box.content(), box.unknown().without("content.cards.pin")))))
        .isEqualTo(expected);
    assertThat(
            text(
                write(
                    serde,
                    new Box(
                        new Narrow(1, box.content().unknown().without("cards.pin")),
                        box.unknown()))))
        .isEqualTo(expected);
  }

  @Test
  void removalFollowsItsRecordIntoANewHolder() {
    byte[] out =
        republish(
            topics.serde(Crate.class),
            topics.message("{'box':{'content':{'n':1,'pin':2}}}"),
            old ->
                new Crate(
                    new Box(old.box().content(), none()),
                    old.unknown().without("box.content.pin")));

    assertThat(text(out)).isEqualTo("{'box':{'content':{'n':1}}}");
  }

  record Customer(int n, String ssn, Box box) {}

  @ParameterizedTest
  @ValueSource(strings = {"", ",'additionalProperties':false"})
  void droppingWritesNothingOfARecordOutsideTheConfiguredSchema(String model) {
    String narrow = "{'properties':{'n':{},'box':{'properties':{}}}" + model + "}";
    Customer customer = new Customer(1, "secret", new Box(new Narrow(2, none()), none()));

    byte[] out =
        write(
            CarryoverSerde.dropping(
                Customer.class, topics.config("carryover.value.schema", json(narrow))),
            customer);

    assertThat(text(out)).isEqualTo("{'n':1,'box':{}}");
    assertThat(topics.schemaOf(out)).isEqualTo(narrow);
  }

  @Test
  void removedPropertyThatIsRequiredTakesItsDefault() {
    byte[] in =
        topics.message(
            "{'properties':{'pin':{'default':0}},'required':['pin']}", "{'pin':7,'n':1}");

    byte[] out =
        republish(
            topics.serde(Narrow.class), in, old -> new Narrow(1, old.unknown().without("pin")));

    assertThat(text(out)).isEqualTo("{'n':1,'pin':0}");
    assertThat(topics.schemaOf(out)).isEqualTo(topics.schemaOf(in));
  }

  @Test
  void recordHidesWhatJacksonHides() throws IOException {
    Ignoring login = new Ignoring("u", "secret");

    assertThat(body(write(CarryoverSerde.dropping(Ignoring.class, topics.config()), login)))
        .isEqualTo(new ObjectMapper().writeValueAsBytes(login));
  }

  @Test
  void beanHidesWhatJacksonHides() throws IOException {
    assertThat(body(write(CarryoverSerde.dropping(Login.class, topics.config()), new Login())))
        .isEqualTo(new ObjectMapper().writeValueAsBytes(new Login()));
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        WriteOnly.class,
        IgnoringWithin.class,
        Bundled.class,
        Inheriting.class,
        Skipping.class
      })
  void annotationThatWouldBeIgnoredIsRefused(Class<?> type) {
    assertThatThrownBy(() -> read(CarryoverSerde.dropping(type, topics.config()), new byte[0]))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("does not honour");
  }
}
