package dev.carryover.avro.read;

import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;

import dev.carryover.UnknownFields;
import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroEnum;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.NumberKind;
import dev.carryover.bind.Constant;
import dev.carryover.bind.Places;
import dev.carryover.codegen.Emitter;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import dev.carryover.spi.Mode;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Generates the reader for a writer's schema and a reader's shape. A mismatch becomes code that
 * throws, so it is an error only for data that reaches it.
 */
final class ReadCompiler {
  interface Reader {
    @Nullable Object read(AvroInput in);
  }

  private static final Var RECORD = new Var(Object.class);
  private static final Var SPAN = new Var(AvroSpan.class);

  private final AvroLayouts layouts;
  private final Mode mode;
  private final Var in;
  private final ReadLoops traversals;
  private final Map<AvroLayout, Routine> records = new HashMap<>();
  private final Map<AvroLayout, Routine> checks = new HashMap<>();

  private ReadCompiler(AvroLayouts layouts, Mode mode) {
    this.layouts = layouts;
    this.mode = mode;
    this.in = new Var(mode.keepsUnknown() ? AvroMessage.class : AvroInput.class);
    this.traversals = new ReadLoops(in);
  }

  static Reader compile(Schema wire, AvroShape shape, AvroLayouts layouts, Mode mode) {
    ReadCompiler compiler = new ReadCompiler(layouts, mode);
    return compiler.implement(wire, compiler.read(wire, shape, Object.class, layouts.mayRenameTop));
  }

  /** The reader of a part whose decoding can wait. */
  static Reader part(Schema wire, AvroShape shape, AvroLayouts layouts) {
    ReadCompiler compiler = new ReadCompiler(layouts, Mode.CARRY);
    return compiler.implement(wire, compiler.readAs(wire, shape));
  }

  private Reader implement(Schema wire, Expr body) {
    Var given = new Var(AvroInput.class);
    return Emitter.implement(
        MethodHandles.lookup(),
        Reader.class,
        wire.getFullName(),
        List.of(given),
        Expr.compiledAlone(sequence(in.set(given), body)));
  }

  /** A reader that keeps nothing but the value, for a part of a message that was read before. */
  static Reader plain(Schema wire, AvroShape shape) {
    return compile(
        wire, shape, new AvroLayouts(wire, shape, shape instanceof AvroRecord), Mode.DROP);
  }

  /** A reader that passes over some of a record's fields, and gives null. */
  static Reader skipper(Schema record, List<Field> fields) {
    Schema nothing = Schema.create(Schema.Type.NULL);
    ReadCompiler compiler =
        new ReadCompiler(new AvroLayouts(nothing, SchemaShapes.exact(nothing), false), Mode.DROP);
    return compiler.implement(record, sequence(compiler.traversals.skipFields(fields), Expr.NULL));
  }

  private Expr readNested(Schema wire, AvroShape shape, Class<?> type) {
    return read(wire, shape, type, SchemaResolution.mayRename(wire, shape));
  }

  private Expr read(Schema wire, AvroShape shape, Class<?> type, boolean mayRename) {
    return traversals.union(wire, cases(wire, shape, type, mayRename, this::readAs), type);
  }

  /** The code for each of the writer's branches. */
  private List<Expr> cases(
      Schema wire,
      AvroShape shape,
      Class<?> type,
      boolean mayRename,
      BiFunction<Schema, AvroShape, Expr> readBranch) {
    List<Schema> branches = SchemaTypes.branches(wire);
    List<Expr> cases = new ArrayList<>();
    for (Schema branch : branches) {
      AvroShape reader = SchemaResolution.reader(branch, shape, mayRename);
      Expr value =
          reader == null
              ? unread(branch, shape, type, wire.isUnion())
              : readBranch.apply(branch, reader);
      // Several branches may read as one type, of which only one is written.
      boolean respelled =
          reader != null
              && !(reader instanceof AvroRecord)
              && SchemaResolution.branch(reader, branches, mayRename) != cases.size();
      cases.add(
          respelled ? sequence(in.call("mark", constant(AvroInput.RESPELLED)), value) : value);
    }
    return cases;
  }

