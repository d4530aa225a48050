package dev.carryover.protobuf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.carryover.BadRecordException;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No reader sees what a later entry or member overrides, so no record may pass it on. */
class ConcatenatedTest extends Fixture {
  private final int id =
      proto3(
          "in-value",
          """
          message Sale {
            string id = 1;
            map<string, Part> parts = 2;
            oneof payment { Part card = 3; Part cash = 4; Part voucher = 5; }
            repeated Sale refunds = 6;
            string note = 7;
          }
          message Part { string name = 1; string token = 2; }
          """);

  record Part(@Tag(1) String name, UnknownFields unknown) {}

  sealed interface Payment {}

  @Tag(3)
  record Card(@Tag(1) String name, UnknownFields unknown) implements Payment {}

  @Tag(4)
  record Cash(@Tag(1) String name, UnknownFields unknown) implements Payment {}

  @Fallback
  record Other(UnknownFields unknown) implements Payment {}

  record Sale(
      @Tag(1) String id,
      @Tag(2) Map<String, Part> parts,
      @Nullable Payment payment,
      @Tag(6) List<Sale> refunds,
      UnknownFields unknown) {}

  private ByteString concatenated(String messages) throws IOException {
    ByteString all = ByteString.EMPTY;
    for (String text : messages.split("\\+", -1)) {
      DynamicMessage.Builder message = byRegistry(framed(id, "")).toBuilder();
      TextFormat.merge(text, message);
      all = all.concat(message.build().toByteString());
    }
    return all;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parts { key: 'a' value { token: 'secret' } } + parts { key: 'a' value { name: 'n' } }",
        "card { token: 'secret' } + cash { name: 'n' }",
        "card { token: 'secret' } + cash {} + card { name: 'n' }",
        "card { token: 'secret' } + voucher { name: 'n' }",
        "voucher { token: 'secret' } + cash { name: 'n' }"
      })
  void whatIsOverriddenIsLeftOut(String messages) throws IOException {
    byte[] body = concatenated(messages + " note: 'kept'").toByteArray();
    byte[] nested =
        ByteString.copyFrom(new byte[] {6 << 3 | 2, (byte) body.length})
            .concat(ByteString.copyFrom(body))
            .toByteArray();
    for (byte[] in : List.of(framed(id, body), framed(id, nested))) {
      byte[] out = republish(carrying(Sale.class), in, same -> same);

      assertThat(new String(out, ISO_8859_1)).contains("kept").doesNotContain("secret");
      assertThat(shown(out)).endsWith(shown(in).substring(shown(in).indexOf("name:")));
    }
  }

  @Test
  void messagesThatOverrideNothingKeepTheirBytes() throws IOException {
    String messages = "note: 'n' parts { key: 'b' value {} } + id: 'i' parts { key: 'a' } cash {}";
    byte[] in = framed(id, concatenated(messages).toByteArray());

    assertThat(republish(carrying(Sale.class), in, same -> same)).isEqualTo(in);
    assertThat(
            republish(
                carrying(Sale.class),
                in,
                s ->
                    new Sale(
                        s.id(), new TreeMap<>(s.parts()), s.payment(), s.refunds(), s.unknown())))
        .isEqualTo(in);
  }

  @SchemaName("shop.Sale")
  record Till(@Tag(3) @Nullable Part card, @Tag(4) @Nullable Part cash, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3a 01 e9", // A string in Latin-1, which proto2 allows.
        "42 03 0a 01 e9",
        "42 02 0a 05", // A damaged message, which only its own readers may refuse.
        "42 01 0a 42 02 0a 00"
      })
  void carriedFieldsBesideAnOverriddenMemberKeepTheirBytes(String carried) {
    int legacy =
        register(
            "legacy-value",
            """
            syntax = "proto2"; package shop;
            message Sale {
              oneof payment { Part card = 3; Part cash = 4; }
              optional string note = 7;
              optional Part gift = 8;
              optional string pin = 9;
            }
            message Part { optional string name = 1; }
            """);
    byte[] in = framed(legacy, "1a 03 0a 01 61  22 00" + carried);
    byte[] withPin = framed(legacy, "1a 03 0a 01 61  22 00" + carried + "4a 01 31");

    assertThat(body(republish(carrying(Till.class), in, same -> same)))
        .isEqualTo(hex("22 00" + carried));
    assertThat(
            body(
                republish(
                    carrying(Till.class),
                    withPin,
                    t -> new Till(t.card(), t.cash(), t.unknown().without("pin")))))
        .isEqualTo(hex("22 00" + carried));
  }

  @Test
  void aMessageClassRefusesADamagedMemberThatIsOverridden() {
    byte[] in = framed(source("order-value", "next", "order"), "3a 01 e9  42 00");

    assertThatThrownBy(() -> read(carrying(example.old.Order.class), in))
        .isInstanceOf(BadRecordException.class);
  }

  record Refund(
      @Tag(2) Map<String, Part> parts, @Nullable Payment payment, UnknownFields unknown) {}

  @SchemaName("shop.Sale")
  record OneRefund(@Tag(6) @Nullable Refund refunds, UnknownFields unknown) {}

  @Test
  void messagesOfAListThatIsReadAsOneAllStay() throws IOException {
    String refunds =
        "refunds { card {} parts { key: 'a' value {} } } refunds { cash {} parts { key: 'a' value {} } }";
    byte[] in = framed(id, concatenated(refunds).toByteArray());

    assertThat(republish(carrying(OneRefund.class), in, same -> same)).isEqualTo(in);
  }

  @Test
  void aNewKeyIsNotTakenForARepeatedOne() throws IOException {
    byte[] in =
        framed(
            id,
            concatenated("parts { key: 'a' value {} } + parts { key: 'a' value {} }")
                .toByteArray());
    Sale sale = read(carrying(Sale.class), in);
    sale.parts().put("b", sale.parts().get("a"));

    assertThat(shown(write(carrying(Sale.class), sale))).contains("key: \"b\"");
  }
}
