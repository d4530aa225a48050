package dev.carryover.thrift;

import dev.carryover.bind.Library;
import dev.carryover.bind.Naming;
import dev.carryover.bind.UnionType;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.thrift.bind.ClassStructBinding;
import dev.carryover.thrift.bind.StructBinding;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.bind.StructBindings;
import dev.carryover.thrift.bind.StructOrigin;
import dev.carryover.thrift.bind.StructReader;
import dev.carryover.thrift.bind.ThriftCodec;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.ThriftSchema;
import dev.carryover.thrift.protocol.BuiltInUuids;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ThriftFraming;
import dev.carryover.thrift.protocol.ThriftMessage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Reads the records of one writer's file, choosing a binding for each of its structs. */
final class ThriftDecoder implements Decoder {
  /** How one of the file's structs is read; see {@link ThriftMessage#dropping}. */
  private record Plan(StructBinding binding, Set<Class<?>> dropping, boolean keepsAtTop) {}

  private final ThriftSchema file;
  private final Options options;
  private final AtomicReferenceArray<@Nullable Plan> plans;

  /** The schema that generic values are read into, if one is configured. */
  private final @Nullable ThriftSchema given;

  /** Made for the first record that needs it; see {@link BuiltInUuids}. */
  private volatile @Nullable ThriftDecoder ofBuiltInUuids;

  ThriftDecoder(ThriftSchema file, Options options) {
    this(file, options, options.schema() instanceof ThriftSchema schema ? schema : null);
  }

  private ThriftDecoder(ThriftSchema file, Options options, @Nullable ThriftSchema given) {
    this.given = given;
    this.file = file;
    this.options = options;
    this.plans = new AtomicReferenceArray<>(file.structs.size());
  }

  @Override
  public Object read(byte[] bytes, int start) {
    return read(bytes, bytes, start);
  }

  /** Reading the copy would wait for it to reach the processor's cache. */
  @Override
  public Object readBorrowed(byte[] bytes, int start) {
    return read(bytes, Arrays.copyOf(bytes, bytes.length), start);
  }

  private Object read(byte[] bytes, byte[] kept, int start) {
    ProtocolReader in = ThriftFraming.open(bytes, start);
    ThriftSchema schema = ThriftFraming.readStruct(in, file);
    if (file.hasOwnUuid && BuiltInUuids.replaceDeclared(in, schema.struct())) {
      return ofBuiltInUuids().read(bytes, kept, start);
    }
    Plan plan = planFor(schema);
    ThriftMessage message = new ThriftMessage(in, schema, plan.dropping());
    message.bytes = kept;
    StructReader reader = new StructReader(in, message, options.mode());
    StructOrigin origin =
        plan.keepsAtTop() ? new StructOrigin(message, schema.struct(), plan.binding()) : null;
    try {
      Object value = reader.read(plan.binding(), schema.struct(), origin);
      if (reader.position < bytes.length) {
        throw new Fault("bytes are left after the struct");
      }
      message.irregular = reader.irregular;
      return options.mode() != Mode.WRAP ? value : origin != null ? origin : new Dropped(value);
    } catch (RuntimeException e) {
      // The equals of two generated unions throws if neither has a member that it knows.
      throw Fault.of(e).in(schema.struct().name).atByte(reader.position);
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack().in(schema.struct().name);
    }
  }

  @Override
  public Object read(byte[] header, int end, byte[] body) {
    ProtocolReader framing = ThriftFraming.open(header, end);
    ThriftFraming.readStruct(framing, file);
    int size = framing.position - end;
    return read(
        ByteBuffer.allocate(size + body.length).put(header, end, size).put(body).array(), 0);
  }

  private ThriftDecoder ofBuiltInUuids() {
    ThriftDecoder decoder = ofBuiltInUuids;
    if (decoder == null) {
      ThriftSchema reader = given == null ? null : given.withBuiltInUuid();
      ofBuiltInUuids = decoder = new ThriftDecoder(file.withBuiltInUuid(), options, reader);
    }
    return decoder;
  }

  private Plan planFor(ThriftSchema schema) {
    Plan plan = plans.get(schema.index);
    if (plan == null) {
      StructBinding binding = bindingFor(schema);
      Set<Class<?>> dropping = new HashSet<>();
      if (options.mode().keepsUnknown() && binding instanceof ClassStructBinding ofClass) {
        findDropping(ofClass, new HashSet<>(), dropping);
      }
      // A Carried lends a place to a type that has none, but not to one that chose to drop.
      boolean keepsAtTop =
          options.mode().keepsUnknown()
              && (!dropping.contains(binding.type)
                  || (options.mode() == Mode.WRAP && !options.drops().test(binding.type)));
      plan = new Plan(binding, dropping, keepsAtTop);
      plans.set(schema.index, plan);
    }
    return plan;
  }

