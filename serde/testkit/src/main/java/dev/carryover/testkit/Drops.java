package dev.carryover.testkit;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;

/** Finds the records whose types drop their unknown fields on purpose, by asking a serde. */
final class Drops {
  private static final Set<String> KEYS =
      Set.of("schema.registry.url", "carryover.format", "carryover.drop.unknown.in");

  private Drops() {}

  /** The paths of the new fields that the sample's type loses with no code run. */
  static Set<String> in(Object sample, Map<String, ?> config, Future future, int schemaId) {
    Class<?> type = (sample instanceof Carried<?> carried ? carried.value() : sample).getClass();
    Map<String, Object> reading = new HashMap<>(config);
    reading.keySet().retainAll(KEYS);
    byte[] input = Trial.framed(schemaId, future.bodyWithFields(field -> field, Set.of(), 0));
    List<Supplier<Serde<?>>> serdes =
        List.of(
            () -> CarryoverSerde.of(type, reading), () -> CarryoverSerde.wrapping(type, reading));
    for (Supplier<Serde<?>> factory : serdes) {
      try (Serde<?> serde = factory.get();
          var generic = CarryoverSerde.of(Object.class, reading)) {
        Object output = generic.deserializer().deserialize(null, republish(serde, input));
        Set<String> dropped = new HashSet<>(future.fields());
        dropped.removeAll(future.texts(output).values());
        return dropped;
      } catch (ConfigException noPlace) {
        // A Carried may lend one. If not, the application reads some other type.
      }
    }
    return Set.of();
  }

  private static <T> byte[] republish(Serde<T> serde, byte[] input) {
    return serde.serializer().serialize(null, serde.deserializer().deserialize(null, input));
  }
}
