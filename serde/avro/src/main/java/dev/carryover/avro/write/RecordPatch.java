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
import org.jspecify.annotations.Nullable;

/**
 * The code that writes only those fields of a generic record that the application has touched, and
 * copies the bytes between them. For a record that cannot tell, the same code writes every field.
 */
final class RecordPatch {
  private static final Var BOUNDS = new Var(int[].class);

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
        fields.add(step.name(), ifTouched(readerOf(layout, step), code));
      }
    }
    Expr read = constant(layout, AvroLayout.class);
    List<Var> shared = List.of(OUT, VALUE, SPAN, BOUNDS);
    return when(
        OUT.call("putUntouched", VALUE, SPAN, read),
        Expr.NOTHING,
        sequence(
            OUT.call("enter"),
            check,
            BOUNDS.set(OUT.call("boundsOf", VALUE, SPAN, read)),
            unplaced.split(shared),
            when(BOUNDS, OUT.call("beginPatch", SPAN), Expr.NOTHING),
            fields.split(shared),
            when(BOUNDS, OUT.call("endPatch", SPAN), Expr.NOTHING),
            OUT.call("leave")));
  }

  private static @Nullable AvroMember readerOf(AvroLayout layout, Step step) {
    return step instanceof FieldPlacement.Put put ? layout.readers[put.target().pos()] : null;
  }

  /** Touching an unknown field takes the record's bounds away. */
  private static Expr ifTouched(@Nullable AvroMember known, Expr write) {
    if (known == null) {
      return when(BOUNDS, Expr.NOTHING, write);
    }
    Expr position = constant(known.field().pos());
    return when(
        OUT.call("beginField", BOUNDS, SPAN, position),
        sequence(write, OUT.call("endField", BOUNDS, position)),
        Expr.NOTHING);
  }
}
