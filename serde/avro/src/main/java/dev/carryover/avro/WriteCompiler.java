package dev.carryover.avro;

import static dev.carryover.avro.Expr.constant;
import static dev.carryover.avro.Expr.sequence;
import static dev.carryover.avro.Expr.when;
import static dev.carryover.avro.WriteSteps.inBranch;
import static dev.carryover.avro.WriteSteps.index;
import static dev.carryover.avro.WriteSteps.mismatch;
import static dev.carryover.avro.WriteSteps.writeDefault;

import dev.carryover.avro.Enums.StandIns;
import dev.carryover.avro.Expr.Routine;
import dev.carryover.avro.Expr.Var;
import dev.carryover.avro.Placement.Value;
import dev.carryover.avro.RecordShape.Member;
import dev.carryover.avro.Writers.Site;
import dev.carryover.avro.Writers.Writer;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Generates the writer for a shape, a cargo and a target schema. Each nested record is compiled for
 * the cargo that it most likely has; one with another goes through a {@link Site}.
 */
final class WriteCompiler {
  /** Where the values being written come from. */
  private enum Context {
    APPLICATION,
    /** A copy of a carrying generic record. */
    COPY,
    /** A record some of whose values are {@link Restorer.Verbatim}. */
    RESTORED,
    /** Decoded unknown fields, which are of exactly their shape and have no spans. */
    EXACT
  }

  private record Body(Key key, boolean exact) {}

  static final Var OUT = new Var(Draft.class);
  static final Var VALUE = new Var(Object.class);
  private static final Var SPAN = new Var(Span.class);
  private static final List<Var> PARAMETERS = List.of(OUT, VALUE, SPAN);

  private final Writers writers;
  private final @Nullable Reading reading;
  private final Map<Body, Routine> bodies = new HashMap<>();

  private WriteCompiler(Writers writers, @Nullable Reading reading) {
    this.writers = writers;
    this.reading = reading;
  }

  static Writer compile(
      Writers writers,
      Shape shape,
      @Nullable Cargo cargo,
      @Nullable Reading reading,
      Schema target,
      boolean mayRename) {
    WriteCompiler compiler = new WriteCompiler(writers, reading);
    Context context = isRestored(cargo) ? Context.RESTORED : Context.APPLICATION;
    Expr body =
        shape instanceof RecordShape record
            ? compiler.placeRecord(record, cargo, target, mayRename, context, VALUE, SPAN)
            : compiler.write(shape, target, mayRename, context, VALUE);
    return Emitter.implement(Writer.class, target, PARAMETERS, Expr.compiledAlone(body));
  }

  private static boolean isRestored(@Nullable Cargo cargo) {
    return cargo != null && cargo.state == Cargo.State.RESTORED;
  }

  private Expr writeNested(Shape shape, Schema target, Context context, Expr value) {
    return write(shape, target, Pairing.mayRename(target, shape), context, value);
  }

  private Expr write(Shape shape, Schema target, boolean mayRename, Context context, Expr given) {
    if (given.type.isPrimitive()) {
      return writeAlternative(shape, target, mayRename, context, given);
    }
    List<Shape> alternatives =
        shape.alternatives().stream().filter(each -> !each.isNull()).toList();
    Var value = new Var(Object.class);
    Expr present = mismatch(value, shape.schema());
    for (int i = alternatives.size() - 1; i >= 0; i--) {
      Shape alternative = alternatives.get(i);
      Expr write = writeAlternative(alternative, target, mayRename, context, value).as(void.class);
      present =
          alternatives.size() == 1
              ? write
              : when(constant(alternative, Shape.class).call("accepts", value), write, present);
      if (i > 0 && i % Traversals.BRANCHES_PER_METHOD == 0) {
        present = Expr.outlined(List.of(OUT, value), present);
      }
    }
    int nullIndex =
        Pairing.branches(target).stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
    Expr all =
        when(
            value,
            present.as(void.class),
            nullIndex < 0 ? mismatch(value, target) : index(target, nullIndex));
    if (context == Context.RESTORED) {
      Expr site = constant(writers.site(null, reading, target, mayRename), Site.class);
      Expr current = value.set(Expr.call(Restorer.class, "current", value));
      all = when(site.call("writeVerbatim", OUT, value), Expr.NOTHING, sequence(current, all));
    }
    return sequence(
        value.set(given), alternatives.size() > 2 ? Expr.outlined(List.of(OUT, value), all) : all);
  }