  private void findDropping(
      ClassStructBinding binding, Set<StructBinding> seen, Set<Class<?>> dropping) {
    if (seen.add(binding)) {
      Class<?> holder = binding.classWithPlace();
      if (holder != null && !options.fillsPlaceOf(holder)) {
        dropping.add(binding.type);
      }
      binding.nestedBindings().forEach(nested -> findDropping(nested, seen, dropping));
    }
  }

  private StructBinding bindingFor(ThriftSchema schema) {
    String name = schema.struct().name;
    Class<?> type = options.type();
    List<Class<?>> classes =
        type != null
            ? List.of(type)
            : options.candidates().apply(schema.typeName()).stream()
                .flatMap(candidate -> UnionType.classesOf(candidate).stream())
                .filter(candidate -> isNamed(candidate, name))
                .toList();
    if (classes.isEmpty() || type == ThriftStruct.class) {
      ThriftSchema reader = given != null ? given.named(name) : schema;
      if (reader == null) {
        throw new Fault("the record is a " + name + ", which the reader's schema lacks");
      }
      return GenericStructBinding.of(reader);
    }
    List<ClassStructBinding> all =
        classes.stream()
            .map(each -> options.types().of(each, ThriftFormat.DIALECT))
            .flatMap(each -> UnionType.alternativesOf(each).stream())
            .map(StructBindings::of)
            .toList();
    if (all.stream().noneMatch(binding -> binding.answersTo(name))) {
      refuseEnvelope(schema.struct(), all, classes.get(0));
    }
    return all.stream()
        .filter(binding -> binding.answersTo(name))
        .findFirst()
        .or(() -> all.stream().filter(each -> each.isFallback() && each.type != type).findFirst())
        .orElseThrow(
            () ->
                new Fault(
                    "the record is a %s, and the type to read into is %s"
                        .formatted(name, all.stream().map(each -> each.struct.name).toList())));
  }

  /** A subject may hold its events in a union. The catch-all would then hide every one of them. */
  private static void refuseEnvelope(
      IdlStruct struct, List<ClassStructBinding> known, Class<?> type) {
    for (Field member : struct.isUnion ? struct.fields : List.<Field>of()) {
      if (member.type() instanceof IdlStruct event
          && known.stream().anyMatch(each -> !each.isFallback() && each.answersTo(event.name))) {
        throw Fault.envelope(struct.name, event.name, type);
      }
    }
  }

  /**
   * Goes by the class's name and makes no binding, because the other candidates may be meant for
   * other formats.
   */
  private static boolean isNamed(Class<?> type, String name) {
    return ThriftFormat.canBeAStruct(type)
        && Stream.concat(Stream.of(Naming.of(type)), Naming.aliases(type, Library.NONE).stream())
            .anyMatch(each -> Names.simple(each).equals(name));
  }

  @Override
  public int unknownFields() {
    return countLacking(false);
  }

  @Override
  public int droppedFields() {
    return options.mode().keepsUnknown() ? countLacking(true) : 0;
  }

  /** Counted for the first struct of the file that the reader can take. */
  private int countLacking(boolean onlyDropped) {
    for (int i = 0; i < file.structs.size(); i++) {
      try {
        Plan plan = planFor(file.at(i));
        BiPredicate<StructBinding, Integer> counts =
            (binding, depth) ->
                !onlyDropped
                    || (depth == 0 ? !plan.keepsAtTop() : plan.dropping().contains(binding.type));
        return lacking(file.structs.get(i), plan.binding(), counts, new HashSet<>(), 0);
      } catch (Fault | ConfigException notForThisReader) {
        // Reading such a record reports it.
      }
    }
    return 0;
  }

  private static int lacking(
      IdlStruct writer,
      StructBinding reader,
      BiPredicate<StructBinding, Integer> counts,
      Set<Object> seen,
      int depth) {
    if (depth >= Cursor.MAX_DEPTH || !seen.add(List.of(writer, reader))) {
      return 0;
    }
    int count = 0;
    for (Field field : writer.fields) {
      StructMember known = reader.member(field.id());
      count += known == null && counts.test(reader, depth) ? 1 : 0;
      List<IdlType> theirs = IdlType.declaredIn(field.type());
      List<ThriftCodec> ours = known == null ? List.of() : known.codec().declared();
      for (int i = 0; i < Math.min(theirs.size(), ours.size()); i++) {
        if (theirs.get(i) instanceof IdlStruct nested
            && ours.get(i) instanceof StructBinding binding) {
          count += lacking(nested, binding, counts, seen, depth + 1);
        }
      }
    }
    return count;
  }

  /** What a {@code Carried} gets for a top-level value whose type drops its unknown fields. */
  private static final class Dropped extends Origin {
    private final Object value;

    Dropped(Object value) {
      this.value = value;
    }

    @Override
    public Object value() {
      return value;
    }

    @Override
    public Format format() {
      return ThriftSchema.FORMAT;
    }

    @Override
    public Origin hiding(String path) {
      return this;
    }

    @Override
    public boolean isEmpty() {
      return true;
    }

    @Override
    public Set<String> names() {
      return Set.of();
    }

    @Override
    protected Map<String, ?> content() {
      return Map.of();
    }
  }
}
