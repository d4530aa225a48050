package dev.carryover.avro.write;

import static dev.carryover.avro.write.WriteCompiler.OUT;
import static dev.carryover.avro.write.WriteCompiler.VALUE;
import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;
import static dev.carryover.codegen.Expr.when;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.read.ScalarReads;
import dev.carryover.avro.wire.NumberKind;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;

/** The code that writes a list or a map, given the code for one of its values. */
final class WriteLoops {
  private WriteLoops() {}

  static Expr list(AvroArray list, Schema target, Expr value, UnaryOperator<Expr> write) {
    Var items = new Var(List.class);
    Var left = new Var(int.class);
    Expr each =
        writeItems(
            sequence(items.set(OUT.call("beginItems", VALUE)), left.set(items.call("size"))),
            left,
            index -> sequence(write.apply(items.call("get", index)), left.add(-1)),
            value);
    Schema element = target.getElementType();
    NumberKind numbers = NumberKind.of(element.getType());
    if (numbers != null && ScalarReads.isPlain(element, list.element())) {
      Expr kind = constant(numbers, NumberKind.class);
      each = when(OUT.call("putNumbers", value, kind), Expr.NOTHING, each);
    }
    return unlessCopied(list, target, value, each);
  }

  static Expr map(AvroMap map, Schema target, Expr value, UnaryOperator<Expr> write) {
    Var entries = new Var(Iterator.class);
    Var entry = new Var(Map.Entry.class);
    Var keyClass = new Var(Object.class);
    Expr each =
        writeItems(
            sequence(entries.set(OUT.call("beginEntries", VALUE)), keyClass.set(Expr.NULL)),
            entries.call("hasNext"),
            index ->
                sequence(
                    entry.set(entries.call("next")),
                    keyClass.set(OUT.call("watchKey", VALUE, entry.call("getKey"), keyClass)),
                    ScalarWrites.write(OUT, map.key(), map.key().schema(), entry.call("getKey")),
                    write.apply(entry.call("getValue"))),
            value);
    return unlessCopied(map, target, value, each);
  }

  private static Expr unlessCopied(AvroShape shape, Schema target, Expr value, Expr each) {
    Expr own = constant(shape.schema(), Schema.class);
    return when(
        OUT.call("putUndecoded", value, own, constant(target, Schema.class)), Expr.NOTHING, each);
  }

  private static Expr writeItems(Expr begin, Expr more, UnaryOperator<Expr> item, Expr value) {
    Expr all = sequence(FieldSteps.overElements(more, item), OUT.call("putSmall", constant(0)));
    Expr body = Expr.compiledAlone(sequence(begin, when(more, all, Expr.NOTHING)));
    return new Routine(void.class, List.of(OUT, VALUE), () -> body).call(OUT, value);
  }
}
