package dev.carryover.avro;

import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A known event type is read as itself, however the subject spells its alternatives. */
class EventTypesTest {
  private static final String PAID =
      "{type:'record',name:'shop.Paid',fields:[{name:'id',type:'string'}]}";
  private static final String LOST = PAID.replace("Paid", "Lost");

  sealed interface Event {}

  @SchemaName("shop.Paid")
  record Paid(String id, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Events(Event event, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void envelopeNeedsARecordOfItsOwn() {
    String events = " record Paid { string id; } record Lost { int n; }";
    byte[] in =
        topics.message(
            Fixture.schema("record Events { union { Lost, Paid } event; }" + events),
            "{event:{id:'a'}}");
    byte[] refund =
        topics.message(Fixture.schema("record Refund { Paid? of; }" + events), "{of:{id:'a'}}");

    assertThat(read(topics.serde(Events.class), in).event()).isInstanceOf(Paid.class);
    assertThat(read(topics.serde(Event.class), refund)).isInstanceOf(Other.class);
    Fixture.assertBadRecord(() -> read(topics.serde(Event.class), in), "wraps events such as Paid");
    Fixture.assertBadRecord(
        () -> read(topics.serde(Object.class, "carryover.types", Event.class.getName()), in),
        "wraps events such as Paid");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "['shop.Lost','shop.Paid'] | true",
        "['null','shop.Lost','string','shop.Paid'] | true",
        "['shop.Paid'] | true",
        "'shop.Paid' | true",
        "[LOST,'shop.Paid'] | true",
        "[LOST,PAID] | true",
        "[LOST,PAID] | false",
        "[{'type':'record','name':'shop.Lost','fields':[{'name':'of','type':PAID}]},'shop.Paid'] | false",
        "[LOST,{'type':'error','name':'Paid','namespace':'older','fields':[{'name':'id','type':'string'}]}] | false"
      })
  void knownTypeIsWrittenAndReadAsItself(String spelling, boolean refers) {
    String text =
        spelling
            .replace('\'', '"')
            .replace("PAID", Fixture.json(PAID).toString())
            .replace("LOST", Fixture.json(LOST).toString());
    topics.register("paid", Fixture.json(PAID));
    topics.register("lost", Fixture.json(LOST));
    List<SchemaText.Reference> references =
        refers
            ? List.of(
                new SchemaText.Reference("shop.Paid", "paid", 1),
                new SchemaText.Reference("shop.Lost", "lost", 1))
            : List.of();
    int id = topics.registry.register("out-value", new SchemaText("AVRO", text, references));
    Serde<Event> events =
        topics.serde(Event.class, "use.latest.version", true, "auto.register.schemas", false);

    byte[] out = write(events, new Paid("a", UnknownFields.none()));

    assertThat(idOf(out)).isEqualTo(id);
    assertThat(read(events, out))
        .isInstanceOfSatisfying(Paid.class, paid -> assertThat(paid.id()).isEqualTo("a"));
    assertThat(read(topics.serde(Object.class, "carryover.types", Event.class.getName()), out))
        .isInstanceOf(Paid.class);
    assertThat(republish(events, out)).isEqualTo(out);
  }
}
