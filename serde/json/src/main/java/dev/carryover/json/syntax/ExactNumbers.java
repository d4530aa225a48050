package dev.carryover.json.syntax;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The exact value of a number in either syntax. */
public final class ExactNumbers {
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
      // A large float is an integer whose shortest decimal has other digits.
      return (number.isDouble() || number.isFloat()
              ? new BigDecimal(number.doubleValue())
              : decimal)
          .toBigIntegerExact();
    } catch (ArithmeticException e) {
      throw new Fault("the number has a fraction, and the reader's type is an integer");
    }
  }
}
