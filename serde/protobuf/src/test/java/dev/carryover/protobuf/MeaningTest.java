package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.StringValue;
import com.google.protobuf.TextFormat;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Bytes that are copied into another message type must mean there what they meant before. */
class MeaningTest extends Fixture {
  private static final String STATUS = " enum Status { UNSPECIFIED = 0; NEW = 1; PAID = 2; }";
  private static final String ORDER = "message Order { Status status = 1; string secret = 2; }";
  private static final UnknownFields NONE = UnknownFields.none();

  @Default("OTHER")
  enum Status {
    NEW,
    PAID,
    SENT,
    OTHER
  }

  record Order(@Tag(1) Status status, UnknownFields unknown) {}

  record Batch(@Tag(1) List<Order> orders, UnknownFields unknown) {}

  record Summary(@Tag(1) Status status, UnknownFields unknown) {}

  private <T> T input(Class<T> type, String schema, String body) {
    return read(carrying(type), framed(proto3("in-value", schema), body));
  }

  private String batched(Order order) {
    return shown(write(carrying(Batch.class), new Batch(List.of(order), NONE)));
  }

  private String summarised(Order order) {
    Summary summary = new Summary(order.status(), order.unknown());
    return shown(carrying(Summary.class).serializer().serialize("summaries", summary));
  }

  @Test
  void constantKeepsItsNameInAnotherType() {
    Order order = input(Order.class, ORDER + STATUS, "08 02 12 01 58");

    assertThat(batched(order)).isEqualTo("orders { status: PAID secret: \"X\" }");
    assertThat(summarised(order)).isEqualTo("status: PAID secret: \"X\"");
  }

  @Test
  void unknownSymbolIsDeclared() {
    Order order = input(Order.class, ORDER + " enum Status { NEW = 0; RETURNED = 2; }", "08 02");

    assertThat(batched(order)).isEqualTo("orders { status: RETURNED }");
  }

  @Test
  void untaggedEnumTakesTheWritersNumbersInANewSubject() {
    Order order = input(Order.class, ORDER + STATUS, "08 02");
    Batch batch = new Batch(List.of(order, new Order(Status.NEW, NONE)), NONE);

    byte[] summary =
        carrying(Summary.class)
            .serializer()
            .serialize("summaries", new Summary(order.status(), order.unknown()));
    byte[] stored = carrying(Batch.class).serializer().serialize("app-batches-changelog", batch);

    assertThat(body(summary)).isEqualTo(hex("08 02"));
    assertThat(shown(summary)).isEqualTo("status: PAID");
    assertThat(body(republish(carrying(Batch.class), stored, same -> same)))
        .isEqualTo(hex("0a 02 08 02 0a 02 08 01"));
  }

  @Test
  void constantThatTheWriterLacksNeverTakesANumberThatItMayUse() {
    Order order = input(Order.class, ORDER + STATUS, "08 02 12 01 58");

    for (Status status : List.of(Status.SENT, Status.OTHER)) {
      byte[] out = write(carrying(Order.class), new Order(status, order.unknown()));

      assertThat(shown(out)).isEqualTo("status: " + status + " secret: \"X\"");
      assertThat(statusNumber(out)).isGreaterThanOrEqualTo(1_000_000);
    }
  }

  @Test
  void writerThatNumbersByPlaceIsContinued() {
    Order order = input(Order.class, ORDER + " enum Status { NEW = 0; PAID = 1; }", "08 01");

    assertThat(statusNumber(write(carrying(Order.class), new Order(Status.SENT, order.unknown()))))
        .isEqualTo(2);
  }

  private int statusNumber(byte[] record) {
    DynamicMessage order = byRegistry(record);
    return ((EnumValueDescriptor) order.getField(order.getDescriptorForType().findFieldByNumber(1)))
        .getNumber();
  }

  @Test
  void unknownSymbolNeverBecomesAConstantOfTheSubject() {
    write(carrying(Batch.class), new Batch(List.of(new Order(Status.SENT, NONE)), NONE));
    Order order =
        input(
            Order.class,
            ORDER + " enum Status { UNSPECIFIED = 0; NEW = 1; RETURNED = 2; }",
            "08 02");

    assertThatThrownBy(() -> batched(order)).hasMessageContainingAll("status", "@Tag");
  }

  @Test
  void carriedFieldKeepsTheWritersEnum() {
    Order order =
        input(
            Order.class,
            "message Order { Status status = 1; Status before = 2; }" + STATUS,
            "08 02 10 01");

    assertThat(batched(order)).matches("orders \\{ status: PAID before: \\w*NEW }");
  }

