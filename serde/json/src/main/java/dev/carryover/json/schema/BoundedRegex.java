package dev.carryover.json.schema;

import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.regex.RegularExpressions;
import dev.carryover.support.Fault;
import java.util.regex.Pattern;

/** A schema's regular expression, which gives up where backtracking could take years. */
public final class BoundedRegex implements RegularExpression {
  private static final long BASE_STEPS = 1_000_000;
  private static final long STEPS_PER_CHARACTER = 1000;

  /** Counts how often the matcher looks at a character. */
  private static final class Metered implements CharSequence {
    private final String text;
    private long steps;

    Metered(String text) {
      this.text = text;
      this.steps = BASE_STEPS + STEPS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--steps < 0) {
        throw new Fault("a pattern of the schema takes too many steps on this text");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      return text.subSequence(from, to);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private final Pattern pattern;

  BoundedRegex(String regex) {
    pattern =
        Pattern.compile(
            RegularExpressions.replaceLongformCharacterProperties(
                RegularExpressions.replaceDollarAnchors(regex)));
  }

  /** A pattern that only another dialect of regular expressions has is taken to match. */
  public static BoundedRegex lenient(String regex) {
    try {
      return new BoundedRegex(regex);
    } catch (IllegalArgumentException e) {
      return new BoundedRegex("");
    }
  }

  @Override
  public boolean matches(String text) {
    return pattern.matcher(new Metered(text)).find();
  }
}
