package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DynamicMessage;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import example.next.Tickets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** A proto2 extension is a field like any other, wherever the schema declares it. */
class ExtensionsTest extends Fixture {
  private static final Tickets.Holder HOLDER =
      Tickets.Holder.newBuilder().setName("n").setSsn("s").build();
  private static final Tickets.Ticket TICKET =
      Tickets.Ticket.newBuilder()
          .setId("t")
          .setExtension(Tickets.bonus, 5)
          .setExtension(Tickets.holder, HOLDER)
          .addExtension(Tickets.stop, Tickets.Stop.newBuilder().setPlace("p").build())
          .build();
  private static final String OTHERS =
      "[shop.holder] { name: \"n\" ssn: \"s\" } [shop.stop] { place: \"p\" }";

  record Ticket(
      @Tag(1) String id, @Tag(100) long bonus, @Tag(150) int seat, UnknownFields unknown) {}

  @SchemaName("shop.Ticket")
  record Bare(@Tag(1) String id, UnknownFields unknown) {}

  record Wallet(@Tag(1) List<Bare> tickets, UnknownFields unknown) {}

  private byte[] record() {
    return framed(source("in-value", "next", "ticket"), TICKET.toByteArray());
  }

  @Test
  void generatedClassWritesAndReadsThem() {
    byte[] out = write(carrying(Tickets.Ticket.class), TICKET);
    Tickets.Ticket read = read(carrying(Tickets.Ticket.class), out);

    assertThat(shown(out)).isEqualTo("id: \"t\" [shop.bonus]: 5 " + OTHERS);
    assertThat(read.getExtension(Tickets.bonus)).isEqualTo(5);
    assertThat(read.getExtension(Tickets.holder).getName()).isEqualTo("n");
    assertThat(read.getExtension(Tickets.stop, 0).getPlace()).isEqualTo("p");
    assertThat(read).isEqualTo(TICKET).hasSameHashCodeAs(TICKET);
    assertThat(read.getLimit()).isEqualTo(1e6f);
  }

  @Test
  void messageAfterAnExtensionsGroupKeepsItsIndex() {
    assertThat(shown(write(carrying(Tickets.Holder.class), HOLDER)))
        .isEqualTo("name: \"n\" ssn: \"s\"");
  }

  @Test
  void droppingKeepsThoseOfTheClassAndNoOthers() {
    byte[] in = framed(source("in-value", "next", "ticket"), "a0 06 05  aa 06 02 18 01  c0 07 01");

    assertThat(shown(republish(dropping(Tickets.Ticket.class), in, same -> same)))
        .isEqualTo("[shop.bonus]: 5 [shop.holder] { }");
    assertThat(shown(write(dropping(DynamicMessage.class), byRegistry(in))))
        .isEqualTo("[shop.bonus]: 5 [shop.holder] { }");
  }

  @Test
  void recordReadsAndChangesOneUnderTheWritersSchema() {
    Ticket read = read(carrying(Ticket.class), record());
    byte[] out = write(carrying(Ticket.class), new Ticket("t", 6, 0, read.unknown()));

    assertThat(read.bonus()).isEqualTo(5);
    assertThat(read.unknown().names()).containsExactlyInAnyOrder("holder", "stop");
    assertThat(id(out)).isEqualTo(id(record()));
    assertThat(shown(out)).isEqualTo("id: \"t\" [shop.bonus]: 6 " + OTHERS);
  }

  @Test
  void schemaGrowsAroundThem() {
    byte[] out =
        republish(
            carrying(Ticket.class), record(), read -> new Ticket("t", 1L << 40, 9, read.unknown()));

    assertThat(shown(out))
        .isEqualTo("id: \"t\" [shop.bonus]: 1099511627776 " + OTHERS + " seat: 9");
    assertThat(registry.schema(id(out)).orElseThrow().text())
        .contains("extensions 100 to 149;", "extensions 151 to 199;");
  }

  @Test
  void theyAreRemovedByName() {
    String left = "id: \"t\" [shop.holder] { name: \"n\" }";

    assertThat(
            shown(
                republish(
                    older(),
                    record(),
                    read -> read.without("bonus").without("holder.ssn").without("stop"))))
        .isEqualTo(left);
    assertThat(
            shown(
                republish(
                    wrapping(Bare.class),
                    record(),
                    read -> read.without("bonus").without("holder.ssn").without("stop"))))
        .isEqualTo(left);
  }

  private Serde<Carried<DynamicMessage>> older() {
    Map<String, Object> older = new HashMap<>(config);
    older.put(
        "carryover.value.schema",
        "package shop; message Ticket { optional string id = 1; extensions 100 to 199; }");
    return CarryoverSerde.wrapping(DynamicMessage.class, older);
  }

  @Test
  void anAggregateDeclaresThem() {
    config.put("carryover.format", "protobuf");
    Bare read =
        read(carrying(Bare.class), framed(source("in-value", "next", "ticket"), "a0 06 05"));

    assertThat(
            shown(write(carrying(Wallet.class), new Wallet(List.of(read), UnknownFields.none()))))
        .contains("bonus: 5");
  }

  record Envelope(@Tag(1) Ticket ticket, UnknownFields unknown) {}

  @Test
  void fileMayExtendAMessageThatItImports() {
    register("base", "package shop; message Ticket { optional string id = 1; extensions 100; }");
    String text =
        """
        package shop; import "base.proto";
        message Envelope { optional Ticket ticket = 1; } extend Ticket { optional sint32 bonus = 100; }
        """;
    int id =
        registry.register(
            "in-value",
            new SchemaText("PROTOBUF", text, List.of(new Reference("base.proto", "base", 1))));
    byte[] in = framed(id, "0a 03 a0 06 0a");

    assertThat(shown(in)).isEqualTo("ticket { [shop.bonus]: 5 }");
    assertThat(read(carrying(Envelope.class), in).ticket().bonus()).isEqualTo(5);
  }
}
