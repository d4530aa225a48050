package dev.carryover.internal;

import dev.carryover.CarryoverSerializer;
import dev.carryover.internal.Verdicts.Refused;
import dev.carryover.internal.Verdicts.Taken;
import dev.carryover.internal.Verdicts.Verdict;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a value under another schema than its natural one. A pinned schema comes first. Without
 * one, a subject that neither has nor takes the natural schema is given the value under its latest,
 * if that holds it.
 */
final class OutputSchemas {
  private static final Logger LOG = LoggerFactory.getLogger(CarryoverSerializer.class);

  /** What to write, and with which encoder. */
  record Value(Encoder encoder, @Nullable Object value, @Nullable Origin origin) {}

  /** A body and the schema that it is written with. */
  record Written(Body body, Taken under) {}

  private record Versions(
      String subject, @Nullable ParsedSchema latest, List<ParsedSchema> schemas) {}

  private final Settings settings;
  private final Schemas schemas;
  private final Verdicts verdicts;
  private final @Nullable PinnedSchema pinned;
  private final TopicCache<ParsedSchema, Versions> versions = new TopicCache<>();

  OutputSchemas(Settings settings, Schemas schemas, Verdicts verdicts) {
    this.settings = settings;
    this.schemas = schemas;
    this.verdicts = verdicts;
    this.pinned = PinnedSchema.of(settings, schemas);
  }

  /** Null if no schema is pinned for this value. */
  @Nullable Written underPinned(
      @Nullable String topic, Encoder encoder, @Nullable Object value, @Nullable Origin origin) {
    return pinned == null ? null : underPinned(topic, pinned, new Value(encoder, value, origin));
  }

  private @Nullable Written underPinned(@Nullable String topic, PinnedSchema pin, Value value) {
    ParsedSchema schema = pin.schema(topic, value.encoder, value.value, value.origin);
    while (schema != null) {
      try {
        return under(topic, schema, value, pin.isStrict());
      } catch (DoesNotFitSchemaException misfit) {
        ParsedSchema newer =
            pin.refreshed(topic, value.encoder.typeName(value.value, value.origin));
        if (newer == null || newer == schema) {
          int id = idOf(schema, topic);
          throw misfit.toBadRecord(
              settings.cannotWrite(topic) + ", " + Frame.describe(id), topic, id);
        }
        schema = newer;
      }
    }
    return null;
  }

  /**
   * Writes under the subject's newest version that declares all of the value, if it has one. Trying
   * only the latest would fail for good once this writer had registered its own, older schema.
   */
  @Nullable Written underDeclaring(@Nullable String topic, Body natural, Value value) {
    if (topic == null || settings.isState(topic)) {
      return null;
    }
    for (ParsedSchema schema : versions(topic, natural.schema())) {
      try {
        if (natural.isWholeUnder(schema)) {
          return written(topic, natural, schema);
        }
        Body body = value.encoder.writeWhole(value.value, value.origin, schema);
        natural.release();
        return written(topic, body, schema);
      } catch (DoesNotFitSchemaException misfit) {
        // An earlier version may declare what this one lacks.
      }
    }
    return null;
  }

  /**
   * The schemas of the value's subject that have its type, newest first and as fresh as the latest.
   */
  private List<ParsedSchema> versions(String topic, ParsedSchema natural) {
    Versions known = versions.find(topic, natural);
    String subject =
        known != null ? known.subject() : schemas.subjects().of(topic, natural.typeName());
    ParsedSchema latest = schemas.latest(subject);
    if (known != null && Objects.equals(known.latest(), latest)) {
      return known.schemas();
    }
    List<ParsedSchema> all =
        schemas.versions(subject, natural.format()).stream()
            .map(schemas::parse)
            .filter(schema -> schema.declares(natural.typeName()))
            .toList();
    return versions.put(topic, natural, new Versions(subject, latest, all)).schemas();
  }

  /** For a value whose natural schema the subject has refused. */
  Written underAnother(@Nullable String topic, ParsedSchema natural, Refused refused, Value value) {
    String subject = refused.subject();
    // Before the latest, whose names for renamed fields the writer's own readers do not know.
    Written instead =
        refused.instead() == null ? null : underIfTaken(topic, refused.instead(), value);
    if (instead != null) {
      return instead;
    }
    // The cached answers come first, so that this path costs no request for each record.
    ParsedSchema latest = schemas.latest(subject);
    if (latest != null) {
      try {
        return under(topic, latest, value, false);
      } catch (DoesNotFitSchemaException stale) {
        LOG.debug(
            "Asking again for subject {}, whose latest schema fails{}", subject, stale.describe());
      }
    }
    Verdict verdict = verdicts.askAgain(topic, natural);
    if (verdict instanceof Taken taken) {
      return new Written(value.encoder.write(value.value, value.origin).settled(), taken);
    }
    String alternative = "The subject has no version to use in its place";
    latest = schemas.fetchLatest(subject);
    if (latest != null) {
      try {
        return under(topic, latest, value, false);
      } catch (DoesNotFitSchemaException misfit) {
        ParsedSchema successor = value.encoder.successorOf(latest, value.value, value.origin);
        if (successor != null && verdicts.askAgain(topic, successor) instanceof Taken) {
          schemas.fetchLatest(subject);
          return under(topic, successor, value, false);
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
            .formatted(
                subject,
                ((Refused) verdict).reason(),
                alternative,
                verdicts.textOf(natural).text()));
  }

  /** Null unless the schema holds the value, and the subject has or takes it. */
  private @Nullable Written underIfTaken(@Nullable String topic, ParsedSchema schema, Value value) {
    try {
      Body body = value.encoder.write(value.value, value.origin, schema, false);
      if (verdicts.on(topic, schema) instanceof Taken taken) {
        return new Written(body, taken);
      }
      body.release();
      return null;
    } catch (DoesNotFitSchemaException misfit) {
      return null;
    }
  }

  private Written under(@Nullable String topic, ParsedSchema schema, Value value, boolean strict) {
    return written(topic, value.encoder.write(value.value, value.origin, schema, strict), schema);
  }

  private Written written(@Nullable String topic, Body body, ParsedSchema schema) {
    return new Written(body, verdicts.taken(idOf(schema, topic)));
  }

  /** A schema pinned by its GUID has an id only through the topic's subject. */
  private int idOf(ParsedSchema schema, @Nullable String topic) {
    Integer id = schemas.knownId(schema, topic);
    if (id != null) {
      return id;
    }
    Verdict verdict = verdicts.on(topic, schema);
    if (verdict instanceof Refused refused) {
      throw new SchemaRefusedException(
          "subject \"%s\" does not have the pinned schema: %s"
              .formatted(refused.subject(), refused.reason()));
    }
    return ((Taken) verdict).id();
  }
}
