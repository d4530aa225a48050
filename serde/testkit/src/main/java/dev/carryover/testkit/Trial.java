package dev.carryover.testkit;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.testkit.Future.Symbol;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** One run of the future records through the code under test, and what went wrong in it. */
final class Trial {
  /** The code under test, from the bytes of one value to the records that it gives. */
  interface Code extends Function<byte[], List<ProducerRecord<byte[], byte[]>>> {}

  private final Future future;
  private final int schemaId;
  private final Predicate<String> ignored;
  private final Code code;
  private final Deserializer<Object> reader;
  private final List<String> problems = new ArrayList<>();
  private final List<RuntimeException> failures = new ArrayList<>();

  private Trial(
      Future future,
      int schemaId,
      Predicate<String> ignored,
      Code code,
      Deserializer<Object> reader) {
    this.future = future;
    this.schemaId = schemaId;
    this.ignored = ignored;
    this.code = code;
    this.reader = reader;
  }

  /** Throws {@link AssertionError} with every problem that it finds. */
  static void run(Future future, Map<String, ?> config, Predicate<String> ignored, Code code) {
    try (var registry = SchemaRegistry.open(config);
        var generic = CarryoverSerde.of(Object.class, config)) {
      // A subject of its own, so that the application's subjects neither refuse nor notice it.
      int id = registry.register("carryover-future-" + UUID.randomUUID(), future.schema());
      new Trial(future, id, ignored, code, generic.deserializer()).run();
    }
  }

  private void run() {
    tryFields();
    future.symbols().stream().filter(s -> !ignored.test(s.path())).forEach(this::trySymbol);
    future.gaps().stream()
        .filter(ignored.negate())
        .forEach(path -> problems.add(path + ": not tested, since the sample has nothing there"));
    if (!problems.isEmpty()) {
      var error =
          new AssertionError(
              "Future records do not survive:\n  "
                  + String.join("\n  ", problems)
                  + "\nIf a path is meant to be so, pass it to ignoring(...).");
      failures.forEach(error::addSuppressed);
      throw error;
    }
  }

  private void tryFields() {
    String what = "the record with new fields";
    List<Map<String, String>> outputs = outputs(what, framed(future.bodyWithFields()));
    if (outputs == null) {
      return;
    }
    if (outputs.isEmpty()) {
      problems.add(what + ": gave no output; the sample must pass every filter and join");
      return;
    }
    future
        .fields()
        .forEach(
            (path, text) -> {
              if (!ignored.test(path) && !holds(outputs, text)) {
                problems.add(path + ": the new field was lost");
              }
            });
  }

  /** Code may overwrite a symbol or filter on it. It must not pass the stand-in off as data. */
  private void trySymbol(Symbol symbol) {
    String what = symbol.path() + ": a new enum symbol";
    byte[] input = framed(future.bodyWith(symbol));
    List<Map<String, String>> outputs = outputs(what, input);
    if (outputs == null || holds(outputs, symbol.name())) {
      return;
    }
    if (symbol.fallback() == null) {
      if (outputs.isEmpty()) {
        problems.add(what + " gave no output, and the enum has no default to read it as");
      }
      return;
    }
    long before = fallbacks(future.texts(reader.deserialize(null, input)), symbol);
    if (outputs.stream().anyMatch(output -> fallbacks(output, symbol) > before)) {
      problems.add(what + " was replaced by the default, " + symbol.fallback());
    }
  }

  /** How often the default occurs. The output may have another shape, so paths cannot tell. */
  private static long fallbacks(Map<String, String> texts, Symbol symbol) {
    return texts.values().stream().filter(text -> text.equals(symbol.fallback())).count();
  }

  private static boolean holds(List<Map<String, String>> outputs, String text) {
    return outputs.stream().anyMatch(output -> output.containsValue(text));
  }

  /** The texts of each output, or null if the code threw, which is then a problem. */
  private @Nullable List<Map<String, String>> outputs(String what, byte[] input) {
    try {
      return code.apply(input).stream()
          .filter(output -> output.value() != null)
          .map(output -> reader.deserialize(output.topic(), output.headers(), output.value()))
          .map(future::texts)
          .toList();
    } catch (RuntimeException e) {
      failures.add(e);
      problems.add(what + " failed: " + explanation(e));
      return null;
    }
  }

  /** Streams wraps failures in long messages of its own, which say less. */
  private static Throwable explanation(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null && failure.getClass().getName().startsWith("org.apache.kafka.streams.")
        ? explanation(cause)
        : failure;
  }

  private byte[] framed(byte[] body) {
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(schemaId).put(body).array();
  }
}
