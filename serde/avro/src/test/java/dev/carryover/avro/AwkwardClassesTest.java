package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generated classes whose Java names and types differ most from their schema's. */
class AwkwardClassesTest {
  private static final Schema WRITER =
      schema(
          """
          record Awkward {
            Access class; union { null, int, string, array<long>, map<double> } `schema`; array<date> snake_case; string amount; map<int> counts;
            Money money; union { string, timestamp_ms, decimal(4,2) } either; Failure failure; string extra;
          }
          enum Access { OPEN, public }
          @logicalType("decimal") @precision(4) @scale(2) fixed Money(2);
          record Failure { string message; int code; }
          """);
  private static final String VALUE =
      "{class:'public',schema:%s,snake_case:[1],amount:'1.50',counts:{'12':1},money:'\\u0000d',either:%s,failure:{message:'m',code:7},extra:'x'}";

  private final Fixture topics = new Fixture();

  @Test
  void fieldsHaveTheirDeclaredTypes() {
    byte[] in = topics.message(WRITER, VALUE.formatted("[1]", "5"));

    shop.typed.Awkward typed = read(topics.dropping(shop.typed.Awkward.class), in);
    shop.generated.Awkward plain = read(topics.dropping(shop.generated.Awkward.class), in);

    assertThat(typed.getClass$()).isEqualTo(shop.typed.Access.public$);
    assertThat(typed.getSnakeCase()).containsExactly(LocalDate.of(1970, 1, 2));
    assertThat(typed.getAmount()).isEqualTo(new BigDecimal("1.50"));
    assertThat(typed.getCounts()).containsOnlyKeys(BigInteger.valueOf(12));
    assertThat(typed.getMoney()).isEqualTo(new BigDecimal("1.00"));
    assertThat(typed.getEither()).isEqualTo(Instant.ofEpochMilli(5));
    assertThat(typed.getAdded()).containsExactly("d");
    assertThat(plain.getMoney().bytes()).containsExactly(0, 100);
    assertThat(plain.getFailure().getMessage$()).hasToString("m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {"null | 's'", "1 | 5", "'s' | 5", "[1] | 's'", "{k:0.5} | 's'"})
  void everyBranchSurvivesAnEdit(String first, String second) {
    check(shop.typed.Awkward.class, VALUE.formatted(first, second));
    check(shop.generated.Awkward.class, VALUE.formatted(first, second));
  }

  @Test
  void fieldThatOnlyTheClassHasIsAddedOnceItChanges() {
    String value = VALUE.formatted("null", "'s'");

    byte[] out =
        republish(
            topics.wrapping(shop.typed.Awkward.class),
            topics.message(WRITER, value),
            c -> c.edit(a -> a.getAdded().add("e")));

    assertHolds(out, value.replace("extra:", "added:['d','e'],extra:"));
  }

  @Test
  void freshValueIsWhatApacheAvroReads() {
    String value = VALUE.formatted("{k:0.5}", "5");
    String expected = value.replace(",code:7", "").replace("extra:'x'", "added:['d']");

    assertHolds(
        republish(topics.dropping(shop.generated.Awkward.class), topics.message(WRITER, value)),
        expected);
    assertHolds(
        republish(topics.dropping(shop.typed.Awkward.class), topics.message(WRITER, value)),
        expected);
  }

  @Test
  void textThatTheFieldsClassRejectsIsABadRecord() {
    byte[] in = topics.message(WRITER, VALUE.formatted("null", "5").replace("1.50", "SECRET"));

    assertBadRecord(() -> read(topics.dropping(shop.typed.Awkward.class), in), "Awkward.amount")
        .hasMessageNotContaining("SECRET");
  }

  /** Avro prints a fixed value as numbers. */
  private void assertHolds(byte[] message, String json) {
    topics.assertHolds(message, json.replace("'\\u0000d'", "[0,100]"));
  }

  private <T extends GenericRecord> void check(Class<T> type, String value) {
    Serde<Carried<T>> serde = topics.wrapping(type);
    byte[] in = topics.message(WRITER, value);

    assertThat(republish(serde, in)).isEqualTo(in);
    assertThat(republish(serde, in, c -> c.edit(a -> a.put("amount", new BigDecimal("1.50")))))
        .isEqualTo(in);
    assertHolds(
        republish(
            serde,
            in,
            c ->
                c.edit(
                    a -> {
                      ((SpecificRecord) a.get("failure")).put(0, "n");
                      a.put("added", List.of());
                    })),
        value.replace("'m'", "'n'").replace("extra:", "added:[],extra:"));
  }
}
