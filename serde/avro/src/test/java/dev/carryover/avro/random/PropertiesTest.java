package dev.carryover.avro.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.avro.merge.AvroSchemas;
import dev.carryover.avro.schema.AvroRules;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schema pairs and values against Apache Avro. {@code -Dseeds=N} runs more of them. */
class PropertiesTest {
  private static final int VALUES = 6;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 150));
  }

  private static final class Case {
    final Random random;
    final Schema writer;
    final Schema reader;
    final Map<String, Object> config = new HashMap<>();
    final SchemaRegistry registry;
    final int id;

    Case(int seed) {
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      RandomSchemas schemas = new RandomSchemas(random);
      writer = seed % 2 == 0 ? schemas.writer : Awkward.of(schemas.writer, seed);
      reader = seed % 2 == 0 ? schemas.reader : Awkward.of(schemas.reader, seed);
      config.put("schema.registry.url", "mock://" + UUID.randomUUID());
      config.put("carryover.value.schema", reader.toString());
      registry = SchemaRegistry.open(config);
      registry.setCompatibility("out-value", Compatibility.NONE);
      id = registry.register("in-value", new SchemaText("AVRO", writer.toString()));
    }

    List<byte[]> payloads() {
      RandomValues values = new RandomValues(random);
      return IntStream.range(0, VALUES)
          .mapToObj(i -> Oracle.write(id, writer, values.record(writer), i % 3 == 2))
          .toList();
    }

    Serde<GenericRecord> raw() {
      Map<String, Object> raw = new HashMap<>(config);
      raw.put("avro.use.logical.type.converters", false);
      return CarryoverSerde.dropping(GenericRecord.class, raw);
    }

    GenericRecord readBack(byte[] payload) {
      String text = registry.schema(ByteBuffer.wrap(payload).getInt(1)).orElseThrow().text();
      Schema schema = Oracle.parse(text);
      return Oracle.read(payload, schema, schema);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void weReadWhatApacheAvroReads(int seed) {
    Case c = new Case(seed);
    Serde<GenericRecord> serde = c.raw();
    for (byte[] payload : c.payloads()) {
      assertThat(serde.deserializer().deserialize("in", payload))
          .isEqualTo(Oracle.read(payload, c.writer, c.reader));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void weWriteWhatApacheAvroWrites(int seed) {
    Case c = new Case(seed);
    Serde<GenericRecord> serde = CarryoverSerde.of(GenericRecord.class, c.config);
    for (int i = 0; i < VALUES; i++) {
      GenericRecord value = new RandomValues(c.random).record(c.writer);
      assertThat(serde.serializer().serialize("out", value))
          .isEqualTo(Oracle.write(c.id, c.writer, value, false));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void untouchedValuesComeBackByteForByte(int seed) {
    Case c = new Case(seed);
    Serde<GenericRecord> carrying = CarryoverSerde.of(GenericRecord.class, c.config);
    Serde<Carried<GenericRecord>> wrapping = CarryoverSerde.wrapping(GenericRecord.class, c.config);
    for (byte[] payload : c.payloads()) {
      GenericRecord record = carrying.deserializer().deserialize("in", payload);
      assertThat(carrying.serializer().serialize("out", record)).isEqualTo(payload);
      assertThat(record.toString()).contains("tag"); // Printing decodes the writer's fields.
      assertThat(carrying.serializer().serialize("out", record)).isEqualTo(payload);

      Carried<GenericRecord> carried = wrapping.deserializer().deserialize("in", payload);
      assertThat(wrapping.serializer().serialize("out", carried)).isEqualTo(payload);
      assertThat(wrapping.serializer().serialize("out", carried.edit(copy -> {})))
          .isEqualTo(payload);
      // The same content in other objects, as from a builder.
      GenericRecord twin = wrapping.deserializer().deserialize("in", payload).value();
      assertThat(wrapping.serializer().serialize("out", carried.with(twin))).isEqualTo(payload);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void editsKeepAllTheRest(int seed) {
    Case c = new Case(seed);
    Serde<GenericRecord> carrying = CarryoverSerde.of(GenericRecord.class, c.config);
    Serde<Carried<GenericRecord>> wrapping = CarryoverSerde.wrapping(GenericRecord.class, c.config);
    for (byte[] payload : c.payloads()) {
      Edit edit = new Edit(c.random, Oracle.read(payload, c.writer, c.reader));
      GenericRecord expected = Oracle.read(payload, c.writer, c.writer);
      edit.apply(expected);

      GenericRecord record = carrying.deserializer().deserialize("in", payload);
      edit.apply(record);
      Carried<GenericRecord> copied =
          wrapping.deserializer().deserialize("in", payload).edit(edit::apply);
      Carried<GenericRecord> inPlace = wrapping.deserializer().deserialize("in", payload);
      edit.apply(inPlace.value());

      for (byte[] out :
          List.of(
              carrying.serializer().serialize("out", record),
              wrapping.serializer().serialize("out", copied),
              wrapping.serializer().serialize("out", inPlace))) {
        assertThat(Oracle.data(c.readBack(out))).isEqualTo(Oracle.data(expected));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void damagedRecordsAreRefusedOrReadAsApacheAvroDoes(int seed) {
    Case c = new Case(seed);
    Serde<GenericRecord> raw = c.raw();
    Serde<GenericRecord> carrying = CarryoverSerde.of(GenericRecord.class, c.config);
    // Apache Avro trusts a block's stated size when it skips, so blocked input is left out.
    byte[] good = c.payloads().get(0);
    int refused = 0;
    for (int i = 0; i < 40; i++) {
      byte[] damaged = i == 0 ? Arrays.copyOf(good, good.length - 1) : good.clone();
      if (i > 0) {
        damaged[5 + c.random.nextInt(good.length - 5)] = (byte) c.random.nextInt();
      }
      GenericRecord kept;
      try {
        GenericRecord ours = raw.deserializer().deserialize("in", damaged);
        assertThat(Oracle.data(ours))
            .isEqualTo(Oracle.data(Oracle.read(damaged, c.writer, c.reader)));
        kept = carrying.deserializer().deserialize("in", damaged);
      } catch (BadRecordException e) {
        assertThat(e).hasMessageContaining("topic \"in\", schema id " + c.id);
        refused++;
        continue;
      }
      assertThat(carrying.serializer().serialize("out", kept)).isEqualTo(damaged);
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void schemasPrintAsTheyParseAndAreCompatibleWithThemselves(int seed) {
    Case c = new Case(seed);
    AvroRules rules = new AvroRules();
    for (Schema schema :
        List.of(
            c.writer,
            c.reader,
            AvroSchemas.merge(List.of(c.writer, c.reader)),
            AvroSchemas.withReader(c.writer, c.reader))) {
      SchemaRules.Source source = new SchemaRules.Source(schema.toString(), Map.of());
      assertThat(Oracle.parse(source.text())).hasToString(source.text());
      assertThat(rules.canonical(source, false)).isEqualTo(source.text());
      assertThat(Oracle.parse(rules.canonical(source, true)))
          .isEqualTo(Oracle.parse(source.text()));
      assertThat(rules.incompatibilities(source, source)).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void mergeKeepsTheWritersDefaultsAndProperties(int seed) {
    Case c = new Case(seed);
    assertThat(AvroSchemas.merge(List.of(c.writer, c.writer))).hasToString(c.writer.toString());
    Schema merged = Oracle.parse(AvroSchemas.withReader(c.writer, c.reader).toString());
    assertThat(AvroRules.incompatibilities(merged, c.writer)).isEmpty();
    assertThat(merged.getObjectProps()).isEqualTo(c.writer.getObjectProps());
    for (Schema.Field was : c.writer.getFields()) {
      Schema.Field is = merged.getField(was.name());
      assertThat(is.getObjectProps()).isEqualTo(was.getObjectProps());
      // No union can have a default that is not finite.
      boolean isLost =
          was.defaultVal() instanceof Double real
              && !Double.isFinite(real)
              && is.schema().isUnion();
      if (was.hasDefaultValue() && !isLost) {
        GenericData data = new GenericData();
        assertThat(Oracle.data(data.getDefaultValue(is)))
            .isEqualTo(Oracle.data(data.getDefaultValue(was)));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void narrowingLosesOnlyTheFieldThatIsNamed(int seed) {
    Case c = new Case(seed);
    Serde<Carried<GenericRecord>> serde = CarryoverSerde.wrapping(GenericRecord.class, c.config);
    byte[] payload = c.payloads().get(0);
    Carried<GenericRecord> carried = serde.deserializer().deserialize("in", payload);
    GenericRecord before = Oracle.read(payload, c.writer, c.writer);
    for (String name :
        carried.unknown().names().stream().filter(before::hasField).limit(1).toList()) {
      GenericRecord after = c.readBack(serde.serializer().serialize("out", carried.without(name)));
      for (Schema.Field field : c.writer.getFields()) {
        if (!field.name().equals(name)) {
          assertThat(Oracle.data(after.get(field.name())))
              .isEqualTo(Oracle.data(before.get(field.pos())));
        } else if (after.hasField(name)) {
          Object byDefault = new GenericData().getDefaultValue(after.getSchema().getField(name));
          assertThat(Oracle.data(after.get(name))).isEqualTo(Oracle.data(byDefault));
        }
      }
    }
  }
}
