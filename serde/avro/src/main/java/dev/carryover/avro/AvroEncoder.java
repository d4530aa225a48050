package dev.carryover.avro;

import dev.carryover.avro.Draft.Unplaced;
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
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Writes values: directly where their records were all read alike, and otherwise after a survey.
 */
final class AvroEncoder implements Encoder {
  private record Surveyed(Key key, Set<Held> held) {}

  private record Text(String text, Key derivedFrom) {}

  private record Usual(Key key, Route route) {}

  private final Format format;
  private final Options options;
  private final @Nullable AvroSchema configured;

  /** The configured schema, if nothing outside it may be written. */
  private final @Nullable AvroSchema narrowsTo;

  private final boolean isKey;
  private final Writers writers;
  private final BoundedCache<String, AvroSchema> keySchemas = new BoundedCache<>();
  private final BoundedCache<Key, Route> routes = new BoundedCache<>();
  private final BoundedCache<Surveyed, Route> surveyedRoutes = new BoundedCache<>();
  private final BoundedCache<Text, AvroSchema> schemas = new BoundedCache<>();
  private final BoundedCache<Key, List<String>> incompatibilities = new BoundedCache<>();

  /** As in {@link Shapes}: a key that never reaches the cache is never allocated. */
  private @Nullable Usual first;

  AvroEncoder(Format format, Options options) {
    this.format = format;
    this.options = options;
    this.configured = options.schema() instanceof AvroSchema schema ? schema : null;
    this.isKey = options.mode() == Mode.KEY;
    this.writers = new Writers(options.mode().keepsUnknown());
    this.narrowsTo = options.mode() == Mode.DROP ? configured : null;
  }

  @Override
  public Body write(@Nullable Object value, @Nullable Origin origin) {
    Draft out = encode(value, origin, null);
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
    Shape shape = writers.shapes.of(value);
    if (narrowsTo != null && isNarrowed(shape)) {
      Draft narrow = encode(value, null, null);
      byte[] bytes = narrow.written();
      narrow.release();
      return writeUnder(narrowsTo.exact.read(bytes, 0), null, target);
    }
    // Carried values and Java types have no schema of their own that a target could be held to.
    boolean carried =
        origin != null
            || value instanceof CarryingRecord
            || (shape instanceof RecordShape record && record.lineage != null);
    if (strict && !carried && shape.kind() != Shape.Kind.DERIVED) {
      checkReadable(shape, target);
    }
    return writeUnder(value, origin, target);
  }

