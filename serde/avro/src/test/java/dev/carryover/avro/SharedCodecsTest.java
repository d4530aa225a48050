package dev.carryover.avro;

import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Equal schemas share their compiled classes, and schemas that only look equal do not. */
class SharedCodecsTest {
  private static final Schema ORDER =
      schema("record Order { string id; array<Item> items; } record Item { int n; }");
  private static final String VALUE = "{id:'a',items:[{n:1}]}";

  @SchemaName("shop.Order")
  record Stamped(String id, @Nullable String stamp, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  @TempDir Path compiled;

  @Test
  void schemaThatIsParsedAnewForEachRecordIsCompiledOnce() {
    Serde<Object> serde = topics.serde(Object.class);

    assertOnlyFirstCompiles(
        () ->
            topics.assertHolds(
                write(serde, Fixture.datum(Fixture.json(ORDER.toString()), VALUE)), VALUE));
  }

  @Test
  void serdesShareTheirReadersAndWriters() {
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    byte[] in = topics.message(ORDER, VALUE);
    List<Serde<?>> open = new ArrayList<>();

    assertOnlyFirstCompiles(
        () -> {
          Serde<Stamped> own = topics.serde(Stamped.class);
          Serde<GenericRecord> generic = topics.generic(schema("record Order { string id; }"));
          open.addAll(List.of(own, generic));
          topics.assertHolds(
              republish(own, in, o -> new Stamped("a", "s", o.unknown())),
              "{id:'a',items:[{n:1}],stamp:'s'}");
          assertThat(republish(generic, in)).isEqualTo(in);
        });
    open.forEach(Serde::close);
  }

  @Test
  void schemasThatAvroCallsEqualKeepTheirOwnDocs() {
    Serde<Object> serde = topics.serde(Object.class);

    for (String doc : List.of("one", "two")) {
      Schema schema = Fixture.json("{type:'record',name:'R',doc:'" + doc + "',fields:[]}");
      assertThat(topics.schemaOf(write(serde, new GenericData.Record(schema))).getDoc())
          .isEqualTo(doc);
    }
  }

  @Test
  void changingOneSchemaLeavesItsFormerEqualsAlone() {
    String text = "{type:'record',name:'Changed',fields:[]}";
    Schema first = Fixture.json(text);
    write(topics.serde(Object.class), new GenericData.Record(first));
    first.addProp("added", "later");

    assertThat(
            topics.schemaOf(
                write(topics.serde(Object.class), new GenericData.Record(Fixture.json(text)))))
        .isEqualTo(Fixture.json(text));
  }

  private void assertOnlyFirstCompiles(Runnable work) {
    work.run();
    System.setProperty("carryover.dump.classes", compiled.toString());
    try {
      IntStream.range(0, 5).forEach(i -> work.run());
      assertThat(compiled).isEmptyDirectory();
      Schema other =
          Fixture.json("{type:'record',name:'R',doc:'" + UUID.randomUUID() + "',fields:[]}");
      write(new Fixture().serde(Object.class), new GenericData.Record(other));
      assertThat(compiled).isNotEmptyDirectory();
    } finally {
      System.clearProperty("carryover.dump.classes");
    }
  }
}
