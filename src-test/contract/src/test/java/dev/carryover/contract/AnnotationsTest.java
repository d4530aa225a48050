package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.Omit;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.apache.avro.reflect.AvroIgnore;
import org.apache.avro.reflect.AvroName;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each annotation has one meaning in every format, and none is ignored. */
@ParameterizedClass
@EnumSource(Oracle.class)
class AnnotationsTest {
  private static final UnknownFields NONE = UnknownFields.none();

  @Parameter Oracle format;

  @AutoClose private Topics topics;

  @BeforeEach
  void open() {
    topics = new Topics(format);
  }

  record Login(
      @Tag(1) @SchemaName("user_name") String user, @Omit String password, UnknownFields unknown) {}

  @Test
  void memberIsRenamedOrLeftOut() {
    byte[] out = topics.write("out", new Login("ann", "secret", NONE));

    assertThat(topics.show(out)).isEqualTo("user_name=ann");
    assertThat(Topics.text(out)).doesNotContain("secret");
    assertThat(topics.read(Login.class, out)).isEqualTo(new Login("ann", null, NONE));
  }

  record HiddenFromJson(
      @Tag(1) String user, @Tag(2) @JsonIgnore String password, UnknownFields unknown) {}

  record HiddenFromAvro(
      @Tag(1) String user, @Tag(2) @AvroIgnore String password, UnknownFields unknown) {}

  record NamedForJson(@Tag(1) @JsonProperty("login") String user, UnknownFields unknown) {}

  record NamedForAvro(@Tag(1) @AvroName("login") String user, UnknownFields unknown) {}

  record Settled(
      @Tag(1) @JsonProperty("a") @AvroName("b") @SchemaName("login") String user,
      @JsonIgnore @AvroIgnore @Omit String password,
      UnknownFields unknown) {}

  @Test
  void anotherLibrarysAnnotationIsHonouredInItsFormatAndRefusedElsewhere() {
    boolean isAvro = format == Oracle.AVRO;
    assertShownOrRefused(
        new HiddenFromJson("ann", "secret", NONE), format.usesJsonSchema(), "user=ann", "@Omit");
    assertShownOrRefused(new HiddenFromAvro("ann", "secret", NONE), isAvro, "user=ann", "@Omit");
    assertShownOrRefused(
        new NamedForJson("ann", NONE), format.usesJsonSchema(), "login=ann", "@SchemaName");
    assertShownOrRefused(new NamedForAvro("ann", NONE), isAvro, "login=ann", "@SchemaName");
    assertShownOrRefused(new Settled("ann", "secret", NONE), true, "login=ann", "");
  }

  interface HasPassword {
    @Omit
    String password();
  }

  record Inheriting(@Tag(1) String user, @Tag(2) String password, UnknownFields unknown)
      implements HasPassword {}

  static class OmittedField {
    @Tag(1)
    public String user = "ann";

    @Omit private String pw = "secret";

    public String getPassword() {
      return pw;
    }
  }

  static class OmittedGetter {
    @Tag(1)
    public String user = "ann";

    @Tag(2)
    public String pw = "secret";

    UnknownFields unknown;

    @Omit
    public String getPassword() {
      return pw;
    }
  }

  @Test
  void omitCountsOnAnInterfaceAndBehindAGetterOfAnotherName() {
    assertShownOrRefused(new Inheriting("ann", "secret", NONE), true, "user=ann", "");
    assertShownOrRefused(new OmittedField(), true, "user=ann", "");
    assertShownOrRefused(new OmittedGetter(), false, "", "Mark the field @Omit too");
  }

  @JsonIncludeProperties("user")
  record OnlyUser(@Tag(1) String user, @Tag(2) String password, UnknownFields unknown) {}

  record PartlyHidden(@Tag(1) @JsonIgnoreProperties("user") Login login, UnknownFields unknown) {}

  record Child(@Tag(1) @JsonBackReference Login parent, UnknownFields unknown) {}

  @Test
  void jacksonsOtherWaysToHideAreRefusedEverywhere() {
    Login login = new Login("ann", "secret", NONE);
    String remedy = format.usesJsonSchema() ? "does not honour" : "@Omit";

    assertShownOrRefused(new OnlyUser("ann", "secret", NONE), false, "", remedy);
    assertShownOrRefused(new PartlyHidden(login, NONE), false, "", remedy);
    assertShownOrRefused(new Child(login, NONE), false, "", remedy);
  }

  private void assertShownOrRefused(Object value, boolean isHonoured, String shown, String remedy) {
    String topic = value.getClass().getSimpleName();
    if (isHonoured) {
      assertThat(topics.show(topics.write(topic, value))).isEqualTo(shown);
    } else {
      assertThatThrownBy(() -> CarryoverSerde.of(value.getClass(), topics.config))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining(remedy);
      assertThatThrownBy(() -> topics.write(topic, value)).hasMessageContaining(remedy);
    }
  }

  @SchemaName("Order")
  record Bare(@Tag(1) String id, UnknownFields unknown) {}

  enum State {
    NEW,
    PAID
  }

  @SchemaName("Order")
  record WithDefaults(
      @Tag(1) String id,
      @Tag(2) @Default("EUR") String plain,
      @Tag(3) @Default("\"EUR\"") String quoted,
      @Tag(4) @Default("123") String digits,
      @Tag(5) @Default("true") boolean flag,
      @Tag(6) @Default("1.50") BigDecimal price,
      @Tag(7) @Default("2024-01-31") LocalDate day,
      @Tag(8) @Default("2024-01-31T10:00:00Z") Instant at,
      @Tag(9) @Default("PAID") State state,
      @Tag(10) @Default("[\"a\"]") List<String> tags,
      @Tag(11) @Default("[]") Set<String> labels,
      @Tag(12) @Default("7") long count,
      UnknownFields unknown) {}

  @Test
  void defaultMeansTheSameEverywhere() {
    byte[] in = topics.write("in", new Bare("o1", NONE));
    WithDefaults read = topics.read(WithDefaults.class, in);

    assertThat(read)
        .isEqualTo(
            new WithDefaults(
                "o1",
                "EUR",
                "EUR",
                "123",
                true,
                new BigDecimal("1.50"),
                LocalDate.of(2024, 1, 31),
                Instant.parse("2024-01-31T10:00:00Z"),
                State.PAID,
                List.of("a"),
                Set.of(),
                7,
                NONE));
    assertThat(topics.read(WithDefaults.class, topics.write("out", read))).isEqualTo(read);
  }

  record Misspelt(@Tag(1) @Default("ture") boolean flag, UnknownFields unknown) {}

  @Test
  void wrongDefaultIsRefused() {
    assertThatThrownBy(() -> CarryoverSerde.of(Misspelt.class, topics.config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("The @Default of Misspelt.flag");
  }

  record Optionals(
      @Tag(1) String id,
      @Tag(2) @org.jetbrains.annotations.Nullable String coupon,
      UnknownFields unknown) {}

  @Test
  void nullableThatIsNotKeptAtRunTimeCounts() {
    Optionals value = new Optionals("o1", null, NONE);

    assertThat(topics.read(Optionals.class, topics.write("out", value))).isEqualTo(value);
    assertThat(
            topics.read(Optionals.class, topics.write("in", new Optionals("o1", "x", NONE))).coupon)
        .isEqualTo("x");
  }
}
