package dev.carryover.integration.confluent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.carryover.SchemaName;
import dev.carryover.SubjectNameStrategy;
import dev.carryover.UnknownFields;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText.Reference;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Id 1 has the amount first in the default context, and the fee first in the context ".eu". */
class ContextsTest extends OnConfluent {
  private static final String URL = "schema.registry.url";
  private static final String CONTEXTS = "context.name.strategy";
  private static final String AUTO = "auto.register.schemas";
  private static final String HEADER_FORM =
      "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer";
  private static final String ORDER =
      "{\"type\":\"record\",\"name\":\"Order\",\"fields\":[{\"name\":\"payment\",\"type\":\"Payment\"}]}";

  @SchemaName("Order")
  public record Order(Payment payment, UnknownFields unknown) {}

  /** It has the method of Confluent's interface. */
  public static final class ByPrefix {
    public String contextName(String topic) {
      return topic.startsWith("eu-") ? "eu" : null;
    }
  }

  public static final class ByTypeInEurope implements SubjectNameStrategy {
    @Override
    public String subjectName(String topic, boolean isKey, String typeName) {
      return ":.eu:" + typeName;
    }
  }

  @BeforeEach
  void giveIdOneTwoMeanings() {
    assertThat(register("local-value", AMOUNT_FIRST)).isOne();
    assertThat(register(":.eu:linked-value", FEE_FIRST)).isOne();
  }

  @Test
  void oneDeserializerReadsOneIdInTwoContexts() {
    var payments = serde(Payment.class).deserializer();

    for (int round = 0; round < 2; round++) {
      assertThat(payments.deserialize("local", nineOne(1)).values()).containsExactly(9, 1);
      assertThat(payments.deserialize("linked", nineOne(1)).values()).containsExactly(1, 9);
      assertThat(payments.deserialize("no-subject", nineOne(1)).values()).containsExactly(9, 1);
    }
  }

  @Test
  void aUrlOrAStrategyMayNameTheContext() {
    assertThat(read("any", nineOne(1), URL, server.url() + "/contexts/.eu/").fee()).isEqualTo(9);
    assertThat(read("linked", nineOne(1), URL, server.url() + "/contexts/.").fee()).isOne();
    assertThat(read("eu-any", nineOne(1), CONTEXTS, ByPrefix.class).fee()).isEqualTo(9);
    assertThat(read("any", nineOne(1), CONTEXTS, ByPrefix.class).fee()).isOne();
    assertThat(read("any", nineOne(1), "value.subject.name.strategy", ByTypeInEurope.class).fee())
        .isEqualTo(9);
  }