  private Draft writeUnder(@Nullable Object value, @Nullable Origin origin, AvroSchema target) {
    Draft out = encode(value, origin, target);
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

  private void checkReadable(Shape shape, AvroSchema target) {
    List<String> problems =
        incompatibilities.get(
            new Key(shape, target),
            unused -> AvroRules.incompatibilities(target.schema, shape.schema()));
    if (!problems.isEmpty()) {
      throw new DoesNotFitSchemaException(
          "compatibility is strict, and the schema cannot read all that the value's own allows: "
              + String.join("; ", problems));
    }
  }

  @Override
  public @Nullable String typeName(@Nullable Object value, @Nullable Origin origin) {
    Span carried = carried(origin);
    Shape shape = shapeOf(value, carried);
    return narrowsTo != null && isNarrowed(shape)
        ? narrowsTo.typeName()
        : route(shape, spanOf(value, shape, carried)).typeName();
  }

  /** A generic record always is, since it may hold fields that the application has never seen. */
  private boolean isNarrowed(Shape shape) {
    return shape instanceof RecordShape record
        && (record.type == null || pairsWithConfigured(shape));
  }

  /** The top-level value's own span, or else the one that its wrapper lends it. */
  private @Nullable Span spanOf(@Nullable Object value, Shape shape, @Nullable Span lent) {
    Span own = writers.carries ? Shapes.ownSpan(value, shape) : null;
    if (own != null || lent == null) {
      return own;
    }
    boolean suits = (lent.layout.shape != null) == (shape instanceof RecordShape);
    if (!suits && lent.layout.shape != null && !lent.isEmpty()) {
      throw new DoesNotFitSchemaException(
          "the value is no record, so it has no place for the fields %s that its wrapper carries. Use Carried.of to leave them behind"
              .formatted(lent.names()));
    }
    return suits ? lent : null;
  }

  private Draft encode(
      @Nullable Object value, @Nullable Origin origin, @Nullable AvroSchema target) {
    Span carried = carried(origin);
    Shape shape = shapeOf(value, carried);
    Draft out = new Draft(isKey);
    try {
      Span span = spanOf(value, shape, carried);
      if (narrowsTo != null && target == null && isNarrowed(shape)) {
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
      throw Input.outOfStack();
    } catch (ConfigException e) {
      throw e;
    } catch (RuntimeException e) {
      out.release();
      throw Reading.named(Fault.of(e), shape.schema());
    }
  }

  private void writeRestored(
      Draft out, @Nullable Object value, Shape shape, Span read, @Nullable AvroSchema target) {
    Object written = value;
    Span span;
    if (value != null && shape instanceof RecordShape record) {
      span = read.restoring(Restorer.members(value, record, read));
    } else {
      written = Restorer.whole(value, read);
      span = read.restoring(new Object[0]);
    }
    if (!writeDirectly(out, written, shape, span, target)) {
      write(out, surveyedRoute(out, value, shape, span), written, span, target);
    }
  }

  private boolean writeDirectly(
      Draft out,
      @Nullable Object value,
      Shape shape,
      @Nullable Span span,
      @Nullable AvroSchema target) {
    Route route = route(shape, span);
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

  private Route surveyedRoute(Draft out, @Nullable Object value, Shape shape, @Nullable Span span) {
    Set<Held> held = Survey.of(writers, value, span);
    out.noteSurveyed();
    return surveyedRoutes.get(
        new Surveyed(keyOf(shape, span), held), unused -> plan(shape, span, held));
  }

  private void write(
      Draft out,
      Route route,
      @Nullable Object value,
      @Nullable Span span,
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
        && target.text().equals(span.source.reading.writer.text())) {
      Route.keepSpelling(out, span);
    }
  }

  private @Nullable Span carried(@Nullable Origin origin) {
    return writers.carries ? Origin.ofWrapper(Span.class, origin) : null;
  }

  private Shape shapeOf(@Nullable Object value, @Nullable Span carried) {
    if (carried != null && carried.layout.shape == null) {
      Shape read = carried.source.reading.shape;
      if (value == null || (read.accepts(value) && !Content.isRecord(value))) {
        return read;
      }
    }
    if (configured != null && value != null && !Content.isRecord(value)) {
      Shape given = writers.shapes.ofToken(configured.schema);
      if (given.accepts(value)) {
        return given;
      }
    }
    return writers.shapes.of(value);
  }

  private Route route(Shape shape, @Nullable Span span) {
    Usual usual = first;
    if (usual != null && usual.key.equals(keyOf(shape, span))) {
      return usual.route;
    }
    Key key = keyOf(shape, span);
    Route known = routes.find(key);
    Route route = known != null ? known : routes.put(key, plan(shape, span, Set.of()));
    if (usual == null) {
      first = new Usual(key, route);
    }
    return route;
  }

  private static Key keyOf(Shape shape, @Nullable Span span) {
    return new Key(
        shape, span == null ? null : span.cargo(), span != null && span.top ? shape : null);
  }

  private Route plan(Shape shape, @Nullable Span span, Set<Held> held) {
    return new Route(
        writers,
        schema -> intern(schema, shape),
        shape,
        span,
        held,
        appliesTo(shape) ? configured : null);
  }

  /** Whether a fresh value of this shape is written under the configured schema. */
  private boolean appliesTo(Shape shape) {
    if (configured == null || shape.schema() == configured.schema) {
      return configured != null;
    }
    boolean bringsSchema = shape.kind() != Shape.Kind.DERIVED;
    return (isKey || !bringsSchema || configured.schema.isUnion()) && pairsWithConfigured(shape);
  }

  private boolean pairsWithConfigured(Shape shape) {
    return configured != null
        && Pairing.branch(shape, Pairing.branches(configured.schema), false) >= 0;
  }

  /** One object for each text, since applications may parse a schema anew for every record. */
  private AvroSchema intern(Schema schema, Shape shape) {
    Shape derivedFrom = shape.kind() == Shape.Kind.DERIVED ? shape : null;
    return schemas.get(
        new Text(schema.toString(), new Key(derivedFrom)),
        key ->
            new AvroSchema(
                format,
                schema,
                new SchemaText(format.schemaType(), key.text()),
                null,
                derivedFrom));
  }
}
