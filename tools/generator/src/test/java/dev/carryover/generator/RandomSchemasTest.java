package dev.carryover.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverDeserializer;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types from an older random schema, and records of that one and of a newer one. */
class RandomSchemasTest {
  private static final int SEEDS = Integer.getInteger("seeds", 5);
  private static final int RECORDS = 5;

  @ParameterizedTest
  @ValueSource(strings = {"avro", "protobuf", "json", "thrift-compact"})
  void typesCompileHoldEveryFieldAndCarryNewerOnes(String format, @TempDir Path folder)
      throws Exception {
    try (var shop = new Workshop(folder)) {
      List<Sources> generated = new ArrayList<>();
      for (int seed = 0; seed < SEEDS; seed++) {
        generated.add(shop.generate(schema(format, seed, false).text(), "seed" + seed, "Root"));
      }
      shop.compile();

      int complete = 0;
      for (int seed = 0; seed < SEEDS; seed++) {
        String root = "seed" + seed + ".Root";
        RandomSchema<?> older = schema(format, seed, false);
        try {
          carries(shop, root, schema(format, seed, true), format);
          if (generated.get(seed).notes().stream().noneMatch(note -> note.contains("carrie"))) {
            holdsAndWrites(shop, root, older, format);
            complete++;
          }
        } catch (RuntimeException | AssertionError e) {
          throw new AssertionError("Seed %d: %s%n%s".formatted(seed, e, older.text().text()), e);
        }
      }
      assertThat(complete).isGreaterThan(SEEDS / 2);
    }
  }

  private static void carries(Workshop shop, String root, RandomSchema<?> newer, String format)
      throws Exception {
    CarryoverSerde<Object> serde =
        shop.serde(CarryoverSerde::of, root, Map.of("carryover.format", format));
    int id = shop.register(newer.text()).id();
    for (int i = 0; i < RECORDS; i++) {
      Workshop.republish(serde, Workshop.frame(id, newer.body()));
    }
  }

  /** These values keep no bytes, so each member is encoded anew. */
  private static void holdsAndWrites(
      Workshop shop, String root, RandomSchema<?> older, String format) throws Exception {
    SchemaVersion version = shop.register(older.text());
    // Reading a key fails if the record has anything that the type lacks.
    CarryoverDeserializer<Object> strict = shop.keyReader(root, format);
    CarryoverSerde<Object> derived =
        shop.serde(CarryoverSerde::of, root, Map.of("carryover.format", format));
    CarryoverSerde<Object> pinned =
        shop.serde(
            CarryoverSerde::of,
            root,
            Map.of(
                "carryover.format",
                format,
                "use.latest.version",
                true,
                "auto.register.schemas",
                false));
    for (int i = 0; i < RECORDS; i++) {
      byte[] record = Workshop.frame(version.id(), older.body());
      Object value = strict.deserialize("in", record);

      byte[] underOwn = derived.serializer().serialize(root, value);
      byte[] underSource = pinned.serializer().serialize(Workshop.topicOf(version), value);

      assertThat(strict.deserialize("in", underOwn)).isEqualTo(value);
      assertThat(strict.deserialize("in", underSource)).isEqualTo(value);
      assertThat(shop.schemaOf(underSource)).isEqualTo(version.schema());
      if (format.equals("avro")) {
        assertThat(underSource).isEqualTo(record);
      }
    }
  }

  private static RandomSchema<?> schema(String format, int seed, boolean newer) {
    return switch (format) {
      case "avro" -> new RandomAvro(seed, newer);
      case "protobuf" -> new RandomProtobuf(seed, newer);
      case "json" -> new RandomJson(seed, newer);
      default -> new RandomThrift(seed, newer);
    };
  }
}
