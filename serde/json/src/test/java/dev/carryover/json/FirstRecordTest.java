package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRefusedException;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Under BACKWARD, which record comes first does not decide whether a service runs. */
class FirstRecordTest {
  record Order(String id, @Nullable String stamp, UnknownFields unknown) {}

  @SchemaName("Order")
  record Stricter(String id, String region, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Serde<Order> orders = topics.serde(Order.class);

  private byte[] order(String name, String type, String value) {
    return topics.message(
        "{'title':'Order','type':'object','properties':{'id':{'type':['string','null']},'%s':{'type':'%s'}},'additionalProperties':false}"
            .formatted(name, type),
        "{'id':'a','%s':%s}".formatted(name, value));
  }

  @Test
  void ownPropertyIsAddedThoughTheWriterRequiresLessThanTheType() {
    byte[] in = order("coupon", "string", "'c'");
    republish(orders, in, same -> same);

    byte[] out = republish(orders, in, old -> new Order(old.id(), "seen", old.unknown()));

    assertThat(text(out)).isEqualTo("{'id':'a','coupon':'c','stamp':'seen'}");
    assertThat(topics.schemaOf(out)).contains("'stamp'");
    assertThat(republish(orders, in, same -> same)).isEqualTo(in);
  }

  @Test
  void versionsThatDivergeBothGoOut() {
    for (byte[] in : List.of(order("coupon", "string", "'c'"), order("channel", "integer", "1"))) {
      assertThat(text(republish(orders, in, same -> same))).isEqualTo(text(in));
    }
  }

  @Test
  void breakingChangesStayRefused() {
    byte[] in = order("coupon", "string", "'c'");
    Order first = read(orders, in);
    write(orders, first);

    assertThatThrownBy(() -> republish(orders, order("coupon", "integer", "1"), same -> same))
        .isInstanceOf(SchemaRefusedException.class);
    assertThatThrownBy(
            () -> write(topics.serde(Stricter.class), new Stricter("a", "north", first.unknown())))
        .isInstanceOf(SchemaRefusedException.class);
    assertThatThrownBy(() -> write(orders, new Order("a", "seen", none())))
        .isInstanceOf(SchemaRefusedException.class);
    assertThat(topics.registry.versions("out-value")).hasSize(1);
  }
}
