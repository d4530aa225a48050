package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.Library;
import dev.carryover.bind.ListType;
import dev.carryover.bind.classes.Structure;
import dev.carryover.carry.KeySets;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Chooses the encoder for each class of value that one serializer is given. */
final class Encoders {
  /** One of the two. A conversion's result is what to choose an encoder for. */
  record Choice(@Nullable Encoder encoder, @Nullable Conversion conversion) {}

  private final Settings settings;
  private final Encoder.Options options;
  private final Format configured;
  private final @Nullable KeySets keySets;
  private final Map<Format, Encoder> byFormat = new ConcurrentHashMap<>();
  private final BoundedCache<Class<?>, Choice> byClass = new BoundedCache<>();

  Encoders(Settings settings, Encoder.Options options) {
    this.settings = settings;
    this.options = options;
    Class<?> type = settings.type();
    this.configured = settings.formatOf(type);
    this.keySets = settings.isKey() ? new KeySets(configured.dialect().hasSets()) : null;
    if (type != null) {
      refuseSetInKey(type);
    }
  }

  Choice forValue(@Nullable Object value) {
    Class<?> type = value == null ? Object.class : value.getClass();
    Choice known = byClass.find(type);
    return known != null ? known : byClass.put(type, choose(type));
  }

  /** Refuses a key that holds a set which its type does not declare. */
  void checkIfKey(@Nullable Object value) {
    if (keySets != null) {
      keySets.refuseIn(value);
    }
  }

  /** Whether the plain classes in the value are written as Jackson sees them. */
  boolean writesBeans(@Nullable Object value, @Nullable Origin origin) {
    Format format =
        forValue(value).encoder instanceof AnyFormatEncoder any
            ? any.formatOf(value, origin)
            : configured;
    return format.dialect().library() == Library.JACKSON;
  }

  private Choice choose(Class<?> type) {
    Conversions.Custom custom = Settings.conversionOf(type);
    if (custom != null) {
      return new Choice(null, custom.conversion());
    }
    refuseSetInKey(type);
    Format owner = Formats.owning(type);
    ParsedSchema limit = options.mode() == Mode.DROP ? options.schema() : null;
    if (owner != null && limit != null && !limit.format().equals(owner)) {
      // Ignoring the schema would write the fields that it is there to keep out.
      throw new ConfigException(
          "%s is a schema of type %s, and the value is %s"
              .formatted(CarryoverConfig.VALUE_SCHEMA, limit.format().schemaType(), owner.name()));
    }
    return new Choice(
        Formats.areSeveral() && owner == null
            ? new AnyFormatEncoder(type, settings, options, this::of)
            : of(settings.formatOf(type)),
        null);
  }

  private Encoder of(Format format) {
    return byFormat.computeIfAbsent(format, unused -> format.encoder(options));
  }

  /** Equal sets may list their elements in different orders, and equal keys need equal bytes. */
  private void refuseSetInKey(Class<?> type) {
    if (settings.isKey()
        && Structure.isApplicationClass(type)
        && options.types().of(type, settings.formatOf(type).dialect()).reachable().stream()
            .anyMatch(each -> each instanceof ListType list && !list.isOrdered())) {
      throw new ConfigException(
          type.getName()
              + " holds a Set, whose order would move equal keys apart. Use a sorted List");
    }
  }
}
