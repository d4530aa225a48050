package dev.carryover.benchmarks;

import java.util.List;
import java.util.function.Supplier;

/**
 * The jobs that lie outside the four workloads. They republish, unless the label says otherwise.
 */
@SuppressWarnings("ImmutableEnumChecker") // The suppliers hold nothing.
enum Corner {
  ZTF_GENERIC("ZTF alerts, as a `GenericRecord` of schema 2.0", DataCorners::alertsAsGeneric),
  ZTF_RECORD("ZTF alerts, as a Java record of three fields", DataCorners::alertsAsRecord),
  REORDERED("Four fields, all known and read in another order", DataCorners::reordered),
  RECURSIVE("A recursive tree, with an unknown field in each node", DataCorners::tree),
  TEXT("Non-ASCII text as `String`, Java record", DataCorners::text),
  TEXT_ENCODE("Non-ASCII text as `String`, Java record, encode", DataCorners::freshText),
  LOGICAL_GENERIC("Decimals and timestamps, `GenericRecord`", DataCorners::paymentAsGeneric),
  LOGICAL_RECORD("Decimals and timestamps, Java record", DataCorners::paymentAsRecord),
  LOGICAL_ENCODE("Decimals and timestamps, `GenericRecord`, encode", DataCorners::freshPayment),
  VERSIONS("Ten writer versions interleaved, Java record", DataCorners::versions),
  TYPES("200 types through one serde, after 5 s", DataCorners::manyTypes),
  TYPES_ENCODE("200 types through one serde, encode, after 5 s", DataCorners::manyFreshTypes),
  BYTE_BUFFER("The `ByteBuffer` overload, Java record", OrderCorners::byteBuffer),
  LATEST_VERSION("`use.latest.version`, Java record", OrderCorners::latestVersion),
  UNKNOWN_SYMBOL("One order in four with an unknown enum symbol", OrderCorners::unknownSymbol),
  DEEP_COPY("`GenericRecord`, changed in a deep copy on both sides", OrderCorners::deepCopy),
  EDIT("`Carried.edit`, beside a generated class's deep copy", OrderCorners::edit),
  BUILDER("Generated, `newBuilder(order)` on both sides", OrderCorners::builder),
  ITEM_BUILDERS(
      "Generated, `newBuilder(item)` for each item on both sides", OrderCorners::itemBuilders),
  ITEM_REMOVED("Generated, an item removed in place", OrderCorners::itemRemoved),
  REVERSED("Generated, the items in reverse", () -> OrderCorners.reversed(Workload.ORDER.writer())),
  MERGED(
      "Generated, the items of two orders in one",
      () -> new Merge(List.of(Workload.ORDER.writer()))),
  MERGED_VERSIONS(
      "Generated, the items of two orders of different versions in one",
      () -> new Merge(List.of(Workload.ORDER.writer(), Schemas.orderWithSerials()))),
  WITHOUT("`without` a field of the order, Java record", OrderCorners::without),
  WITHOUT_NESTED("`without` a field of every item, Java record", OrderCorners::withoutInItems),
  WITHOUT_WRAPPED(
      "`Carried.without` a field of every item, generated", CarryCorners::withoutInGenerated),
  WRAPPED("A Java record without a place, in a `Carried`", CarryCorners::wrapped),
  CONVERTED("A Java record whose ids and prices have converters", CarryCorners::converted),
  CODEC("`CarryoverCodec`, Java record", CarryCorners::codec),
  JAVA_RECORD("A Java record, beside Avro's reflect classes", ClassCorners::javaRecord),
  PLAIN_CLASS("A plain class, beside Avro's reflect classes", ClassCorners::plainClass),
  KOTLIN_CLASS("A Kotlin data class, beside Avro's reflect classes", ClassCorners::kotlinClass),
  // Each of the rest comes in two sizes, the second ten times the first.
  FIELDS_1X("100 fields, 90 of them known", () -> DataCorners.flat(100)),
  FIELDS_10X("1,000 fields, 900 of them known", () -> DataCorners.flat(1000)),
  BYTES_1X("100 KB in one field", () -> DataCorners.attachment(100_000)),
  BYTES_10X("1 MB in one field", () -> DataCorners.attachment(1_000_000)),
  STORED_1X("10 items, through Jackson and back on both sides", () -> CarryCorners.stored(10)),
  STORED_10X("100 items, through Jackson and back on both sides", () -> CarryCorners.stored(100)),
  LIST_1X("An order of 2,500 items (100 KB), Java record", () -> OrderCorners.items(2_500)),
  LIST_10X("An order of 25,000 items (1 MB), Java record", () -> OrderCorners.items(25_000)),
  REBUILT_1X(
      "100 items, each rebuilt, Java record", () -> OrderCorners.newItems(Schemas.order(100))),
  REBUILT_10X(
      "1,000 items, each rebuilt, Java record", () -> OrderCorners.newItems(Schemas.order(1000)));

  final String label;
  final Supplier<Rivals> rivals;

  Corner(String label, Supplier<Rivals> rivals) {
    this.label = label;
    this.rivals = rivals;
  }

  boolean isAvailable() {
    return (this != ZTF_GENERIC && this != ZTF_RECORD) || !DataCorners.OUTSIDE.isEmpty();
  }

  /** Carryover has code for each schema, which the JIT compiler must warm one by one. */
  int warmUps() {
    return switch (this) {
      case BUILDER, ITEM_BUILDERS -> 4;
      case VERSIONS,
          ZTF_GENERIC,
          MERGED_VERSIONS,
          WITHOUT,
          WITHOUT_NESTED,
          WITHOUT_WRAPPED,
          STORED_1X,
          STORED_10X ->
          3;
      case ZTF_RECORD, FIELDS_10X -> 2;
      case TYPES, TYPES_ENCODE -> 2; // These rows are about the speed after 5 s, so no more.
      default -> 1;
    };
  }

  String apacheRow() {
    return Row.path("corner", this, "apache");
  }

  String carryoverRow() {
    return Row.path("corner", this, "carryover");
  }
}
