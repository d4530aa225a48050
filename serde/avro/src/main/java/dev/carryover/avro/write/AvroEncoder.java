package dev.carryover.avro.write;

import static java.util.Objects.requireNonNull;

import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.DerivedUnitCheck;
import dev.carryover.avro.bind.EqualSchemas;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.merge.RecordVariant;
import dev.carryover.avro.read.AvroDecoder;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.CarryingRecord;
import dev.carryover.avro.read.ExactReader;
import dev.carryover.avro.read.ValueRestorer;
import dev.carryover.avro.schema.AvroRules;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.write.AvroBody.Unplaced;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.IdentityKey;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Writes values. It first assumes that all of a value's records were read with the same schemas,
 * and starts again with a {@link RecordSurvey} if one was not.
 */
public final class AvroEncoder implements Encoder {
  private record Surveyed(IdentityKey key, Set<RecordVariant> variants) {}

  private record Text(String text, IdentityKey madeFrom) {}

  private record Usual(IdentityKey key, OutputRoute route) {}

  private final Format format;
  private final Options options;
  private final @Nullable AvroSchema configured;

  /** The configured schema, if nothing outside it may be written. */
  private final @Nullable AvroSchema narrowsTo;

  private final @Nullable ExactReader narrowReader;
  private final boolean isKey;
  private final CompiledWriters writers;
  private final BoundedCache<String, AvroSchema> keySchemas = new BoundedCache<>();
  private final BoundedCache<IdentityKey, OutputRoute> routes = new BoundedCache<>();
  private final BoundedCache<Surveyed, OutputRoute> surveyedRoutes = new BoundedCache<>();
  private final BoundedCache<Text, AvroSchema> schemas = new BoundedCache<>();
  private final BoundedCache<IdentityKey, List<String>> incompatibilities = new BoundedCache<>();

  /** As in {@link ValueShapes}: a key that never reaches the cache is never allocated. */
  private @Nullable Usual first;

  public AvroEncoder(Format format, Options options) {
    this.format = format;
    this.options = options;
    this.configured = options.schema() instanceof AvroSchema schema ? schema : null;
    this.isKey = options.mode() == Mode.KEY;
    this.writers = new CompiledWriters(options.types(), options.mode().keepsUnknown());
    this.narrowsTo = options.mode() == Mode.DROP ? configured : null;
    this.narrowReader = narrowsTo == null ? null : ExactReader.shared(narrowsTo.schema);
  }

  @Override
  public Body write(@Nullable Object value, @Nullable Origin origin) {
    AvroBody out = encode(value, origin, null);
    if (isKey) {
      checkOneSchema(out.schema());
    }
    return out;
  }

  @Override
  public Body write(
      @Nullable Object value, @Nullable Origin origin, ParsedSchema schema, boolean strict) {
    if (!(schema instanceof AvroSchema target)) {
      throw schema.cannotHoldValueOf("Avro");
    }
    AvroShape shape = writers.shapes.of(value);
    // Top-level bytes have no fields to keep out.
    if (narrowsTo != null && narrowsTo.schema.getType() != Schema.Type.BYTES) {
      AvroBody narrow = encode(value, null, null);
      byte[] bytes = narrow.written();
      narrow.release();
      return writeUnder(requireNonNull(narrowReader).read(bytes, 0), null, target);
    }
    // Carried values and Java types have no schema of their own that a target could be held to.
    boolean isCarried =
        origin != null
            || value instanceof CarryingRecord
            || (shape instanceof AvroRecord record && record.extended != null);
    if (strict && !isCarried && shape.kind() != AvroShape.Kind.DERIVED) {
      checkReadable(shape, target);
    }
    return writeUnder(value, origin, target);
  }

  private AvroBody writeUnder(@Nullable Object value, @Nullable Origin origin, AvroSchema target) {
    AvroBody out = encode(value, origin, target);
    if (options.dropped() != null) {
      out.unplaced().forEach(options.dropped());
    }
    return out;
  }

  private void checkOneSchema(AvroSchema schema) {
    String name = schema.typeName();
    AvroSchema first = name == null ? schema : keySchemas.get(name, unused -> schema);
    if (first != schema && !first.text().equals(schema.text())) {
      throw new ConfigException(
          "Keys of type %s come with different schemas, so equal keys would get different bytes. Set carryover.key.schema or use.schema.id"
              .formatted(name));
    }
  }