  private Expr writeAlternative(
      Shape shape, Schema target, boolean mayRename, Context context, Expr value) {
    if (shape instanceof RecordShape record) {
      return context == Context.EXACT
          ? placeRecord(record, null, target, mayRename, context, value, Expr.NULL)
          : dispatchRecord(record, target, mayRename, value);
    }
    int index = Pairing.branch(shape, Pairing.branches(target), mayRename);
    return inBranch(
        shape,
        target,
        index,
        branch -> {
          if (shape instanceof Shape.Sequence list) {
            Schema element = branch.getElementType();
            return WriteLoops.list(
                list, branch, value, item -> writeNested(list.element(), element, context, item));
          }
          if (shape instanceof Shape.Dictionary map) {
            return WriteLoops.map(
                map,
                branch,
                value,
                item -> writeNested(map.value(), branch.getValueType(), context, item));
          }
          return shape instanceof Shape.Symbols symbols
              ? constant(Enums.writer(symbols, branch, standIns(context)), Enums.Writer.class)
                  .call("write", OUT, value)
              : Scalars.write(OUT, (Shape.Scalar) shape, branch, value);
        });
  }

  private StandIns standIns(Context context) {
    if (!writers.carries) {
      return StandIns.IGNORED;
    }
    return context == Context.APPLICATION ? StandIns.KEPT_IF_POSSIBLE : StandIns.KEPT;
  }

  /** Finds the record's span, and goes straight on if its schema and cargo are as expected. */
  private Expr dispatchRecord(RecordShape shape, Schema target, boolean mayRename, Expr value) {
    Cargo likely = reading == null || shape.catchAll ? null : reading.layouts.likelyCargo(shape);
    Expr other =
        constant(writers.site(shape, reading, target, mayRename), Site.class)
            .call("write", OUT, VALUE, SPAN);
    Expr write =
        shape.catchAll
            ? other
            : placeRecord(shape, likely, target, mayRename, Context.APPLICATION, VALUE, SPAN)
                .as(void.class);
    if (writers.carries && !shape.catchAll) {
      write = when(Expr.call(Cargo.class, "is", SPAN, constant(likely, Cargo.class)), write, other);
    }
    if (shape.type == null) {
      write =
          when(
              Expr.call(Shapes.class, "hasSchema", VALUE, constant(shape.schema(), Schema.class)),
              write,
              other);
    }
    Expr body = sequence(SPAN.set(spanOf(shape)), write);
    return new Routine(void.class, List.of(OUT, VALUE), () -> body).call(OUT, value);
  }

  private Expr spanOf(RecordShape shape) {
    if (!writers.carries || (shape.type != null && shape.place == null)) {
      return Expr.NULL;
    }
    Expr place =
        shape.place != null
            ? Expr.invoke(shape.place, List.of(VALUE))
            : Expr.call(CarryingRecord.class, "placeOf", VALUE);
    return OUT.call("spanOf", VALUE, place, constant(writers.shapes, Shapes.class));
  }

  private Expr placeRecord(
      RecordShape shape,
      @Nullable Cargo cargo,
      Schema target,
      boolean mayRename,
      Context context,
      Expr value,
      Expr span) {
    if (shape.catchAll) {
      return placeUnknownType(shape, cargo, target, span);
    }
    List<Schema> branches = Pairing.branches(target);
    int index = Pairing.branch(shape, branches, mayRename);
    if (cargo != null && shape.isSameType(cargo.layout.shape)) {
      int read =
          branches.stream()
              .map(Schema::getFullName)
              .toList()
              .indexOf(cargo.layout.wire.getFullName());
      index = read >= 0 && branches.get(read).getType() == Schema.Type.RECORD ? read : index;
    }
    boolean exact = context == Context.EXACT;
    return inBranch(
        shape,
        target,
        index,
        branch ->
            bodies
                .computeIfAbsent(
                    new Body(new Key(shape, cargo, branch), exact),
                    unused ->
                        new Routine(
                            void.class, PARAMETERS, () -> writeFields(shape, cargo, branch, exact)))
                .call(OUT, value, span));
  }

