package dev.carryover.json.regex;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JDK's matcher, which is quick and knows all syntax, with a limit on its steps. */
final class BacktrackingMatcher {
  private static final long BASE_STEPS = 1000;
  private static final long STEPS_PER_CHARACTER = 200;
  private static final long MAX_STEPS = 100_000_000;

  /** Matches anywhere. Under transparent bounds it asks for the text's length, which is counted. */
  private static final String PROBE = "(?=)";

  /** ECMA's words are ASCII, and those of Java 17 are not. */
  private static final String BOUNDARY = "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))";

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\[xpPNb]\\{[\\w= -]*[^\\W]}|\\\\k<\\w+>|\\\\.|\\[\\^?]?"
              + "|\\((?:\\?(?:<?[=!]|>|<\\w+>|[a-zA-Z-]*[:)]))?|\\{\\d+(?:,\\d*)?}|.",
          Pattern.DOTALL);
  private static final Pattern EMPTY = Pattern.compile("\\^|\\\\(?:[AGzZ1-9]|k<.*)");
  private static final Pattern COUNT = Pattern.compile("\\{\\d.*");

  /** The matcher has taken all the steps that it may. */
  static final class GaveUp extends RuntimeException {
    private static final long serialVersionUID = 1;

    GaveUp() {
      super(null, null, false, false);
    }
  }

  /** Counts how often the matcher looks at the text. */
  private static final class Metered implements CharSequence {
    private final String text;
    private long steps;

    Metered(String text, long steps) {
      this.text = text;
      this.steps = steps;
    }

    private void step() {
      if (--steps < 0) {
        throw new GaveUp();
      }
    }

    @Override
    public char charAt(int index) {
      step();
      return text.charAt(index);
    }

    @Override
    public int length() {
      step();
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
  private final long stepsPerCharacter;

  BacktrackingMatcher(String regex) {
    this.pattern = Pattern.compile(withProbes(regex));
    this.stepsPerCharacter = STEPS_PER_CHARACTER + regex.length();
  }

  /** A pattern such as {@code (|)(|)(|)x} backtracks without looking at any character. */
  private static String withProbes(String regex) {
    // The JDK takes quadratic time to prepare a long literal at the start.
    StringBuilder out = new StringBuilder(regex.startsWith("^") ? "" : "(?:)");
    boolean hasAtom = false;
    int classes = 0;
    for (Matcher tokens = TOKEN.matcher(regex); tokens.find(); ) {
      String token = tokens.group();
      boolean isRepeated =
          tokens.end() < regex.length() && "*+?{".indexOf(regex.charAt(tokens.end())) >= 0;
      boolean isCount = COUNT.matcher(token).matches();
      classes += token.startsWith("[") ? 1 : classes > 0 && token.equals("]") ? -1 : 0;
      if (classes > 0) {
        out.append(token);
      } else if (token.startsWith("(") && !token.endsWith(")")) {
        out.append(token).append(PROBE);
      } else if (token.equals("\\b") || token.equals("\\B")) {
        out.append(token.equals("\\b") ? "(?=" : "(?!").append(BOUNDARY).append(')');
      } else if (isRepeated && EMPTY.matcher(token).matches()) {
        out.append("(?:").append(PROBE).append(token).append(')');
      } else if (hasAtom || !isCount) { // Java lets a count repeat nothing, which has no effect.
        out.append(token);
      }
      hasAtom = !isCount && "(|*+?".indexOf(token.charAt(0)) < 0;
    }
    return out.toString();
  }

  /** May throw {@link GaveUp} or, as the JDK repeats a group by recursion, overflow the stack. */
  boolean find(String text) {
    long steps = Math.min(MAX_STEPS, BASE_STEPS + stepsPerCharacter * (text.length() + 1L));
    return pattern.matcher(new Metered(text, steps)).useTransparentBounds(true).find();
  }
}