  @Test
  void badContextSettingsAreRefusedAtTheStart() {
    assertThatThrownBy(() -> serde(Payment.class, CONTEXTS, Object.class))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("contextName");
    assertThatThrownBy(
            () ->
                SchemaRegistry.open(
                    Map.of(URL, server.url() + "," + server.url() + "/contexts/.eu")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("different contexts");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "local", "app-store-changelog", "app-store-repartition"})
  void aValueFromAnotherContextGetsAnIdOfItsNewOne(String topic) {
    var payments = serde(Payment.class, "application.id", "app");
    Payment linked = payments.deserializer().deserialize("linked", nineOne(1));
    Payment local = payments.deserializer().deserialize("local", nineOne(1));

    byte[] first = payments.serializer().serialize(topic, linked);
    byte[] second = payments.serializer().serialize(topic, local);

    assertThat(first).isEqualTo(nineOne(2));
    assertThat(second).isEqualTo(nineOne(1));
    assertThat(read(topic, first, "application.id", "app").values()).containsExactly(1, 9);
  }

  @Test
  void stateTakesNoIdFromItsNamesakeInAnotherContext() {
    String topic = "app-store-changelog";
    write(topic, "text", "application.id", "app", URL, server.url() + "/contexts/.us");

    byte[] stored = write(topic, "text", "application.id", "app");

    assertThat(serde(Object.class).deserializer().deserialize(topic, stored)).isEqualTo("text");
  }

  @Test
  void stateThatTwoContextsMayHaveWrittenIsNotGuessedAt() {
    String topic = "app-store-changelog";
    register(":.eu:" + topic + "-value", FEE_FIRST);

    assertThatThrownBy(() -> read(topic, nineOne(1), "application.id", "app"))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining("/contexts/.NAME");
    assertThat(
            read(topic, nineOne(1), "application.id", "app", URL, server.url() + "/contexts/.")
                .fee())
        .isOne();
  }

  @Test
  void onlyAWriterThatMayNotRegisterTakesAnotherContextsId() {
    Payment linked = read("linked", nineOne(1));

    assertThat(write("linked", linked, AUTO, false)).isEqualTo(nineOne(1));
    assertThat(write("linked", fresh(), AUTO, false, "use.latest.version", true)).endsWith(2, 18);
    assertThat(write("linked", fresh(), AUTO, false, "use.schema.id", 1)).endsWith(2, 18);
    assertThat(write("linked", linked)).isEqualTo(nineOne(2));
  }

  @Test
  void anIdThatReadersWouldLookUpElsewhereIsNeverWritten() {
    Payment linked = read("linked", nineOne(1));
    register("linked-value", AMOUNT_FIRST);

    assertThatThrownBy(() -> write("linked", linked, AUTO, false))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining(":.eu:linked-value");
  }

  @Test
  void theHeaderNamesTheGuidOfTheTopicsOwnContext() {
    Payment linked = read("linked", nineOne(1));
    var payments =
        serde(Payment.class, CONTEXTS, ByPrefix.class, "value.schema.id.serializer", HEADER_FORM);

    for (var sent : Map.of("out", fresh(), "eu-out", linked).entrySet()) {
      Headers headers = new RecordHeaders();
      byte[] body = payments.serializer().serialize(sent.getKey(), headers, sent.getValue());

      assertThat(
              serde(Payment.class)
                  .deserializer()
                  .deserialize(sent.getKey(), headers, body)
                  .values())
          .isEqualTo(sent.getValue().values());
    }
  }

  /** In each context, id 2 is an order that refers to that context's "payment". */
  private void registerOrders() {
    register("payment", AMOUNT_FIRST);
    register(":.eu:payment", FEE_FIRST);
    assertThat(register("orders-value", ORDER, new Reference("Payment", "payment", 1)))
        .isEqualTo(2);
    assertThat(register(":.eu:exports-value", ORDER, new Reference("Payment", "payment", 1)))
        .isEqualTo(2);
  }

  private Order readOrder(String topic, byte[] bytes, Object... pairs) {
    return serde(Order.class, pairs).deserializer().deserialize(topic, bytes);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void referencesLieInTheContextOfTheirSchema(boolean olderServer) {
    registerOrders();
    if (olderServer) {
      server.actAsOlderVersion();
    }
    var orders = serde(Order.class).deserializer();

    assertThat(orders.deserialize("orders", nineOne(2)).payment().fee()).isOne();
    assertThat(orders.deserialize("exports", nineOne(2)).payment().fee()).isEqualTo(9);
  }

  @Test
  void oneGuidMayHaveOtherReferencesInEachContext() {
    registerOrders();
    Headers headers = new RecordHeaders();
    byte[] body =
        serde(Order.class, "value.schema.id.serializer", HEADER_FORM)
            .serializer()
            .serialize("orders", headers, readOrder("orders", nineOne(2)));
    var orders = serde(Order.class).deserializer();

    assertThat(orders.deserialize("orders", headers, body).payment().fee()).isOne();
    assertThat(orders.deserialize("exports", headers, body).payment().fee()).isEqualTo(9);
  }

  @Test
  void referencesKeepTheirMeaningInAnotherContext() {
    registerOrders();
    Order local = readOrder("orders", nineOne(2));
    Order export = readOrder("exports", nineOne(2));
    String inUs = server.url() + "/contexts/.us";
    Object[] asApp = {"application.id", "app"};

    assertThat(readOrder("out", write("out", export)).payment().fee()).isEqualTo(9);
    assertThat(
            readOrder("eu-out", write("eu-out", local, CONTEXTS, ByPrefix.class)).payment().fee())
        .isOne();
    assertThat(readOrder("far", write("far", local, URL, inUs), URL, inUs).payment().fee()).isOne();
    assertThat(
            readOrder("app-s-changelog", write("app-s-changelog", export, asApp), asApp)
                .payment()
                .fee())
        .isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"payment", ":.eu:payment"})
  void aSchemaIsFoundAgainHoweverItsReferencesAreSpelled(String spelling) {
    register(":.eu:payment", FEE_FIRST);
    int id = register(":.eu:eu-orders-value", ORDER, new Reference("Payment", spelling, 1));
    Order order = readOrder("eu-orders", nineOne(id));

    assertThat(write("eu-orders", order, AUTO, false, CONTEXTS, ByPrefix.class))
        .isEqualTo(nineOne(id));
    assertThat(write("eu-orders", order, AUTO, false, URL, server.url() + "/contexts/.eu"))
        .isEqualTo(nineOne(id));
    assertThat(write("eu-orders", order, AUTO, false)).isEqualTo(nineOne(id));
  }

  @Test
  void protobufImportsAreRegisteredInTheTopicsContext() throws Exception {
    FileDescriptor money =
        file(
            "name:'money.proto' message_type{name:'Money' field{name:'cents' number:1 type:TYPE_INT32}}");
    FileDescriptor bill =
        file(
            "name:'bill.proto' dependency:'money.proto'"
                + " message_type{name:'Bill' field{name:'sum' number:1 type:TYPE_MESSAGE type_name:'.Money'}}",
            money);
    var sent = DynamicMessage.parseFrom(bill.getMessageTypes().get(0), new byte[] {10, 2, 8, 7});

    byte[] bytes = write("eu-bills", sent, CONTEXTS, ByPrefix.class);

    assertThat(registry.versions(":.eu:money.proto")).containsExactly(1);
    assertThat(registry.versions("money.proto")).isEmpty();
    assertThat(serde(DynamicMessage.class).deserializer().deserialize("eu-bills", bytes))
        .hasToString(sent.toString());
    assertThat(write("eu-bills", sent, AUTO, false)).isEqualTo(bytes);
  }

  private static FileDescriptor file(String text, FileDescriptor... imports) throws Exception {
    var file = TextFormat.parse("syntax:'proto3' " + text, FileDescriptorProto.class);
    return FileDescriptor.buildFrom(file, imports);
  }
}
