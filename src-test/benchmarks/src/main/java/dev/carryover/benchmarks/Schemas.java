package dev.carryover.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;

/** The schemas of the corners. The first field of each is a string. */
final class Schemas {
  private static final List<Schema.Type> PRIMITIVES =
      List.of(
          Schema.Type.STRING,
          Schema.Type.LONG,
          Schema.Type.INT,
          Schema.Type.DOUBLE,
          Schema.Type.BOOLEAN,
          Schema.Type.BYTES,
          Schema.Type.FLOAT);

  private Schemas() {}

  static Schema parse(String text) {
    return new Schema.Parser().parse(text);
  }

  static Schema tree(boolean older) {
    return parse(
        """
        {"type": "record", "name": "Node", "fields": [
          {"name": "name", "type": "string"}, %s
          {"name": "weight", "type": "long"},
          {"name": "children", "type": {"type": "array", "items": "Node"}}]}"""
            .formatted(older ? "" : "{\"name\": \"note\", \"type\": [\"null\", \"string\"]},"));
  }

  static Schema payment(boolean older) {
    return parse(
        """
        {"type": "record", "name": "Payment", "fields": [
          {"name": "id", "type": "string"},
          {"name": "amount", "type": %1$s},
          {"name": "fee", "type": %1$s},
          {"name": "created", "type": %2$s}, %3$s
          {"name": "settled", "type": %2$s}]}"""
            .formatted(
                "{\"type\": \"bytes\", \"logicalType\": \"decimal\", \"precision\": 12, \"scale\": 2}",
                "{\"type\": \"long\", \"logicalType\": \"timestamp-millis\"}",
                older ? "" : "{\"name\": \"note\", \"type\": \"string\"},"));
  }

  static Schema attachment(int bytes, boolean older) {
    return parse(
        """
        {"type": "record", "name": "Attachment", "fields": [
          {"name": "id", "type": "string"}, %s
          {"name": "content", "type": {"type": "bytes", "%s": %s}}]}"""
            .formatted(
                older ? "" : "{\"name\": \"size\", \"type\": \"long\"},", Data.LENGTH, bytes));
  }

  /** The person, with letters of one to four bytes, which Apache Avro too makes strings of. */
  static Schema worldlyPerson() {
    String text =
        "{\"type\": \"string\", \"avro.java.string\": \"String\", \"%s\": \"aeéñßжя中文字😀\"}"
            .formatted(Data.ALPHABET);
    return parse(Workload.PERSON.writer().toString().replace("\"string\"", text));
  }

  static Schema order(int items) {
    Schema order = parse(Workload.ORDER.writer().toString());
    order.getField("items").schema().addProp(Data.LENGTH, items);
    return order;
  }

  /** The order, with one more field in each item. */
  static Schema orderWithSerials() {
    String last = "{\"name\":\"taxRate\",\"type\":\"double\",\"default\":0.0}";
    Schema order =
        parse(
            Workload.ORDER
                .writer()
                .toString()
                .replace(last, last + ",{\"name\":\"serial\",\"type\":\"long\",\"default\":0}"));
    Task.check(order.equals(Workload.ORDER.writer()), false);
    return order;
  }

  /** Versions of the order, each with one field more than the last. */
  static List<Schema> orderVersions(int count) {
    List<Schema> versions = new ArrayList<>(List.of(Workload.ORDER.writer()));
    for (int i = 1; i < count; i++) {
      Schema last = versions.get(i - 1);
      List<Field> fields = new ArrayList<>();
      last.getFields().forEach(field -> fields.add(new Field(field, field.schema())));
      fields.add(optional("since" + i, i));
      versions.add(Schema.createRecord(last.getName(), null, last.getNamespace(), false, fields));
    }
    return versions;
  }

