package dev.carryover.avro.write;

import static dev.carryover.avro.write.WriteSteps.inBranch;
import static dev.carryover.avro.write.WriteSteps.index;
import static dev.carryover.avro.write.WriteSteps.mismatch;
import static dev.carryover.avro.write.WriteSteps.nameClash;
import static dev.carryover.avro.write.WriteSteps.writeDefault;
import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;
import static dev.carryover.codegen.Expr.when;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroEnum;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.ExtendedSchema;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.read.AvroDecoder;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.CarriedFields;
import dev.carryover.avro.read.CarryingRecord;
import dev.carryover.avro.read.ReadLoops;
import dev.carryover.avro.read.RunPart;
import dev.carryover.avro.read.ValueRestorer;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.write.CompiledWriters.Site;
import dev.carryover.avro.write.CompiledWriters.Writer;
import dev.carryover.avro.write.FieldPlacement.Step;
import dev.carryover.codegen.Emitter;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import dev.carryover.support.Fault;
import dev.carryover.support.IdentityKey;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Generates the writer for a shape, its {@link CarriedFields} and a target schema. Each nested
 * record is compiled for the fields that it most likely carries. One with others goes through a
 * {@link Site}.
 */
final class WriteCompiler {
  /** Where the values being written come from. */
  private enum Context {
    APPLICATION,
    /** A copy of a carrying generic record. */
    COPY,
    /** A record some of whose values are {@link ValueRestorer.Verbatim}. */
    RESTORED,
    /** Decoded unknown fields, which are of exactly their shape and have no spans. */
    EXACT
  }

  static final Var OUT = new Var(AvroBody.class);
  static final Var VALUE = new Var(Object.class);
  static final Var SPAN = new Var(AvroSpan.class);
  private static final List<Var> PARAMETERS = List.of(OUT, VALUE, SPAN);

  private final boolean carries;
  private final @Nullable AvroDecoder decoder;
  private final Map<List<?>, Routine> bodies = new HashMap<>();

  private WriteCompiler(boolean carries, @Nullable AvroDecoder decoder) {
    this.carries = carries;
    this.decoder = decoder;
  }

  static Writer compile(
      boolean carries,
      AvroShape shape,
      @Nullable CarriedFields carried,
      @Nullable AvroDecoder decoder,
      Schema target,
      boolean mayRename) {
    WriteCompiler compiler = new WriteCompiler(carries, decoder);
    Context context = isRestored(carried) ? Context.RESTORED : Context.APPLICATION;
    Expr body =
        shape instanceof AvroRecord record
            ? compiler.placeRecord(record, carried, target, mayRename, context, VALUE, SPAN)
            : compiler.write(shape, target, mayRename, context, VALUE);
    return Emitter.implement(
        MethodHandles.lookup(),
        Writer.class,
        target.getFullName(),
        PARAMETERS,
        Expr.compiledAlone(body));
  }

  private static boolean isRestored(@Nullable CarriedFields carried) {
    return carried != null && carried.isRestored;
  }

  private Expr writeNested(AvroShape shape, Schema target, Context context, Expr value) {
    return write(shape, target, SchemaResolution.mayRename(target, shape), context, value);
  }

  private Expr write(
      AvroShape shape, Schema target, boolean mayRename, Context context, Expr given) {
    if (given.type.isPrimitive()) {
      return writeAlternative(shape, target, mayRename, context, given);
    }
    List<AvroShape> alternatives =
        shape.alternatives().stream().filter(each -> !each.isNull()).toList();
    Var value = new Var(Object.class);
    Expr present = mismatch(value, shape.schema());
    for (int i = alternatives.size() - 1; i >= 0; i--) {
      AvroShape alternative = alternatives.get(i);
      Expr write = writeAlternative(alternative, target, mayRename, context, value).as(void.class);
      present =
          alternatives.size() == 1
              ? write
              : when(constant(alternative, AvroShape.class).call("accepts", value), write, present);
      if (i > 0 && i % ReadLoops.BRANCHES_PER_METHOD == 0) {
        present = Expr.outlined(List.of(OUT, value), present);
      }
    }
    int nullIndex =
        SchemaTypes.branches(target).stream()
            .map(Schema::getType)
            .toList()
            .indexOf(Schema.Type.NULL);
    Expr all =
        when(
            value,
            present.as(void.class),
            nullIndex < 0 ? mismatch(value, target) : index(target, nullIndex));
    if (context == Context.RESTORED) {
      Expr site = constant(new Site(null, decoder, target, mayRename), Site.class);
      Expr current = value.set(Expr.call(ValueRestorer.class, "current", value));
      all = when(site.call("writeVerbatim", OUT, value), Expr.NOTHING, sequence(current, all));
    }
    return sequence(
        value.set(given), alternatives.size() > 2 ? Expr.outlined(List.of(OUT, value), all) : all);
  }

