package dev.carryover.thrift;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Merger.Gap;
import dev.carryover.thrift.Merger.Use;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Chooses the schema and protocol of a value. It stays under its writer's while it fits. */
final class ThriftEncoder implements Encoder {
  private record Merge(ThriftSchema base, Shape shape, List<Use> uses) {}

  private record Loosening(ThriftSchema base, Set<Gap> gaps) {}

  /** A top-level value with its shape and its unknown fields. */
  private static final class Value {
    Object value;
    Shape shape;
    @Nullable Span span;

    Value(Object value, Shape shape, @Nullable Span span) {
      this.value = value;
      this.shape = shape;
      this.span = span;
    }

    /** The writer's schema if the value is still of that type, and else its own. */
    ThriftSchema base() {
      return span != null && (span.shape == shape || shape.answersTo(span.struct.name))
          ? span.message.schema.of(span.struct)
          : shape.schema();
    }
  }

  private final Options options;
  private final BoundedCache<Merge, ThriftSchema> merges = new BoundedCache<>();
  private final BoundedCache<Loosening, ThriftSchema> loosened = new BoundedCache<>();
  private final BoundedCache<ThriftSchema, GenericShape> genericShapes = new BoundedCache<>();

  /** The configured schema under {@code dropping}, outside which nothing is written. */
  private final @Nullable ThriftSchema limit;

  /** Null to keep the protocol that a value was read in. */
  private final @Nullable Boolean compact;

  /** The first class that was written, which for most serializers is the only one. */
  private volatile @Nullable ClassShape usual;

  ThriftEncoder(Options options, @Nullable Boolean compact) {
    this.options = options;
    this.compact = compact;
    this.limit =
        options.mode() == Mode.DROP && options.schema() instanceof ThriftSchema given
            ? given
            : null;
  }

  @Override
  public Body write(@Nullable Object object, @Nullable Origin origin) {
    Value value = value(object, origin);
    if (limit != null) {
      return writeWithin(limit, value);
    }
    ThriftSchema base = value.base();
    if (value.span == null
        && options.schema() instanceof ThriftSchema given
        && given.declares(base.typeName())) {
      base = structIn(given, value);
    }
    try {
      return write(value, base, false, null);
    } catch (DoesNotFitSchemaException misfit) {
      return write(value, merged(base, value), false, null);
    }
  }

  /** The value is judged, strict or not: Thrift's types say little about what may be absent. */
  @Override
  public Body write(
      @Nullable Object object, @Nullable Origin origin, ParsedSchema schema, boolean strict) {
    if (!(schema instanceof ThriftSchema file)) {
      throw schema.cannotHoldValueOf("Thrift");
    }
    Value value = value(object, origin);
    if (limit != null) {
      value = cutDownTo(limit, value);
    }
    Consumer<String> dropped = options.dropped();
    List<String> unplaced = new ArrayList<>();
    Body body = write(value, structIn(file, value), true, dropped == null ? null : unplaced);
    if (dropped != null) {
      unplaced.stream().distinct().forEach(dropped);
    }
    return body;
  }

  @Override
  public String typeName(@Nullable Object object, @Nullable Origin origin) {
    return value(object, origin).base().typeName();
  }

  private Output writeWithin(ThriftSchema file, Value value) {
    return write(value, structIn(file, value), true, new ArrayList<>());
  }

  /** A generic value with only what the file declares, to be written under another schema. */
  private Value cutDownTo(ThriftSchema file, Value value) {
    Input in = Framing.open(writeWithin(file, value).finish(Body.START), 0);
    ThriftSchema schema = Framing.readStruct(in, file);
    GenericShape shape = genericShapes.get(schema, GenericShape::of);
    StructReader reader = new StructReader(in, new Message(in, schema, Set.of()), Mode.DROP);
    return new Value(reader.read(shape, schema.struct()), shape, null);
  }

  private static ThriftSchema structIn(ThriftSchema file, Value value) {
    String name = value.base().struct().name;
    ThriftSchema schema = file.named(name);
    schema = schema != null ? schema : file.named(value.shape.struct.name);
    if (schema == null) {
      throw new DoesNotFitSchemaException("the schema has no struct " + name);
    }
    return schema;
  }

  private Shape shapeOf(@Nullable Object value) {
    ClassShape known = usual;
    if (known != null && value != null && value.getClass() == known.type) {
      return known;
    }
    Shape shape = Shapes.ofValue(value);
    if (known == null && shape instanceof ClassShape first) {
      usual = first;
    }
    return shape;
  }

  private Value value(@Nullable Object object, @Nullable Origin origin) {
    Shape shape = shapeOf(object);
    Object value = requireNonNull(object);
    Span span = shape.spanOf(value, options.mode());
    if (span == null && options.mode().keepsUnknown()) {
      span = Origin.ofWrapper(Span.class, origin);
    }
    StructWriter.requireTypeFor(shape, span);
    return new Value(value, shape, span);
  }

  private Output write(
      Value value, ThriftSchema schema, boolean isGiven, @Nullable List<String> unplaced) {
    Span span = value.span;
    Output out =
        new Output(schema, compact != null ? compact : span == null || span.message.compact);
    try {
      new StructWriter(out, options.mode(), isGiven, unplaced)
          .writeTop(value.shape, schema.struct(), value.value, span);
      if (!out.gaps.isEmpty()) {
        out.schema =
            loosened.get(
                new Loosening(schema, out.gaps), key -> Merger.allowing(key.base(), key.gaps()));
      }
      return out;
    } catch (RuntimeException | StackOverflowError e) {
      out.release();
      if (e instanceof ConfigException wrong) {
        throw wrong;
      }
      throw (e instanceof RuntimeException failure ? Fault.of(failure) : Cursor.outOfStack())
          .in(schema.struct().name);
    }
  }

  /** The base, grown to hold the value's type and the structs of its writers. */
  private ThriftSchema merged(ThriftSchema base, Value value) {
    Set<Use> uses = new LinkedHashSet<>();
    try {
      collect(value.shape, value.value, value.span, uses);
      return merges.get(
          new Merge(base, value.shape, List.copyOf(uses)),
          merge -> Merger.merge(merge.base(), merge.shape(), merge.uses()));
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack();
    } catch (RuntimeException e) {
      throw Fault.of(e);
    }
  }

  private void collect(Shape shape, Object value, @Nullable Span span, Set<Use> uses) {
    if (span != null) {
      uses.add(new Use(shape, span.shape, span.struct));
    } else if (shape instanceof GenericShape) {
      uses.add(new Use(shape, shape, shape.struct));
    }
    shape.nested(
        value, (nested, part) -> collect(nested, part, nested.spanOf(part, options.mode()), uses));
  }
}
