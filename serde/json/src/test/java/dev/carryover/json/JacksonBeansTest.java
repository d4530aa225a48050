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

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Beans as teams have written them for Jackson, which is the oracle. */
class JacksonBeansTest {
  enum Status {
    NEW,
    PAID;

    @JsonValue
    String code() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  enum Level {
    LOW(10),
    HIGH(20);

    @JsonValue final int number;

    Level(int number) {
      this.number = number;
    }
  }

  enum Tier {
    GOLD,
    @JsonEnumDefaultValue
    OTHER;

    @JsonCreator
    static Tier of(String text) {
      return text.equals("?") ? OTHER : valueOf(text.toUpperCase(Locale.ROOT));
    }
  }

  enum Rank {
    FIRST,
    @JsonEnumDefaultValue
    OTHER;

    @JsonCreator
    static Rank of(int number) {
      return number == 1 ? FIRST : OTHER;
    }
  }

  record Member(Tier tier, List<Tier> earlier, UnknownFields unknown) {}

  record Club(Member member, UnknownFields unknown) {}

  record Ranked(Rank rank, UnknownFields unknown) {}

  record Sku(@JsonValue String text) {
    @JsonCreator
    Sku {}
  }

  static final class Order {
    private final String id;
    private final Status status;
    private final Level level;
    private final Set<Sku> skus;
    UnknownFields unknown;

    @JsonCreator
    Order(
        @JsonProperty("order_id") String id,
        @JsonProperty("status") Status status,
        @JsonProperty("level") Level level,
        @JsonProperty("skus") Set<Sku> skus) {
      this.id = id;
      this.status = status;
      this.level = level;
      this.skus = skus;
    }

    @JsonProperty("order_id")
    public String getId() {
      return id;
    }

    public Status getStatus() {
      return status;
    }

    public Level getLevel() {
      return level;
    }

    public Set<Sku> getSkus() {
      return skus;
    }
  }

  static final class Made {
    private final int count;
    private final UnknownFields unknown;

    private Made(int count, UnknownFields unknown) {
      this.count = count;
      this.unknown = unknown;
    }

    @JsonCreator
    static Made of(@JsonProperty("count") int count, UnknownFields unknown) {
      return new Made(count, unknown);
    }

    public int getCount() {
      return count;
    }
  }

  /** As jsonschema2pojo generates it. */
  static class Open {
    public String name;
    @JsonIgnore private final Map<String, Object> additionalProperties = new LinkedHashMap<>();

    @JsonAnyGetter
    public Map<String, Object> getAdditionalProperties() {
      return additionalProperties;
    }

    @JsonAnySetter
    public void setAdditionalProperty(String key, Object value) {
      additionalProperties.put(key, value);
    }
  }

  static class OpenWithPlace extends Open {
    UnknownFields unknown;
  }

  @Default("OTHER")
  enum Color {
    RED,
    OTHER
  }

  static class OpenWithEnum extends Open {
    public Color color;
  }

  record OpenRecord(@JsonAnyGetter @JsonAnySetter Map<String, Integer> rest, int n) {}

  static class Sink {
    public String name;

    @JsonAnySetter
    void swallow(String key, Object value) {
      name = key + value;
    }
  }

  static final class Formatted {
    public final String text;

    @JsonCreator
    Formatted(@JsonProperty("text") @JsonFormat(pattern = "x") String text) {
      this.text = text;
    }
  }

  static class Untyped {
    public Map<String, Object> attributes;
    public Object any;
    UnknownFields unknown;
  }

  private final ObjectMapper jackson = new ObjectMapper();
  private final Fixture topics = new Fixture();

  @Test
  void creatorAndValueAnnotationsMeanWhatTheyDoToJackson() throws IOException {
    Order order = new Order("o1", Status.PAID, Level.HIGH, Set.of(new Sku("mug")));
    Serde<Order> serde = topics.serde(Order.class);
    byte[] out = write(serde, order);

    assertThat(body(out)).isEqualTo(jackson.writeValueAsBytes(order));
    assertThat(read(serde, out))
        .usingRecursiveComparison()
        .ignoringFields("unknown")
        .isEqualTo(order);
    assertThat(topics.schemaOf(out)).contains("'enum':['new','paid']");
  }

  @Test
  void creatorMayTakeThePlace() {
    assertThat(
            text(
                republish(
                    topics.serde(Made.class),
                    topics.message("{'count':1,'x':1.50}"),
                    old -> Made.of(2, old.unknown))))
        .isEqualTo("{'count':2,'x':1.50}");
  }

  @Test
  void enumsCreatorReadsItsOtherSpellingsAndWhatItLacksIsCarried() {
    Serde<Member> serde = topics.serde(Member.class);
    byte[] in = topics.message("{'tier':'gold','earlier':['Gold','tin','?']}");
    Member member = read(serde, in);

    assertThat(member.tier()).isEqualTo(Tier.GOLD);
    assertThat(member.earlier()).containsExactly(Tier.GOLD, Tier.OTHER, Tier.OTHER);
    assertThat(write(serde, member)).isEqualTo(in);

    member.earlier().remove(0);
    assertThat(text(write(serde, member))).isEqualTo("{'tier':'gold','earlier':['tin','?']}");
  }