  private Expr writeAlternative(
      AvroShape shape, Schema target, boolean mayRename, Context context, Expr value) {
    if (shape instanceof AvroRecord record) {
      return context == Context.EXACT
          ? placeRecord(
              record,
              null,
              target,
              mayRename,
              context,
              Expr.call(
                  AvroBody.class, "withFieldsOf", constant(record.schema(), Schema.class), value),
              Expr.NULL)
          : dispatchRecord(record, target, mayRename, value);
    }
    int index = SchemaResolution.branch(shape, SchemaTypes.branches(target), mayRename);
    return inBranch(
        shape,
        target,
        index,
        branch -> {
          if (shape instanceof AvroArray list) {
            Schema element = branch.getElementType();
            return WriteLoops.list(
                list, branch, value, item -> writeNested(list.element(), element, context, item));
          }
          if (shape instanceof AvroMap map) {
            return WriteLoops.map(
                map,
                branch,
                value,
                item -> writeNested(map.value(), branch.getValueType(), context, item));
          }
          return shape instanceof AvroEnum symbols
              ? constant(EnumWriter.of(symbols, branch, standIns(context)), EnumWriter.class)
                  .call("write", OUT, value)
              : ScalarWrites.write(OUT, (AvroScalar) shape, branch, value);
        });
  }

  private EnumWriter.StandIns standIns(Context context) {
    if (!carries) {
      return EnumWriter.StandIns.IGNORED;
    }
    return context == Context.APPLICATION
        ? EnumWriter.StandIns.KEPT_IF_POSSIBLE
        : EnumWriter.StandIns.KEPT;
  }

  /**
   * Finds the record's span, and goes straight on if its schema and carried fields are as expected.
   */
  private Expr dispatchRecord(AvroRecord shape, Schema target, boolean mayRename, Expr value) {
    CarriedFields likely =
        decoder == null || shape.isFallback ? null : decoder.layouts.likelyCarried(shape);
    Expr site = constant(new Site(shape, decoder, target, mayRename), Site.class);
    Expr other = site.call("write", OUT, VALUE, SPAN);
    Expr write =
        shape.isFallback
            ? other
            : placeRecord(shape, likely, target, mayRename, Context.APPLICATION, VALUE, SPAN)
                .as(void.class);
    if (carries && !shape.isFallback) {
      write =
          when(
              Expr.call(CarriedFields.class, "is", SPAN, constant(likely, CarriedFields.class)),
              write,
              other);
    }
    if (shape.type == null) {
      write =
          when(
              Expr.call(
                  CarryingRecord.class, "hasSchema", VALUE, constant(shape.schema(), Schema.class)),
              write,
              other);
    }
    Expr body = sequence(SPAN.set(spanOf(shape, site)), write);
    return new Routine(void.class, List.of(OUT, VALUE), () -> body).call(OUT, value);
  }

  private Expr spanOf(AvroRecord shape, Expr site) {
    if (!carries || (shape.type != null && shape.place == null)) {
      return Expr.NULL;
    }
    Expr place =
        shape.place != null
            ? Expr.invoke(shape.place, List.of(VALUE))
            : Expr.call(CarryingRecord.class, "placeOf", VALUE);
    return OUT.call("spanOf", VALUE, place, site);
  }

