package dev.carryover.codegen;

import static dev.carryover.codegen.Expr.constant;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The code for a record's fields, such that a fault names its field and the JIT takes it all. */
public final class FieldSteps {
  /** HotSpot compiles no method over 8,000 bytes, and stops inlining long before. */
  static final int PER_METHOD = 8;

  private final List<String> names = new ArrayList<>();
  private final List<Expr> steps = new ArrayList<>();

  public void add(String name, Expr step) {
    names.add(name);
    steps.add(step);
  }

  /** The steps in this method, for those that set its variables. */
  public Expr inline() {
    return inline(0, steps.size());
  }

  /** The steps, in as many methods as it takes. They may share only these variables. */
  public Expr split(List<Var> shared) {
    int count = steps.size();
    return count == 0
        ? Expr.NOTHING
        : Expr.byTier(() -> inTurn(shared, count), () -> split(shared, 0, count));
  }

  /** A loop over a routine for each step, which is the same code for every record. */
  private Expr inTurn(List<Var> shared, int count) {
    Routine[] table = new Routine[count];
    for (int i = 0; i < count; i++) {
      Expr step = steps.get(i);
      table[i] = new Routine(void.class, shared, () -> step);
    }
    Var index = new Var(int.class);
    Var left = new Var(int.class);
    Expr labels = constant(names.toArray(String[]::new), String[].class);
    return Expr.sequence(
        index.set(constant(0)),
        left.set(constant(count)),
        Expr.guarded(
            Expr.loop(left, Expr.sequence(Expr.callAt(table, index), index.add(1), left.add(-1))),
            failure -> Expr.call(FieldSteps.class, "inField", failure, labels, index)));
  }

  private Expr split(List<Var> shared, int from, int to) {
    if (to - from <= PER_METHOD) {
      return inline(from, to);
    }
    int size = PER_METHOD;
    while (size * PER_METHOD * PER_METHOD < to - from) {
      size *= PER_METHOD;
    }
    List<Expr> parts = new ArrayList<>();
    for (int start = from; start < to; start += size) {
      parts.add(Expr.outlined(shared, split(shared, start, Math.min(to, start + size))));
    }
    return Expr.sequence(parts);
  }

  private Expr inline(int from, int to) {
    if (from == to) {
      return Expr.NOTHING;
    }
    Var current = new Var(int.class);
    List<Expr> body = new ArrayList<>();
    for (int i = from; i < to; i++) {
      body.add(current.set(constant(i - from)));
      body.add(steps.get(i).as(void.class));
    }
    Expr labels = constant(names.subList(from, to).toArray(String[]::new), String[].class);
    return Expr.sequence(
        body.get(0),
        Expr.guarded(
            Expr.sequence(body.subList(1, body.size())),
            failure -> Expr.call(FieldSteps.class, "inField", failure, labels, current)));
  }

  /** Runs a loop over the elements of a list or map, so that a fault names its index. */
  public static Expr overElements(Expr condition, UnaryOperator<Expr> body) {
    Var index = new Var(int.class);
    return Expr.sequence(
        index.set(constant(0)),
        Expr.guarded(
            Expr.loop(condition, Expr.sequence(body.apply(index), index.add(1))),
            failure -> Expr.call(FieldSteps.class, "inElement", failure, index)));
  }

  /** Called by generated code. An empty name stands for steps that name their own fields. */
  public static Fault inField(RuntimeException failure, String[] names, int index) {
    return names[index].isEmpty() ? Fault.of(failure) : Fault.of(failure).in(names[index]);
  }

  /** Called by generated code. */
  public static Fault inElement(RuntimeException failure, int index) {
    return Fault.of(failure).inElement(index);
  }
}
