package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.registry.RegistryException;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import java.util.UUID;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The output schema that the configuration dictates: by id, by GUID, or the subject's latest. */
final class PinnedSchema {
  private record Use(String topic, @Nullable String typeName) {}

  private final Settings settings;
  private final Schemas schemas;
  private final @Nullable Object name;
  private final boolean strict;
  private final boolean registers;
  private final BoundedCache<Use, String> subjects = new BoundedCache<>();

  private PinnedSchema(Settings settings, Schemas schemas, @Nullable Object name) {
    this.settings = settings;
    this.schemas = schemas;
    this.name = name;
    this.registers = settings.is(CarryoverConfig.AUTO_REGISTER_SCHEMAS);
    this.strict =
        settings.is(
            name == null
                ? CarryoverConfig.LATEST_COMPATIBILITY_STRICT
                : CarryoverConfig.ID_COMPATIBILITY_STRICT);
  }

  static @Nullable PinnedSchema of(Settings settings, Schemas schemas) {
    // As with Confluent, asking for registration switches the other keys off.
    if (settings.given().get(CarryoverConfig.AUTO_REGISTER_SCHEMAS) != null
        && settings.is(CarryoverConfig.AUTO_REGISTER_SCHEMAS)) {
      return null;
    }
    Object name = name(settings);
    return name == null && !settings.is(CarryoverConfig.USE_LATEST_VERSION)
        ? null
        : new PinnedSchema(settings, schemas, name);
  }

  private static @Nullable Object name(Settings settings) {
    if (settings.number(CarryoverConfig.USE_SCHEMA_ID) >= 0) {
      return settings.number(CarryoverConfig.USE_SCHEMA_ID);
    }
    try {
      return settings.find(CarryoverConfig.USE_SCHEMA_GUID) instanceof String guid
          ? UUID.fromString(guid)
          : null;
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          CarryoverConfig.USE_SCHEMA_GUID,
          settings.find(CarryoverConfig.USE_SCHEMA_GUID),
          "not a GUID");
    }
  }

  boolean isStrict() {
    return strict;
  }

  /** The schema for this value, or null if it goes out under its natural one. */
  @Nullable ParsedSchema schema(
      @Nullable String topic, Encoder encoder, @Nullable Object value, @Nullable Origin origin) {
    // Only a pinned key stays pinned in state, where it must have the bytes that it has elsewhere.
    if (topic == null || settings.isState(topic)) {
      return name != null && settings.isKey() ? byName(name, topic) : null;
    }
    if (name != null) {
      return byName(name, topic);
    }
    String subject = subject(topic, encoder.typeName(value, origin));
    ParsedSchema latest = schemas.latest(subject);
    if (latest == null && !registers) {
      latest = schemas.fetchLatest(subject);
    }
    if (latest == null && !registers) {
      throw new RegistryException(
          "%s is true, but subject \"%s\" has no version"
              .formatted(CarryoverConfig.USE_LATEST_VERSION, subject),
          null);
    }
    return latest;
  }

  /** The latest schema as the registry has it now, or null if that is not what is pinned. */
  @Nullable ParsedSchema refreshed(@Nullable String topic, @Nullable String typeName) {
    return name != null || topic == null ? null : schemas.fetchLatest(subject(topic, typeName));
  }

  private String subject(String topic, @Nullable String typeName) {
    return subjects.get(new Use(topic, typeName), use -> schemas.subjects().of(topic, typeName));
  }

  private ParsedSchema byName(Object pinned, @Nullable String topic) {
    ParsedSchema schema = schemas.find(pinned, topic);
    if (schema == null) {
      throw new RegistryException("the registry lacks the pinned " + Frame.describe(pinned), null);
    }
    return schema;
  }
}
