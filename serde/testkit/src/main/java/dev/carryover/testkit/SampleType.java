package dev.carryover.testkit;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverSerde;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.testkit.Future.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Finds out what the sample's type does to the additions with no code run, by asking a serde. */
final class SampleType {
  /**
   * What the type reads a new symbol as.
   *
   * @param symbol null if it has no symbol for that. A generated Thrift class leaves the field
   *     unset
   */
  record StandIn(boolean isReadable, @Nullable String symbol) {}

  private static final Set<String> KEYS =
      Set.of(
          CarryoverConfig.REGISTRY_URL,
          CarryoverConfig.FORMAT,
          CarryoverConfig.DROP_UNKNOWN_IN,
          CarryoverConfig.VALUE_TYPE,
          CarryoverConfig.VALUE_SCHEMA);

  private final Map<String, Object> config;
  private final Future future;
  private final Messages messages;

  SampleType(Object sample, Map<String, ?> given, Future future, Messages messages) {
    this.config = new HashMap<>(given);
    this.future = future;
    this.messages = messages;
    config.keySet().retainAll(KEYS);
    Class<?> type = (sample instanceof Carried<?> carried ? carried.value() : sample).getClass();
    Format owner = Formats.owning(type);
    if (owner != null && owner.recordClassesIn(type) == null) {
      // It always has a place, so the format's generic type behaves the same.
      config.remove(CarryoverConfig.VALUE_TYPE);
    } else if (type.getTypeParameters().length == 0) {
      // Otherwise the configuration has it, with its type arguments.
      config.put(CarryoverConfig.VALUE_TYPE, type);
    }
  }

  /** The paths of the new fields of the records whose types drop them on purpose. */
  Set<String> droppedFields() {
    byte[] input = future.withFields(field -> field, Set.of(), 0, messages);
    for (String mode : List.of("carry", "wrap")) {
      try (Serde<Object> serde = serde(mode)) {
        Set<String> dropped = new HashSet<>(future.fields);
        textsOf(serde, serde.deserializer().deserialize(null, input)).forEach(dropped::remove);
        return dropped;
      } catch (ConfigException noPlace) {
        // A Carried may lend one. If not, the application reads some other type.
      }
    }
    return Set.of();
  }

  /** Most formats have no default in the schema, so this looks at what a dropping serde writes. */
  StandIn standInFor(Symbol symbol) {
    byte[] input = future.with(symbol, messages);
    boolean isRead = false;
    try (Serde<Object> serde = serde("drop")) {
      Object value = serde.deserializer().deserialize(null, input);
      isRead = true;
      List<String> gained = new ArrayList<>(textsOf(serde, value));
      messages.read(input).texts().forEach(gained::remove);
      return new StandIn(
          true,
          gained.stream().filter(future::isKnownSymbol).findFirst().orElse(symbol.fallback()));
    } catch (BadRecordException | ConfigException refused) {
      return new StandIn(isRead, symbol.fallback());
    }
  }

  private Serde<Object> serde(String mode) {
    config.put(CarryoverConfig.UNKNOWN_FIELDS, mode);
    var serde = new CarryoverSerde<Object>();
    serde.configure(new HashMap<>(config), false);
    return serde;
  }

  private List<String> textsOf(Serde<Object> serde, Object value) {
    return messages.read(serde.serializer().serialize(null, value)).texts();
  }
}
