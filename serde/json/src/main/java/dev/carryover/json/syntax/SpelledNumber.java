package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.node.DecimalNode;
import dev.carryover.support.Fault;
import java.math.BigDecimal;

/** A number that remembers how it was written, as in {@code 1.50} or {@code 1e3}. */
final class SpelledNumber extends DecimalNode {
  private static final long serialVersionUID = 1;

  /** Arithmetic on a few bytes such as {@code 1e999999999} would take minutes. */
  private static final int MAX_SCALE = 10_000;

  private final String spelling;

  private SpelledNumber(BigDecimal value, String spelling) {
    super(value);
    this.spelling = spelling;
  }

  static SpelledNumber of(long unscaled, int scale, String spelling) {
    return new SpelledNumber(BigDecimal.valueOf(unscaled, scale), spelling);
  }

  static SpelledNumber of(String spelling) {
    try {
      BigDecimal value = new BigDecimal(spelling);
      if (value.scale() >= -MAX_SCALE && value.scale() <= MAX_SCALE) {
        return new SpelledNumber(value, spelling);
      }
    } catch (NumberFormatException beyondAnInt) {
      // The same fault as below.
    }
    throw new Fault("a number's exponent is beyond " + MAX_SCALE + ", which is the limit");
  }

  /** A decimal has no negative zero. */
  @Override
  public double doubleValue() {
    return Math.copySign(super.doubleValue(), spelling.startsWith("-") ? -1 : 1);
  }

  @Override
  public float floatValue() {
    return Math.copySign(super.floatValue(), spelling.startsWith("-") ? -1 : 1);
  }

  @Override
  public boolean equals(Object other) {
    return super.equals(other);
  }

  /** That of an equal {@link DecimalNode}, whose zero has no sign. */
  @Override
  public int hashCode() {
    return DecimalNode.valueOf(_value).hashCode();
  }

  @Override
  public String asText() {
    return spelling;
  }
}
