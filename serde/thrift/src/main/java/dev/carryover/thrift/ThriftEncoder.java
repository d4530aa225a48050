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
import dev.carryover.thrift.bind.ClassStructBinding;
import dev.carryover.thrift.bind.StructBinding;
import dev.carryover.thrift.bind.StructBindings;
import dev.carryover.thrift.bind.StructOrigin;
import dev.carryover.thrift.bind.StructReader;
import dev.carryover.thrift.bind.StructWriter;
import dev.carryover.thrift.idl.IdlMerger;
import dev.carryover.thrift.idl.IdlMerger.Gap;
import dev.carryover.thrift.idl.IdlMerger.Use;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.ThriftSchema;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ProtocolWriter;
import dev.carryover.thrift.protocol.ThriftFraming;
import dev.carryover.thrift.protocol.ThriftMessage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Chooses the schema and protocol of a value. It stays under its writer's while it fits. */
final class ThriftEncoder implements Encoder {
  private record Merge(ThriftSchema base, IdlStruct top, List<Use> uses) {}

  private record Loosening(ThriftSchema base, Set<Gap> gaps) {}

  /** A top-level value with its binding and its unknown fields. */
  private static final class Value {
    Object value;
    StructBinding binding;
    @Nullable StructOrigin origin;

    Value(Object value, StructBinding binding, @Nullable StructOrigin origin) {
      this.value = value;
      this.binding = binding;
      this.origin = origin;
    }

    /** The writer's schema if the value is still of that type, and else its own. */
    ThriftSchema base() {
      return origin != null && (origin.binding == binding || binding.answersTo(origin.struct.name))
          ? origin.message.schema.of(origin.struct)
          : binding.schema();
    }
  }

  private final Options options;
  private final BoundedCache<Class<?>, ClassStructBinding> byClass = new BoundedCache<>();
  private final BoundedCache<Merge, ThriftSchema> merges = new BoundedCache<>();
  private final BoundedCache<Loosening, ThriftSchema> loosened = new BoundedCache<>();
  private final BoundedCache<ThriftSchema, GenericStructBinding> genericBindings =
      new BoundedCache<>();

  /** The configured schema under {@code dropping}, outside which nothing is written. */
  private final @Nullable ThriftSchema limit;

  /** Null to keep the protocol that a value was read in. */
  private final @Nullable Boolean compact;

  /** The first class that was written, which for most serializers is the only one. */
  private volatile @Nullable ClassStructBinding usual;

  ThriftEncoder(Options options, @Nullable Boolean compact) {
    this.options = options;
    this.compact = compact;
    this.limit =
        options.mode() == Mode.DROP && options.schema() instanceof ThriftSchema given
            ? given
            : null;
  }