  private void checkReadable(AvroShape shape, AvroSchema target) {
    List<String> problems =
        incompatibilities.get(
            new IdentityKey(shape, target),
            unused -> AvroRules.incompatibilities(target.schema, shape.schema()));
    if (!problems.isEmpty()) {
      throw new DoesNotFitSchemaException(
          "compatibility is strict, and the schema cannot read all that the value's own allows: "
              + String.join("; ", problems));
    }
  }

  @Override
  public @Nullable ParsedSchema successorOf(
      ParsedSchema latest, @Nullable Object value, @Nullable Origin origin) {
    if (!writers.carries || !(latest instanceof AvroSchema inUse)) {
      return null;
    }
    AvroSpan lent = lentSpan(origin);
    AvroShape shape = shapeOf(value, lent);
    AvroSpan span = spanOf(value, shape, lent);
    return plan(shape, span, RecordSurvey.of(writers, value, shape, span)).successorOf(inUse);
  }

  @Override
  public @Nullable String typeName(@Nullable Object value, @Nullable Origin origin) {
    AvroSpan lent = lentSpan(origin);
    AvroShape shape = shapeOf(value, lent);
    return narrowsTo != null
        ? narrowsTo.typeName()
        : route(shape, spanOf(value, shape, lent)).typeName();
  }

  /** The top-level value's own span, or else the one that its wrapper lends it. */
  private @Nullable AvroSpan spanOf(
      @Nullable Object value, AvroShape shape, @Nullable AvroSpan lent) {
    AvroSpan own = writers.carries ? ValueShapes.ownSpan(value, shape) : null;
    if (own != null || lent == null) {
      return own;
    }
    boolean suits = (lent.layout.shape != null) == (shape instanceof AvroRecord);
    if (!suits && lent.layout.shape != null && !lent.isEmpty()) {
      throw new DoesNotFitSchemaException(
          "the value is no record, so it has no place for the fields %s that its wrapper carries. Use Carried.of to leave them behind"
              .formatted(lent.names()));
    }
    return suits ? lent : null;
  }

  private AvroBody encode(
      @Nullable Object value, @Nullable Origin origin, @Nullable AvroSchema target) {
    AvroSpan lent = lentSpan(origin);
    AvroShape shape = shapeOf(value, lent);
    AvroBody out = new AvroBody(writers, isKey);
    try {
      AvroSpan span = spanOf(value, shape, lent);
      if (span != null) {
        span.source.decoder.noteWritten();
      }
      if (narrowsTo != null && target == null) {
        out.begin(narrowsTo, null, Unplaced.LIST);
        writers.get(shape, null, null, narrowsTo.schema, false).write(out, value, null);
      } else if (span != null && span.marks != 0) {
        writeRestored(out, value, shape, span, target);
      } else if (!writeDirectly(out, value, shape, span, target)) {
        write(out, surveyedRoute(out, value, shape, span), value, span, target);
      }
      if (out.schema().schema.getType() == Schema.Type.BYTES) {
        out.removeLength();
      }
      return out;
    } catch (StackOverflowError e) {
      throw AvroInput.outOfStack();
    } catch (ConfigException e) {
      throw e;
    } catch (RuntimeException e) {
      out.release();
      throw AvroDecoder.named(Fault.of(e), shape.schema());
    }
  }

  private void writeRestored(
      AvroBody out,
      @Nullable Object value,
      AvroShape shape,
      AvroSpan read,
      @Nullable AvroSchema target) {
    Object written = value;
    AvroSpan span;
    if (value != null && shape instanceof AvroRecord record) {
      span = read.restoring(ValueRestorer.members(value, record, read));
    } else {
      written = ValueRestorer.whole(value, read);
      span = read.restoring(new Object[0]);
    }
    if (!writeDirectly(out, written, shape, span, target)) {
      write(out, surveyedRoute(out, value, shape, span), written, span, target);
    }
  }

  private boolean writeDirectly(
      AvroBody out,
      @Nullable Object value,
      AvroShape shape,
      @Nullable AvroSpan span,
      @Nullable AvroSchema target) {
    OutputRoute route = route(shape, span);
    if (!route.direct) {
      return false;
    }
    try {
      write(out, route, value, span, target);
      return !out.needsSurvey;
    } catch (DoesNotFitSchemaException misfit) {
      // The schema may yet grow to hold what the value's records bring along.
      return false;
    }
  }

