package dev.carryover.generator;

import static java.util.Objects.requireNonNull;

import dev.carryover.Decimal;
import dev.carryover.Precision;
import dev.carryover.bind.Digits;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.TypeView.ScalarView;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** The type of a member, in terms that Java and Kotlin share. */
sealed interface TypeRef {
  /** A number, a text, a time or the like. */
  record Value(ScalarView scalar) implements TypeRef {
    /** Bytes are a buffer, which unlike an array is equal by content. */
    Class<?> valueClass() {
      return scalar.kind() == Scalar.BYTES ? ByteBuffer.class : kind().valueClass();
    }

    Scalar kind() {
      return scalar.unsigned() && scalar.kind() == Scalar.INT ? Scalar.LONG : scalar.kind();
    }

    List<Marker> markers() {
      Digits digits = scalar.digits();
      ChronoUnit unit = scalar.unit();
      if (digits != null) {
        return List.of(
            new Marker(
                Decimal.class,
                List.of(
                    Map.entry("precision", digits.precision()),
                    Map.entry("scale", digits.scale()))));
      }
      boolean isCount =
          unit != null && unit != ChronoUnit.DAYS && scalar.stored() instanceof ScalarView;
      return isCount ? List.of(Marker.of(Precision.class, requireNonNull(unit))) : List.of();
    }
  }

  /** A {@code List}, {@code Set} or {@code Map}. */
  record Container(Class<?> raw, List<TypeRef> arguments) implements TypeRef {}

  record Generated(SourceType type) implements TypeRef {}

  record OrNull(TypeRef type) implements TypeRef {}

  /** An {@code Object}. */
  record Untyped() implements TypeRef {}

  default TypeRef orNull() {
    return this instanceof OrNull ? this : new OrNull(this);
  }

  /** How many classes it names. */
  default int size() {
    return this instanceof Container container
        ? 1 + container.arguments().stream().mapToInt(TypeRef::size).sum()
        : this instanceof OrNull orNull ? orNull.type().size() : 1;
  }
}
