package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.SubjectNameStrategy;
import dev.carryover.UnknownFields;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Confluent's configuration keys keep their meaning. */
class ConfluentKeysTest {
  private static final String STRATEGIES = "io.confluent.kafka.serializers.subject.";
  private static final String ID_FORMS = "io.confluent.kafka.serializers.schema.id.";
  private static final Schema WRITER =
      schema("record Name { string first; string last; string title = \"\"; }");
  private static final Schema REORDERED =
      schema("record Name { string last; string? mid = null; string first; }");

  @SchemaName("shop.Name")
  record Name(String first, String last, UnknownFields unknown) {}

  /** Puts a configured prefix before the usual parts. */
  public static final class Prefixed implements SubjectNameStrategy, Configurable {
    private Object prefix;

    @Override
    public void configure(Map<String, ?> config) {
      prefix = config.get("subject.prefix");
    }

    @Override
    public String subjectName(String topic, boolean isKey, String typeName) {
      return prefix + "/" + topic + "/" + isKey + "/" + typeName;
    }
  }

  private final Fixture topics = new Fixture();
  private final Name fresh = new Name("A", "B", UnknownFields.none());
  private final byte[] in = topics.message(WRITER, "{first:'A',last:'B',title:'Dr'}");

  @Test
  void latestVersionIsFilledByNameNeverByPosition() {
    int latest = topics.register("out-value", REORDERED);

    byte[] out = write(latest(), fresh);

    assertThat(idOf(out)).isEqualTo(latest);
    topics.assertHolds(out, "{last:'B',mid:null,first:'A'}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void latestVersionThatNeedsAMissingFieldNamesIt(boolean strict) {
    topics.register(
        "out-value", schema("record Name { string last; string middle; string first; }"));

    assertBadRecord(
        () ->
            write(
                topics.serde(
                    Name.class, "use.latest.version", true, "latest.compatibility.strict", strict),
                fresh),
        "topic \"out\"",
        "Name.middle");
  }

  @Test
  void latestVersionIsRefreshedWhenItHasNoPlaceForACarriedValue() {
    topics.register("out-value", REORDERED);
    Serde<Name> serde = latest();
    assertBadRecord(() -> republish(serde, in), "Name.title", "no place");

    topics.register("out-value", WRITER);

    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void subjectWithNoLatestVersionIsTheRegistrysTrouble() {
    assertThatThrownBy(() -> write(latest(), fresh))
        .isInstanceOf(RegistryException.class)
        .hasMessageContainingAll("out-value", "use.latest.version");
  }

  @Test
  void latestVersionIsTheReaderSchemaOfGenericValues() {
    topics.register("in-value", REORDERED);

    GenericRecord name = read(topics.serde(GenericRecord.class, "use.latest.version", true), in);

    assertThat(name.getSchema().getFields())
        .extracting(Schema.Field::name)
        .containsExactly("last", "mid", "first", "title");
  }

  @Test
  void schemaIsPinnedByIdOrGuid() {
    int id = topics.register("elsewhere", REORDERED);
    byte[] expected = topics.message(REORDERED, "{first:'A',last:'B'}");

    assertThat(
            write(
                topics.serde(
                    Name.class,
                    "auto.register.schemas",
                    "false",
                    "use.schema.id",
                    String.valueOf(id)),
                fresh))
        .isEqualTo(expected);
    assertThat(
            write(
                topics.serde(
                    Name.class,
                    "use.schema.guid",
                    topics.registry.guid(id).orElseThrow().toString()),
                fresh))
        .isEqualTo(expected);
    assertThatThrownBy(() -> write(topics.serde(Name.class, "use.schema.id", 99), fresh))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining("schema id 99");
  }

  @Test
  void askingForRegistrationSwitchesPinsOff() {
    int id = topics.register("out-value", REORDERED);

    assertThat(
            republish(
                topics.serde(
                    Name.class,
                    "auto.register.schemas",
                    true,
                    "use.schema.id",
                    id,
                    "use.latest.version",
                    true),
                in))
        .isEqualTo(in);
  }

  @ParameterizedTest
  @CsvSource({
    "use.latest.version, true, latest.compatibility.strict",
    "use.schema.id, 2, id.compatibility.strict"
  })
  void strictnessJudgesTheSchemaAndLenienceTheValue(String key, String value, String strict) {
    Schema looser = schema("record Name { string? first; string last; }");
    Object named = Fixture.datum(looser, "{first:'A',last:'B'}");
    assertThat(topics.register("out-value", REORDERED)).isEqualTo(2);
    Serde<Object> lenient = topics.serde(Object.class, key, value, strict, false);

    assertBadRecord(() -> write(topics.serde(Object.class, key, value), named), "strict", "first");
    topics.assertHolds(write(lenient, named), "{last:'B',mid:null,first:'A'}");
    assertBadRecord(
        () -> write(lenient, Fixture.datum(looser, "{first:null,last:'B'}")), "Name.first", "null");
  }

  @Test
  void pinnedSchemaNeverDropsAKnownFieldQuietly() {
    int id = topics.register("out-value", schema("record Name { string first; }"));

    assertBadRecord(
        () -> write(topics.serde(Name.class, "use.schema.id", id), fresh), "Name.last", "no place");
  }

  @Test
  void normalizingFindsASchemaWhosePropertiesAreInAnotherOrder() {
    String text = "record Name { @%s(1) @%s(1) string first; }";
    Map<String, Object> config =
        topics.config("normalize.schemas", true, "auto.register.schemas", false);
    int id =
        SchemaRegistry.open(config)
            .register(
                "out-value", new SchemaText("AVRO", schema(text.formatted("a", "b")).toString()));
    topics.register("out-value", schema("record Name { int n = 0; }"));

    byte[] out =
        write(
            CarryoverSerde.of(Object.class, config),
            Fixture.datum(schema(text.formatted("b", "a")), "{first:'A'}"));

    assertThat(idOf(out)).isEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource({
    "TopicNameStrategy, out-value, out-key",
    "RecordNameStrategy, shop.Name, shop.Name",
    "TopicRecordNameStrategy, out-shop.Name, out-shop.Name"
  })
  void subjectStrategiesGoByConfluentsClassNames(
      String strategy, String forValues, String forKeys) {
    Fixture other = new Fixture();

    republish(topics.serde(Name.class, "value.subject.name.strategy", STRATEGIES + strategy), in);
    write(
        CarryoverSerde.forKeys(
            Name.class, other.config("key.subject.name.strategy", STRATEGIES + strategy)),
        fresh);

    assertThat(topics.registry.subjects()).containsExactlyInAnyOrder("in-value", forValues);
    assertThat(other.registry.subjects()).containsExactly(forKeys);
  }

  @Test
  void recordStrategyRefusesAValueWithNoName() {
    assertBadRecord(
        () ->
            write(
                topics.serde(
                    String.class, "value.subject.name.strategy", STRATEGIES + "RecordNameStrategy"),
                "a"),
        "topic \"out\"",
        "record's name");
  }

  @Test
  void customStrategyIsConfigured() {
    write(
        topics.serde(
            Name.class, "value.subject.name.strategy", Prefixed.class, "subject.prefix", "eu"),
        fresh);

    assertThat(topics.registry.subjects()).contains("eu/out/false/shop.Name");
  }

  @Test
  void specificReaderLoadsTheClassThatTheWriterNames() {
    byte[] address = topics.message(shop.typed.Address.getClassSchema(), "{street:'a'}");
    Serde<Object> byName = topics.dropping(Object.class, "specific.avro.reader", true);
    Serde<Object> fixed = new CarryoverSerde<>();
    fixed.configure(
        topics.config(
            "specific.avro.reader",
            true,
            "specific.avro.value.type",
            "shop.generated.Address",
            "carryover.unknown.fields",
            "drop"),
        false);

    assertThat(read(byName, address)).isEqualTo(new shop.typed.Address("a"));
    assertThat(read(fixed, address)).isEqualTo(new shop.generated.Address("a"));
    assertBadConfig(() -> read(byName, in), "specific.avro.reader", "shop.Name");
  }

  @Test
  void javaPropertiesAreRemovedOnRequest() {
    byte[] out =
        write(
            topics.dropping(shop.typed.Address.class, "avro.remove.java.properties", true),
            new shop.typed.Address("a"));

    assertThat(topics.schemaOf(out).toString())
        .contains("street")
        .doesNotContain("avro.java.string");
  }

  @ParameterizedTest
  @CsvSource({
    "use.latest.with.metadata, major=2",
    "schema.reflection, true",
    "context.name.strategy, com.shop.Contexts",
    "rule.executors, encrypt",
    "value.subject.name.strategy, java.lang.String",
    "value.subject.name.strategy, com.shop.Missing",
    "use.schema.guid, nonsense",
    "value.schema.id.deserializer, " + ID_FORMS + "ConfigSchemaIdDeserializer"
  })
  void keyThatCannotBeHonouredFailsAtStartUp(String key, String value) {
    assertBadConfig(() -> topics.serde(Name.class, key, value), key);
  }

  @Test
  void keysThatChangeNoBytesAreAccepted() {
    assertThat(
            republish(
                topics.serde(
                    Name.class,
                    "schema.reflection",
                    "false",
                    "max.schemas.per.subject",
                    10,
                    "acks",
                    "all"),
                in))
        .isEqualTo(in);
  }

  private Serde<Name> latest() {
    return topics.serde(Name.class, "auto.register.schemas", false, "use.latest.version", true);
  }
}
