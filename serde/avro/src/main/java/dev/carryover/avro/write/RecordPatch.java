package dev.carryover.avro.write;

import static dev.carryover.avro.write.WriteCompiler.OUT;
import static dev.carryover.avro.write.WriteCompiler.SPAN;
import static dev.carryover.avro.write.WriteCompiler.VALUE;
import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;
import static dev.carryover.codegen.Expr.when;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.read.AvroLayout;
import dev.carryover.avro.read.AvroLayouts;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.write.FieldPlacement.Step;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;

/**
 * The code that writes only those fields of a generic record that the application has touched, and
 * copies the bytes between them. For a record that cannot tell, the same code writes every field.
 */
final class RecordPatch {
  private static final Var ENDS = new Var(int[].class);

  private RecordPatch() {}

  /** Whether these steps put each of the writer's fields where it was, encoded as it was. */
  static boolean suits(AvroLayout layout, List<Step> steps, Schema target) {
    return SchemaTypes.sameEncoding(layout.wire, target)
        && steps.stream().allMatch(step -> keepsItsPlace(layout, step));
  }

  private static boolean keepsItsPlace(AvroLayout layout, Step step) {
    if (step instanceof FieldPlacement.Put put) {
      int position = put.value().member().field().pos();
      AvroMember reader = layout.readers[put.target().pos()];
      return !put.value().isCarried()
          && (reader == null
              ? position >= AvroLayouts.shapeOf(layout).members().size()
              : position == reader.field().pos());
    }
    return !(step instanceof FieldPlacement.Fill);
  }

  static Expr write(AvroLayout layout, List<Step> placed, Expr check, Function<Step, Expr> write) {
    // The writer has none of the unplaced fields. They come first, and leave no bytes.
    FieldSteps unplaced = new FieldSteps();
    FieldSteps fields = new FieldSteps();
    for (Step step : placed) {
      Expr code = write.apply(step).as(void.class);
      if (step instanceof FieldPlacement.Unplaced) {
        unplaced.add(step.name(), code);
      } else {
        fields.add(step.name(), ifTouched(layout, step, code));
      }
    }
    Expr read = constant(layout, AvroLayout.class);
    List<Var> shared = List.of(OUT, VALUE, SPAN, ENDS);
    return when(
        OUT.call("putUntouched", VALUE, SPAN, read),
        Expr.NOTHING,
        sequence(
            OUT.call("enter"),
            check,
            ENDS.set(OUT.call("endsOf", VALUE, SPAN, read)),
            unplaced.split(shared),
            when(ENDS, OUT.call("beginPatch", SPAN), Expr.NOTHING),
            fields.split(shared),
            when(ENDS, OUT.call("endPatch", SPAN), Expr.NOTHING),
            OUT.call("leave")));
  }

  private static Expr ifTouched(AvroLayout layout, Step step, Expr write) {
    int at = step instanceof FieldPlacement.Put put ? put.target().pos() : -1;
    AvroMember known = at < 0 ? null : layout.readers[at];
    if (known == null) {
      return when(ENDS, Expr.NOTHING, write); // Touching an unknown field takes the ends away.
    }
    return when(
        Expr.call(AvroBody.class, "mustWrite", ENDS, constant(known.field().pos())),
        sequence(
            at == 0
                ? Expr.NOTHING
                : when(ENDS, OUT.call("copyUpTo", SPAN, endOf(layout, at - 1)), Expr.NOTHING),
            write,
            when(ENDS, OUT.call("resumeAt", endOf(layout, at)), Expr.NOTHING)),
        Expr.NOTHING);
  }

  /** Where one of the writer's fields ends, which is known or the last of its run. */
  private static Expr endOf(AvroLayout layout, int at) {
    AvroMember known = layout.readers[at];
    if (known != null) {
      return Expr.call(AvroBody.class, "endOf", ENDS, constant(known.field().pos()));
    }
    int run = 0;
    while (layout.runs.get(run).to() <= at) {
      run++;
    }
    return SPAN.call("cutAt", constant(2 * run + 1));
  }
}
