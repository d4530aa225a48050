package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.Alias;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code without} removes stays out, and does not stop the records that follow. */
class RedactingTest {
  @Alias("Customer")
  record View(String id, UnknownFields unknown) {}

  record Holder(JsonNode extra, UnknownFields unknown) {}

  record Invoice(String no, UnknownFields unknown) {}

  @Default("OTHER")
  enum State {
    NEW,
    OTHER
  }

  @Default("OTHER")
  enum Pay {
    PAID,
    OTHER
  }

  record Order(State status, List<State> steps, UnknownFields unknown) {}

  record Bill(Pay status, List<Pay> steps, UnknownFields unknown) {}

  record Parcel(State status, UnknownFields unknown) {}

  private static final String CUSTOMER =
      "{'title':'Customer','type':'object','properties':{'id':{'type':'string'},'ssn':{'type':'string'}%s},'required':[%s],'additionalProperties':false}";

  private final Fixture topics = new Fixture();
  private final Serde<View> views = topics.serde(View.class);

  private byte[] without(String path, byte[] in) {
    return republish(views, in, old -> new View(old.id(), old.unknown().without(path)));
  }

  @Test
  void redactedRecordThatComesFirstLeavesTheOthersTheirSchema() {
    byte[] in = topics.message(CUSTOMER.formatted("", "'id','ssn'"), "{'id':'c','ssn':'secret'}");
    Serde<View> same = topics.serde(View.class);

    assertThat(text(without("ssn", in))).isEqualTo("{'id':'c'}");
    assertThat(republish(same, in, old -> old)).isEqualTo(in);
  }

  /** The type's own schema requires {@code id}, so the subject refuses it after the writer's. */
  @Test
  void redactedRecordThatComesLaterMakesTheCarriedPropertyOptional() {
    byte[] first = topics.message(CUSTOMER.formatted("", "'ssn'"), "{'id':'c','ssn':'secret'}");
    byte[] newer =
        topics.message(CUSTOMER.formatted(",'tier':{}", "'ssn'"), "{'id':'d','ssn':'s','tier':1}");
    republish(views, first, same -> same);

    byte[] redacted = without("ssn", first);

    assertThat(text(redacted)).isEqualTo("{'id':'c'}");
    assertThat(topics.schemaOf(redacted))
        .contains("'ssn'", "'additionalProperties':false")
        .doesNotContain("required");
    assertThat(text(republish(views, newer, same -> same))).isEqualTo(text(newer));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      shop.Customer.ssn | 'ssn':1,'a':2 | 'a':2
      taxId | 'taxId':1,'tax_id':2,'a':3 | 'a':3
      _key | '_key':1,'key':2 | 'key':2
      id.ssn | 'id.ssn':1,'a':2 | 'a':2
      cards.pin | 'cards':{'k':{'pin':1,'a':2},'l':[{'pin':1}]} | 'cards':{'k':{'a':2},'l':[{}]}
      user.pin | 'user':{'pin':1,'age':3,'boss':{'pin':2}} | 'user':{'age':3,'boss':{'pin':2}}
      user.pin | 'user':{'name':'n','boss':{'pin':2}} | 'user':{'name':'n','boss':{'pin':2}}
      """)
  void pathRemovesTheSameFromARecordAndFromATree(String path, String carried, String left) {
    byte[] in = topics.message("{'title':'shop.Customer'}", "{'id':'c'," + carried + "}");

    assertThat(text(without(path, in))).isEqualTo("{'id':'c'," + left + "}");
    assertThat(
            text(
                republish(
                    CarryoverSerde.wrapping(JsonNode.class, topics.config()),
                    in,
                    old -> old.without(path))))
        .isEqualTo("{'id':'c'," + left + "}");
  }

  @Test
  void mapIsStillAMapAfterAHopUnderAnOpenSchema() {
    View view =
        read(
            views,
            topics.message(
                "{'title':'Customer','properties':{'cards':{'additionalProperties':{'type':'object'}}}}",
                "{'id':'c','cards':{'k':{'pin':1}}}"));
    Serde<Invoice> invoices = topics.serde(Invoice.class);
    byte[] hop = write(invoices, new Invoice("i", view.unknown()));

    assertThat(
            text(
                republish(
                    invoices, hop, old -> new Invoice("i", old.unknown().without("cards.pin")))))
        .isEqualTo("{'cards':{'k':{}},'no':'i'}");
  }

  @Test
  void positionWithinAnUnknownValueOrATreeIsRefused() {
    byte[] in = topics.message("{'id':'c','cards':[{'pin':1}]}");
    Carried<JsonNode> tree = Carried.of(read(topics.serde(JsonNode.class), in));

    assertThatThrownBy(() -> without("cards.0.pin", in))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("position");
    assertThatThrownBy(() -> tree.without("cards.0.pin"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("position");
  }

  @Test
  void treeStaysRedactedWhereverItGoes() {
    Carried<JsonNode> tree =
        read(
            CarryoverSerde.wrapping(JsonNode.class, topics.config()),
            topics.message("{'id':'c','ssn':'secret'}"));
    Carried<JsonNode> redacted = tree.without("ssn");

    assertThat(
            text(
                write(
                    CarryoverSerde.wrapping(Holder.class, topics.config()),
                    redacted.moveTo(new Holder(redacted.value(), none())))))
        .isEqualTo("{'extra':{'id':'c'}}");
    assertThat(tree.value().has("ssn")).isTrue();
  }

  @Test
  void unknownSymbolPassesOnlyToTheSameEnum() {
    Order order =
        read(topics.serde(Order.class), topics.message("{'status':'LOST','steps':['NEW','GONE']}"));

    assertThat(
            text(
                write(
                    topics.serde(Bill.class),
                    new Bill(Pay.OTHER, List.of(Pay.OTHER), order.unknown()))))
        .isEqualTo("{'status':'OTHER','steps':['OTHER']}");
    assertThat(text(write(topics.serde(Parcel.class), new Parcel(order.status(), order.unknown()))))
        .isEqualTo("{'status':'LOST'}");
  }
}
