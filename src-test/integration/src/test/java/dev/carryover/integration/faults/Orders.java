package dev.carryover.integration.faults;

import static dev.carryover.integration.streams.Apache.record;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.integration.streams.Apache;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData.EnumSymbol;
import org.apache.avro.generic.GenericRecord;

/**
 * The input, in batches that each bring a new version of the schema. A record follows from its
 * number, so a million need not be kept.
 *
 * <p>A batch's first half has only the versions before it, and so gets into a transaction whatever
 * the registry does. Its second half starts with the new version in every partition.
 */
final class Orders {
  static final String INPUT = "-orders";
  static final String OUTPUT = "-checked";
  static final String DEAD_LETTERS = "-dead";
  static final int PARTITIONS = 3;

  /** An order's number modulo this is its account, which is therefore in one partition. */
  static final int ACCOUNTS = 10 * PARTITIONS;

  /** It has no factor in common with the count of partitions or of kinds of corruption. */
  private static final int CORRUPT_ONE_IN = 23;

  private record Version(Schema schema, int id) {}

  /** The batch's own version may be used from the number {@code middle} on. */
  private record Batch(int middle, int version) {}

  private final SchemaRegistry registry;
  private final String subject;
  private final List<Version> versions = new ArrayList<>();
  private final NavigableMap<Integer, Batch> batches = new TreeMap<>();
  private int count;

  Orders(SchemaRegistry registry, String subject) {
    this.registry = registry;
    this.subject = subject;
    addVersion();
  }

  int count() {
    return count;
  }

  void addBatch(int size) {
    addVersion();
    batches.put(count, new Batch(count + size / 2, versions.size() - 1));
    count += size;
  }

  /** The schema of an account that knows every version's fields. */
  Schema wholeAccount() {
    return SchemaBuilder.record("checkout.Account")
        .fields()
        .requiredInt("count")
        .name("samples")
        .type(Schema.createArray(versions.get(versions.size() - 1).schema()))
        .noDefault()
        .endRecord();
  }

  private void addVersion() {
    Schema schema = schema(versions.size());
    int id = registry.register(subject, new SchemaText("AVRO", schema.toString()));
    versions.add(new Version(schema, id));
  }

  boolean isCorrupt(int number) {
    return number % CORRUPT_ONE_IN == 0 && !bringsNewVersion(number);
  }

  /** For each number, how many good orders its account has had by then. */
  int[] runningCounts() {
    int[] counts = new int[count];
    for (int n = 0; n < count; n++) {
      counts[n] = (n < ACCOUNTS ? 0 : counts[n - ACCOUNTS]) + (isCorrupt(n) ? 0 : 1);
    }
    return counts;
  }

  /** The value that is sent. */
  byte[] bytes(int number) {
    byte[] body = Apache.encode(order(number, "NEW"));
    var whole = ByteBuffer.allocate(5 + body.length);
    whole.put((byte) 0).putInt(versions.get(version(number)).id()).put(body);
    if (!isCorrupt(number)) {
      return whole.array();
    }
    return switch (number % 7) {
      case 0 -> new byte[0];
      case 1 -> ("plain text " + number).getBytes(UTF_8);
      case 2 -> body;
      case 3 -> Arrays.copyOf(whole.array(), 3);
      case 4 -> Arrays.copyOf(whole.array(), whole.capacity() - 1);
      case 5 -> whole.put(5, (byte) 1).array(); // A string of length -1.
      // Only the registry can tell that an id is unknown, so that waits for the second half.
      default -> number < batch(number).middle() ? body : whole.putInt(1, 1_000_000).array();
    };
  }

  /** An order that fills every field of its version, with values that no other order has. */
  GenericRecord order(int number, String status) {
    Schema order = versions.get(version(number)).schema();
    Schema payment = order.getField("payment").schema();
    Schema item = order.getField("items").schema().getElementType();
    List<String> symbols = payment.getEnumSymbols();
    return filled(
        order,
        "order-" + number,
        status,
        new EnumSymbol(payment, symbols.get(symbols.size() - 1)),
        filled(order.getField("address").schema(), "city-" + number),
        List.of(filled(item, "tea-" + number), filled(item, "pot-" + number)));
  }

  private static GenericRecord filled(Schema schema, Object... known) {
    GenericRecord record = record(schema, known);
    for (Schema.Field field : schema.getFields().subList(known.length, schema.getFields().size())) {
      record.put(field.pos(), field.name() + " of " + known[0]);
    }
    return record;
  }

  private Batch batch(int number) {
    return batches.floorEntry(number).getValue();
  }

  private boolean bringsNewVersion(int number) {
    int middle = batch(number).middle();
    return number >= middle && number < middle + PARTITIONS;
  }

  private int version(int number) {
    Batch batch = batch(number);
    if (bringsNewVersion(number)) {
      return batch.version();
    }
    return number / PARTITIONS % (batch.version() + (number < batch.middle() ? 0 : 1));
  }

  /** Version 0 is the application's. Each later one adds a way to pay, and a field somewhere. */
  private static Schema schema(int version) {
    var address = SchemaBuilder.record("checkout.Address").fields().requiredString("city");
    var item = SchemaBuilder.record("checkout.Item").fields().requiredString("sku");
    List<String> symbols =
        Stream.concat(
                Stream.of("OTHER", "CARD"),
                IntStream.rangeClosed(1, version).mapToObj(v -> "WALLET_" + v))
            .toList();
    var order =
        SchemaBuilder.record("checkout.Order")
            .fields()
            .requiredString("id")
            .requiredString("status")
            .name("payment")
            .type(Schema.createEnum("Payment", null, "checkout", symbols, "OTHER"))
            .noDefault()
            .name("address")
            .type(grown(address, 2, version))
            .noDefault()
            .name("items")
            .type(Schema.createArray(grown(item, 3, version)))
            .noDefault();
    return grown(order, 1, version);
  }

  /** The record types take turns, so each gets a field in every third version. */
  private static Schema grown(SchemaBuilder.FieldAssembler<Schema> fields, int first, int version) {
    for (int v = first; v <= version; v += 3) {
      fields = fields.optionalString("added" + v);
    }
    return fields.endRecord();
  }
}
