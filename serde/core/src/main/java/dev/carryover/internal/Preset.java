package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.spi.Mode;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A factory's arguments, which win over whatever Kafka passes to {@code configure} later.
 *
 * @param mode what the factory does with unknown fields, unless the configuration drops them
 */
public record Preset(
    Map<String, ?> config,
    @Nullable Class<?> type,
    @Nullable String mode,
    boolean forKeys,
    Destination destination) {
  /** What the name that comes with each value stands for. */
  public enum Destination {
    TOPIC,
    /** A topic, which is Streams' own state whatever its name. */
    STORE,
    SUBJECT
  }

  public static final Preset NONE =
      new Preset(Collections.emptyMap(), null, null, false, Destination.TOPIC);

  public Settings over(Map<String, ?> later, boolean isKey) {
    Config.modeIn(later);
    Map<String, Object> all = new HashMap<>(later);
    all.putAll(config);
    if (mode != null && !Config.modeIn(all).equals("drop")) {
      all.put(CarryoverConfig.UNKNOWN_FIELDS, mode);
    }
    boolean key = forKeys || isKey;
    if (type != null) {
      all.put(Config.TYPE.formatted(key ? "key" : "value"), type);
    }
    return new Settings(all, key, destination);
  }

  /** Whether its values are wrappers, though the settings give them nothing to hold. */
  public boolean wrapsNothing(Settings settings) {
    return "wrap".equals(mode) && settings.mode() == Mode.DROP;
  }

  /** Whether it is enough to work with if {@code configure} is never called. */
  public boolean isComplete() {
    return config.containsKey(CarryoverConfig.REGISTRY_URL);
  }
}