  private Expr placeRecord(
      AvroRecord shape,
      @Nullable CarriedFields carried,
      Schema target,
      boolean mayRename,
      Context context,
      Expr value,
      Expr span) {
    if (shape.isFallback) {
      return placeUnknownType(shape, carried, target, span);
    }
    List<Schema> branches = SchemaTypes.branches(target);
    int index = SchemaResolution.branch(shape, branches, mayRename);
    if (carried != null && shape.isSameType(carried.layout.shape)) {
      int read =
          branches.stream()
              .map(Schema::getFullName)
              .toList()
              .indexOf(carried.layout.wire.getFullName());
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
                    List.of(new IdentityKey(shape, carried, branch), exact),
                    unused ->
                        new Routine(
                            void.class,
                            PARAMETERS,
                            () ->
                                writeFields(
                                    shape,
                                    carried == null ? null : carried.under(branch),
                                    branch,
                                    exact)))
                .call(OUT, value, span));
  }

  private Expr placeUnknownType(
      AvroRecord shape, @Nullable CarriedFields carried, Schema target, Expr span) {
    if (carried == null || !carried.layout.isFallback()) {
      return Expr.raise(
          Expr.call(
              Fault.class, "emptyFallback", constant(shape.schema().getName(), String.class)));
    }
    CarriedFields left = carried.under(target);
    AvroShape wrote = left.shape();
    return inBranch(
        wrote,
        target,
        SchemaResolution.branch(wrote, SchemaTypes.branches(target), false),
        branch ->
            left.hidden.isEmpty() && SchemaTypes.sameEncoding(wrote.schema(), branch)
                ? OUT.call("putWhole", span)
                : write(wrote, branch, false, Context.EXACT, span.call("exact")));
  }

  private Expr writeFields(
      AvroRecord shape, @Nullable CarriedFields carried, Schema target, boolean exact) {
    Context context =
        exact
            ? Context.EXACT
            : isRestored(carried)
                ? Context.RESTORED
                : shape.extended != null ? Context.COPY : Context.APPLICATION;
    boolean mayClash = carried == null && (exact || shape.javaType != null);
    Expr check =
        shape.extended == null
            ? Expr.NOTHING
            : constant(shape.extended, ExtendedSchema.class).call("check", VALUE);
    FieldSteps steps = new FieldSteps();
    for (Step step : FieldPlacement.of(shape, carried, target)) {
      steps.add(step.name(), writeStep(step, shape, target, context, mayClash));
    }
    Expr each = sequence(OUT.call("enter"), check, steps.split(PARAMETERS), OUT.call("leave"));
    return carried == null || !carried.mayBeCopied(shape, target)
        ? each
        : when(SPAN.call("standsFor", VALUE), OUT.call("putWhole", SPAN), each);
  }

  private Expr writeStep(
      Step step, AvroRecord shape, Schema target, Context context, boolean mayClash) {
    if (step instanceof FieldPlacement.Put put) {
      Field own = put.value().member().field();
      Expr write = writeValue(put.value(), put.target().schema(), context);
      // A new record made from a carrying one's schema leaves the writer's fields unset.
      boolean mayBeUnset =
          shape.extended != null
              && own.pos() >= shape.extended.known().getFields().size()
              && !own.schema().isNullable();
      return mayBeUnset
          ? when(
              Expr.call(IndexedRecord.class, "get", VALUE, constant(own.pos())),
              write.as(void.class),
              writeDefault(put.target(), ""))
          : write;
    } else if (step instanceof FieldPlacement.Copy copy) {
      return copy.fields().equals(copy.layout().runs.get(copy.run()))
          ? OUT.call("putRun", SPAN, constant(copy.run()))
          : OUT.call(
              "putRunPart",
              SPAN,
              constant(new RunPart(copy.layout(), copy.run(), copy.fields()), RunPart.class));
    } else if (step instanceof FieldPlacement.Fill fill) {
      return writeDefault(fill.target(), mayClash ? nameClash(target) : "");
    }
    return leaveOut(((FieldPlacement.Unplaced) step).value(), target, context);
  }

  private Expr writeValue(FieldPlacement.Value value, Schema target, Context context) {
    AvroMember member = value.member();
    Expr position = constant(member.field().pos());
    if (value.isCarried()) {
      return writeNested(
          member.shape(), target, Context.EXACT, OUT.call("unknownValue", SPAN, position));
    }
    Expr current =
        member.property() == null
            ? member.shape().kind() == AvroShape.Kind.GENERIC
                ? Expr.call(CarryingRecord.class, "peek", VALUE, position)
                : Expr.call(IndexedRecord.class, "get", VALUE, position)
            : Expr.invoke(member.property().getter(), List.of(VALUE));
    return writeNested(
        member.shape(),
        target,
        context,
        context == Context.RESTORED ? SPAN.call("restored", position, current) : current);
  }

  private Expr leaveOut(FieldPlacement.Value value, Schema target, Context context) {
    Field own = value.member().field();
    Expr label = constant(target.getName() + "." + own.name(), String.class);
    Field renamed = SchemaTypes.renamedFrom(target, own.name());
    Expr problem =
        constant(
            "the schema has no place for this field"
                + (renamed == null
                    ? ""
                    : ", whose name is an alias of " + renamed.name() + " there"),
            String.class);
    byte[] bytes = FieldDefaults.bytes(own);
    if (bytes == null) {
      return OUT.call("leaveOut", label, problem);
    }
    Var mark = new Var(int.class);
    return sequence(
        mark.set(OUT.call("position")),
        writeValue(value, own.schema(), context),
        OUT.call("takeBack", mark, constant(bytes, byte[].class), label, problem));
  }
}