  private Expr unread(Schema branch, AvroShape shape, Class<?> type, boolean inUnion) {
    if (branch.getType() == Schema.Type.NULL
        && shape.kind() == Kind.DERIVED
        && !type.isPrimitive()) {
      return Expr.NULL;
    }
    return fail(
        "the writer's %s%s cannot be read as %s"
            .formatted(
                inUnion ? "union branch " : "",
                SchemaTypes.describe(branch),
                SchemaTypes.describe(shape.schema())));
  }

  private static Expr fail(String problem) {
    return Expr.raise(Expr.call(AvroInput.class, "fault", constant(problem, String.class)));
  }

  private Expr readAs(Schema wire, AvroShape shape) {
    if (shape instanceof AvroScalar scalar) {
      return ScalarReads.read(in, wire, scalar);
    }
    if (shape instanceof AvroEnum symbols) {
      return constant(EnumReader.of(wire, symbols, mode), EnumReader.class).call("read", in);
    }
    if (shape instanceof AvroArray list) {
      return readList(wire, list);
    }
    if (shape instanceof AvroMap map) {
      Expr key = ScalarReads.read(in, map.key().schema(), map.key());
      return traversals.readMap(
          key,
          readNested(wire.getValueType(), map.value(), Object.class),
          map.kind() != Kind.DERIVED);
    }
    AvroLayout layout = layouts.of(wire, (AvroRecord) shape);
    return records
        .computeIfAbsent(
            layout, unused -> new Routine(Object.class, List.of(in), () -> readRecord(layout)))
        .call(in);
  }

  private Expr readOrDefer(Schema wire, AvroShape shape) {
    if (!LazyPart.suits(wire, shape, layouts) || traversals.countsEmpty(wire)) {
      return readAs(wire, shape);
    }
    Expr site = constant(layouts.site(wire, shape), LazyPart.Site.class);
    Var from = new Var(int.class);
    Expr defer =
        sequence(from.set(in.call("position")), checkAs(wire, shape), site.call("defer", in, from));
    return Expr.when(site.call("defers", in), defer, site.call("reader").call("read", in));
  }

  /** Fails wherever reading would, and makes no list, map or record. */
  private Expr check(Schema wire, AvroShape shape, Class<?> type) {
    boolean mayRename = SchemaResolution.mayRename(wire, shape);
    return traversals.union(wire, cases(wire, shape, type, mayRename, this::checkAs), void.class);
  }

  private Expr checkAs(Schema wire, AvroShape shape) {
    if (shape instanceof AvroScalar scalar) {
      return ScalarReads.check(in, wire, scalar);
    }
    if (shape instanceof AvroArray list) {
      Schema element = wire.getElementType();
      return ScalarReads.isPlain(element, list.element())
          ? traversals.skip(wire)
          : traversals.skipList(element, check(element, list.element(), Object.class));
    }
    if (shape instanceof AvroMap map) {
      return traversals.skipMap(
          ScalarReads.check(in, map.key().schema(), map.key()),
          check(wire.getValueType(), map.value(), Object.class));
    }
    if (shape instanceof AvroRecord record) {
      return checks
          .computeIfAbsent(
              layouts.of(wire, record),
              layout -> new Routine(void.class, List.of(in), () -> checkRecord(layout)))
          .call(in);
    }
    return readAs(wire, shape).as(void.class);
  }

  private Expr checkRecord(AvroLayout layout) {
    FieldSteps steps = new FieldSteps();
    layout.defaulted.forEach(member -> steps.add(member.name(), defaultOf(member)));
    for (Field field : layout.fields()) {
      AvroMember member = layout.readers[field.pos()];
      steps.add(
          member == null ? field.name() : member.name(),
          member == null || cannotFail(field.schema(), member.shape())
              ? traversals.skip(field.schema())
              : check(field.schema(), member.shape(), typeOf(member)));
    }
    return traversals.skipRecord(layout.wire, layout.defaulted.size(), steps.split(List.of(in)));
  }

