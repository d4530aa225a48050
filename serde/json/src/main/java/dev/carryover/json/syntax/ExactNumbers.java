package dev.carryover.json.syntax;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The exact value of a number in either syntax. */
public final class ExactNumbers {
  /** As many as a number that is spelled out may have. */
  private static final int MAX_DIGITS = 1000;

  private ExactNumbers() {}

  /** A float or double counts as the shortest decimal that stands for it. */
  public static BigDecimal decimal(JsonNode number) {
    if (!number.isDouble() && !number.isFloat()) {
      return number.decimalValue();
    }
    if (!Double.isFinite(number.doubleValue())) {
      throw new Fault("the number is NaN or infinite");
    }
    return new BigDecimal(
        number.isFloat()
            ? NumberOutput.toString(number.floatValue(), true)
            : NumberOutput.toString(number.doubleValue(), true));
  }

  public static BigInteger whole(JsonNode number) {
    try {
      BigDecimal decimal = decimal(number);
      if (decimal.signum() != 0 && decimal.precision() - decimal.scale() > MAX_DIGITS) {
        throw new Fault("the integer has more than " + MAX_DIGITS + " digits");
      }
      // A large float is an integer whose shortest decimal has other digits.
      return (number.isDouble() || number.isFloat()
              ? new BigDecimal(number.doubleValue())
              : decimal)
          .toBigIntegerExact();
    } catch (ArithmeticException e) {
      throw new Fault("the number has a fraction, and the reader's type is an integer");
    }
  }

  /** Never spells out a power of ten, as dividing {@code 1e9999} would. The divisor is not 0. */
  public static boolean isMultiple(BigDecimal number, BigDecimal divisor) {
    BigInteger digits = number.unscaledValue();
    BigInteger modulus = divisor.unscaledValue().abs();
    int shift = divisor.scale() - number.scale();
    if (shift >= 0) {
      BigInteger power = BigInteger.TEN.modPow(BigInteger.valueOf(shift), modulus);
      return digits.multiply(power).mod(modulus).signum() == 0;
    }
    return digits.signum() == 0
        || (-shift < number.precision()
            && digits.mod(modulus.multiply(BigInteger.TEN.pow(-shift))).signum() == 0);
  }
}
