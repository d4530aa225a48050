package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import java.util.List;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroViewTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'float' | FLOAT
          'null' | []?
          ['long','null'] | LONG?
          ['null','int','bytes'] | [INT, BYTES]?
          {'type':'map','values':{'type':'array','items':'boolean'}} | map<STRING, list<BOOLEAN>>
          {'type':'int','logicalType':'date'} | LOCAL_DATE in Days as INT
          {'type':'int','logicalType':'time-millis'} | LOCAL_TIME in Millis as INT
          {'type':'long','logicalType':'timestamp-micros'} | INSTANT in Micros as LONG
          {'type':'long','logicalType':'local-timestamp-nanos'} | LOCAL_DATE_TIME in Nanos as LONG
          {'type':'string','logicalType':'timestamp-millis'} | STRING
          {'type':'string','logicalType':'uuid'} | UUID as STRING
          {'type':'bytes','logicalType':'big-decimal'} | BIG_DECIMAL as BYTES
          {'type':'fixed','name':'F','size':8,'logicalType':'decimal','precision':9,'scale':2} | BIG_DECIMAL(9,2) as 8 bytes
          {'type':'long','connect.name':'io.debezium.time.MicroTimestamp'} | LOCAL_DATE_TIME in Micros as LONG
          {'type':'string','connect.name':'io.debezium.time.ZonedTimestamp'} | OFFSET_DATE_TIME as STRING
          {'type':'int','connect.type':'int16'} | SHORT as INT
          """)
  void typesMeanWhatAvrosConversionsMake(String quoted, String expected) {
    Schema schema = new Schema.Parser().parse(quoted.replace('\'', '"'));

    TypeView type = Views.of("AVRO", schema.toString()).root();

    assertThat(Views.show(type)).isEqualTo(expected);
    assertThat(type.allowsNull()).isEqualTo(schema.isNullable());
    if (schema.getLogicalType() != null) {
      var model = new GenericData();
      model.addLogicalTypeConversion(new Conversions.DecimalConversion());
      model.addLogicalTypeConversion(new Conversions.BigDecimalConversion());
      model.addLogicalTypeConversion(new Conversions.UUIDConversion());
      model.addLogicalTypeConversion(new TimeConversions.DateConversion());
      model.addLogicalTypeConversion(new TimeConversions.TimeMillisConversion());
      model.addLogicalTypeConversion(new TimeConversions.TimestampMicrosConversion());
      model.addLogicalTypeConversion(new TimeConversions.LocalTimestampNanosConversion());
      assertThat(((ScalarView) type).kind().valueClass())
          .isEqualTo(model.getConversionFor(schema.getLogicalType()).getConvertedType());
    }
  }

  @Test
  void declarationsAreAsAvroBuiltThem() {
    Schema state =
        SchemaBuilder.enumeration("other.State")
            .doc("How far.")
            .defaultSymbol("NEW")
            .symbols("NEW", "PAID");
    Schema schema =
        SchemaBuilder.record("shop.Order")
            .aliases("shop.Purchase")
            .doc("One order.")
            .fields()
            .name("id")
            .aliases("key")
            .doc("Unique.")
            .type()
            .stringType()
            .noDefault()
            .name("state")
            .type(state)
            .withDefault("PAID")
            .optionalInt("count")
            .endRecord();

    SchemaView view = Views.of("AVRO", schema.toString());

    StructView order = Views.struct(view, "shop.Order");
    assertThat(view.root()).isSameAs(order);
    assertThat(Views.names(view.declared())).containsExactly("shop.Order", "other.State");
    assertThat(order.declaration().aliases()).containsExactly("shop.Purchase");
    assertThat(order.declaration().doc()).isEqualTo("One order.");
    assertThat(order.fields())
        .map(
            FieldView::aliases,
            FieldView::doc,
            FieldView::required,
            FieldView::nullable,
            FieldView::defaultJson)
        .containsExactly(
            tuple(List.of("key"), "Unique.", true, false, null),
            tuple(List.of(), null, false, false, "\"PAID\""),
            tuple(List.of(), null, false, true, "null"));
    assertThat(((EnumView) view.find("other.State")).defaultSymbol()).isEqualTo("NEW");
  }
}
