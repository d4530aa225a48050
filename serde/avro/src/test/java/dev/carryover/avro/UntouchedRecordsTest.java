package dev.carryover.avro;

import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.UnknownFields;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A record of scalars is written by copying its bytes, but only while they stand for it. */
@SuppressWarnings("UnusedMethod") // The serde calls them.
class UntouchedRecordsTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { string id; Card card; }
          record Card { string number; int pin; float rate; boolean live; string? note = null; string bank; }""");

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(WRITER, order("1234", 7));

  private static String order(String number, int pin) {
    return "{id:'o',card:{number:'%s',pin:%d,rate:1.5,live:true,note:null,bank:'b'}}"
        .formatted(number, pin);
  }

  @Test
  void everyKindOfScalarComesBack() {
    record Card(
        String number,
        short pin,
        float rate,
        boolean live,
        Optional<String> note,
        UnknownFields unknown) {}
    record Order(Card card, UnknownFields unknown) {}

    assertThat(republish(topics.serde(Order.class), in)).isEqualTo(in);
  }

  @Test
  void whatAConstructorMasksStaysMasked() {
    record Card(String number, int pin, UnknownFields unknown) {
      Card {
        pin = 0;
      }
    }
    record Order(Card card, UnknownFields unknown) {}

    topics.assertHolds(republish(topics.serde(Order.class), in), order("1234", 0));
  }

  @Test
  void whatAnAccessorMasksStaysMasked() {
    record Card(String number, int pin, UnknownFields unknown) {
      @Override
      public String number() {
        return "*".repeat(number.length());
      }
    }
    record Order(Card card, UnknownFields unknown) {}

    topics.assertHolds(republish(topics.serde(Order.class), in), order("****", 7));
  }

  @Test
  void anAccessorThatThrowsDoesNotFailTheRead() {
    record Card(int pin, @Nullable String note, UnknownFields unknown) {
      @Override
      public String note() {
        return Objects.requireNonNull(note);
      }
    }
    record Order(Card card, UnknownFields unknown) {}

    assertThat(read(topics.serde(Order.class), in).card().pin()).isEqualTo(7);
  }

  @Test
  void textChangedInPlaceInAGenericRecordIsWritten() {
    Schema reader = schema("record Order { Card card; } record Card { string number; }");

    byte[] out =
        republish(
            topics.generic(reader),
            in,
            order -> {
              ((Utf8) child(order, "card").get("number")).set("9");
              return order;
            });

    topics.assertHolds(out, order("9", 7));
  }
}
