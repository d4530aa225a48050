package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Var;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The code that notes whether a Java record kept what it was given. A constructor or an accessor
 * may mask a value, and the record's bytes must then not be copied in its place. Where neither has
 * code of its own, the JIT removes the check.
 */
final class UnchangedCheck {
  private UnchangedCheck() {}

  static Expr check(AvroRecord shape, Var record, List<Var> values, Var span) {
    List<Expr> steps = new ArrayList<>();
    for (AvroMember member : shape.members()) {
      Expr given = values.get(member.field().pos());
      Expr variants =
          Expr.invoke(quiet(Objects.requireNonNull(member.property()).getter()), List.of(record));
      String same = comparisonOf(given.type);
      steps.add(span.call("noteKept", Expr.call(UnchangedCheck.class, same, given, variants)));
    }
    return Expr.sequence(steps);
  }

  /** An accessor that throws must not fail a read, in which the application has not called it. */
  private static MethodHandle quiet(MethodHandle accessor) {
    MethodType handler = accessor.type().insertParameterTypes(0, RuntimeException.class);
    return MethodHandles.catchException(
        accessor, RuntimeException.class, MethodHandles.empty(handler));
  }

  private static String comparisonOf(Class<?> type) {
    if (type == float.class || type == double.class) {
      return "sameReal";
    }
    return type == boolean.class ? "sameFlag" : type.isPrimitive() ? "sameWhole" : "sameObject";
  }

  // The rest is called by generated code.

  static boolean sameObject(@Nullable Object one, @Nullable Object other) {
    return one == other;
  }

  static boolean sameFlag(boolean one, boolean other) {
    return one == other;
  }

  static boolean sameWhole(long one, long other) {
    return one == other;
  }

  static boolean sameReal(double one, double other) {
    return Double.doubleToRawLongBits(one) == Double.doubleToRawLongBits(other);
  }
}
