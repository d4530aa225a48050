package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Precision;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A registry accepts a changed unit or scale, and Apache Avro's readers then misread it. */
class DerivedUnitsTest {
  record Sale(Instant at, List<Line> lines) {}

  record Line(BigDecimal price) {}

  record Tick(@Precision(ChronoUnit.MICROS) Instant at) {}

  private final Fixture topics = new Fixture();

  private byte[] sale(Instant at) {
    return write(
        topics.dropping(Sale.class), new Sale(at, List.of(new Line(new BigDecimal("1.5")))));
  }

  @Test
  void typeThatNamesNoUnitTakesTheSubjects() {
    int id =
        topics.register(
            "out-value",
            schema(
                "record Sale { timestamp_ms at; array<Line> lines; } record Line { decimal(9,2) price; }"));

    byte[] message = sale(Instant.ofEpochMilli(3));

    assertThat(idOf(message)).isEqualTo(id);
    assertThat(Fixture.body(message)).isEqualTo("06 02 04 00 96 00");
    assertRefused(
        () -> sale(Instant.ofEpochSecond(0, 1)), "Sale.at", "timestamp-millis", "@Precision");
    assertThat(topics.registry.versions("out-value")).containsExactly(1);
  }

  @Test
  void typeThatNamesItsUnitIsTakenAtItsWord() {
    topics.register("out-value", schema("record Tick { timestamp_ms at; }"));

    byte[] message = write(topics.dropping(Tick.class), new Tick(Instant.ofEpochMilli(3)));

    topics.assertHolds(message, "{at: 3000}");
  }
}
