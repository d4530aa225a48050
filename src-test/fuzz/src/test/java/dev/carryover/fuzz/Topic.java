package dev.carryover.fuzz;

import dev.carryover.BadRecordException;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.avro.SchemaParseException;
import org.apache.kafka.common.serialization.Serde;

/** A topic of one format, with a registry of its own that takes any valid schema. */
final class Topic {
  static final String NAME = "orders";
  static final String SUBJECT = NAME + "-value";

  private final String url = "mock://" + UUID.randomUUID();
  private final Library library;
  final SchemaRegistry registry = SchemaRegistry.open(config());

  Topic(Library library) {
    this.library = library;
    registry.setCompatibility(Compatibility.NONE);
  }

  Map<String, Object> config(Object... keysAndValues) {
    Map<String, Object> config = new HashMap<>(Map.of("schema.registry.url", url));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      config.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return config;
  }

  int register(String schema) {
    return registry.register(SUBJECT, new SchemaText(library.schema().type(), schema));
  }

  byte[] record(int id, byte[] body) {
    byte[] framing = library.framing();
    return ByteBuffer.allocate(5 + framing.length + body.length)
        .put((byte) 0)
        .putInt(id)
        .put(framing)
        .put(body)
        .array();
  }

  static <T> T read(Serde<T> serde, byte[] record) {
    return serde.deserializer().deserialize(NAME, record);
  }

  static <T> byte[] write(Serde<T> serde, T value) {
    return serde.serializer().serialize(NAME, value);
  }

  /** The result, or nothing for a bad record. */
  static <T> Optional<T> unlessBad(Supplier<T> step) {
    try {
      return Optional.ofNullable(step.get());
    } catch (BadRecordException bad) {
      // Some formats report any exception as a bad record, which would hide a slip of ours.
      Throwable cause = bad.getCause();
      if (cause instanceof NullPointerException
          || cause instanceof IndexOutOfBoundsException
          || cause instanceof SchemaParseException) {
        throw bad;
      }
      return Optional.empty();
    }
  }
}
