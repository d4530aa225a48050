package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.framed;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.Fallback;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A subject whose one schema lists the event types of its topic. */
class EventUnionsTest {
  sealed interface Event {}

  record Paid(String id, int amount, UnknownFields unknown) implements Event {}

  record Sent(String id, @Nullable String carrier, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  private static final String PAID =
      "'properties':{'id':{},'amount':{'type':'integer'}},'required':['amount'],'additionalProperties':false";
  private static final String SENT =
      "'properties':{'id':{},'carrier':{}},'required':['carrier'],'additionalProperties':false";
  private static final String REFUND =
      "'properties':{'id':{},'amount':{},'why':{}},'required':['why']";
  private static final String DEFINITIONS =
      "'definitions':{'Paid':{%s},'Sent':{%s},'Refund':{%s}}".formatted(PAID, SENT, REFUND);
  private static final String DEFINED =
      "[{'$ref':'#/definitions/Paid'},{'$ref':'#/definitions/Sent'},{'$ref':'#/definitions/Refund'}]";

  private final Fixture topics = new Fixture();
  private final Serde<Event> events = topics.serde(Event.class, "use.latest.version", true);

  private int subject(String text) {
    List<SchemaText.Reference> references = new ArrayList<>();
    Map.of(
            "paid.json",
            PAID,
            "sent.schema.json",
            SENT,
            "refund.json",
            REFUND,
            "1",
            "'title':'Paid'," + PAID,
            "2",
            "'title':'com.shop.Sent'," + SENT)
        .forEach(
            (name, part) -> {
              topics.registry.register(name, schema("{" + part + "}"));
              references.add(new SchemaText.Reference(name, name, 1));
            });
    return topics.registry.register("out-value", new SchemaText("JSON", json(text), references));
  }

  private static byte[] record(int id, String body) {
    return framed(id, json(body).getBytes(UTF_8));
  }

  static Stream<String> spellings() {
    return Stream.of(
        "{'oneOf':[{'$ref':'paid.json'},{'$ref':'sent.schema.json'},{'$ref':'refund.json'}]}",
        "{'title':'Shop events','anyOf':[{'$ref':'1'},{'$ref':'2'},{'$ref':'refund.json'}]}",
        "{'title':'Event','properties':{'id':{}},'oneOf':" + DEFINED + "," + DEFINITIONS + "}",
        "{'allOf':[{'required':['id']},{'oneOf':" + DEFINED + "}]," + DEFINITIONS + "}",
        "{'$ref':'#/$defs/all','$defs':{'all':{'anyOf':" + DEFINED + "}}," + DEFINITIONS + "}",
        "{'oneOf':[{'type':'null'},{'oneOf':[{'title':'Paid','type':'object',%s},{'allOf':[{'$ref':'2'}]}]},{'title':'Refund',%s}]}"
            .formatted(PAID, REFUND));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void eachEventKeepsItsType(String text) {
    int id = subject(text);
    Serde<Event> following = topics.serde(Event.class);
    Serde<Object> listed = topics.serde(Object.class, "carryover.types", Paid.class.getName());
    byte[] refund = record(id, "{'id':'r','amount':1,'why':'late'}");

    for (Event event :
        List.of(
            new Paid("p", 5, none()), new Sent("s", "post", none()), new Sent("s", null, none()))) {
      for (Serde<Event> serde :
          List.of(events, following, topics.serde(Event.class, "carryover.format", "msgpack"))) {
        byte[] out = write(serde, event);
        assertThat(id(out)).isEqualTo(id);
        assertThat(read(serde, out)).isEqualTo(event);
        assertThat(republish(serde, out, same -> same)).isEqualTo(out);
        assertThat(read(listed, out))
            .isInstanceOf(event instanceof Paid ? Paid.class : JsonNode.class);
      }
    }
    assertThat(read(events, refund)).isInstanceOf(Other.class);
    assertThat(republish(events, refund, same -> same)).isEqualTo(refund);
    assertThat(republish(following, refund, same -> same)).isEqualTo(refund);
    assertThat(read(events, record(id, "{'id':'p','amount':5,'stray':1}")))
        .isInstanceOf(Paid.class);
    assertThat(read(topics.serde(Paid.class), record(id, "{'id':'p','amount':5}")).amount())
        .isEqualTo(5);
    assertBadRecord(() -> read(topics.serde(Paid.class), refund), "Paid has no type");
  }

  private byte[] paidAmongFilesNamed(String pattern) {
    List<SchemaText.Reference> references = new ArrayList<>();
    Map.of("paid", PAID, "sent", SENT)
        .forEach(
            (name, part) -> {
              topics.registry.register(name, schema("{" + part + "}"));
              references.add(new SchemaText.Reference(pattern.formatted(name), name, 1));
            });
    String text =
        "{'oneOf':[{'$ref':'%s'},{'$ref':'%s'}]}"
            .formatted(pattern.formatted("paid"), pattern.formatted("sent"));
    int id = topics.registry.register("out-value", new SchemaText("JSON", json(text), references));
    return record(id, "{'id':'p','amount':5}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"%s.v1.json", "%s-v2.schema.json", "https://shop.test/%s/1.0.0", "%s.yaml"})
  void fileNameMayHaveAVersionOrAnotherEnding(String pattern) {
    assertThat(read(events, paidAmongFilesNamed(pattern))).isInstanceOf(Paid.class);
  }

  @Test
  void fileNamesThatNameNoClassDoNotMakeAnEventUnknown() {
    assertBadRecord(() -> read(events, paidAmongFilesNamed("%s-event.json")), "no title");
  }

  static Stream<String> spellingsThatDoNotNamePaid() {
    String union = "'oneOf':[{%s},{'required':['why']}]".formatted(PAID);
    String condition = "'if':{'required':['amount']},'then':{%s},'else':{}".formatted(PAID);
    return Stream.of(
        "{'title':'Event'," + condition + "}",
        "{'title':'Shop events','allOf':[{" + condition + "}]}",
        "{'title':'Event','properties':{'id':{},'amount':{},'why':{}}}",
        "{'title':'Event','properties':{'id':{}}," + union + "}",
        "{'title':'Shop events','properties':{'id':{}}," + union + "}",
        "{'oneOf':[{'$ref':'2'},{'title':'Payments'," + union + "}]}",
        "{'oneOf':[{'$ref':'sent.schema.json'},{'$ref':'#/$defs/a'},{'required':['why']}],'$defs':{'a':{%s}}}"
            .formatted(PAID),
        "{'$id':'https://shop.test/paid-event.json','properties':{'id':{},'amount':{}}}");
  }

  @ParameterizedTest
  @MethodSource("spellingsThatDoNotNamePaid")
  void eventThatMayBeAKnownOneIsNeverTheFallback(String text) {
    int id = subject(text);
    byte[] unknown = record(id, "{'why':'late'}");

    assertBadRecord(() -> read(events, record(id, "{'id':'p','amount':5}")), "members of Paid");
    assertThat(read(events, unknown)).isInstanceOf(Other.class);
    assertThat(republish(events, unknown, same -> same)).isEqualTo(unknown);
  }

  @Test
  void constantBesideAnAddressNamesTheEvent() {
    String one = "{'properties':{'kind':{'const':'%s'}},'required':['kind']}";
    int id =
        subject(
            "{'oneOf':[{'$ref':'#/$defs/a'},{'$ref':'#/$defs/b'}],'$defs':{'a':%s,'b':%s}}"
                .formatted(one.formatted("paid"), one.formatted("refund")));
    byte[] paid = record(id, "{'kind':'paid','id':'p','amount':1}");

    assertThat(read(events, paid)).isInstanceOf(Paid.class);
    assertThat(republish(events, paid, same -> same)).isEqualTo(paid);
    assertThat(read(events, record(id, "{'kind':'refund','id':'p','amount':1}")))
        .isInstanceOf(Other.class);
  }

  @Test
  void constantOfOneAlternativeAloneIsNoName() {
    int id =
        subject(
            "{'oneOf':[{'$ref':'1'},{'$ref':'2'},{'$ref':'#/$defs/Refund'}],'$defs':{'Refund':{'properties':{'state':{'const':'paid'}},'required':['state']}}}");

    assertThat(read(events, record(id, "{'state':'paid','id':'r','amount':1}")))
        .isInstanceOf(Other.class);
  }

  @Test
  void storedEventComesBackUnderItsAlternative() {
    int id =
        subject(
            "{'oneOf':[{'title':'Paid','properties':{'id':{},'amount':{},'fee':{}},'required':['amount']},{'$ref':'2'}]}");
    Paid paid = (Paid) read(events, record(id, "{'id':'p','amount':1,'fee':2}"));

    byte[] out = write(events, new Paid("q", 3, UnknownFields.restore(paid.unknown().store())));

    assertThat(out).isEqualTo(record(id, "{'id':'q','amount':3,'fee':2}"));
  }

  @Test
  void constantNamesAnAlternativeThatHasNoOtherName() {
    String one = "{'properties':{'kind':{'const':'%s'}},'required':['kind']}";
    int id = subject("{'oneOf':[" + one.formatted("paid") + "," + one.formatted("REFUND") + "]}");

    assertThat(read(events, record(id, "{'kind':'paid','id':'p','amount':1}")))
        .isInstanceOf(Paid.class);
    assertThat(read(events, record(id, "{'kind':'REFUND','id':'p','amount':1}")))
        .isInstanceOf(Other.class);
  }

  @Test
  void alternativesThatNothingTellsApartAreRefusedBothWays() {
    int id = subject("{'anyOf':[{'title':'Paid'},{'title':'Refund'}]}");

    assertBadRecord(
        () -> write(events, new Paid("p", 1, none())), "another of the schema's alternatives");
    assertBadRecord(
        () -> write(events, new Sent("s", null, none())), "another of the schema's alternatives");
    assertBadRecord(() -> read(events, record(id, "{'id':'p','amount':1}")), "Paid", "Refund");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{'oneOf':[{'required':['amount']},{'required':['why']}]}"})
  void eventWithoutANameIsUnknownOnlyIfItLooksLikeNoKnownOne(String text) {
    int id = subject(text);

    assertBadRecord(() -> read(events, record(id, "{'id':'p','amount':1}")), "no title");
    assertThat(read(events, record(id, "{'why':'late'}"))).isInstanceOf(Other.class);
  }
}