  @Default("OTHER")
  enum State {
    @Tag(1)
    OPEN,
    @Tag(99)
    OTHER
  }

  record Ticket(@Tag(1) State state, UnknownFields unknown) {}

  record Note(@Tag(1) State state, UnknownFields unknown) {}

  @Test
  void absentEnumDoesNotBecomeTheDefaultConstant() {
    Ticket ticket =
        input(
            Ticket.class,
            "message Ticket { State state = 1; } enum State { UNSPECIFIED = 0; OPEN = 1; }",
            "");

    assertThat(body(write(carrying(Note.class), new Note(ticket.state(), ticket.unknown()))))
        .isEmpty();
  }

  @Test
  void freshRecordTakesTheSubjectsEnumNumbers() {
    int id =
        register(
            "out-value", "syntax = \"proto3\"; package dev.carryover.protobuf; " + ORDER + STATUS);

    assertThat(write(carrying(Order.class), new Order(Status.PAID, NONE)))
        .isEqualTo(framed(id, "08 02"));
  }

  @Test
  void carriedFieldNeverPassesForAFieldOfAnotherType() {
    register(
        "out-value",
        "syntax = \"proto3\"; package dev.carryover.protobuf; message Note { State state = 1; string text = 2; } enum State { UNSPECIFIED = 0; OPEN = 1; }");
    Ticket ticket =
        input(
            Ticket.class,
            "message Ticket { State state = 1; string secret = 2; } enum State { UNSPECIFIED = 0; OPEN = 1; }",
            "08 01 12 01 58");
    Note note = new Note(ticket.state(), ticket.unknown());

    assertThatThrownBy(() -> write(carrying(Note.class), note))
        .hasMessageContaining("both the carried field secret");
    config.put("use.latest.version", true);
    assertThatThrownBy(() -> write(carrying(Note.class), note))
        .hasMessageContaining("both the carried field secret");
    assertThat(
            shown(
                write(
                    carrying(Note.class),
                    new Note(note.state(), note.unknown().without("secret")))))
        .isEqualTo("state: OPEN");
  }

  record Place(@Tag(1) String city, UnknownFields unknown) {}

  record Trip(@Tag(1) Place from, @Tag(2) Place to, UnknownFields unknown) {}

  @Test
  void recordMovedToAFieldOfAnotherTypeKeepsItsFieldsApart() {
    Trip trip =
        input(
            Trip.class,
            "message Trip { Home from = 1; Firm to = 2; } message Home { string city = 1; string door = 2; } message Firm { string city = 1; string vat = 2; }",
            "0a 06 0a 01 61 12 01 58");

    assertThatThrownBy(
            () -> write(carrying(Trip.class), new Trip(trip.from(), trip.from(), trip.unknown())))
        .hasMessageContaining("both the carried field door and the schema's Firm.vat");
  }

  @Test
  void severalMessagesReadAsOneAreKeptButCannotBeChanged() {
    Trip trip =
        input(
            Trip.class,
            "message Trip { repeated Place from = 1; Place to = 2; } message Place { string city = 1; string door = 2; }",
            "0a 06 0a 01 61 12 01 58 0a 03 0a 01 62");
    Place changed = new Place("c", trip.from().unknown());

    assertThat(
            shown(
                write(
                    carrying(Trip.class),
                    new Trip(trip.from(), new Place("c", NONE), trip.unknown()))))
        .isEqualTo("from { city: \"a\" door: \"X\" } from { city: \"b\" } to { city: \"c\" }");
    assertThatThrownBy(
            () -> write(carrying(Trip.class), new Trip(changed, trip.to(), trip.unknown())))
        .hasMessageContaining("several messages");
  }

  record Line(@Tag(1) String sku, @Tag(2) @Default("5") int count, UnknownFields unknown) {}

  record Cart(@Tag(1) Line line, @Tag(2) String note, UnknownFields unknown) {}

  @Test
  void nestedDefaultSurvivesASchemaThatGainsItsField() {
    Cart cart =
        input(
            Cart.class,
            "message Cart { Line line = 1; } message Line { string sku = 1; }",
            "0a 03 0a 01 61");

    assertThat(shown(write(carrying(Cart.class), new Cart(cart.line(), "n", cart.unknown()))))
        .isEqualTo("line { sku: \"a\" count: 5 } note: \"n\"");
  }

