package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Alias;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An old service sees, and masks, a field that its writer renamed or spells otherwise. */
class RenamesTest {
  private static final Schema V1 = schema("record User { string id; string? phone = null; }");
  private static final Schema V2 =
      schema("record User { string id; string? @aliases([\"phone\"]) mobile = null; }");
  private static final Schema SNAKE = schema("record User { string id; string email_address; }");

  @SchemaName("shop.User")
  record User(String id, @Nullable String phone, UnknownFields unknown) {}

  @SchemaName("shop.User")
  record Mailed(String id, String emailAddress, UnknownFields unknown) {}

  @SchemaName("shop.User")
  record Bare(String id, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Serde<User> users = topics.serde(User.class);

  @ParameterizedTest
  @EnumSource(names = {"BACKWARD", "FULL_TRANSITIVE"})
  void renamedFieldGoesOutUnderItsNewName(Compatibility level) {
    topics.registry.setCompatibility("out-value", level);
    topics.register("in-value", V1);
    byte[] in = topics.message(V2, "{id:'a',mobile:'555'}");

    assertThat(read(users, in).phone()).isEqualTo("555");
    assertThat(republish(users, in, u -> new User("b", u.phone(), u.unknown())))
        .isEqualTo(topics.message(V2, "{id:'b',mobile:'555'}"));
    assertThat(republish(users, in, u -> new User("a", "***", u.unknown())))
        .isEqualTo(topics.message(V2, "{id:'a',mobile:'***'}"));
  }

  @Test
  void genericRecordSeesTheRenamedFieldOnce() {
    Serde<GenericRecord> serde = topics.generic(V1);
    GenericRecord user = read(serde, topics.message(V2, "{id:'a',mobile:'555'}"));
    assertThat(user).hasToString("{\"id\": \"a\", \"phone\": \"555\"}");

    user.put("phone", null);

    assertThat(write(serde, user)).isEqualTo(topics.message(V2, "{id:'a',mobile:null}"));
  }

  @Test
  void memberPairsWithAFieldThatDiffersInCaseAndUnderscores() {
    byte[] in = topics.message(SNAKE, "{id:'a',email_address:'me@example.com'}");

    assertThat(republish(topics.serde(Mailed.class), in, u -> new Mailed("a", "***", u.unknown())))
        .isEqualTo(topics.message(SNAKE, "{id:'a',email_address:'***'}"));
  }

  @Test
  void twoSuchFieldsAreAnError() {
    byte[] in =
        topics.message(
            schema("record User { string id; string email_address; string EmailAddress; }"),
            "{id:'a',email_address:'x',EmailAddress:'y'}");

    assertBadRecord(
        () -> read(topics.serde(Mailed.class), in),
        "emailAddress",
        "email_address",
        "EmailAddress");
  }

  @Test
  void maskInAnotherTypeReplacesTheCarriedField() {
    record Contact(String phone, String emailAddress, UnknownFields unknown) {}
    Schema writer =
        schema(
            "record User { string id; string @aliases([\"phone\"]) mobile; string email_address; int age; }");
    Bare bare =
        read(
            topics.serde(Bare.class),
            topics.message(writer, "{id:'a',mobile:'555',email_address:'me',age:4}"));

    topics.assertHolds(
        write(topics.serde(Contact.class), new Contact("*", "**", bare.unknown())),
        "{phone:'*',emailAddress:'**',age:4}");
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    topics.assertHolds(
        write(topics.serde(Mailed.class), new Mailed("a", "**", bare.unknown())),
        "{id:'a',mobile:'555',email_address:'**',age:4}");
  }

  @Test
  void removingAKnownFieldByItsWritersNameIsRefused() {
    User user = read(users, topics.message(V2, "{id:'a',mobile:'555'}"));

    assertThatIllegalArgumentException().isThrownBy(() -> user.unknown().without("mobile"));
  }

  @Test
  void versionsOnBothSidesOfARenameShareOneFieldInAnAggregate() {
    record Team(List<Bare> members, UnknownFields unknown) {}
    Serde<Bare> serde = topics.serde(Bare.class);
    List<Bare> members =
        List.of(
            read(serde, topics.message(V1, "{id:'a',phone:'1'}")),
            read(serde, topics.message(V2, "{id:'b',mobile:'2'}")));

    topics.assertHolds(
        write(topics.serde(Team.class), new Team(members, none())),
        "{members:[{id:'a',mobile:'1'},{id:'b',mobile:'2'}]}");
  }

  @Test
  void spellingsOfAKnownFieldShareOneFieldInAnAggregate() {
    record Team(List<Mailed> members, UnknownFields unknown) {}
    Serde<Mailed> serde = topics.serde(Mailed.class);
    Schema shouting = schema("record User { string id; string EMAIL_ADDRESS; int age = 0; }");
    List<Mailed> members =
        List.of(
            read(serde, topics.message(SNAKE, "{id:'a',email_address:'1'}")),
            read(serde, topics.message(shouting, "{id:'b',EMAIL_ADDRESS:'2',age:3}")));

    topics.assertHolds(
        write(topics.serde(Team.class), new Team(members, none())),
        "{members:[{id:'a',EMAIL_ADDRESS:'1',age:0},{id:'b',EMAIL_ADDRESS:'2',age:3}]}");
  }

  @Test
  void mergedSchemaHasNoAliasThatNamesAnotherField() {
    @SchemaName("shop.User")
    record Both(
        @Nullable String phone, @Alias("phone") @Nullable String mobile, UnknownFields unknown) {}

    byte[] out =
        republish(
            topics.serde(Both.class),
            topics.message(V1, "{id:'a',phone:'1'}"),
            u -> new Both(u.phone(), "2", u.unknown()));

    topics.assertHolds(out, "{id:'a',phone:'1',mobile:'2'}");
    assertThat(topics.schemaOf(out).getField("mobile").aliases()).isEmpty();
  }

  @Test
  void schemaWithBothNamesIsRefusedAndNoCrash() {
    topics.registry.setCompatibility("out-value", Compatibility.FULL_TRANSITIVE);
    topics.register("out-value", V2);
    Schema both = schema("record User { string id; string? phone = null; string? mobile = null; }");

    assertRefused(() -> topics.register("out-value", both), "mobile");
  }
}
