package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.UnknownFields;
import dev.carryover.carry.Copier;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.Records;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Java type that any format can hold. The format is that of the schema to write under,
 * else the configured one, else the one that the value was read from, else the default.
 */
final class AnyFormatEncoder implements Encoder {
  private final Function<Format, Encoder> encoders;
  private final Format usual;
  private final Encoder usualEncoder;
  private final boolean followsOrigin;
  private final @Nullable MethodHandle unknown;
  private final @Nullable Consumer<String> dropped;

  AnyFormatEncoder(
      Class<?> type, Settings settings, Options options, Function<Format, Encoder> encoders) {
    this.encoders = encoders;
    // A configured schema may be there to keep fields out, so its format decides.
    ParsedSchema schema = options.mode().keepsUnknown() ? null : options.schema();
    this.usual =
        schema != null && !settings.namesFormat() ? schema.format() : settings.formatOf(type);
    this.usualEncoder = encoders.apply(usual);
    this.followsOrigin = options.mode().keepsUnknown() && !settings.namesFormat();
    this.unknown = Records.placeGetter(type);
    this.dropped = options.dropped();
  }

  @Override
  public Body write(@Nullable Object value, @Nullable Origin origin) {
    Format format = formatOf(value, origin);
    try {
      return encoder(format).write(value, origin);
    } catch (Origin.Foreign foreign) {
      return encoder(format).write(strip(value, format), keep(origin, format));
    }
  }

  @Override
  public Body write(
      @Nullable Object value, @Nullable Origin origin, ParsedSchema schema, boolean strict) {
    Format format = schema.format();
    try {
      return encoder(format).write(value, origin, schema, strict);
    } catch (Origin.Foreign foreign) {
      return encoder(format).write(strip(value, format), keep(origin, format), schema, strict);
    } catch (ConfigException e) {
      if (format.equals(formatOf(value, origin))) {
        throw e;
      }
      throw new DoesNotFitSchemaException(
          "the schema is of type " + format.schemaType() + ": " + e.getMessage());
    }
  }

  /** It follows a natural write, which has refused or reported what is of another format. */
  @Override
  public Body writeWhole(@Nullable Object value, @Nullable Origin origin, ParsedSchema schema) {
    Format format = schema.format();
    Origin own = origin != null && origin.format().equals(format) ? origin : null;
    try {
      return encoder(format).writeWhole(value, own, schema);
    } catch (Origin.Foreign foreign) {
      return encoder(format)
          .writeWhole(only(value, each -> each.format().equals(format)), own, schema);
    }
  }

  @Override
  public @Nullable ParsedSchema successorOf(
      ParsedSchema latest, @Nullable Object value, @Nullable Origin origin) {
    Format format = formatOf(value, origin);
    return format.equals(latest.format())
        ? encoder(format).successorOf(latest, value, origin)
        : null;
  }

  @Override
  public @Nullable String typeName(@Nullable Object value, @Nullable Origin origin) {
    Encoder encoder = encoder(formatOf(value, origin));
    try {
      return encoder.typeName(value, origin);
    } catch (Origin.Foreign foreign) {
      return encoder.typeName(only(value, any -> false), null);
    }
  }

  private Encoder encoder(Format format) {
    return format.equals(usual) ? usualEncoder : encoders.apply(format);
  }

  Format formatOf(@Nullable Object value, @Nullable Origin origin) {
    if (!followsOrigin) {
      return usual;
    }
    Origin own =
        unknown == null || value == null
            ? null
            : PendingRemovals.originOf((UnknownFields) Handles.read(unknown, value));
    Origin carried = own != null ? own : origin;
    return carried != null ? carried.format() : usual;
  }

  private @Nullable Object strip(@Nullable Object value, Format format) {
    return only(value, origin -> keep(origin, format) != null);
  }

  /** A copy of the value that holds only the origins which pass the test. */
  private static @Nullable Object only(@Nullable Object value, Predicate<Origin> stays) {
    return value == null
        ? null
        : new Copier(
                fields -> {
                  Origin origin = Origin.as(Origin.class, fields);
                  return origin == null || stays.test(origin)
                      ? fields
                      : PendingRemovals.applied(null, PendingRemovals.pathsOf(fields));
                })
            .copy(value);
  }

  /** The origin if it is of the format. Another is left behind, if that loses nothing unasked. */
  private @Nullable Origin keep(@Nullable Origin origin, Format format) {
    if (origin == null || origin.format().equals(format)) {
      return origin;
    }
    if (!origin.isEmpty()) {
      Set<String> names = origin.names().isEmpty() ? Set.of("an enum symbol") : origin.names();
      if (dropped == null) {
        throw new DoesNotFitSchemaException(
            ("the value carries %s from %s, which cannot be written as %s. Set %s=%2$s to keep that."
                    + " To leave it behind, set %s=drop or use UnknownFields.none()")
                .formatted(
                    names,
                    origin.format().name(),
                    format.name(),
                    CarryoverConfig.FORMAT,
                    CarryoverConfig.UNPLACED_FIELDS));
      }
      names.forEach(dropped);
    }
    return null;
  }
}
