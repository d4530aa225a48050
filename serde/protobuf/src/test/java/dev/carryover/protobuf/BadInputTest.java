package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad bodies give the same errors whatever they are read into. */
class BadInputTest extends Fixture {
  record Order(
      @Tag(2) String coupon,
      @Tag(4) Address shipTo,
      @Tag(10) List<Long> deltas,
      @Tag(3000) Order parent,
      UnknownFields unknown) {}

  record Address(@Tag(1) String city, UnknownFields unknown) {}

  private static final List<Class<?>> TYPES =
      List.of(Order.class, example.next.Order.class, DynamicMessage.class);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      08 80                               | Order.qty          | ends inside a value
      08 ff ff ff ff ff ff ff ff ff ff 01 | Order.qty          | more than 64 bits
      12 ff ff ff ff 07 53                | Order.coupon       | is impossible with 1 bytes left
      12 02 53 ff                         | Order.coupon       | not UTF-8
      22 02 0a 05 12 03 53 53 53          | Order.ship_to.city | is impossible with 0 bytes left
      52 01 80 08 01                      | Order.deltas       | ends inside a value
      00                                  | Order              | field number is out of range
      a7 06                               | Order.100          | wire type
      a3 06 08 01                         | Order.100          | ends inside a value
      """)
  void badBodyNamesTheFieldAndTheByte(String body, String path, String problem) {
    byte[] record = framed(source("in-value", "next", "order"), body);

    for (Class<?> type : TYPES) {
      assertThatThrownBy(() -> read(carrying(type), record))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContaining("topic \"in\", schema id " + id(record) + " at " + path)
          .hasMessageContaining("(byte ")
          .hasMessageContaining(problem);
    }
  }

  @Test
  void nestingStopsAtAThousand() throws IOException {
    int id = source("in-value", "next", "order");
    byte[] deepest = framed(id, nested(1000));
    byte[] deeper = framed(id, nested(1001));

    for (Class<?> type : TYPES) {
      assertThat(republishUntouched(type, deepest)).isEqualTo(deepest);
      assertThatThrownBy(() -> read(carrying(type), deeper))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContaining("more than 1000 deep");
    }
    assertThatThrownBy(() -> read(carrying(Order.class), framed(id, "a3 06".repeat(100_000))))
        .hasMessageContaining("more than 1000 deep");
  }

  private <T> byte[] republishUntouched(Class<T> type, byte[] record) {
    return republish(wrapping(type), record, same -> same);
  }

  private static byte[] nested(int depth) {
    ByteString body = ByteString.EMPTY;
    for (int i = 1; i < depth; i++) {
      body =
          UnknownFieldSet.newBuilder()
              .addField(3000, UnknownFieldSet.Field.newBuilder().addLengthDelimited(body).build())
              .build()
              .toByteString();
    }
    return body.toByteArray();
  }

  @Test
  void damagedBodyIsABadRecordOrComesBackIdentical() {
    int id = source("in-value", "next", "order");
    Random random = new Random(1);
    List<Serde<Carried<Object>>> serdes = TYPES.stream().map(this::anyWrapping).toList();
    int refused = 0;
    for (int i = 0; i < 1000; i++) {
      byte[] body =
          new RandomMessages(random).message(example.next.Order.getDescriptor()).toByteArray();
      for (int damage = 0; damage < 2 && body.length > 0; damage++) {
        body[random.nextInt(body.length)] = (byte) random.nextInt();
      }
      for (Serde<Carried<Object>> serde : serdes) {
        Carried<Object> value;
        try {
          value = read(serde, framed(id, body));
        } catch (BadRecordException e) {
          assertThat(e).hasMessageNotContaining("own code threw");
          refused++;
          continue;
        }
        assertThat(write(serde, value)).isEqualTo(framed(id, body));
        assertThat(value.unknown().toString()).startsWith("UnknownFields");
      }
    }
    assertThat(refused).isBetween(300, 2700);
  }

  @SuppressWarnings("unchecked")
  private Serde<Carried<Object>> anyWrapping(Class<?> type) {
    return wrapping((Class<Object>) type);
  }
}