  private OutputRoute surveyedRoute(
      AvroBody out, @Nullable Object value, AvroShape shape, @Nullable AvroSpan span) {
    Set<RecordVariant> variants = RecordSurvey.of(writers, value, shape, span);
    out.noteSurveyed();
    return surveyedRoutes.get(
        new Surveyed(keyOf(shape, span), variants), unused -> plan(shape, span, variants));
  }

  private void write(
      AvroBody out,
      OutputRoute route,
      @Nullable Object value,
      @Nullable AvroSpan span,
      @Nullable AvroSchema target) {
    if (target == null) {
      route.write(out, value, span);
      return;
    }
    out.begin(target, span, options.dropped() == null ? Unplaced.FAIL : Unplaced.LIST);
    route.writerFor(target).write(out, value, span);
    if (span != null
        && !out.needsSurvey
        && span.top
        && (span.source.irregular || out.reordered)
        && target.text().equals(span.source.decoder.writer.text())) {
      OutputRoute.keepSpelling(out, span);
    }
  }

  private @Nullable AvroSpan lentSpan(@Nullable Origin origin) {
    return writers.carries ? Origin.ofWrapper(AvroSpan.class, origin) : null;
  }

  private AvroShape shapeOf(@Nullable Object value, @Nullable AvroSpan lent) {
    if (lent != null && lent.layout.shape == null) {
      AvroShape read = lent.source.decoder.shape;
      if (value == null || holdsAsNoRecord(read, value)) {
        return read;
      }
    }
    if (configured != null
        && value != null
        && !(value instanceof Record || value instanceof IndexedRecord)) {
      AvroShape given = writers.shapes.ofToken(configured.schema);
      if (holdsAsNoRecord(given, value)) {
        return given;
      }
    }
    return writers.shapes.of(value);
  }

  private static boolean holdsAsNoRecord(AvroShape shape, Object value) {
    AvroShape alternative = shape.alternativeFor(value);
    return alternative != null && !(alternative instanceof AvroRecord);
  }

  private OutputRoute route(AvroShape shape, @Nullable AvroSpan span) {
    Usual usual = first;
    if (usual != null && usual.key.equals(keyOf(shape, span))) {
      return usual.route;
    }
    IdentityKey key = keyOf(shape, span);
    OutputRoute known = routes.find(key);
    OutputRoute route = known != null ? known : routes.put(key, plan(shape, span, Set.of()));
    if (usual == null) {
      first = new Usual(key, route);
    }
    return route;
  }

  private static IdentityKey keyOf(AvroShape shape, @Nullable AvroSpan span) {
    return new IdentityKey(
        shape, span == null ? null : span.carried(), span != null && span.top ? shape : null);
  }

  private OutputRoute plan(AvroShape shape, @Nullable AvroSpan span, Set<RecordVariant> variants) {
    return new OutputRoute(
        writers,
        (schema, mergedFrom) -> intern(schema, shape, mergedFrom),
        shape,
        span,
        variants,
        appliesTo(shape) ? configured : null);
  }

  /** Whether a fresh value of this shape is written under the configured schema. */
  private boolean appliesTo(AvroShape shape) {
    if (configured == null || shape.schema() == configured.schema) {
      return configured != null;
    }
    boolean bringsSchema = shape.kind() != AvroShape.Kind.DERIVED;
    return (isKey || !bringsSchema || configured.schema.isUnion()) && pairsWithConfigured(shape);
  }

  private boolean pairsWithConfigured(AvroShape shape) {
    return configured != null
        && SchemaResolution.branch(shape, SchemaTypes.branches(configured.schema), false) >= 0;
  }

  /** One object for each text, since routes that differ often lead to one schema. */
  private AvroSchema intern(Schema schema, AvroShape shape, @Nullable AvroSchema mergedFrom) {
    AvroShape derivedFrom = shape.kind() == AvroShape.Kind.DERIVED ? shape : null;
    return schemas.get(
        new Text(schema.toString(), new IdentityKey(derivedFrom, mergedFrom)),
        key ->
            new AvroSchema(
                format,
                EqualSchemas.first(schema),
                new SchemaText(format.schemaType(), key.text()),
                null,
                derivedFrom == null
                    ? null
                    : inUse -> DerivedUnitCheck.contradicted(derivedFrom, schema, inUse),
                mergedFrom));
  }
}
