package dev.carryover.avro.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;

/** A random writer's schema, and a reader's that can read it. Each record has a string "tag". */
final class RandomSchemas {
  private static final List<Schema.Type> PRIMITIVES =
      List.of(
          Schema.Type.BOOLEAN,
          Schema.Type.INT,
          Schema.Type.LONG,
          Schema.Type.FLOAT,
          Schema.Type.DOUBLE,
          Schema.Type.STRING,
          Schema.Type.BYTES);

  private final Random random;
  private final List<Schema> finished = new ArrayList<>();
  private final List<Schema> unfinished = new ArrayList<>();
  private final Map<String, Schema> evolved = new HashMap<>();
  private final boolean readerAdds;
  private int names;

  final Schema writer;
  final Schema reader;

  RandomSchemas(Random random) {
    this.random = random;
    this.readerAdds = random.nextBoolean();
    this.writer = new Schema.Parser().parse(record(0).toString());
    this.reader = new Schema.Parser().parse(evolve(writer).toString());
  }

  private Schema record(int depth) {
    Schema record = Schema.createRecord("R" + names++, null, "random", false);
    unfinished.add(record);
    List<Field> fields =
        new ArrayList<>(List.of(new Field("tag", Schema.create(Schema.Type.STRING))));
    for (int i = random.nextInt(depth == 0 ? 14 : 5); i > 0; i--) {
      fields.add(field("f" + names++, type(depth + 1), random.nextBoolean()));
    }
    Collections.shuffle(fields, random);
    record.setFields(fields);
    unfinished.remove(record);
    finished.add(record);
    return record;
  }

  private Schema type(int depth) {
    return switch (random.nextInt(depth > 3 ? 7 : 16)) {
      case 0, 1, 2, 3 -> Schema.create(pick(PRIMITIVES));
      case 4 -> logical();
      case 5 ->
          named(Schema.createEnum("E" + names++, null, "random", List.of("A", "B", "C", "D")));
      case 6 -> named(Schema.createFixed("X" + names++, null, "random", random.nextInt(4)));
      case 7, 8 -> Schema.createArray(type(depth + 1));
      case 9 -> Schema.createMap(type(depth + 1));
      case 10, 11 -> union(depth);
      case 12 -> finished.isEmpty() ? record(depth) : pick(finished);
      case 13 -> Schema.createUnion(Schema.create(Schema.Type.NULL), pick(unfinished));
      default -> record(depth);
    };
  }

  private Schema named(Schema schema) {
    finished.add(schema);
    return schema;
  }

  private Schema logical() {
    return switch (random.nextInt(4)) {
      case 0 -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case 1 -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case 2 -> LogicalTypes.uuid().addToSchema(Schema.create(Schema.Type.STRING));
      default -> LogicalTypes.decimal(20, 3).addToSchema(Schema.create(Schema.Type.BYTES));
    };
  }

  private Schema union(int depth) {
    List<Schema> branches = new ArrayList<>();
    if (random.nextInt(4) > 0) {
      branches.add(Schema.create(Schema.Type.NULL));
    }
    for (int i = random.nextInt(3); i >= 0; i--) {
      Schema branch = type(depth + 1);
      branches.addAll(branch.isUnion() ? branch.getTypes() : List.of(branch));
    }
    return distinct(branches);
  }

  private Schema distinct(List<Schema> branches) {
    Map<String, Schema> byName = new LinkedHashMap<>();
    branches.forEach(branch -> byName.putIfAbsent(branch.getFullName(), branch));
    List<Schema> kept = new ArrayList<>(byName.values());
    Collections.shuffle(kept, random);
    return Schema.createUnion(kept);
  }

  private static Field field(String name, Schema type, boolean withDefault) {
    return new Field(
        name,
        type,
        null,
        withDefault ? defaultOf(type.isUnion() ? type.getTypes().get(0) : type) : null);
  }

  private static Object defaultOf(Schema type) {
    if (type.getLogicalType() != null) {
      return null;
    }
    return switch (type.getType()) {
      case NULL -> JsonProperties.NULL_VALUE;
      case BOOLEAN -> true;
      case INT, LONG -> 7;
      case FLOAT, DOUBLE -> 1.5;
      case STRING, BYTES -> "default";
      case ENUM -> type.getEnumSymbols().get(0);
      case ARRAY -> List.of();
      case MAP -> Map.of();
      default -> null;
    };
  }

  private Schema evolve(Schema type) {
    Schema known = evolved.get(type.getFullName());
    if (known != null) {
      return known;
    }
    return switch (type.getType()) {
      case RECORD -> evolveRecord(type);
      case ENUM -> evolveEnum(type);
      case ARRAY -> Schema.createArray(evolveNested(type.getElementType()));
      case MAP -> Schema.createMap(evolveNested(type.getValueType()));
      case UNION -> {
        // A promoted branch could otherwise take the place of one with a logical type.
        boolean plain =
            type.getTypes().stream().allMatch(branch -> branch.getLogicalType() == null);
        yield distinct(
            type.getTypes().stream()
                .map(b -> plain || !PRIMITIVES.contains(b.getType()) ? evolve(b) : b)
                .toList());
      }
      default -> type.getLogicalType() == null && random.nextInt(3) == 0 ? promote(type) : type;
    };
  }

  private Schema evolveNested(Schema type) {
    Schema next = evolve(type);
    return next.isUnion() || random.nextInt(8) > 0
        ? next
        : distinct(List.of(next, Schema.create(Schema.Type.NULL)));
  }

  private Schema promote(Schema type) {
    List<Schema.Type> wider =
        switch (type.getType()) {
          case INT -> List.of(Schema.Type.LONG, Schema.Type.FLOAT, Schema.Type.DOUBLE);
          case LONG -> List.of(Schema.Type.FLOAT, Schema.Type.DOUBLE);
          case FLOAT -> List.of(Schema.Type.DOUBLE);
          case STRING -> List.of(Schema.Type.BYTES);
          case BYTES -> List.of(Schema.Type.STRING);
          default -> List.of();
        };
    return wider.isEmpty() ? type : Schema.create(pick(wider));
  }

  private Schema evolveEnum(Schema type) {
    List<String> symbols = new ArrayList<>(type.getEnumSymbols());
    symbols.add("NEW");
    Collections.shuffle(symbols, random);
    List<String> kept = symbols.subList(0, 1 + random.nextInt(symbols.size()));
    Schema next = Schema.createEnum(type.getName(), null, "random", kept, pick(kept));
    evolved.put(type.getFullName(), next);
    return next;
  }

  private Schema evolveRecord(Schema type) {
    boolean renamed = random.nextInt(8) == 0;
    Schema next =
        Schema.createRecord(type.getName() + (renamed ? "Renamed" : ""), null, "random", false);
    if (renamed) {
      next.addAlias(type.getName());
    }
    evolved.put(type.getFullName(), next);
    List<Field> fields = new ArrayList<>();
    for (Field field : type.getFields()) {
      if (field.name().equals("tag")) {
        fields.add(new Field("tag", field.schema()));
      } else if (random.nextInt(3) > 0) {
        boolean aliased = random.nextInt(8) == 0;
        Field kept =
            new Field(field.name() + (aliased ? "Renamed" : ""), evolveNested(field.schema()));
        if (aliased) {
          kept.addAlias(field.name());
        }
        fields.add(kept);
      }
    }
    if (readerAdds && random.nextBoolean()) {
      Schema added = Schema.create(pick(PRIMITIVES));
      fields.add(field("added", random.nextBoolean() ? added : Schema.createArray(added), true));
    }
    Collections.shuffle(fields, random);
    next.setFields(fields);
    return next;
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