  @Override
  public Body write(@Nullable Object object, @Nullable Origin lent) {
    Value value = value(object, lent);
    if (limit != null) {
      return writeWithin(limit, value);
    }
    ThriftSchema base = value.base();
    if (value.origin == null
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

  /**
   * Strict or not, only this value must fit: Thrift's types say little about what may be absent.
   */
  @Override
  public Body write(
      @Nullable Object object, @Nullable Origin lent, ParsedSchema schema, boolean strict) {
    if (!(schema instanceof ThriftSchema file)) {
      throw schema.cannotHoldValueOf("Thrift");
    }
    Value value = value(object, lent);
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

  /** The latest, with the value's other fields added and those that it lacks made optional. */
  @Override
  public @Nullable ParsedSchema successorOf(
      ParsedSchema latest, @Nullable Object object, @Nullable Origin lent) {
    if (limit != null || !(latest instanceof ThriftSchema file)) {
      return null;
    }
    Value value = value(object, lent);
    try {
      ThriftSchema base = structIn(file, value);
      if (IdlMerger.requiresMoreThan(base, value.binding.struct)) {
        return null;
      }
      ThriftSchema successor = schemaAfterWriting(value, merged(base, value), false);
      // Core writes under it as under any latest schema, which is stricter about moved names.
      return schemaAfterWriting(value, successor, true);
    } catch (DoesNotFitSchemaException noSuchSchema) {
      return null;
    }
  }

  private ThriftSchema schemaAfterWriting(Value value, ThriftSchema schema, boolean isGiven) {
    ProtocolWriter out = write(value, schema, isGiven, null);
    out.release();
    return requireNonNull(out.schema);
  }

  @Override
  public String typeName(@Nullable Object object, @Nullable Origin lent) {
    return value(object, lent).base().typeName();
  }

  private ProtocolWriter writeWithin(ThriftSchema file, Value value) {
    return write(value, structIn(file, value), true, new ArrayList<>());
  }

  /** A generic value with only what the file declares, to be written under another schema. */
  private Value cutDownTo(ThriftSchema file, Value value) {
    ProtocolReader in = ThriftFraming.open(writeWithin(file, value).finish(Body.START), 0);
    ThriftSchema schema = ThriftFraming.readStruct(in, file);
    GenericStructBinding binding = genericBindings.get(schema, GenericStructBinding::of);
    StructReader reader = new StructReader(in, new ThriftMessage(in, schema, Set.of()), Mode.DROP);
    return new Value(reader.read(binding, schema.struct(), null), binding, null);
  }

  private static ThriftSchema structIn(ThriftSchema file, Value value) {
    String name = value.base().struct().name;
    ThriftSchema schema = file.named(name);
    schema = schema != null ? schema : file.named(value.binding.struct.name);
    if (schema == null) {
      throw new DoesNotFitSchemaException("the schema has no struct " + name);
    }
    return schema;
  }

  private StructBinding bindingOf(@Nullable Object value) {
    ClassStructBinding known = usual;
    if (known != null && value != null && value.getClass() == known.type) {
      return known;
    } else if (value instanceof ThriftStruct generic) {
      return generic.binding;
    }
    ClassStructBinding binding =
        byClass.get(value == null ? Void.class : value.getClass(), this::bind);
    if (known == null) {
      usual = binding;
    }
    return binding;
  }

  private ClassStructBinding bind(Class<?> type) {
    if (!ThriftFormat.canBeAStruct(type)) {
      throw new Fault(
          "Thrift writes generated classes, your own records and classes, and ThriftStruct, and the value is "
              + (type == Void.class ? "null" : "a " + type.getName()));
    }
    return StructBindings.of(options.types().of(type, ThriftFormat.DIALECT));
  }

  private Value value(@Nullable Object object, @Nullable Origin lent) {
    StructBinding binding = bindingOf(object);
    Object value = requireNonNull(object);
    StructOrigin origin = binding.originOf(value, options.mode());
    if (origin == null && options.mode().keepsUnknown()) {
      origin = Origin.ofWrapper(StructOrigin.class, lent);
    }
    binding.requireType(value, origin);
    return new Value(value, binding, origin);
  }

  private ProtocolWriter write(
      Value value, ThriftSchema schema, boolean isGiven, @Nullable List<String> unplaced) {
    StructOrigin origin = value.origin;
    ProtocolWriter out =
        new ProtocolWriter(
            schema, compact != null ? compact : origin == null || origin.message.compact);
    try {
      new StructWriter(out, options.mode(), isGiven, unplaced)
          .writeTop(value.binding, schema.struct(), value.value, origin);
      if (!out.gaps.isEmpty()) {
        out.schema =
            loosened.get(
                new Loosening(schema, out.gaps), key -> IdlMerger.allowing(key.base(), key.gaps()));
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
      collect(value.binding, value.value, value.origin, uses);
      return merges.get(
          new Merge(base, value.binding.struct, List.copyOf(uses)),
          merge -> IdlMerger.merge(merge.base(), merge.top(), merge.uses()));
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack();
    } catch (RuntimeException e) {
      throw Fault.of(e);
    }
  }

  private void collect(
      StructBinding binding, Object value, @Nullable StructOrigin origin, Set<Use> uses) {
    if (origin != null) {
      boolean keptItsType = binding.answersTo(origin.binding.struct.name);
      uses.add(
          new Use(
              binding.struct,
              origin.binding.struct,
              origin.struct,
              binding instanceof GenericStructBinding,
              keptItsType));
    } else if (binding instanceof GenericStructBinding) {
      uses.add(new Use(binding.struct, binding.struct, binding.struct, true, true));
    }
    binding.nested(
        value,
        (nested, part) -> collect(nested, part, nested.originOf(part, options.mode()), uses));
  }
}
