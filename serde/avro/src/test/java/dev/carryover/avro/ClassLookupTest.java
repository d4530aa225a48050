package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.registry.Compatibility;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import shop.generated.public$.Paid;
import shop.generated.public$.Pin;
import shop.generated.public$.Refused;
import shop.generated.public$.State;
import shop.generated.public$.record$;

/** A schema's name leads to whichever class Apache Avro would find. */
class ClassLookupTest {
  private static final String FIELDS =
      "fields:[{name:'id',type:'string'},{name:'extra',type:'int'}]";
  private static final String PAID = named("record", "Paid", FIELDS);
  private static final String STATE = named("enum", "State", "symbols:['OTHER','new','LOST']");

  /** A class within another has that one's name as its namespace. */
  public static class Inner extends SpecificRecordBase {
    private static final Schema SCHEMA =
        Fixture.json(
            "{type:'record',name:'dev.carryover.avro.ClassLookupTest.Inner',fields:[{name:'id',type:'string'}]}");
    private Object id;

    @Override
    public Schema getSchema() {
      return SCHEMA;
    }

    @Override
    public Object get(int field) {
      return id;
    }

    @Override
    public void put(int field, Object value) {
      id = value;
    }
  }

  private final Fixture topics = new Fixture();
  private final Serde<Object> specific = topics.serde(Object.class, "specific.avro.reader", true);

  private static String named(String kind, String name, String rest) {
    return "{type:'%s',name:'shop.generated.public.%s',%s}".formatted(kind, name, rest);
  }

  private byte[] message(String schema, String json) {
    return topics.message(Fixture.json(schema), json);
  }

  @Test
  void everyNamedTypeIsFoundUnderItsMangledName() {
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    Map<Class<?>, byte[]> messages =
        Map.of(
            Paid.class, message(PAID, "{id:'a',extra:1}"),
            record$.class, message(named("record", "record", FIELDS), "{id:'a',extra:1}"),
            Refused.class, message(named("error", "Refused", FIELDS), "{id:'a',extra:1}"),
            State.class, topics.message(State.getClassSchema(), "'new'"),
            Pin.class, topics.message(Pin.getClassSchema(), "'x'"));
    for (Serde<Object> serde :
        List.of(
            specific,
            topics.serde(Object.class, "carryover.types", "shop.generated.public"),
            topics.serde(Object.class, "carryover.types", "shop.generated.public$"),
            topics.serde(
                Object.class,
                "carryover.types",
                "shop.generated.Item",
                "specific.avro.reader",
                true))) {
      messages.forEach(
          (type, in) -> {
            assertThat(read(serde, in)).isInstanceOf(type);
            assertThat(republish(serde, in)).isEqualTo(in);
          });
    }
  }

  @Test
  void enhancedBuilderKeepsUnknownFieldsOfMangledClasses() {
    Serde<Paid> serde = new SpecificAvroSerde<>();
    serde.configure(topics.config(), false);
    String inner = named("record", "record", FIELDS);
    byte[] in =
        message(
            named(
                "record",
                "Paid",
                "fields:[{name:'id',type:'string'},{name:'inner',type:" + inner + "}]"),
            "{id:'a',inner:{id:'i',extra:1}}");

    Paid changed = Paid.newBuilder(read(serde, in)).setId("b").build();

    assertThat(
            topics.oracle(write(serde, changed), topics.schemaOf(write(serde, changed))).toString())
        .contains("\"id\": \"b\"", "\"extra\": 1");
  }

  @Test
  void nestedClassIsFound() {
    Serde<Object> serde = topics.dropping(Object.class, "specific.avro.reader", true);

    assertThat(read(serde, topics.message(Inner.SCHEMA, "{id:'a'}"))).isInstanceOf(Inner.class);
  }

  @Test
  void listsAndMapsHoldGeneratedClassesThatKeepTheirFields() {
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    byte[] list = message("{type:'array',items:['null'," + PAID + "]}", "[{id:'a',extra:7},null]");
    byte[] map = message("{type:'map',values:" + PAID + "}", "{k:{id:'a',extra:7}}");
    Serde<Carried<Object>> wrapping = topics.wrapping(Object.class, "specific.avro.reader", true);

    assertThat(((List<?>) read(specific, list)).get(0)).isInstanceOf(Paid.class);
    assertThat(((Map<?, ?>) read(specific, map)).get("k")).isInstanceOf(Paid.class);
    for (byte[] in : List.of(list, map)) {
      byte[] out = republish(specific, in);
      assertThat(topics.oracle(out, topics.schemaOf(out)).toString()).contains("\"extra\": 7");
      assertThat(republish(wrapping, in)).isEqualTo(in);
    }
  }

  @Test
  void branchWithoutAClassIsGenericAndSparesTheOthers() {
    Schema events =
        Fixture.json(
            "[" + PAID + ",{type:'record',name:'other.Paid'," + FIELDS + "}," + STATE + "]");

    assertThat(read(specific, topics.raw(events, "00 0261 02"))).isInstanceOf(Paid.class);
    assertThat(read(specific, topics.raw(events, "02 0261 02")))
        .isInstanceOf(GenericData.Record.class);
    assertThat(read(specific, topics.raw(events, "04 02"))).isEqualTo(State.new$);
  }

  @Test
  void unknownSymbolOfATopLevelEnumIsNeverLostSilently() {
    byte[] in = message(STATE, "'LOST'");

    assertBadRecord(() -> read(specific, in), "LOST", "wrapping");
    assertThat(republish(topics.wrapping(Object.class, "specific.avro.reader", true), in))
        .isEqualTo(in);
    assertThat(read(topics.dropping(Object.class, "specific.avro.reader", true), in))
        .isEqualTo(State.OTHER);
  }

  @Test
  @SuppressWarnings("CollectionUndefinedEquality") // These maps define it.
  void mapOfAGeneratedClassAnswersToStringsAlsoInCopies() {
    byte[] in =
        message(
            named(
                "record",
                "Paid",
                "fields:[{name:'id',type:'string'},{name:'counts',type:{type:'map',values:'int'}}]"),
            "{id:'a',counts:{k:1}}");
    Carried<Paid> paid = read(topics.wrapping(Paid.class), in);

    assertThat(paid.value().getCounts().get("k")).isOne();
    assertThat(Paid.newBuilder(paid.value()).build().getCounts().get("k")).isOne();
    assertThat(paid.edit(copy -> {}).value().getCounts().get("k")).isOne();
  }
}
