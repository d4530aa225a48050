package dev.carryover.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.jackson.dataformat.MessagePackFactory;

record JsonLibrary(String format, ObjectMapper mapper) implements Library {
  static final JsonLibrary JSON =
      new JsonLibrary(
          "json", new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS));
  static final JsonLibrary MSGPACK =
      new JsonLibrary("msgpack", new ObjectMapper(new MessagePackFactory()));

  private static final String SMALL =
      """
      {"id":"","qty":0,"status":"NEW","items":[],"gifts":{}}""";
  private static final String LARGE =
      """
      {"id":"é\\n\\ud83d\\ude00", "ratio":1.50, "qty":300, "status":"LOST", "next":%s,
       "items":[{"sku":"tea","note":"x","count":1},{"sku":"mug","count":-2}],
       "gifts":{"a":{"sku":"pot","note":null,"count":3000000000},"b":{"sku":"cup","count":4}},
       "extras":[null,true,false,1E+3,-0.5,9007199254740993,[[]],{"k":{}}]}"""
          .formatted(SMALL);

  @Override
  public SchemaText schema() {
    return new SchemaText(
        "JSON",
        """
        {"title":"Order","type":"object","required":["id"],"properties":{
        "id":{"type":"string","maxLength":99},"qty":{"type":"integer","minimum":-5},
        "ratio":{"type":"number","multipleOf":0.5},"status":{"enum":["OTHER","NEW","LOST"]},
        "items":{"type":"array","items":{"$ref":"#/definitions/Item"}},
        "next":{"oneOf":[{"type":"null"},{"$ref":"#"}]},"extras":{"uniqueItems":true},
        "gifts":{"additionalProperties":{"$ref":"#/definitions/Item"}}},
        "definitions":{"Item":{"additionalProperties":false,"properties":{
        "sku":{"pattern":"^[a-z]*$"},"count":{"type":"integer"},"note":{"default":"n"}}}}}
        """);
  }

  @Override
  public List<String> otherSchemas() {
    return List.of(
        """
        {"$schema":"https://json-schema.org/draft/2020-12/schema","$id":"urn:order",
        "$dynamicAnchor":"o","allOf":[{"$ref":"#a"}],"not":{"const":1},"minProperties":1,
        "if":{"required":["x"]},"then":false,"else":true,"propertyNames":{"minLength":1},
        "patternProperties":{"^i":{"type":["string","array"],"format":"date"}},
        "dependentRequired":{"id":["qty"]},"unevaluatedProperties":{"exclusiveMaximum":1e3},
        "$defs":{"a":{"$anchor":"a","anyOf":[true,{"prefixItems":[{"$dynamicRef":"#o"}],
        "contains":{},"maxItems":3}]}}}""",
        """
        {"$schema":"https://json-schema.org/draft-04/schema","id":"a b","title":"x","title":"All",
        "anyOf":[{"$ref":"#/definitions/Order"},{"properties":{"id":{"enum":["gone"]}}}],
        "definitions":{"Order":{"properties":{"qty":{"minimum":0,"exclusiveMinimum":true},
        "ratio":{"$ref":"http://json-schema.org/draft-04/schema#/properties/multipleOf"},
        "id":{"pattern":"^[^]*$"}}},"unused":{"$ref":"#/gone"}}}""");
  }

  @Override
  public List<byte[]> bodies() throws IOException {
    List<byte[]> bodies = new ArrayList<>();
    for (String json : List.of(SMALL, LARGE)) {
      bodies.add(
          format.equals("json")
              ? json.getBytes(UTF_8)
              : mapper.writeValueAsBytes(new ObjectMapper().readTree(json)));
    }
    return bodies;
  }

  @Override
  public Object decode(byte[] body) throws IOException {
    // A reader tells the syntaxes apart by the first byte, and so must its oracle.
    return (body[0] < 0 ? MSGPACK : JSON).mapper.readTree(body);
  }
}
