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
import dev.carryover.Carried;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @SchemaName("shop.User")
  record Mobile(String id, @Nullable String mobile, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(strings = {"in-value", "out-value"})
  void typeWithTheNewNameAndNoAliasNeverWritesBothNames(String subjectWithTheAlias) {
    byte[] in = topics.message(V1, "{id:'a',phone:'555'}");
    topics.register(subjectWithTheAlias, V2);
    Serde<Mobile> serde = topics.serde(Mobile.class);

    assertRefused(
        () -> republish(serde, in, u -> new Mobile("b", "***", u.unknown())),
        "[mobile, phone]",
        "alias");
    assertThat(republish(serde, in, u -> new Mobile("b", u.mobile(), u.unknown())))
        .isEqualTo(topics.message(V1, "{id:'b',phone:'555'}"));
  }

  @Test
  void typeWithBothNamesStaysUnderTheWritersSchema() {
    @SchemaName("shop.User")
    record Both(
        String id, @Nullable String phone, @Nullable String mobile, UnknownFields unknown) {}
    Serde<Both> serde = topics.serde(Both.class);
    byte[] in = topics.message(V2, "{id:'a',mobile:'555'}");

    assertThat(republish(serde, in, u -> new Both("b", null, u.mobile(), u.unknown())))
        .isEqualTo(topics.message(V2, "{id:'b',mobile:'555'}"));
    assertBadRecord(
        () -> republish(serde, in, u -> new Both("b", "1", u.mobile(), u.unknown())),
        "User.phone",
        "alias of mobile");
  }

  @Test
  void maskOfAFieldThatWasRenamedTwiceIsRefused() {
    topics.register("in-value", V2);
    byte[] in =
        topics.message(
            schema("record User { string id; string? @aliases([\"mobile\"]) cell = null; }"),
            "{id:'a',cell:'555'}");

    assertRefused(
        () -> republish(users, in, u -> new User("a", "***", u.unknown())), "[cell, phone]");
  }

  @Test
  void nameThatAVersionUsesAgainMayBeAdded() {
    byte[] in = topics.message(V1, "{id:'a',phone:'555'}");
    topics.register("in-value", V2);
    topics.register(
        "in-value",
        schema("record User { string id; string? phone = null; string? mobile = null; }"));

    topics.assertHolds(
        republish(topics.serde(Mobile.class), in, u -> new Mobile("a", "1", u.unknown())),
        "{id:'a',phone:'555',mobile:'1'}");
  }

  @Test
  void removalByTheNewNameReachesAPartOfTheOldVersion() {
    record Team(List<Bare> members, UnknownFields unknown) {}
    Serde<Bare> serde = topics.serde(Bare.class);
    List<Bare> members =
        List.of(
            read(serde, topics.message(V1, "{id:'a',phone:'1'}")),
            read(serde, topics.message(V2, "{id:'b',mobile:'2'}")));

    topics.assertHolds(
        write(topics.serde(Team.class), new Team(members, none().without("members.mobile"))),
        "{members:[{id:'a',mobile:null},{id:'b',mobile:null}]}");
  }

  @ParameterizedTest
  @CsvSource({"use.latest.version, true", "auto.register.schemas, false"})
  void removalGoesByTheNamesOfTheOutputSchema(String key, boolean value) {
    String types =
        "record User { string id; string? %s = null; Card card; } record Card { string? %s = null; }";
    byte[] in =
        topics.message(
            schema(types.formatted("phone", "pin")), "{id:'a',phone:'555',card:{pin:'1'}}");
    topics.register(
        "out-value",
        schema(types.formatted("@aliases([\"phone\"]) mobile", "@aliases([\"pin\"]) code")));
    Serde<Carried<Bare>> serde = topics.wrapping(Bare.class, key, value);

    topics.assertHolds(
        republish(serde, in, u -> u.without("mobile")), "{id:'a',mobile:null,card:{code:'1'}}");
    topics.assertHolds(
        republish(serde, in, u -> u.without("card.code")),
        "{id:'a',mobile:'555',card:{code:null}}");
  }

  @Test
  void generatedClassMasksAFieldThatIsSpelledOtherwise() {
    Serde<shop.generated.Item> serde = topics.serde(shop.generated.Item.class);
    shop.generated.Item item =
        read(serde, topics.message(schema("record Item { string SKU; }"), "{SKU:'mug'}"));

    item.setSku("*");

    topics.assertHolds(write(serde, item), "{SKU:'*'}");
  }
}
