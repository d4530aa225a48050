package dev.carryover.thrift;

import dev.carryover.spi.Binding;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiPredicate;
import org.apache.kafka.common.config.ConfigException;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/** Reads the records of one writer's file, choosing a shape for each of its structs. */
final class ThriftDecoder implements Decoder {
  /** How one of the file's structs is read; see {@link Message#dropping}. */
  private record Plan(Shape shape, Set<Class<?>> dropping, boolean keepsAtTop) {}

  private final ThriftSchema file;
  private final Options options;
  private final AtomicReferenceArray<@Nullable Plan> plans;

  ThriftDecoder(ThriftSchema file, Options options) {
    this.file = file;
    this.options = options;
    this.plans = new AtomicReferenceArray<>(file.structs.size());
  }

  @Override
  public Object read(byte[] bytes, int start) {
    Input in = Framing.open(bytes, start);
    ThriftSchema schema = Framing.readStruct(in, file);
    Plan plan = planFor(schema);
    Message message = new Message(in, schema, plan.dropping());
    Span span = plan.keepsAtTop() ? new Span(message, schema.struct(), plan.shape()) : null;
    try {
      Object value =
          new StructReader(in, message, options.mode()).read(plan.shape(), schema.struct(), span);
      if (in.position < bytes.length) {
        throw new Fault("bytes are left after the struct");
      }
      message.irregular = in.irregular;
      return options.mode() != Mode.WRAP ? value : span != null ? span : new Dropped(value);
    } catch (RuntimeException e) {
      // The equals of two generated unions throws if neither has a member that it knows.
      throw Fault.of(e).in(schema.struct().name).atByte(in.position);
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack().in(schema.struct().name);
    }
  }

  @Override
  public Object read(byte[] header, int end, byte[] body) {
    Input framing = Framing.open(header, end);
    Framing.readStruct(framing, file);
    int size = framing.position - end;
    return read(
        ByteBuffer.allocate(size + body.length).put(header, end, size).put(body).array(), 0);
  }

  private Plan planFor(ThriftSchema schema) {
    Plan plan = plans.get(schema.index);
    if (plan == null) {
      Shape shape = shapeFor(schema);
      Set<Class<?>> dropping = new HashSet<>();
      if (options.mode().keepsUnknown()) {
        findDropping(shape, new HashSet<>(), dropping);
      }
      // A Carried lends a place to a type that has none, but not to one that chose to drop.
      boolean keepsAtTop =
          options.mode().keepsUnknown()
              && (!dropping.contains(shape.type)
                  || (options.mode() == Mode.WRAP && !options.drops().test(shape.type)));
      plan = new Plan(shape, dropping, keepsAtTop);
      plans.set(schema.index, plan);
    }
    return plan;
  }

  private void findDropping(Codec codec, Set<Shape> seen, Set<Class<?>> dropping) {
    if (codec instanceof ClassShape shape && seen.add(shape)) {
      if (!options.fillsPlaceOf(shape.type)) {
        dropping.add(shape.type);
      }
      for (Member member : shape.members) {
        member.codec().declared().forEach(nested -> findDropping(nested, seen, dropping));
      }
    }
  }

  private Shape shapeFor(ThriftSchema schema) {
    String name = schema.struct().name;
    Class<?> type = options.type();
    List<Class<?>> classes =
        type == null
            ? options.candidates().apply(schema.typeName()).stream()
                .flatMap(candidate -> Binding.alternatives(candidate).stream())
                .filter(candidate -> isNamed(candidate, name))
                .toList()
            : Binding.alternatives(type);
    if (classes.isEmpty() || type == ThriftStruct.class) {
      ThriftSchema reader =
          options.schema() instanceof ThriftSchema given ? given.named(name) : schema;
      if (reader == null) {
        throw new Fault("the record is a " + name + ", which the reader's schema lacks");
      }
      return GenericShape.of(reader);
    }
    List<Shape> all = classes.stream().map(Shapes::of).toList();
    return all.stream()
        .filter(shape -> shape.answersTo(name))
        .findFirst()
        .or(
            () ->
                all.stream().filter(shape -> shape.isFallback() && shape.type != type).findFirst())
        .orElseThrow(
            () ->
                new Fault(
                    "the record is a %s, and the type to read into is %s"
                        .formatted(name, all.stream().map(shape -> shape.struct.name).toList())));
  }

  /** Judged without a shape, because the other candidates may be meant for other formats. */
  private static boolean isNamed(Class<?> type, String name) {
    return (type.isRecord() || TBase.class.isAssignableFrom(type)) && Binding.isNamed(type, name);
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
        BiPredicate<Shape, Integer> counts =
            (shape, depth) ->
                !onlyDropped
                    || (depth == 0 ? !plan.keepsAtTop() : plan.dropping().contains(shape.type));
        return lacking(file.structs.get(i), plan.shape(), counts, new HashSet<>(), 0);
      } catch (Fault | ConfigException notForThisReader) {
        // Reading such a record reports it.
      }
    }
    return 0;
  }

  private static int lacking(
      Struct writer,
      Shape reader,
      BiPredicate<Shape, Integer> counts,
      Set<Object> seen,
      int depth) {
    if (depth >= Cursor.MAX_DEPTH || !seen.add(List.of(writer, reader))) {
      return 0;
    }
    int count = 0;
    for (Field field : writer.fields) {
      Member known = reader.member(field.id());
      count += known == null && counts.test(reader, depth) ? 1 : 0;
      List<Type> theirs = Type.declaredIn(field.type());
      List<Codec> ours = known == null ? List.of() : known.codec().declared();
      for (int i = 0; i < Math.min(theirs.size(), ours.size()); i++) {
        if (theirs.get(i) instanceof Struct nested && ours.get(i) instanceof Shape shape) {
          count += lacking(nested, shape, counts, seen, depth + 1);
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
      return ThriftFormat.INSTANCE;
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