  /** Nullable fields of every primitive type. The older version lacks one in ten. */
  static Schema flat(int fields, boolean older) {
    List<Field> all = new ArrayList<>(List.of(id()));
    for (int i = 1; i < fields; i++) {
      if (!older || i % 10 != 9) {
        all.add(optional("attr" + i, i));
      }
    }
    return Schema.createRecord("Flat", null, null, false, all);
  }

  static List<Schema> random(int count) {
    Random random = new Random(1);
    return IntStream.range(0, count).mapToObj(i -> record("Type" + i, random, 0)).toList();
  }

  /** A record of that many fields, of which the string {@code id} may be any. */
  static Schema random(Random random, int count) {
    List<Field> fields = fields("Pair", count - 1, random, 0);
    Collections.swap(fields, 0, random.nextInt(count));
    return Schema.createRecord("Pair", null, null, false, fields);
  }

  private static Schema record(String name, Random random, int depth) {
    int count = 2 + random.nextInt(depth == 0 ? 12 : 4);
    return Schema.createRecord(name, null, null, false, fields(name, count, random, depth));
  }

  private static List<Field> fields(String name, int besidesId, Random random, int depth) {
    List<Field> fields = new ArrayList<>(List.of(id()));
    for (int i = besidesId; i > 0; i--) {
      Schema type = type(name + "_" + i, random, depth + 1);
      fields.add(new Field("field" + i, random.nextInt(3) == 0 ? nullable(type) : type));
    }
    return fields;
  }

  private static Schema type(String name, Random random, int depth) {
    return switch (random.nextInt(depth > 2 ? 8 : 12)) {
      case 6 -> Schema.createEnum(name, null, null, List.of("A", "B", "C"));
      case 7 -> Schema.createFixed(name, null, null, 1 + random.nextInt(16));
      case 8 -> {
        Schema list = Schema.createArray(type(name, random, depth + 1));
        list.addProp(Data.LENGTH, 1 + random.nextInt(8));
        yield list;
      }
      case 9 -> Schema.createMap(type(name, random, depth + 1));
      case 10, 11 -> record(name, random, depth);
      default -> Schema.create(PRIMITIVES.get(random.nextInt(PRIMITIVES.size())));
    };
  }

  /**
   * The schema with the fields of each record shuffled, and about one in three left out or none.
   */
  static Schema reader(Schema type, Random random, boolean drops) {
    return switch (type.getType()) {
      case RECORD -> {
        List<Field> fields = new ArrayList<>();
        for (Field field : type.getFields()) {
          if (!drops || field.name().equals("id") || random.nextInt(3) > 0) {
            fields.add(new Field(field, reader(field.schema(), random, drops)));
          }
        }
        Collections.shuffle(fields, random);
        yield Schema.createRecord(type.getName(), null, null, false, fields);
      }
      case ARRAY -> Schema.createArray(reader(type.getElementType(), random, drops));
      case MAP -> Schema.createMap(reader(type.getValueType(), random, drops));
      case UNION -> nullable(reader(type.getTypes().get(1), random, drops));
      default -> type;
    };
  }

  /** Small, with little in it that can be left undecoded. */
  static Schema tagged() {
    return parse(
        """
        {"type": "record", "name": "Tagged", "fields": [
          {"name": "id", "type": "string"},
          {"name": "states", "type": {"type": "array", "items":
            {"type": "enum", "name": "State", "symbols": ["A", "B", "C"]}}},
          {"name": "part", "type": {"type": "record", "name": "Part", "fields": [
            {"name": "name", "type": "string"},
            {"name": "state", "type": "State"},
            {"name": "content", "type": "bytes"}]}},
          {"name": "count", "type": "long"}]}""");
  }

  private static Field id() {
    return new Field("id", Schema.create(Schema.Type.STRING));
  }

  private static Field optional(String name, int turn) {
    Schema type = Schema.create(PRIMITIVES.get(turn % PRIMITIVES.size()));
    return new Field(name, nullable(type), null, JsonProperties.NULL_VALUE);
  }

  private static Schema nullable(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }
}
