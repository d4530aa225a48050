package dev.carryover.json.regex;

import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.regex.RegularExpressions;
import dev.carryover.registry.limits.DeepStack;
import dev.carryover.support.Fault;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A schema's pattern. It is ECMA's, as the drafts say, unless it has syntax that only Java has,
 * which Confluent's validator takes. The JDK matches it, and RE2 takes over where the JDK would run
 * out of steps or of stack.
 */
public final class BoundedRegex implements RegularExpression {
  private final BacktrackingMatcher backtracking;

  /** Null for a pattern of Java's. */
  private final @Nullable String translated;

  // Made on first use, since few texts need it. A race only makes it twice.
  private volatile @Nullable LinearMatcher linear;

  private BoundedRegex(String regex, @Nullable String translated) {
    this.backtracking = new BacktrackingMatcher(regex);
    this.translated = translated;
  }

  /** Throws a {@link Fault} if it is no pattern. */
  public static BoundedRegex of(String regex) {
    try {
      EcmaPattern ecma = new EcmaPattern(regex);
      String text = ecma.translated();
      return ecma.looksLikeJava()
          ? asJava(regex).orElseGet(() -> new BoundedRegex(text, null))
          : new BoundedRegex(text, text);
    } catch (PatternSyntaxException e) {
      return asJava(regex)
          .orElseThrow(
              () ->
                  new Fault(
                      "the pattern %s is not valid: %s".formatted(regex, e.getDescription())));
    }
  }

  private static Optional<BoundedRegex> asJava(String regex) {
    try {
      return Optional.of(
          new BoundedRegex(
              RegularExpressions.replaceLongformCharacterProperties(
                  RegularExpressions.replaceDollarAnchors(regex)),
              null));
    } catch (PatternSyntaxException e) {
      return Optional.empty();
    }
  }

  /** A pattern that only another dialect of regular expressions has is taken to match. */
  public static BoundedRegex lenient(String regex) {
    try {
      return of(regex);
    } catch (Fault e) {
      return of("");
    }
  }

  @Override
  public boolean matches(String text) {
    try {
      return backtracking.find(text);
    } catch (BacktrackingMatcher.GaveUp | StackOverflowError e) {
      LinearMatcher other = linear();
      if (other != null && other.canAfford(text)) {
        return other.find(text);
      }
      if (e instanceof StackOverflowError) {
        return matchesOnDeepStack(text);
      }
      throw tooManySteps();
    }
  }

  private boolean matchesOnDeepStack(String text) {
    try {
      return DeepStack.retry(() -> backtracking.find(text), BoundedRegex::tooManySteps);
    } catch (BacktrackingMatcher.GaveUp e) {
      throw tooManySteps();
    }
  }

  private @Nullable LinearMatcher linear() {
    if (linear == null && translated != null) {
      linear = LinearMatcher.of(translated).orElse(null);
    }
    return linear;
  }

  private static Fault tooManySteps() {
    return new Fault("a pattern of the schema takes too many steps on this text");
  }
}
