package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.StructView;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonViewTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static boolean accepts(String schema, String value) throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(schema)
        .validate(JSON.readTree(value))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {} | any
          false | []
          {'type':'integer'} | BIG_INTEGER
          {'type':'integer','minimum':0,'maximum':4294967295} | LONG
          {'type':['integer','null'],'format':'int32'} | INT?
          {'type':'number'} | BIG_DECIMAL
          {'type':'string','format':'date-time'} | OFFSET_DATE_TIME as STRING
          {'type':'string','contentEncoding':'base64'} | BYTES as STRING
          {'type':'integer','title':'org.apache.kafka.connect.data.Timestamp','connect.type':'int64'} | INSTANT in Millis as LONG
          {'type':'array'} | list<any>
          {'type':'array','uniqueItems':true,'items':{'type':'boolean'}} | set<BOOLEAN>
          {'type':'object','additionalProperties':{'type':['null','string']}} | map<STRING, STRING?>
          {'title':'State','enum':['NEW',null]} | State?
          {'anyOf':[{'type':'null'},{'$ref':'#/definitions/Line'}]} | Line?
          {'oneOf':[{'type':'string'},{'type':'boolean'}]} | [STRING, BOOLEAN]
          {'allOf':[{'type':['string','null']},{'type':'string'}]} | STRING
          {'type':'string','anyOf':[{'minLength':3},{'maxLength':1}]} | STRING
          {'title':'Base','type':'object','oneOf':[{'$ref':'#/definitions/Line'}]} | [Line] with Base
          """)
  void aPropertyAllowsNullWhereTheValidatorDoes(String property, String expected)
      throws IOException {
    String schema =
        "{'properties':{'a':%s},'definitions':{'Line':{'type':'object'}}}"
            .formatted(property)
            .replace('\'', '"');

    TypeView type = ((StructView) Views.of("JSON", schema).root()).fields().get(0).type();

    assertThat(Views.show(type)).isEqualTo(expected);
    assertThat(type.allowsNull()).isEqualTo(accepts(schema, "{\"a\":null}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'properties':{'a':{}}}",
        "{'properties':{'a':{}},'required':['a'],'additionalProperties':false}",
        "{'allOf':[{'required':['a']},{'properties':{'a':{}}}]}",
        "{'properties':{'a':{}},'additionalProperties':{'type':'integer'}}",
        "{'$ref':'#/definitions/A','definitions':{'A':{'properties':{'a':{}},'additionalProperties':false}}}"
      })
  void anObjectIsOpenAndRequiresWhatTheValidatorSays(String quoted) throws IOException {
    String schema = quoted.replace('\'', '"');

    StructView object = (StructView) Views.of("JSON", schema).root();

    assertThat(object.others() != null).isEqualTo(accepts(schema, "{\"a\":1,\"b\":2}"));
    assertThat(object.fields()).map(FieldView::required).containsExactly(!accepts(schema, "{}"));
  }

  @Test
  void definitionsAreDeclaredWhetherOrNotTheyAreUsed() {
    SchemaView view =
        Views.of(
            "JSON",
            """
            {"title": "Order", "properties": {"n": {"type": "integer", "default": 1, "description": "How many."}},
             "$defs": {"Spare": {"type": "object", "description": "Not used."}}}""");

    assertThat(Views.names(view.declared())).containsExactly("Order", "Spare");
    assertThat(view.find("Spare").declaration().doc()).isEqualTo("Not used.");
    assertThat(Views.struct(view, "Order").fields())
        .map(FieldView::doc, FieldView::defaultJson, FieldView::nullable)
        .containsExactly(tuple("How many.", "1", false));
  }
}
