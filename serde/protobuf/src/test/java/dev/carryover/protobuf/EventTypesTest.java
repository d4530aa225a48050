package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Fallback;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An event that a sealed type has is never read as its catch-all. */
class EventTypesTest extends Fixture {
  private static final String PAID = "message Paid { int32 cents = 1; }";
  private static final String ENVELOPE =
      "message Events { oneof event { Paid paid = 1; Sent sent = 2; } } message Sent {} " + PAID;

  sealed interface Event {}

  @Tag(1)
  record Paid(@Tag(1) int cents, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Events(Event event, UnknownFields unknown) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          message Sent {} %s                                                  | 02 02
          message All { map<string, bool> m = 1; message Sent {} %s }         | 04 00 02
          message All { oneof o { Paid paid = 1; } } %s                       | 02 02
          """)
  void itIsFoundAnywhereInItsFile(String file, String indexes) {
    byte[] rest = hex(indexes + "08 05");
    byte[] in =
        ByteBuffer.allocate(5 + rest.length)
            .put((byte) 0)
            .putInt(proto3("in-value", file.formatted(PAID)))
            .put(rest)
            .array();

    assertThat(read(carrying(Event.class), in))
        .isInstanceOfSatisfying(Paid.class, paid -> assertThat(paid.cents()).isEqualTo(5));
  }

  @Test
  void itIsWrittenAsItselfUnderASubjectThatHasAnEnvelope() {
    proto3("out-value", ENVELOPE);
    config.put("auto.register.schemas", false);
    config.put("use.latest.version", true);
    config.put("carryover.format", "protobuf");

    assertThat(republished(new Paid(5, UnknownFields.none()))).isInstanceOf(Paid.class);
  }

  private Event republished(Event event) {
    return read(carrying(Event.class), write(carrying(Event.class), event));
  }

  @Test
  void inAnEnvelopeItNeedsARecordForThat() {
    byte[] in = framed(proto3("in-value", ENVELOPE), "0a 02 08 05");

    assertThat(read(carrying(Events.class), in).event()).isInstanceOf(Paid.class);
    assertThatThrownBy(() -> read(carrying(Event.class), in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("wraps events such as Paid");
  }

  @Test
  void aListedCatchAllHidesNeitherAnEnvelopeNorALaterClass() {
    byte[] in = framed(proto3("in-value", ENVELOPE), "0a 02 08 05");

    config.put("carryover.types", Event.class.getName());
    assertThatThrownBy(() -> read(carrying(Object.class), in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("wraps events such as Paid");

    config.put("carryover.types", List.of(Event.class.getName(), Events.class.getName()));
    assertThat(read(carrying(Object.class), in)).isInstanceOf(Events.class);
  }
}
