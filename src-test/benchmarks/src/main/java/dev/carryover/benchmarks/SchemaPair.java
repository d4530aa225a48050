package dev.carryover.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.Contest.Service;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;

/** A writer's schema, and a reader's that has its fields in another order and may lack some. */
record SchemaPair(Schema writer, Schema reader, boolean drops) {
  private static final int[] MOST_FIELDS = {5, 14, 60};

  SchemaPair(Schema writer, Random random, boolean drops) {
    this(writer, Schemas.reader(writer, random, drops), drops);
  }

  /** Small, middling and large in turn. Two readers in five know every field. */
  static SchemaPair random(long seed, int index) {
    Random random = new Random(new SplittableRandom(seed * 1000 + index).nextLong());
    int most = MOST_FIELDS[index % MOST_FIELDS.length];
    Schema writer = Schemas.random(random, most - random.nextInt(most * 2 / 3));
    return new SchemaPair(writer, random, index % 5 < 3);
  }

  /** Republishes a {@code GenericRecord} with its {@code id} replaced. */
  Contest contest() {
    return Contest.of(
            writer, topic -> new Service(new Kafka(topic.generic(reader)), renaming(reader)))
        .effect(renaming(writer));
  }

  private static UnaryOperator<Object> renaming(Schema schema) {
    int position = schema.getField("id").pos();
    Utf8 name = new Utf8(Contender.NEW_NAME);
    return record -> {
      ((IndexedRecord) record).put(position, name);
      return record;
    };
  }

  String describe() {
    String shape = describe(writer);
    return "`%s`, with %d of %d fields known%s"
        .formatted(
            shape.length() > 160 ? shape.substring(0, 160) + "…" : shape,
            reader.getFields().size(),
            writer.getFields().size(),
            drops ? "" : " and nothing unknown within");
  }

  private static String describe(Schema type) {
    return switch (type.getType()) {
      case RECORD ->
          type.getFields().stream().map(f -> describe(f.schema())).collect(joining(", ", "{", "}"));
      case ARRAY -> "[" + describe(type.getElementType()) + "]";
      case MAP -> "map<" + describe(type.getValueType()) + ">";
      case UNION -> describe(type.getTypes().get(1)) + "?";
      default -> type.getType().getName();
    };
  }
}
