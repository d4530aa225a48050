package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A member pairs with a property that differs in case and underscores, and never joins it. */
class SpellingTest {
  record User(int id, @Nullable String emailAddress, UnknownFields unknown) {}

  record Team(List<User> users, UnknownFields unknown) {}

  record Anonymous(int id, UnknownFields unknown) {}

  record Noted(String emailAddress, @Nullable String note, UnknownFields unknown) {}

  record Invoice(@JsonProperty("cust") Anonymous customer, UnknownFields unknown) {}

  private static final String SNAKE =
      "{'properties':{'id':{},'email_address':{'type':'string'}},'additionalProperties':false}";
  private static final String BODY = "{'id':1,'email_address':'secret'}";

  private final Fixture topics = new Fixture();
  private final Serde<User> users = topics.serde(User.class);

  private byte[] withEmail(byte[] in, @Nullable String email) {
    return republish(users, in, old -> new User(1, email, old.unknown()));
  }

  @ParameterizedTest
  @ValueSource(strings = {SNAKE, "{}"})
  void memberReadsMasksAndClearsTheWritersProperty(String schema) {
    byte[] in = topics.message(schema, BODY);

    assertThat(read(users, in)).isEqualTo(new User(1, "secret", none()));
    assertThat(republish(users, in, same -> same)).isEqualTo(in);
    assertThat(text(withEmail(in, "*"))).isEqualTo("{'id':1,'email_address':'*'}");
    assertThat(text(withEmail(in, null))).isEqualTo("{'id':1}");
    assertThat(id(withEmail(in, "*"))).isEqualTo(id(in));
    assertThatThrownBy(() -> read(users, in).unknown().without("email_address"))
        .hasMessageContaining("own type");
  }

  @Test
  void absentOrFreshPropertyTakesTheSchemasSpelling() {
    byte[] in = topics.message(SNAKE, "{'id':1}");
    byte[] expected = topics.message(SNAKE, "{'id':1,'email_address':'*'}");
    Serde<User> pinned = topics.serde(User.class, "use.schema.id", id(in));

    assertThat(withEmail(in, "*")).isEqualTo(expected);
    assertThat(write(pinned, new User(1, "*", none()))).isEqualTo(expected);
    assertThat(republish(pinned, topics.message("{'id':1,'emailAddress':'*'}"), same -> same))
        .isEqualTo(expected);
  }

  @Test
  void twoSpellingsAreAnErrorUnlessOneIsExact() {
    String twice = "{'id':1,'email_address':'secret','EmailAddress':'secret'}";
    byte[] both = topics.message("{'id':1,'_id':'key'}");

    assertBadRecord(() -> read(users, topics.message(twice)), "only in case and underscores");
    assertBadRecord(
        () -> read(users, topics.message(SNAKE, twice)), "only in case and underscores");
    assertThat(text(withEmail(both, "*"))).isEqualTo("{'id':1,'_id':'key','emailAddress':'*'}");
  }

  @Test
  void openSchemaDeclaresTheWritersSpellingAlone() {
    byte[] out =
        republish(
            topics.serde(Noted.class),
            topics.message(SNAKE, BODY),
            old -> new Noted("*", "n", old.unknown()));

    assertThat(text(out)).isEqualTo("{'id':1,'email_address':'*','note':'n'}");
    assertThat(topics.schemaOf(out)).contains("email_address").doesNotContain("emailAddress");
  }

  @Test
  void recordsOfBothSpellingsShareAnAggregate() {
    Serde<Team> teams = topics.serde(Team.class);
    Team team =
        new Team(
            List.of(read(users, topics.message(SNAKE, BODY)), new User(2, "b", none())), none());

    byte[] out = write(teams, team);

    assertThat(read(teams, out)).isEqualTo(team);
    assertThat(topics.schemaOf(out)).contains("email_address").doesNotContain("emailAddress");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BODY,
        "{'id':1,'emailAddress':'secret'}",
        "{'id':1,'email_address':'secret','emailAddress':'secret'}"
      })
  void nullMemberWinsOverACarriedProperty(String body) {
    byte[] in = topics.message(body);
    UnknownFields carried = read(topics.serde(Anonymous.class), in).unknown();

    assertThat(text(write(users, new User(1, null, carried)))).isEqualTo("{'id':1}");
    assertThat(text(withEmail(in, null))).isEqualTo("{'id':1}");
  }

  @Test
  void propertiesThatTheWriterDeclaresSideBySideAreDifferent() {
    String schema = "{'properties':{'emailAddress':{},'email_address':{}}}";
    User user = read(users, topics.message(schema, BODY));
    int snake = id(topics.message(SNAKE, "{}"));

    assertThat(user.emailAddress()).isNull();
    assertThat(user.unknown().names()).containsExactly("email_address");
    assertBadRecord(
        () -> write(topics.serde(User.class, "use.schema.id", snake), user),
        "its own emailAddress");
  }

  @Test
  void pathMayUseTheNameInJson() {
    Anonymous customer = read(topics.serde(Anonymous.class), topics.message(BODY));

    assertThat(
            text(
                write(
                    topics.serde(Invoice.class),
                    new Invoice(customer, none().without("cust.emailAddress")))))
        .isEqualTo("{'cust':{'id':1}}");
  }
}
