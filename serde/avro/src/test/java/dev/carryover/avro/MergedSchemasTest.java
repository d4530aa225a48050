package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Alias;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A changed value goes out under its writer's schema if it fits, else under a merge of the two. */
class MergedSchemasTest {
  private static final Schema V2 = order("string id; string? coupon = null;");

  @SchemaName("shop.Order")
  record Checked(@Default("false") boolean checked, String id, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void untouchedValueKeepsItsIdThoughTheReaderAddsAField() {
    byte[] in = topics.message(V2, "{id:'a',coupon:'X'}");

    assertThat(
            republish(
                topics.serde(Checked.class), in, o -> new Checked(false, o.id(), o.unknown())))
        .isEqualTo(in);
  }

  @Test
  void mergedSchemaIsTheWritersPlusWhatTheReaderAdds() {
    Schema writer =
        schema(
            "record Order { /** Who pays. */ string payer = \"me\"; string @aliases([\"ref\"]) @order(\"descending\") id; Line line; } /** A line. */ @owner(\"sales\") record Line { int n; }");

    byte[] out =
        republish(
            topics.serde(Checked.class),
            topics.message(writer, "{payer:'p',id:'a',line:{n:1}}"),
            o -> new Checked(true, o.id(), o.unknown()));

    topics.assertHolds(out, "{payer:'p',id:'a',line:{n:1},checked:true}");
    List<Schema.Field> fields = topics.schemaOf(out).getFields();
    assertThat(fields.subList(0, 3)).isEqualTo(writer.getFields());
    assertThat(fields.get(0).doc()).isEqualTo("Who pays.");
    assertThat(fields.get(1).aliases()).containsExactly("ref");
    assertThat(fields.get(2).schema()).hasToString(writer.getField("line").schema().toString());
    assertThat(fields.get(3).defaultVal()).isEqualTo(false);
  }

  @Test
  void typeUsedTwiceIsMergedOnce() {
    record Place(String name, @Default("0") int floor, UnknownFields unknown) {}
    record Trip(Place from, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema(
                "record Trip { Place from; array<Place> via; } record Place { string name; string zip; }"),
            "{from:{name:'a',zip:'1'},via:[{name:'b',zip:'2'}]}");

    byte[] out =
        republish(
            topics.serde(Trip.class),
            in,
            t -> new Trip(new Place("a", 3, t.from().unknown()), t.unknown()));

    topics.assertHolds(out, "{from:{name:'a',zip:'1',floor:3},via:[{name:'b',zip:'2',floor:0}]}");
  }

  @Test
  void numberIsWidenedOnlyWhenItNoLongerFits() {
    @SchemaName("shop.Order")
    record Wide(long n, UnknownFields unknown) {}
    Schema writer = order("int n; string tag;");
    Serde<Wide> serde = topics.serde(Wide.class);
    UnknownFields unknown = read(serde, topics.message(writer, "{n:1,tag:'t'}")).unknown();

    assertThat(write(serde, new Wide(2, unknown)))
        .isEqualTo(topics.message(writer, "{n:2,tag:'t'}"));
    byte[] wide = write(serde, new Wide(1L << 40, unknown));
    topics.assertHolds(wide, "{n:1099511627776,tag:'t'}");
    assertThat(topics.schemaOf(wide)).isEqualTo(order("long n; string tag;"));
  }

  @Test
  void nullMakesTheWritersFieldNullable() {
    @SchemaName("shop.Order")
    record Anonymous(@Nullable String id, UnknownFields unknown) {}

    byte[] out =
        republish(
            topics.serde(Anonymous.class),
            topics.message(V2, "{id:'a',coupon:'X'}"),
            o -> new Anonymous(null, o.unknown()));

    topics.assertHolds(out, "{id:null,coupon:'X'}");
  }

  @Test
  void aliasedFieldKeepsTheWritersName() {
    @SchemaName("shop.Order")
    record Renamed(@Alias("id") String reference, UnknownFields unknown) {}

    byte[] out =
        republish(
            topics.serde(Renamed.class),
            topics.message(V2, "{id:'a',coupon:'X'}"),
            o -> new Renamed("b", o.unknown()));

    assertThat(out).isEqualTo(topics.message(V2, "{id:'b',coupon:'X'}"));
  }

  @Test
  void widenedFieldKeepsAValidDefaultAndWidensUnreadUsesOfItsType() {
    record Place(double size, @Nullable String name, UnknownFields unknown) {}
    record Trip(Place from, UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Trip { Place from; Place to = {\"size\": 1}; } record Place { int size = 2; string name = \"n\"; }");
    byte[] in = topics.message(writer, "{from:{size:3,name:'a'},to:{size:4,name:'b'}}");

    byte[] out =
        republish(
            topics.serde(Trip.class),
            in,
            t -> new Trip(new Place(0.5, null, t.from().unknown()), t.unknown()));

    topics.assertHolds(out, "{from:{size:0.5,name:null},to:{size:4.0,name:'b'}}");
    assertThat(
            new GenericRecordBuilder(topics.schemaOf(out))
                .set("from", Fixture.datum(writer.getField("to").schema(), "{}"))
                .build()
                .get("to"))
        .hasToString("{\"size\": 1.0, \"name\": \"n\"}");
  }

  @Test
  void addedFieldMayUseATypeThatTheWriterDefinesDifferently() {
    record Place(String name, UnknownFields unknown) {}
    record Trip(Place from, @Nullable Place back, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Trip { Place from; } record Place { string zip; string name; }"),
            "{from:{zip:'1',name:'a'}}");

    byte[] out =
        republish(topics.serde(Trip.class), in, t -> new Trip(t.from(), t.from(), t.unknown()));

    topics.assertHolds(out, "{from:{zip:'1',name:'a'},back:{zip:'1',name:'a'}}");
  }

  @Test
  void addedTypeThatClashesWithOneOfTheWritersIsRefused() {
    @SchemaName("shop.Note")
    record Note(String text, UnknownFields unknown) {}
    record Trip(@Nullable Note mine, UnknownFields unknown) {}
    byte[] in =
        topics.message(
            schema("record Trip { Note theirs; } enum Note { HIGH, LOW }"), "{theirs:'LOW'}");

    assertBadRecord(
        () ->
            republish(
                topics.serde(Trip.class),
                in,
                t -> new Trip(new Note("a", UnknownFields.none()), t.unknown())),
        "Trip.mine",
        "shop.Note");
  }

  @Test
  void secondServiceKeepsWhatTheFirstAdded() {
    @SchemaName("shop.Order")
    record Priced(@Default("0") int price, UnknownFields unknown) {}
    byte[] checked =
        republish(
            topics.serde(Checked.class),
            topics.message(V2, "{id:'a',coupon:'X'}"),
            o -> new Checked(true, o.id(), o.unknown()));

    byte[] priced = republish(topics.serde(Priced.class), checked, o -> new Priced(5, o.unknown()));

    topics.assertHolds(priced, "{id:'a',coupon:'X',checked:true,price:5}");
    assertThat(
            idOf(
                republish(
                    topics.serde(Checked.class),
                    priced,
                    o -> new Checked(false, "b", o.unknown()))))
        .isEqualTo(idOf(priced));
  }

  private static Schema order(String fields) {
    return schema("record Order { " + fields + " }");
  }
}