  @Test
  void enumTakesItsOwnSpellingUnderAnotherSchema() {
    Member member =
        read(topics.serde(Member.class), topics.message("{'tier':'gold','earlier':['Gold']}"));

    byte[] out = write(topics.serde(Club.class), new Club(member, none()));

    assertThat(text(out)).isEqualTo("{'member':{'tier':'GOLD','earlier':['GOLD']}}");
    assertThat(topics.schemaOf(out)).contains("'enum':['GOLD','OTHER']");
  }

  @Test
  void anySetterTakesTheOtherPropertiesAndAnyGetterGivesThemBack() throws IOException {
    String sent = "{'name':'a','n':1,'big':9007199254740993,'x':0.5,'o':{'l':[true,null,'s']}}";
    byte[] in = topics.message(sent);
    Serde<Open> serde = topics.serde(Open.class);
    Open open = read(serde, in);

    assertThat(open.getAdditionalProperties())
        .isEqualTo(jackson.readValue(body(in), Open.class).getAdditionalProperties());
    assertThat(text(write(serde, open))).isEqualTo(sent);
  }

  @Test
  void anyGetterBeanWithAPlaceKeepsItsSchemaAndSpellings() {
    byte[] in =
        topics.message("{'required':['x']}", "{'x':1.50, 'name':'a','ssn':'secret','y':1E+3}");
    Serde<OpenWithPlace> serde = topics.serde(OpenWithPlace.class);
    OpenWithPlace open = read(serde, in);

    assertThat(write(serde, open)).isEqualTo(in);

    open.getAdditionalProperties().remove("ssn");
    open.setAdditionalProperty("z", 1);
    byte[] out = write(serde, open);
    assertThat(text(out)).isEqualTo("{'x':1.50,'name':'a','y':1E+3,'z':1}");
    assertThat(id(out)).isEqualTo(id(in));

    open.setAdditionalProperty("name", "secret");
    assertBadRecord(() -> write(serde, open), "the name of another member");
  }

  @Test
  void copyHasAMapOfItsOwnAndWithoutPointsToIt() {
    Open open = read(topics.serde(Open.class), topics.message("{'ssn':'secret'}"));

    Open copy = Carried.of(open).edit(each -> each.getAdditionalProperties().clear()).value();

    assertThat(copy.getAdditionalProperties()).isEmpty();
    assertThat(open.getAdditionalProperties()).containsKey("ssn");
    assertThatThrownBy(() -> Carried.of(open).without("ssn"))
        .hasMessageContaining("@JsonAnyGetter");
  }

  @Test
  void recordMayHaveSuchAMapAnywhereAmongItsComponents() {
    Serde<OpenRecord> serde = topics.serde(OpenRecord.class);
    OpenRecord read = read(serde, topics.message("{'n':1,'a':2}"));

    assertThat(read).isEqualTo(new OpenRecord(Map.of("a", 2), 1));
    assertThat(topics.schemaOf(write(serde, read)))
        .contains("'additionalProperties':{'type':'integer'}");
  }

  @Test
  void whatWouldLoseDataOrBeIgnoredIsRefused() {
    Map.of(
            OpenWithEnum.class,
            "no place",
            Sink.class,
            "@JsonAnySetter",
            Ranked.class,
            "take one String",
            Formatted.class,
            "@JsonFormat")
        .forEach(
            (type, words) ->
                assertThatThrownBy(() -> read(topics.serde(type), new byte[0]))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining(words));
  }

  @Test
  void untouchedNumbersInObjectsKeepTheirSpelling() {
    byte[] in =
        topics.message(
            "{'attributes':{'a':1.50,'l':[1E+3,2.0],'ssn':'secret'},'any':0.1234567890123456789012}");
    Serde<Untyped> serde = topics.serde(Untyped.class);
    Untyped read = read(serde, in);

    assertThat(write(serde, read)).isEqualTo(in);
    assertThat(read.attributes).containsEntry("a", 1.5);
    assertThat(read.any).isEqualTo(new BigDecimal("0.1234567890123456789012"));
    assertThatThrownBy(() -> Carried.of(read).without("attributes.ssn"))
        .hasMessageContaining("change it there");

    ((List<?>) read.attributes.get("l")).remove(1);
    read.attributes.put("ssn", List.of(Status.NEW, new Made(1, none()), Instant.EPOCH));
    assertThat(text(write(serde, read)))
        .isEqualTo(
            "{'attributes':{'a':1.50,'l':[1E+3],'ssn':['new',{'count':1},'1970-01-01T00:00:00Z']},'any':0.1234567890123456789012}");

    read.any = Locale.UK;
    assertBadRecord(() -> write(serde, read), "Untyped.any", "java.util.Locale");
  }
}
