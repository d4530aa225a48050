package dev.carryover.json.regex;

import com.networknt.schema.regex.RegularExpressions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Translates an ECMA-262 pattern into the syntax that the JDK and RE2 share. Each literal that is
 * no letter or digit comes out as an escape, so the result's brackets are all syntax.
 */
final class EcmaPattern {
  private static final String ALL = "\\x{0}-\\x{10ffff}";
  private static final String SPACES =
      "\\t-\\r \\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}";
  private static final String NO_SPACES =
      "\\x21-\\x9f\\x00-\\x08\\x0e-\\x1f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"
          + "\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}\\x{ff00}-\\x{10ffff}";

  /** The names of categories that the validator's table lacks or has wrong. */
  private static final Map<String, String> CATEGORIES =
      Map.of(
          "Cased_Letter", "LC",
          "Decimal_Number", "Nd",
          "Nonspacing_Mark", "Mn",
          "Spacing_Mark", "Mc",
          "Combining_Mark", "M",
          "Any", "all");

  private static final Pattern QUANTIFIER = Pattern.compile("[*+?]|\\{\\d+(?:,\\d*)?}");
  private static final Pattern PLAIN_GROUP = Pattern.compile("\\(\\?(?::|<?[=!])");
  private static final Pattern CAPTURE = Pattern.compile("\\((?:\\?P?<([\\p{L}\\d_$]+)>|(?!\\?))");
  private static final Pattern BACKREFERENCE =
      Pattern.compile("\\\\(?:([1-9]\\d*)|k<([\\p{L}\\d_$]+)>)");
  private static final Pattern PROPERTY =
      Pattern.compile("\\\\([pP])\\{(?:gc=|General_Category=)?([\\w=]+)}");
  private static final Pattern HEX =
      Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,6})}");
  private static final Pattern LOW_SURROGATE = Pattern.compile("\\\\u([dD][c-fC-F]\\p{XDigit}{2})");
  private static final Pattern OCTAL = Pattern.compile("[0-3][0-7]{0,2}|[4-7][0-7]?");
  private static final Pattern CONTROL = Pattern.compile("c([a-zA-Z])");

  private final String source;
  private final StringBuilder out = new StringBuilder();
  private final Matcher next;
  private final boolean captures;

  /** The number of each group that is open, or 0 for one that captures nothing. */
  private final Deque<Integer> open = new ArrayDeque<>();

  private final Set<String> closed = new HashSet<>();
  private final Map<String, String> numbers = new HashMap<>();
  private int groups;
  private int at;
  private boolean looksLikeJava;

  /** Whether Java would take a class so far to end at a later bracket. */
  private boolean hasUnclearClass;

  EcmaPattern(String source) {
    this.source = source;
    this.captures = BACKREFERENCE.matcher(source).find();
    this.next = QUANTIFIER.matcher(source);
    while (at < source.length()) {
      term();
    }
  }

  String translated() {
    return out.toString();
  }

  /** Whether it has syntax that makes sense only as Java's, such as {@code (?i)} or {@code \Z}. */
  boolean looksLikeJava() {
    return looksLikeJava;
  }

  private void term() {
    if (take(QUANTIFIER)) {
      out.append(next.group());
      looksLikeJava |= source.startsWith("+", at);
    } else if (take(PLAIN_GROUP)) {
      out.append(next.group());
      open.push(0);
    } else if (take(CAPTURE)) {
      groups++;
      numbers.put(next.group(1), String.valueOf(groups));
      open.push(captures ? groups : 0);
      out.append(captures ? "(?<g" + groups + ">(?:" : "(?:");
    } else if (take(BACKREFERENCE)) {
      String number = next.group(1) != null ? next.group(1) : numbers.get(next.group(2));
      // A group that has not matched counts as empty, where Java would fail.
      out.append(
          closed.contains(number) ? "(?:\\k<g%s>|(?!\\k<set%1$s>))".formatted(number) : "(?:)");
    } else if (take("(")) {
      looksLikeJava = true;
      out.append('(');
      open.push(0);
    } else if (take(")")) {
      int number = open.isEmpty() ? 0 : open.pop();
      closed.add(String.valueOf(number));
      out.append(number == 0 ? ")" : ")(?<set" + number + ">))");
    } else if (take("[")) {
      characterClass();
    } else if (take("$")) {
      out.append("\\z");
    } else if (take(".")) {
      out.append("[^\\n\\r\\x{2028}\\x{2029}]");
    } else if (take("^") || take("|")) {
      out.append(source.charAt(at - 1));
    } else if (take("\\b") || take("\\B")) {
      out.append(source, at - 2, at);
    } else {
      looksLikeJava |= hasUnclearClass && source.charAt(at) == ']';
      String set = set();
      out.append(set.isEmpty() ? literal(character()) : "[" + set + "]");
    }
  }

  private void characterClass() {
    boolean negated = take("^");
    if (take("]")) {
      hasUnclearClass = true;
      out.append(negated ? "[" : "[^").append(ALL).append(']');
      return;
    }
    out.append(negated ? "[^" : "[");
    while (!take("]")) {
      hasUnclearClass |= source.startsWith("[", at);
      String set = set();
      out.append(set.isEmpty() ? literal(character()) : set);
      if (!source.startsWith("-]", at) && take("-")) {
        // Beside a set, as in [\w-.], a hyphen is itself.
        String end = set();
        out.append(set.isEmpty() && end.isEmpty() ? "-" : literal('-'));
        out.append(end.isEmpty() ? literal(character()) : end);
      }
    }
    out.append(']');
  }

  /** Takes an escape for a set of characters, and gives it as a part of a class. Else empty. */
  private String set() {
    if (take("\\d") || take("\\D") || take("\\w") || take("\\W")) {
      return source.substring(at - 2, at);
    }
    if (take(PROPERTY)) {
      return property(next.group(1), next.group(2));
    }
    return take("\\s") ? SPACES : take("\\S") ? NO_SPACES : "";
  }

  private static String property(String letter, String name) {
    String known =
        CATEGORIES.getOrDefault(name, name.replaceFirst("^(scx|Script_Extensions)=", "sc="));
    String escape = RegularExpressions.replaceLongformCharacterProperties("\\p{" + known + "}");
    try {
      var unused = Pattern.compile(escape);
      return "\\" + letter + escape.substring(2);
    } catch (PatternSyntaxException needsPrefix) {
      return "\\" + letter + "{Is" + name + "}";
    }
  }

  private int character() {
    if (!take("\\")) {
      return codePoint();
    }
    if (take(HEX)) {
      int code = Integer.parseInt(next.group().replaceAll("[xu{}]", ""), 16);
      return code >= Character.MIN_HIGH_SURROGATE
              && code <= Character.MAX_HIGH_SURROGATE
              && take(LOW_SURROGATE)
          ? Character.toCodePoint((char) code, (char) Integer.parseInt(next.group(1), 16))
          : code;
    }
    if (take(OCTAL)) {
      return Integer.parseInt(next.group(), 8);
    }
    if (take(CONTROL)) {
      return next.group(1).charAt(0) % 32;
    }
    int escaped = codePoint();
    looksLikeJava |= "aAeGhHNpPQRVxXzZ".indexOf(escaped) >= 0;
    int control = "btnvfr".indexOf(escaped);
    return control < 0 ? escaped : '\b' + control;
  }

  private int codePoint() {
    if (at == source.length()) {
      throw new PatternSyntaxException("Unclosed class or escape", source, at);
    }
    int code = source.codePointAt(at);
    at += Character.charCount(code);
    return code;
  }

  private static String literal(int code) {
    return code < 128 && Character.isLetterOrDigit(code)
        ? Character.toString(code)
        : "\\x{" + Integer.toHexString(code) + "}";
  }

  private boolean take(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private boolean take(Pattern token) {
    boolean found = next.usePattern(token).region(at, source.length()).lookingAt();
    at = found ? next.end() : at;
    return found;
  }
}
