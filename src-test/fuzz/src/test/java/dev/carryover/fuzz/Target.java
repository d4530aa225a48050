package dev.carryover.fuzz;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Something that takes bytes from outside. */
interface Target {
  /** Inputs that are accepted, for a fuzzer to start from. */
  List<byte[]> seeds();

  /**
   * Whether the input was accepted. Throws on any outcome but a right value or a proper refusal.
   */
  boolean accepts(byte[] input);

  static Map<String, Supplier<Target>> all() {
    Map<String, Supplier<Target>> all = new LinkedHashMap<>();
    Library.all().forEach(library -> all.put(library.format(), () -> new BodyTarget(library)));
    all.put("frame", FrameTarget::new);
    all.put("avro-schema", () -> new SchemaTarget(new AvroLibrary()));
    all.put("protobuf-schema", () -> new SchemaTarget(new ProtobufLibrary()));
    all.put("json-schema", () -> new SchemaTarget(JsonLibrary.JSON));
    all.put("json-pattern", JsonPatternTarget::new);
    all.put("json-events", JsonEventsTarget::new);
    all.put("thrift-schema", () -> new SchemaTarget(ThriftLibrary.COMPACT));
    return all;
  }
}
