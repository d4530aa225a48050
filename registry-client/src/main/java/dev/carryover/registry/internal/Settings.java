package dev.carryover.registry.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;

/** Parsed configuration, by type. Unlike Kafka's {@code AbstractConfig} it never logs values. */
public final class Settings {
  private final Map<String, Object> values;

  private Settings(Map<String, Object> values) {
    this.values = values;
  }

  public static Settings parse(ConfigDef definition, Map<String, ?> config) {
    // Kafka's own error for a value of the wrong class prints the value, which may be a secret.
    for (ConfigDef.ConfigKey key : definition.configKeys().values()) {
      Object value = config.get(key.name);
      boolean text = value == null || value instanceof String;
      if ((key.type == ConfigDef.Type.PASSWORD && !text && !(value instanceof Password))
          || (key.type == ConfigDef.Type.LIST && !text && !(value instanceof List))) {
        throw new ConfigException(key.name + " must be a string");
      }
    }
    return new Settings(definition.parse(config));
  }

  /** A string or password, unless it is unset or empty. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key))
        .map(value -> value instanceof Password password ? password.value() : value.toString())
        .filter(text -> !text.isEmpty());
  }

  public List<String> list(String key) {
    return values.get(key) instanceof List<?> list
        ? list.stream().map(item -> String.valueOf(item).strip()).filter(s -> !s.isEmpty()).toList()
        : List.of();
  }

  public boolean flag(String key) {
    return Boolean.TRUE.equals(values.get(key));
  }

  public int number(String key) {
    return (Integer) requireNonNull(values.get(key), key);
  }

  public Duration millis(String key) {
    return Duration.ofMillis(((Number) requireNonNull(values.get(key), key)).longValue());
  }

  public Duration seconds(String key) {
    return millis(key).multipliedBy(1000);
  }
}
