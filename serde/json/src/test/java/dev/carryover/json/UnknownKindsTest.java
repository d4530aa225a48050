package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Enum symbols and event types that the reader lacks. */
class UnknownKindsTest {
  @Default("OTHER")
  enum Step {
    OTHER,
    A,
    B
  }

  record Trail(List<Step> steps, UnknownFields unknown) {}

  record Grid(List<List<Step>> rows, Map<String, Step> byKey, UnknownFields unknown) {}

  record Visit(Step step, UnknownFields unknown) {}

  record Tour(List<Visit> visits, UnknownFields unknown) {}

  sealed interface Event {}

  @SchemaName("Ping")
  record Ping(UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Envelope(Other event, UnknownFields unknown) {}

  sealed interface Vague {}

  record Pong(UnknownFields unknown) implements Vague {}

  private final Fixture topics = new Fixture();
  private final Serde<Event> events = topics.serde(Event.class);

  private <T> String changed(Class<T> type, String body, Consumer<T> change) {
    T value = read(topics.serde(type), topics.message(body));
    change.accept(value);
    return text(write(topics.serde(type), value));
  }

  @Test
  void symbolStaysInAListThatGrowsOrShrinks() {
    String body = "{'steps':['A','X','B']}";

    assertThat(changed(Trail.class, body, trail -> trail.steps().add(Step.OTHER)))
        .isEqualTo("{'steps':['A','X','B','OTHER']}");
    assertThat(changed(Trail.class, body, trail -> trail.steps().remove(Step.A)))
        .isEqualTo("{'steps':['X','B']}");
    assertThat(changed(Trail.class, body, trail -> trail.steps().set(1, Step.B)))
        .isEqualTo("{'steps':['A','B','B']}");
    assertBadRecord(
        () ->
            changed(
                Trail.class,
                "{'steps':['X','Y','A','B']}",
                trail -> Collections.reverse(trail.steps())),
        "Trail.steps",
        "unclear");
  }

  @Test
  void symbolStaysInAnInnerListAndWithItsKey() {
    String body = "{'rows':[['A'],['X']],'byKey':{'a':'Y','b':'A'}}";

    assertThat(changed(Grid.class, body, grid -> grid.rows().get(1).add(Step.B)))
        .isEqualTo(body.replace("'X'", "'X','B'"));
    assertThat(changed(Grid.class, body, grid -> grid.rows().remove(0)))
        .isEqualTo(body.replace("['A'],", ""));
    assertThat(changed(Grid.class, body, grid -> grid.byKey().put("b", Step.OTHER)))
        .isEqualTo(body.replace("'b':'A'", "'b':'OTHER'"));
    assertBadRecord(
        () -> changed(Grid.class, body, grid -> grid.byKey().put("c", grid.byKey().remove("a"))),
        "Grid.byKey",
        "unclear");
  }

  @Test
  void symbolGoesWithItsRecordAndToNoOther() {
    String body = "{'visits':[{'step':'X'},{'step':'Y'}]}";
    Visit visit = read(topics.serde(Tour.class), topics.message(body)).visits().get(1);

    assertThat(
            changed(Tour.class, body, tour -> tour.visits().set(0, new Visit(Step.OTHER, none()))))
        .isEqualTo(body.replace("X", "OTHER"));
    assertThat(visit.unknown().isEmpty()).isFalse();
    assertThat(text(topics.serde(Visit.class).serializer().serialize("visits", visit)))
        .isEqualTo("{'step':'Y'}");
  }

  @Test
  void unknownEventIsTheFallbackAndNoTypeWithoutFields() {
    byte[] refund = topics.message("{'title':'Refund'}", "{}");

    assertThat(read(events, topics.message("{'title':'Ping'}", "{}"))).isInstanceOf(Ping.class);
    assertThat(read(events, refund)).isInstanceOf(Other.class).isNotEqualTo(new Other(none()));
    assertThat(republish(events, refund, same -> same)).isEqualTo(refund);
    assertThatThrownBy(() -> read(topics.serde(Vague.class), refund))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("@Fallback");
  }

  @Test
  void unknownEventKeepsItsTitleWhenItLosesARequiredProperty() {
    byte[] in = topics.message("{'title':'Refund','required':['iban']}", "{'iban':'secret','n':1}");

    byte[] out = republish(events, in, old -> new Other(((Other) old).unknown().without("iban")));

    assertThat(text(out)).isEqualTo("{'n':1}");
    assertThat(topics.schemaOf(out)).contains("'title':'Refund'");
  }

  @Test
  void fallbackThatStandsForNothingIsNotWritten() {
    byte[] in = topics.message("{'title':'Refund'}", "{'n':1}");
    Event refund = read(events, in);

    assertBadRecord(
        () -> write(CarryoverSerde.dropping(Event.class, topics.config()), refund),
        "Filter it out");
    assertBadRecord(() -> write(events, new Other(none())), "Filter it out");
    assertBadRecord(
        () -> write(topics.serde(Event.class, "use.schema.id", id(in)), new Other(none())),
        "Filter it out");
    assertBadRecord(
        () -> write(topics.serde(Envelope.class), new Envelope(new Other(none()), none())),
        "Envelope.event",
        "Filter it out");
  }
}
