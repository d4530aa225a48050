package dev.carryover.json.regex;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;

/**
 * RE2's matcher, which never backtracks and needs no stack. It knows neither backreferences nor
 * lookaround, so lookaheads at the start of a pattern become patterns of their own.
 */
final class LinearMatcher {
  private static final int MAX_SIZE = 500;
  private static final long MAX_STEPS = 50_000_000;
  private static final java.util.regex.Pattern TOKEN =
      java.util.regex.Pattern.compile(
          "\\\\x\\{\\w+}|\\\\.|\\[[^]]*]|\\(\\?.|\\{(?:\\d+,)?(\\d+),?}|.");

  private record Part(Pattern pattern, boolean mustMatch) {}

  private final List<Part> parts = new ArrayList<>();
  private final long size;

  private LinearMatcher(String regex, long size) {
    this.size = size;
    String rest = regex;
    while ((rest.startsWith("^(?=") || rest.startsWith("^(?!")) && !hasAlternatives(rest)) {
      int end = endOfGroup(rest, 1);
      if (end < rest.length() && "*+?{".indexOf(rest.charAt(end)) >= 0) {
        break;
      }
      parts.add(new Part(Pattern.compile("^(?:" + rest.substring(4, end)), rest.charAt(3) == '='));
      rest = "^" + rest.substring(end);
    }
    parts.add(new Part(Pattern.compile(rest), true));
  }

  /** For what {@link EcmaPattern} made. Empty if that is beyond RE2, or too large. */
  static Optional<LinearMatcher> of(String regex) {
    long size = sizeOf(regex);
    try {
      return size > MAX_SIZE ? Optional.empty() : Optional.of(new LinearMatcher(regex, size));
    } catch (PatternSyntaxException unsupported) {
      return Optional.empty();
    }
  }

  /** About how many instructions RE2 makes of it, which spells out each counted repetition. */
  private static long sizeOf(String regex) {
    Deque<Long> starts = new ArrayDeque<>();
    long size = 0;
    long last = 0;
    for (Matcher tokens = TOKEN.matcher(regex); size <= MAX_SIZE && tokens.find(); ) {
      if (tokens.group().startsWith("(")) {
        starts.push(size);
      } else if (tokens.group().equals(")")) {
        last = size - starts.pop();
      } else if (tokens.group(1) != null) {
        size += (last + 1) * Long.parseLong(tokens.group(1));
      } else {
        last = 1;
        size++;
      }
    }
    return size;
  }

  private static boolean hasAlternatives(String regex) {
    int at = 0;
    while (at < regex.length() && regex.charAt(at) != '|') {
      at = regex.charAt(at) == '(' ? endOfGroup(regex, at) : at + 1;
    }
    return at < regex.length();
  }

  private static int endOfGroup(String regex, int start) {
    int at = start + 1;
    for (int depth = 1; depth > 0; at++) {
      depth += regex.charAt(at) == '(' ? 1 : regex.charAt(at) == ')' ? -1 : 0;
    }
    return at;
  }

  boolean canAfford(String text) {
    return size * text.length() <= MAX_STEPS;
  }

  boolean find(String text) {
    return parts.stream().allMatch(part -> part.pattern.matcher(text).find() == part.mustMatch);
  }
}
