package dev.carryover.fuzz;

import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

final class AvroLibrary implements Library {
  private static final String TEXT =
      """
      {"type":"record","name":"Order","namespace":"shop","fields":[
      {"name":"id","type":"string"},
      {"name":"ratio","type":"float","default":0},
      {"name":"qty","type":"long"},
      {"name":"status","type":{"type":"enum","name":"Status","symbols":["OTHER","NEW","LOST"]}},
      {"name":"items","type":{"type":"array","items":{"type":"record","name":"Item","fields":[
        {"name":"sku","type":"string"},{"name":"note","type":["null","string"],"default":null},
        {"name":"count","type":"int"}]}}},
      {"name":"samples","type":{"type":"array","items":"double"},"default":[]},
      {"name":"next","type":["null","Order"],"default":null},
      {"name":"gifts","type":{"type":"map","values":"Item"}},
      {"name":"extras","default":[],"type":{"type":"array","items":["null","boolean",
        {"type":"long","logicalType":"timestamp-micros"},{"type":"int","logicalType":"time-millis"},
        {"type":"string","logicalType":"uuid"},{"type":"fixed","name":"Pin","size":2},
        {"type":"bytes","logicalType":"decimal","precision":9,"scale":2},
        {"type":"array","items":"int"},{"type":"map","values":"long"},"Item"]}}]}
      """;
  private static final String SMALL =
      """
      {"id":"","ratio":0,"qty":0,"status":"NEW","items":[],"samples":[],"next":null,"gifts":{},
       "extras":[]}""";
  private static final String LARGE =
      """
      {"id":"é1","ratio":1.5,"qty":300,"status":"LOST","samples":[1.5,2],"next":{"shop.Order":%s},
       "items":[{"sku":"tea","note":{"string":"x"},"count":1},{"sku":"mug","note":null,"count":-2}],
       "gifts":{"a":{"sku":"pot","note":{"string":"y"},"count":3},
                "b":{"sku":"cup","note":null,"count":4}},
       "extras":[null,{"boolean":true},{"long":1},{"int":2},{"shop.Pin":"ab"},{"bytes":"a"},
         {"string":"00000000-0000-0000-0000-000000000001"},{"array":[1,200]},{"map":{"k":1}}]}"""
          .formatted(SMALL);

  private final Schema schema = new Schema.Parser().parse(TEXT);
  // The fast reader sizes collections by the counts that it is given.
  private final GenericDatumReader<Object> reader =
      new GenericDatumReader<>(schema, schema, new GenericData().setFastReaderEnabled(false));

  @Override
  public String format() {
    return "avro";
  }

  @Override
  public SchemaText schema() {
    return new SchemaText("AVRO", TEXT);
  }

  @Override
  public List<String> otherSchemas() {
    return List.of(
        "\"string\"",
        """
        {"type":"array","items":{"type":"record","name":"E","fields":[{"name":"n","type":"null"},
        {"name":"f","type":{"type":"fixed","name":"F","size":0},"default":""}]}}""",
        TEXT.replace("ratio", "unit-price").replace("LOST", "9 é").replace("shop", "a-b.public"),
        """
        ["null",{"type":"record","name":"a.B","aliases":["Order"],"doc":"*/ \\" }","fields":[
        {"name":"id","aliases":["x"],"order":"ignore","default":"a",
         "type":{"type":"string","avro.java.string":"String","java-class":"java.io.File"}},
        {"name":"b","type":{"type":"bytes","logicalType":"big-decimal"}},
        {"name":"e","type":{"type":"enum","name":"E","symbols":["A"],"default":"A"}},
        {"name":"d","type":{"type":"fixed","name":"D","size":12,"logicalType":"duration"}}]}]""");
  }

  @Override
  public List<byte[]> bodies() throws IOException {
    List<byte[]> bodies = new ArrayList<>();
    for (String json : List.of(SMALL, LARGE)) {
      Object order = reader.read(null, DecoderFactory.get().jsonDecoder(schema, json));
      for (boolean blocks : new boolean[] {false, true}) {
        var bytes = new ByteArrayOutputStream();
        Encoder out =
            blocks
                ? EncoderFactory.get().blockingBinaryEncoder(bytes, null)
                : EncoderFactory.get().binaryEncoder(bytes, null);
        new GenericDatumWriter<>(schema).write(order, out);
        out.flush();
        bodies.add(bytes.toByteArray());
      }
    }
    return bodies;
  }

  @Override
  public Object decode(byte[] body) throws IOException {
    return reader.read(null, DecoderFactory.get().binaryDecoder(body, null));
  }
}