  private static boolean cannotFail(Schema wire, AvroShape shape) {
    return SchemaTypes.branches(wire).stream()
        .allMatch(
            each -> ScalarReads.isAsWritten(each, SchemaResolution.reader(each, shape, false)));
  }

  private Expr readList(Schema wire, AvroArray list) {
    Schema element = wire.getElementType();
    NumberKind numbers = NumberKind.of(element.getType());
    Expr schema = constant(list.schema(), Schema.class);
    if (numbers != null && ScalarReads.isPlain(element, list.element())) {
      return Expr.call(NumberList.class, "read", in, schema, constant(numbers, NumberKind.class));
    }
    return traversals.readList(
        element,
        readNested(element, list.element(), Object.class),
        list.kind() == Kind.GENERIC ? schema : null);
  }

  private Expr readRecord(AvroLayout layout) {
    AvroRecord shape = AvroLayouts.shapeOf(layout);
    if (mode == Mode.KEY && layout.carries) {
      return fail(
          "the key has %s, which its type lacks; keys that differ there would be taken for one"
              .formatted(
                  shape.isFallback
                      ? SchemaTypes.describe(layout.wire)
                      : "the fields " + layout.unknown.stream().map(Field::name).toList()));
    }
    Expr body =
        sequence(
            traversals.countEmpty(layout.wire, layout.defaulted.size()),
            shape.javaType == null
                ? fill(layout, shape)
                : shape.members().size() > WideConstructor.THRESHOLD
                    ? constructWide(layout, shape)
                    : construct(layout, shape));
    if (!mode.keepsUnknown()) {
      return sequence(in.call("enter"), SPAN.set(Expr.NULL), body, in.call("leave"), RECORD);
    }
    Var outer = new Var(int.class);
    CarryingRecordType genericType = layout.genericType;
    return sequence(
        outer.set(in.call("suspend")),
        SPAN.set(in.call("open", constant(layout, AvroLayout.class))),
        body,
        in.call("close", SPAN, RECORD, outer),
        genericType != null && genericType.isEager()
            ? Expr.call(CarryingRecord.class, "open", RECORD)
            : Expr.NOTHING,
        RECORD);
  }

  /** Makes an indexed record, then puts its fields. */
  private Expr fill(AvroLayout layout, AvroRecord shape) {
    Expr create =
        shape.constructor != null
            ? Expr.invoke(shape.constructor, List.of())
            : layout.genericType != null
                ? constant(layout.genericType, CarryingRecordType.class).call("create", SPAN)
                : Expr.call(
                    ReadCompiler.class, "newRecord", constant(shape.schema(), Schema.class));
    FieldSteps steps =
        fields(layout, (member, value) -> put(layout, constant(member.field().pos()), value));
    Places.Place place = layout.fillsPlace && shape.type != null ? Places.of(shape.type) : null;
    return sequence(
        RECORD.set(create),
        place == null ? Expr.NOTHING : Expr.invoke(place.setter(), List.of(RECORD, SPAN)),
        steps.split(List.of(in, RECORD, SPAN)));
  }

  private Expr put(AvroLayout layout, Expr position, Expr value) {
    return layout.genericType == null
        ? Expr.call(IndexedRecord.class, "put", RECORD, position, value)
        : Expr.call(CarryingRecord.class, "fill", RECORD, position, value);
  }

  /** Called by generated code. */
  static Object newRecord(Schema schema) {
    return new GenericData.Record(schema);
  }

  /** Reads the members into variables, then makes the record in one call. */
  private Expr construct(AvroLayout layout, AvroRecord shape) {
    List<Var> values = shape.members().stream().map(member -> new Var(typeOf(member))).toList();

    FieldSteps steps =
        fields(layout, (member, value) -> values.get(member.field().pos()).set(value));

    return sequence(
        shape.isFallback ? traversals.skip(layout.wire) : steps.inline(),
        RECORD.set(
            Expr.invoke(
                Objects.requireNonNull(shape.javaType).constructor(),
                Stream.concat(values.stream(), Stream.of(unknown(layout))).toList())),
        mode.keepsUnknown() && layout.carries && layout.isCopyable()
            ? UnchangedCheck.check(shape, RECORD, values, SPAN)
            : Expr.NOTHING);
  }

