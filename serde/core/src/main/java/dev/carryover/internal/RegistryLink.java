package dev.carryover.internal;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The serde's registry client. It counts calls, and opens again after {@link #close}, because a
 * Kafka client closes the serializer that it was given even if others still use it.
 */
final class RegistryLink implements AutoCloseable {
  private final Map<String, ?> config;
  private final Meters meters;
  private @Nullable SchemaRegistry registry;

  RegistryLink(Map<String, ?> config, Meters meters) {
    this.config = config;
    this.meters = meters;
    this.registry = SchemaRegistry.open(config);
  }

  <T> T call(Function<SchemaRegistry, T> request) {
    meters.registryCalls().increment();
    try {
      return request.apply(open());
    } catch (RegistryException e) {
      meters.registryErrors().increment();
      throw e;
    }
  }

  /** An answer proved unusable. It counts as a failed call, and is not remembered. */
  void reject(SchemaText answer) {
    meters.registryErrors().increment();
    open().forget(answer);
  }

  private synchronized SchemaRegistry open() {
    if (registry == null) {
      registry = SchemaRegistry.open(config);
    }
    return registry;
  }

  @Override
  public synchronized void close() {
    if (registry != null) {
      registry.close();
      registry = null;
    }
  }
}
