package dev.carryover.internal;

import dev.carryover.Carried;
import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverSerializer;
import dev.carryover.UnknownFields;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.Removal;
import dev.carryover.carry.StoredFields;
import dev.carryover.carry.Wrappers;
import dev.carryover.internal.OutputSchemas.Verdict;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A configured serializer. A value goes out under the pinned schema if there is one; else under its
 * natural schema if the subject has or takes it; else under the subject's latest if that holds it.
 */
public final class RecordWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CarryoverSerializer.class);

  /** A body and the id of the schema that it is written with. */
  private record Written(Body body, int id, Counter count) {}

  /** The first topic that took a schema, which for most schemas is the only one. */
  private record Usual(@Nullable String topic, int id, Counter count) {}

  private record Dropped(AtomicLong here, Counter metric) {}

  private final Settings settings;
  private final Meters meters;
  private final boolean writesHeader;
  private final Schemas schemas;
  private final OutputSchemas outputs;
  private final @Nullable PinnedSchema pinned;
  private final Encoders encoders;
  private final @Nullable PlaceOpener opener;
  private final BoundedCache<Integer, Counter> records = new BoundedCache<>();
  private final BoundedCache<String, Dropped> dropped = new BoundedCache<>();

  // It saves two lookups, which the benchmarks of a person and of 200 types show.
  private final BoundedCache<ParsedSchema, Usual> usual = new BoundedCache<>();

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
    this.outputs = new OutputSchemas(settings, schemas);
    this.opener =
        settings.mode().keepsUnknown() ? new PlaceOpener(schemas, settings.types()) : null;
    this.pinned = PinnedSchema.of(settings, schemas);
  }

  public byte @Nullable [] write(
      @Nullable String topic, @Nullable Headers headers, @Nullable Object data) {
    if (data == null) {
      removeInheritedHeader(topic, headers);
      return null;
    }
    try {
      Written written =
          data instanceof Carried<?> carried
              ? encodeRemoving(topic, carried.value(), Wrappers.lentBy(carried))
              : encodeRemoving(topic, data, UnknownFields.none());
      // Only now, because a failed record goes to a dead-letter topic with these headers.
      byte[] bytes = frame(topic, written, headers);
      written.count().increment();
      return bytes;
    } catch (Fault fault) {
      throw fault.toBadRecord(cannotWrite(topic), topic, null);
    } catch (SchemaRefusedException e) {
      throw new SchemaRefusedException(e.reason(), cannotWrite(topic) + ": " + e.getMessage());
    } catch (RegistryException e) {
      throw new RegistryException(cannotWrite(topic) + ": " + e.getMessage(), e);
    }
  }

  private Written written(Body body, Verdict verdict) {
    ParsedSchema respelled = verdict.respelled();
    return written(respelled == null ? body : body.framedFor(respelled), verdict.id());
  }

  private Written written(Body body, int id) {
    Counter count = records.find(id);
    return new Written(body, id, count != null ? count : records.get(id, meters::recordsWritten));
  }

  private void removeInheritedHeader(@Nullable String topic, @Nullable Headers headers) {
    if (headers != null && Frame.hasHeader(headers, settings.isKey()) && !settings.isStore(topic)) {
      Frame.removeHeader(headers, settings.isKey());
    }
  }

  private Written encodeRemoving(
      @Nullable String topic, @Nullable Object value, UnknownFields lent) {
    encoders.checkIfKey(value);
    if (!looksEverywhere) {
      try {
        if (lent instanceof PendingRemovals
            || lent instanceof StoredFields
            || (looksAtTop && PendingRemovals.isPendingIn(value))) {
          return encodeCopy(topic, value, lent, false);
        }
        return encode(topic, value, PendingRemovals.originOf(lent));
      } catch (Origin.RemovalPending pending) {
        if (looksAtTop || !PendingRemovals.isPendingIn(value)) {
          looksEverywhere = true;
        }
        looksAtTop = true;
      }
    }
    return encodeCopy(topic, value, lent, true);
  }

  private Written encodeCopy(
      @Nullable String topic, @Nullable Object value, UnknownFields lent, boolean everywhere) {
    boolean asBeans = encoders.writesBeans(value, PendingRemovals.originOf(lent));
    Removal.Result left = Removal.apply(value, lent, asBeans, everywhere, opener);
    return encode(topic, left.value(), left.origin());
  }

  private Written encode(@Nullable String topic, @Nullable Object value, @Nullable Origin origin) {
    Encoders.Choice choice = encoders.forValue(value);
    if (choice.conversion() != null) {
      return encode(topic, choice.conversion().write(value), origin);
    }
    Encoder encoder = choice.encoder();
    if (pinned != null) {
      ParsedSchema schema = pinned.schema(topic, encoder, value, origin);
      if (schema != null) {
        return underPinned(pinned, schema, topic, new Value(encoder, value, origin));
      }
    }
    Body body = encoder.write(value, origin);
    if (body.hasUndeclared()) {
      Written declared =
          topic == null || settings.isState(topic)
              ? null
              : underDeclaring(topic, body, new Value(encoder, value, origin));
      if (declared != null) {
        return declared;
      }
      body = body.settled();
    }
    Usual known = usual.find(body.schema());
    if (known != null && Objects.equals(known.topic(), topic)) {
      return new Written(body, known.id(), known.count());
    }
    Verdict verdict = outputs.verdict(topic, body.schema());
    if (verdict.refusal() == null) {
      Written written = written(body, verdict);
      if (known == null && verdict.respelled() == null) {
        usual.put(body.schema(), new Usual(topic, written.id(), written.count()));
      }
      return written;
    }
    body.release();
    return underLatest(verdict, body.schema(), topic, new Value(encoder, value, origin));
  }

  /**
   * Writes under the subject's newest version that declares all of the value. Trying only the
   * latest would fail for good once this writer had registered its own, older schema.
   */
  private @Nullable Written underDeclaring(String topic, Body natural, Value value) {
    for (ParsedSchema schema : outputs.versions(topic, natural.schema())) {
      try {
        if (natural.isWholeUnder(schema)) {
          return written(natural, idOf(schema, topic));
        }
        Body body = value.encoder().writeWhole(value.value(), value.origin(), schema);
        natural.release();
        return written(body, idOf(schema, topic));
      } catch (DoesNotFitSchemaException misfit) {
        // An earlier version may declare what this one lacks.
      }
    }
    return null;
  }

  private Written underPinned(
      PinnedSchema pin, ParsedSchema schema, @Nullable String topic, Value value) {
    try {
      return under(schema, topic, value, pin.isStrict());
    } catch (DoesNotFitSchemaException misfit) {
      ParsedSchema newer =
          pin.refreshed(topic, value.encoder().typeName(value.value(), value.origin()));
      if (newer == null || newer == schema) {
        int id = idOf(schema, topic);
        throw misfit.toBadRecord(cannotWrite(topic) + ", " + Frame.describe(id), topic, id);
      }
      return underPinned(pin, newer, topic, value);
    }
  }

  private Written underLatest(
      Verdict refused, ParsedSchema natural, @Nullable String topic, Value value) {
    String subject = refused.subject();
    // Before the latest, whose names for renamed fields the writer's own readers do not know.
    Written instead =
        refused.instead() == null ? null : underIfTaken(refused.instead(), topic, value);
    if (instead != null) {
      return instead;
    }
    // The cached answers come first, so that this path costs no request for each record.
    ParsedSchema latest = schemas.latest(subject);
    if (latest != null) {
      try {
        return under(latest, topic, value, false);
      } catch (DoesNotFitSchemaException stale) {
        LOG.debug(
            "Asking again for subject {}, whose latest schema fails{}", subject, stale.describe());
      }
    }
    Verdict verdict = outputs.askAgain(topic, natural);
    if (verdict.refusal() == null) {
      return written(value.encoder().write(value.value(), value.origin()).settled(), verdict);
    }
    String alternative = "The subject has no version to use in its place";
    latest = schemas.fetchLatest(subject);
    if (latest != null) {
      try {
        return under(latest, topic, value, false);
      } catch (DoesNotFitSchemaException misfit) {
        ParsedSchema successor = value.encoder().successorOf(latest, value.value(), value.origin());
        if (successor != null && outputs.askAgain(topic, successor).refusal() == null) {
          schemas.fetchLatest(subject);
          return under(successor, topic, value, false);
        }
        alternative =
            "The subject's latest version, "
                + Frame.describe(idOf(latest, topic))
                + ", cannot hold the value"
                + misfit.describe();
      }
    }
    throw new SchemaRefusedException(
        "subject \"%s\" does not have the value's schema: %s. %s. Register this schema, or one that holds all of it, under that subject:%n%s"
            .formatted(subject, verdict.refusal(), alternative, outputs.textOf(natural).text()));
  }

  /** Null unless the schema holds the value, and the subject has or takes it. */
  private @Nullable Written underIfTaken(ParsedSchema schema, @Nullable String topic, Value value) {
    try {
      Body body = value.encoder().write(value.value(), value.origin(), schema, false);
      Verdict verdict = outputs.verdict(topic, schema);
      if (verdict.refusal() == null) {
        return written(body, verdict);
      }
      body.release();
      return null;
    } catch (DoesNotFitSchemaException misfit) {
      return null;
    }
  }

  private Written under(ParsedSchema schema, @Nullable String topic, Value value, boolean strict) {
    return written(
        value.encoder().write(value.value(), value.origin(), schema, strict), idOf(schema, topic));
  }

  private record Value(Encoder encoder, @Nullable Object value, @Nullable Origin origin) {}

  /** A schema pinned by its GUID has an id only through the topic's subject. */
  private int idOf(ParsedSchema schema, @Nullable String topic) {
    Integer id = schemas.knownId(schema, topic);
    if (id != null) {
      return id;
    }
    Verdict verdict = outputs.verdict(topic, schema);
    if (verdict.refusal() != null) {
      throw new SchemaRefusedException(
          "subject \"%s\" does not have the pinned schema: %s"
              .formatted(verdict.subject(), verdict.refusal()));
    }
    return verdict.id();
  }

  private byte[] frame(@Nullable String topic, Written written, @Nullable Headers headers) {
    if (!writesHeader || settings.isState(topic)) {
      removeInheritedHeader(topic, headers);
      return Frame.prefixed(written.body(), written.id());
    }
    if (headers == null) {
      throw new ConfigException(
          Config.ID_SERIALIZER.formatted(settings.side())
              + " asks for a record header, but the serializer was called without headers");
    }
    return Frame.inHeader(
        written.body(), schemas.guid(written.id(), topic), headers, settings.isKey());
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

  private String cannotWrite(@Nullable String topic) {
    return "Cannot write " + settings.describe("for", topic);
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
