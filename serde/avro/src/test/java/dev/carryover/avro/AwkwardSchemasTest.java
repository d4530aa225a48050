package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.avro.merge.AvroSchemas;
import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schemas that registries take, though Avro's own parser or reader would stumble on them. */
class AwkwardSchemasTest {
  @SchemaName("Order")
  record Stamped(String id, @Default("none") String stamp, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  private static Schema order(String fields) {
    return Fixture.json("{type:'record',name:'Order',fields:[" + fields + "]}");
  }

  @Test
  void serviceAddsAFieldBesideIllegalNames() {
    Schema writer =
        order(
            "{name:'id',type:'string'},{name:'unit-price',type:{type:'enum',name:'a-b.9',symbols:['x y']}}");

    byte[] out =
        republish(
            topics.serde(Stamped.class),
            topics.message(writer, "{id:'a','unit-price':'x y'}"),
            order -> new Stamped(order.id(), "seen", order.unknown()));

    topics.assertHolds(out, "{id:'a','unit-price':'x y',stamp:'seen'}");
    assertThat(topics.registry.warnings("in-value", new SchemaText("AVRO", writer.toString())))
        .satisfiesExactly(
            first -> assertThat(first).contains("ILLEGAL_NAME", "\"unit-price\""),
            second -> assertThat(second).contains("ILLEGAL_NAME", "\"a-b\", \"9\", \"x y\""));
  }

  @Test
  void aliasThatIsAnotherFieldsNameIsCompatibleWithItself() {
    String fields = "{name:'a',type:'int',aliases:['b']},{name:'b',type:'int'}";
    topics.register("s", order(fields));

    assertThat(
            topics.registry.incompatibilities(
                "s",
                new SchemaText(
                    "AVRO", order(fields.replace("'int'}", "'int',doc:'d'}")).toString())))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "'string',default:'é' | 'bytes' | 'bytes',default:'Ã©'",
        "{type:'array',items:'string'},default:['é'] | {type:'array',items:'bytes'} | {type:'array',items:'bytes'},default:['Ã©']",
        "'double',default:'NaN' | ['double','string'] | ['double','string']",
        "{type:'long',logicalType:'timestamp-millis'},default:2 | {type:'long',logicalType:'timestamp-micros'} | {type:'long',logicalType:'timestamp-micros'},default:2000"
      })
  void widenedFieldsDefaultKeepsItsMeaningOrGoes(String first, String second, String merged) {
    Function<String, Schema> with = type -> order("{name:'a',type:" + type + "}");

    assertThat(AvroSchemas.merge(List.of(with.apply(first), with.apply(second))))
        .hasToString(with.apply(merged).toString());
  }

  @Test
  void defaultThatStandsForEndlessValuesIsNotValid() {
    String doubling = "{type:'record',name:'T0',fields:[]}";
    for (int i = 1; i < 60; i++) {
      doubling =
          "{type:'record',name:'T%d',fields:[{name:'a',type:%s,default:{}},{name:'b',type:'T%d',default:{}}]}"
              .formatted(i, doubling, i - 1);
    }
    byte[] in = topics.message(order(""), "{}");

    for (String type :
        List.of(
            doubling + ",default:{}",
            "'Order',default:{}",
            "{type:'fixed',name:'F',size:2000000000},default:''")) {
      assertBadRecord(
          () -> read(topics.generic(order("{name:'x',type:" + type + "}")), in),
          "no valid default");
    }
  }

  @Test
  void symbolThatIsNoTextIsRefused() {
    assertRefused(
        () ->
            topics.registry.register(
                "s", new SchemaText("AVRO", "{\"type\":\"enum\",\"name\":\"E\",\"symbols\":[1]}")),
        "not a text");
  }
}