  private Carried<example.old.Order> wrapped(String field) {
    int id = proto3("in-value", "message Order { int32 qty = 1; string " + field + " = 2; }");
    return read(wrapping(example.old.Order.class), framed(id, "08 01 12 01 58"));
  }

  private static example.old.Refund refund() {
    return example.old.Refund.newBuilder().setReason("mine").build();
  }

  @Test
  void removingACarriedFieldFreesItsNumber() {
    var next =
        wrapped("coupon")
            .without("coupon")
            .moveTo(example.next.Refund.newBuilder().setCents(3).build());

    assertThat(shown(write(wrapping(example.next.Refund.class), next))).isEqualTo("cents: 3");
  }

  @Test
  void carriedFieldWithANamesakeInAnotherTypeIsRemovedByItsNumber() {
    var byNumber = wrapped("reason").without("2").moveTo(refund());
    var byName = wrapped("reason").without("reason").moveTo(refund());

    assertThat(shown(write(wrapping(example.old.Refund.class), byNumber)))
        .isEqualTo("reason: \"mine\"");
    assertThatThrownBy(() -> write(wrapping(example.old.Refund.class), byName))
        .hasMessageContaining("\"reason\" is a field of the value's own type");
  }

  @Test
  void wrappedFieldNeverPassesForAFieldOfAPinnedType() {
    proto3("out-value", "message Refund { string reason = 1; string note = 2; }");
    var next = wrapped("secret").moveTo(refund());
    config.put("use.latest.version", true);

    assertThatThrownBy(() -> write(wrapping(example.old.Refund.class), next))
        .hasMessageContaining("both the carried field secret");
  }

  @Test
  void removedPathIsNotLostInATypeThatRenamesItsPart() throws Exception {
    int id =
        proto3(
            "in-value",
            "message Order { Address ship_to = 4; } message Address { string city = 1; string door = 2; }");
    var order = read(wrapping(example.old.Order.class), framed(id, "22 03 12 01 58"));
    FileDescriptorProto file =
        TextFormat.parse(
            "name: 'label.proto' syntax: 'proto3' dependency: 'shop/address.proto' message_type { name: 'Label' field { name: 'to' number: 1 type_name: '.shop.Address' } }",
            FileDescriptorProto.class);
    Descriptor type =
        FileDescriptor.buildFrom(
                file, new FileDescriptor[] {example.old.Address.getDescriptor().getFile()})
            .findMessageTypeByName("Label");
    DynamicMessage label =
        DynamicMessage.newBuilder(type)
            .setField(type.findFieldByNumber(1), order.value().getShipTo())
            .build();

    assertThatThrownBy(
            () ->
                write(wrapping(DynamicMessage.class), order.without("ship_to.door").moveTo(label)))
        .hasMessageContaining("ship_to.door cannot be found");
  }

  record Price(@Tag(1) BigDecimal amount, UnknownFields unknown) {}

  @Test
  void endlessDecimalIsRefused() {
    int id = proto3("in-value", "message Price { string amount = 1; }");
    byte[] in = framed(id, StringValue.of("7".repeat(10_001)).toByteArray());

    assertThatThrownBy(() -> read(carrying(Price.class), in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Price.amount");
  }

  record Item(@Tag(1) String sku, @Tag(3) int count, UnknownFields unknown) {}

  record Stock(@Tag(1) List<Item> items, UnknownFields unknown) {}

  @Test
  void longListOfRebuiltRecordsKeepsItsFields() {
    int size = 60_000;
    ByteArrayOutputStream items = new ByteArrayOutputStream();
    for (int i = 0; i < size; i++) {
      items.writeBytes(hex("0a 0a 0a 05"));
      items.writeBytes(Integer.toString(10_000 + i).getBytes(StandardCharsets.UTF_8));
      items.writeBytes(hex("12 01 58"));
    }
    int id =
        proto3(
            "in-value",
            "message Stock { repeated Item items = 1; } message Item { string sku = 1; string bay = 2; int32 count = 3; }");

    byte[] out =
        republish(
            carrying(Stock.class),
            framed(id, items.toByteArray()),
            stock ->
                new Stock(
                    stock.items().stream()
                        .map(item -> new Item(item.sku(), 1, item.unknown()))
                        .toList(),
                    stock.unknown()));

    assertThat(body(out)).hasSize(items.size() + 2 * size).endsWith(hex("12 01 58 18 01"));
  }
}
