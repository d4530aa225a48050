package dev.carryover;

import dev.carryover.registry.RegistryException;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Memo;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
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
  private final Memo<Use, String> subjects = new Memo<>();

  private PinnedSchema(Settings settings, Schemas schemas, @Nullable Object name) {
    this.settings = settings;
    this.schemas = schemas;
    this.name = name;
    this.registers = settings.is(Config.AUTO_REGISTER);
    this.strict = settings.is(name == null ? Config.LATEST_STRICT : Config.ID_STRICT);
  }

  static @Nullable PinnedSchema of(Settings settings, Schemas schemas) {
    // As with Confluent, asking for registration switches the other keys off.
    if (settings.given().get(Config.AUTO_REGISTER) != null && settings.is(Config.AUTO_REGISTER)) {
      return null;
    }
    Object name = name(settings);
    return name == null && !settings.is(Config.USE_LATEST)
        ? null
        : new PinnedSchema(settings, schemas, name);
  }

  private static @Nullable Object name(Settings settings) {
    if (settings.number(Config.USE_ID) >= 0) {
      return settings.number(Config.USE_ID);
    }
    try {
      return settings.find(Config.USE_GUID) instanceof String guid ? UUID.fromString(guid) : null;
    } catch (IllegalArgumentException e) {
      throw new ConfigException(Config.USE_GUID, settings.find(Config.USE_GUID), "not a GUID");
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
          "%s is true, but subject \"%s\" has no version".formatted(Config.USE_LATEST, subject),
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
