package dev.carryover.bind;

import dev.carryover.support.DoesNotFitSchemaException;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** How many digits a decimal has in all, and how many of them follow the point. */
public record Digits(int precision, int scale) {
  /**
   * The same number at this scale.
   *
   * @throws DoesNotFitSchemaException if it has too many digits on either side of the point
   */
  public BigDecimal fit(BigDecimal value) {
    if (value.signum() == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    // Checked first, so that a far-off scale is never multiplied out.
    long wholeDigits = (long) value.precision() - value.scale();
    if (wholeDigits > precision - scale) {
      throw new DoesNotFitSchemaException(
          "the decimal has more digits than decimal(%d,%d) holds".formatted(precision, scale));
    }
    BigDecimal scaled =
        wholeDigits < -scale ? BigDecimal.ZERO : value.setScale(scale, RoundingMode.DOWN);
    if (scaled.compareTo(value) != 0) {
      throw new DoesNotFitSchemaException(
          "the decimal would need rounding to fit decimal(%d,%d)".formatted(precision, scale));
    }
    return scaled;
  }
}