  private Expr placeUnknownType(
      RecordShape shape, @Nullable Cargo cargo, Schema target, Expr span) {
    if (cargo == null || !cargo.layout.isFallback()) {
      return Expr.raise(
          Expr.call(
              Fault.class, "emptyFallback", constant(shape.schema().getName(), String.class)));
    }
    Shape wrote = cargo.shape();
    return inBranch(
        wrote,
        target,
        Pairing.branch(wrote, Pairing.branches(target), false),
        branch ->
            cargo.hidden.isEmpty() && Pairing.sameEncoding(wrote.schema(), branch)
                ? OUT.call("putWhole", span)
                : write(wrote, branch, false, Context.EXACT, span.call("exact")));
  }

  private Expr writeFields(RecordShape shape, @Nullable Cargo cargo, Schema target, boolean exact) {
    Context context =
        exact
            ? Context.EXACT
            : isRestored(cargo)
                ? Context.RESTORED
                : shape.lineage != null ? Context.COPY : Context.APPLICATION;
    FieldSteps steps = new FieldSteps();
    if (shape.lineage != null) {
      steps.add("", constant(shape.lineage, View.Lineage.class).call("check", VALUE));
    }
    for (Placement.Step step : Placement.of(shape, cargo, target)) {
      if (step instanceof Placement.Put put) {
        Field own = put.value().member().field();
        Expr write = writeValue(put.value(), put.target().schema(), context);
        // A new record made from a carrying one's schema leaves the writer's fields unset.
        boolean mayBeUnset =
            shape.lineage != null
                && own.pos() >= shape.lineage.known().getFields().size()
                && !own.schema().isNullable();
        steps.add(
            own.name(),
            mayBeUnset
                ? when(
                    Expr.call(IndexedRecord.class, "get", VALUE, constant(own.pos())),
                    write.as(void.class),
                    writeDefault(put.target()))
                : write);
      } else if (step instanceof Placement.Copy copy) {
        steps.add("", OUT.call("putRun", SPAN, constant(copy.run())));
      } else if (step instanceof Placement.Fill fill) {
        steps.add(fill.target().name(), writeDefault(fill.target()));
      } else {
        Value value = ((Placement.Unplaced) step).value();
        steps.add(value.member().name(), leaveOut(value, target, context));
      }
    }
    Expr each = sequence(OUT.call("enter"), steps.split(PARAMETERS), OUT.call("leave"));
    return cargo == null || !cargo.mayBeCopied(shape, target)
        ? each
        : when(
            shape.type == null
                ? Expr.call(CarryingRecord.class, "isUntouched", VALUE)
                : SPAN.call("standsFor", VALUE),
            OUT.call("putWhole", SPAN),
            each);
  }

  private Expr writeValue(Value value, Schema target, Context context) {
    Member member = value.member();
    Expr position = constant(member.field().pos());
    if (value.carried()) {
      return writeNested(
          member.shape(), target, Context.EXACT, OUT.call("carried", SPAN, position));
    }
    Expr current =
        member.accessor() == null
            ? member.shape().kind() == Shape.Kind.GENERIC
                ? Expr.call(CarryingRecord.class, "peek", VALUE, position)
                : Expr.call(IndexedRecord.class, "get", VALUE, position)
            : Expr.invoke(member.accessor(), List.of(VALUE));
    return writeNested(
        member.shape(),
        target,
        context,
        context == Context.RESTORED ? SPAN.call("restored", position, current) : current);
  }

  private Expr leaveOut(Value value, Schema target, Context context) {
    Field own = value.member().field();
    Expr label = constant(target.getName() + "." + own.name(), String.class);
    byte[] bytes = Defaults.bytes(own);
    if (bytes == null) {
      return OUT.call("leaveOut", label);
    }
    Var mark = new Var(int.class);
    return sequence(
        mark.set(OUT.call("position")),
        writeValue(value, own.schema(), context),
        OUT.call("takeBack", mark, constant(bytes, byte[].class), label));
  }
}