  private Expr constructWide(AvroLayout layout, AvroRecord shape) {
    Expr constructor =
        constant(
            new WideConstructor(Objects.requireNonNull(shape.javaType).spreadConstructor()),
            WideConstructor.class);
    Var values = new Var(Object[].class);
    FieldSteps steps =
        fields(
            layout,
            (member, value) ->
                Expr.call(
                    WideConstructor.class, "set", values, constant(member.field().pos()), value));
    return sequence(
        values.set(
            Expr.call(
                WideConstructor.class,
                "arguments",
                constant(shape.members().size()),
                unknown(layout))),
        steps.split(List.of(in, values, SPAN)),
        RECORD.set(constructor.call("construct", values)));
  }

  private static Expr unknown(AvroLayout layout) {
    return layout.fillsPlace ? SPAN : constant(UnknownFields.none(), UnknownFields.class);
  }

  private static Class<?> typeOf(AvroMember member) {
    return member.property() == null
        ? Object.class
        : member.property().getter().type().returnType();
  }

  private FieldSteps fields(AvroLayout layout, BiFunction<AvroMember, Expr, Expr> store) {
    FieldSteps steps = new FieldSteps();
    for (AvroMember member : layout.defaulted) {
      steps.add(member.name(), store.apply(member, defaultOf(member)));
    }
    int run = 0;
    for (int i = 0; i < layout.readers.length && !AvroLayouts.shapeOf(layout).isFallback; i++) {
      AvroMember member = layout.readers[i];
      Field field = layout.wire.getFields().get(i);
      if (member != null) {
        steps.add(member.name(), store.apply(member, readMember(layout, field.schema(), member)));
      } else if (run < layout.runs.size() && layout.runs.get(run).from() == i) {
        steps.add("", skipRun(layout, run++));
      }
    }
    return steps;
  }

  private Expr readMember(AvroLayout layout, Schema wire, AvroMember member) {
    // Avro's own generic record would hand out a deferred value as it is, and users cast those.
    boolean mayDefer =
        layout.genericType != null
            || (mode.keepsUnknown() && AvroLayouts.shapeOf(layout).type != null);
    BiFunction<Schema, AvroShape, Expr> read = mayDefer ? this::readOrDefer : this::readAs;
    Class<?> type = typeOf(member);
    boolean mayRename = SchemaResolution.mayRename(wire, member.shape());
    return traversals.union(wire, cases(wire, member.shape(), type, mayRename, read), type);
  }

  private Expr skipRun(AvroLayout layout, int index) {
    AvroLayout.Run run = layout.runs.get(index);
    Expr skip = traversals.skipFields(layout.wire.getFields().subList(run.from(), run.to()));
    return Expr.outlined(
        List.of(in, SPAN),
        mode.keepsUnknown()
            ? sequence(
                in.call("cut", SPAN, constant(2 * index)),
                skip,
                in.call("cut", SPAN, constant(2 * index + 1)))
            : skip);
  }

  /** Decodes the default anew for each record, so that no two share a list. */
  private static Expr defaultOf(AvroMember member) {
    Field field = member.field();
    Constant own = member.property() == null ? null : member.property().defaultValue();
    if (own != null && own.json() == null) {
      // It differs from run to run, so no schema states it.
      return constant(own, Constant.class).call("value");
    }
    byte[] bytes = FieldDefaults.bytes(field);
    if (bytes == null) {
      return fail(
          "the record's schema lacks this field, and your type has no "
              + (field.hasDefaultValue() ? "valid " : "")
              + "default for it. Give it one (@Default or @Nullable in a Java type), or its old name as an alias");
    }
    ReadCompiler compiler =
        new ReadCompiler(new AvroLayouts(field.schema(), member.shape(), false), Mode.DROP);
    Class<?> type = typeOf(member);
    return new Routine(
            type,
            List.of(compiler.in),
            () -> compiler.read(field.schema(), member.shape(), type, false))
        .call(Expr.call(AvroInput.class, "over", constant(bytes, byte[].class)));
  }
}
