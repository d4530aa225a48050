package dev.carryover.internal;

import static java.util.Objects.requireNonNull;

import dev.carryover.Carried;
import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverSerializer;
import dev.carryover.UnknownFields;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.Removal;
import dev.carryover.carry.StoredFields;
import dev.carryover.carry.Wrappers;
import dev.carryover.internal.OutputSchemas.Value;
import dev.carryover.internal.OutputSchemas.Written;
import dev.carryover.internal.Verdicts.Refused;
import dev.carryover.internal.Verdicts.Taken;
import dev.carryover.internal.Verdicts.Verdict;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.limits.DeepStack;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.OutOfStack;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A configured serializer: value, removals, encoder, output schema, frame, bytes. */
public final class RecordWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CarryoverSerializer.class);

  private record Dropped(AtomicLong here, Counter metric) {}

  private final Settings settings;
  private final Meters meters;
  private final boolean writesHeader;
  private final Schemas schemas;
  private final Verdicts verdicts;
  private final OutputSchemas outputs;
  private final Encoders encoders;
  private final @Nullable PlaceOpener opener;
  private final BoundedCache<String, Dropped> dropped = new BoundedCache<>();

  // An encoder finds a place that needs core's work by throwing, which costs more than a write. So
  // once it has found one, each later value is looked at first: its top, or all of it.
  private boolean looksAtTop;
  private boolean looksEverywhere;

  public RecordWriter(Settings settings) {
    this.settings = settings;
    this.writesHeader =
        !settings.namesSubjects()
            && settings.text(Config.ID_SERIALIZER).endsWith("HeaderSchemaIdSerializer");
    boolean drops =
        settings.text(CarryoverConfig.UNPLACED_FIELDS).equalsIgnoreCase("drop")
            && !settings.isKey();
    Encoder.Options options =
        new Encoder.Options(
            settings.mode(),
            settings.types(),
            settings.schema(),
            drops ? this::countDropped : null,
            settings.namesFormat() ? settings.text(CarryoverConfig.FORMAT) : null,
            !Boolean.FALSE.equals(settings.find(CarryoverConfig.JSON_FAIL_INVALID_SCHEMA)));
    this.encoders = new Encoders(settings, options);
    this.meters = new Meters(settings);
    this.schemas = new Schemas(settings, meters);
    this.verdicts = new Verdicts(settings, schemas, meters);
    this.outputs = new OutputSchemas(settings, schemas, verdicts);
    this.opener =
        settings.mode().keepsUnknown() ? new PlaceOpener(schemas, settings.types()) : null;
  }

  public byte @Nullable [] write(
      @Nullable String topic, @Nullable Headers headers, @Nullable Object data) {
    if (data == null) {
      removeInheritedHeader(topic, headers);
      return null;
    }
    Object value = data instanceof Carried<?> carried ? Wrappers.heldBy(carried) : data;
    UnknownFields lent =
        data instanceof Carried<?> carried ? Wrappers.lentBy(carried) : UnknownFields.none();
    try {
      try {
        return encodeRemoving(topic, headers, value, lent);
      } catch (OutOfStack deep) {
        return DeepStack.retry(() -> encodeRemoving(topic, headers, value, lent), () -> deep);
      }
    } catch (Fault fault) {
      throw fault.toBadRecord(settings.cannotWrite(topic), topic, null);
    } catch (SchemaRefusedException e) {
      throw new SchemaRefusedException(
          e.reason(), settings.cannotWrite(topic) + ": " + e.getMessage());
    } catch (RegistryException e) {
      throw new RegistryException(settings.cannotWrite(topic) + ": " + e.getMessage(), e);
    }
  }

  private void removeInheritedHeader(@Nullable String topic, @Nullable Headers headers) {
    if (headers != null && Frame.hasHeader(headers, settings.isKey()) && !settings.isStore(topic)) {
      Frame.removeHeader(headers, settings.isKey());
    }
  }

  private byte[] encodeRemoving(
      @Nullable String topic,
      @Nullable Headers headers,
      @Nullable Object value,
      UnknownFields lent) {
    encoders.checkIfKey(value);
    if (!looksEverywhere) {
      try {
        if (lent instanceof PendingRemovals
            || lent instanceof StoredFields
            || (looksAtTop && PendingRemovals.isPendingIn(value))) {
          return encodeCopy(topic, headers, value, lent, false);
        }
        return encode(topic, headers, value, PendingRemovals.originOf(lent));
      } catch (Origin.RemovalPending pending) {
        if (looksAtTop || !PendingRemovals.isPendingIn(value)) {
          looksEverywhere = true;
        }
        looksAtTop = true;
      }
    }
    return encodeCopy(topic, headers, value, lent, true);
  }

  private byte[] encodeCopy(
      @Nullable String topic,
      @Nullable Headers headers,
      @Nullable Object value,
      UnknownFields lent,
      boolean everywhere) {
    boolean asBeans = encoders.writesBeans(value, PendingRemovals.originOf(lent));
    Removal.Result left = Removal.apply(value, lent, asBeans, everywhere, opener);
    return encode(topic, headers, left.value(), left.origin());
  }

  private byte[] encode(
      @Nullable String topic,
      @Nullable Headers headers,
      @Nullable Object value,
      @Nullable Origin origin) {
    Encoders.Choice choice = encoders.forValue(value);
    if (choice.conversion() != null) {
      return encode(topic, headers, choice.conversion().write(value), origin);
    }
    Encoder encoder = requireNonNull(choice.encoder());
    Written pinned = outputs.underPinned(topic, encoder, value, origin);
    if (pinned != null) {
      return frame(topic, headers, pinned.body(), pinned.under());
    }
    Body body = encoder.write(value, origin);
    if (body.hasUndeclared()) {
      Written declared = outputs.underDeclaring(topic, body, new Value(encoder, value, origin));
      if (declared != null) {
        return frame(topic, headers, declared.body(), declared.under());
      }
      body = body.settled();
    }
    ParsedSchema natural = body.schema();
    Verdict verdict = verdicts.on(topic, natural);
    if (verdict instanceof Taken taken) {
      return frame(topic, headers, body, taken);
    }
    body.release();
    Written other =
        outputs.underAnother(topic, natural, (Refused) verdict, new Value(encoder, value, origin));
    return frame(topic, headers, other.body(), other.under());
  }

  /** It comes last, because a failed record goes to a dead-letter topic with these headers. */
  private byte[] frame(
      @Nullable String topic, @Nullable Headers headers, Body written, Taken under) {
    ParsedSchema respelled = under.respelled();
    Body body = respelled == null ? written : written.framedFor(respelled);
    byte[] bytes;
    if (writesHeader && !settings.isState(topic)) {
      bytes = frameInHeader(topic, headers, body, under.id());
    } else {
      removeInheritedHeader(topic, headers);
      bytes = Frame.prefixed(body, under.id());
    }
    under.written().increment();
    return bytes;
  }

  private byte[] frameInHeader(
      @Nullable String topic, @Nullable Headers headers, Body body, int id) {
    if (headers == null) {
      throw new ConfigException(
          Config.ID_SERIALIZER.formatted(settings.side())
              + " asks for a record header, but the serializer was called without headers");
    }
    return Frame.inHeader(body, schemas.guid(id, topic), headers, settings.isKey());
  }

  private void countDropped(String field) {
    Dropped counts =
        dropped.get(field, unused -> new Dropped(new AtomicLong(), meters.fieldsUnplaced(field)));
    counts.metric().increment();
    long count = counts.here().incrementAndGet();
    if (Long.bitCount(count) == 1) {
      LOG.warn("Dropped {}, which the output schema has no place for ({} so far)", field, count);
    }
  }

  public void setClusterId(String id) {
    schemas.subjects().setClusterId(id);
  }

  @Override
  public void close() {
    schemas.close();
    meters.close();
  }
}
