package dev.carryover.thrift.idl;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words and signs of an IDL text, less comments and the separators that Thrift ignores. */
final class IdlTokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?: [\\s,;\\uFEFF]++ | /\\*.*?\\*/ | (?://|\\#)[^\\n]*+ )
          | ( "(?:[^"\\\\]++|\\\\.)*+" | '(?:[^'\\\\]++|\\\\.)*+'
            | [+-]?(?:0x\\p{XDigit}++|(?:\\d*+\\.)?\\d++(?:[eE][+-]?\\d++)?)
            | [A-Za-z_][\\w.]*+ | [{}()<>\\[\\]:=*&] )
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  final List<String> all = new ArrayList<>();
  private final List<Integer> offsets = new ArrayList<>();
  private final String text;
  int position;

  IdlTokens(String text) {
    this.text = text;
    Matcher matcher = TOKEN.matcher(text);
    for (int at = 0; at < text.length(); at = matcher.end()) {
      if (!matcher.region(at, text.length()).lookingAt()) {
        throw error(at, "unexpected " + text.charAt(at));
      }
      if (matcher.group(1) != null) {
        all.add(matcher.group(1));
        offsets.add(at);
      }
    }
  }

  /** The next token, or the empty string at the end. */
  String peek() {
    return position < all.size() ? all.get(position) : "";
  }

  /**
   * Passes over a keyword and its quoted text, if they are next. A field may have the keyword's
   * name.
   */
  void skipSetting(String keyword) {
    if (peek().equals(keyword) && position + 1 < all.size() && isQuoted(all.get(position + 1))) {
      position += 2;
    }
  }

  static boolean isQuoted(String token) {
    return token.startsWith("\"") || token.startsWith("'");
  }

  String next() {
    if (position == all.size()) {
      throw error("the text ends too early");
    }
    return all.get(position++);
  }

  boolean accept(String token) {
    boolean found = peek().equals(token);
    position += found ? 1 : 0;
    return found;
  }

  void expect(String token) {
    String found = next();
    if (!found.equals(token)) {
      throw error("expected " + token + " and found " + found);
    }
  }

  String name() {
    String name = next();
    if (!Character.isJavaIdentifierStart(name.charAt(0))) {
      throw error("expected a name and found " + name);
    }
    return name;
  }

  /** Passes over a bracketed group, if one is next. */
  void skipGroup(String open, String close) {
    for (int depth = accept(open) ? 1 : 0; depth > 0; ) {
      String token = next();
      depth += token.equals(open) ? 1 : token.equals(close) ? -1 : 0;
    }
  }

  /** The last documentation comment between a token and the one before it, less its stars. */
  @Nullable String docBefore(int token) {
    int from = token == 0 ? 0 : offsets.get(token - 1) + all.get(token - 1).length();
    return TOKEN
        .matcher(text.substring(from, offsets.get(token)))
        .results()
        .map(MatchResult::group)
        .filter(comment -> comment.startsWith("/**"))
        .reduce((earlier, later) -> later)
        .map(
            comment ->
                comment
                    .substring(2, comment.length() - 2)
                    .replaceAll("(?m)^\\h*+\\*++ ?", "")
                    .strip())
        .filter(doc -> !doc.isEmpty())
        .orElse(null);
  }

  IllegalArgumentException error(String problem) {
    return error(position == 0 ? 0 : offsets.get(position - 1), problem);
  }

  private IllegalArgumentException error(int offset, String problem) {
    long line = 1 + text.chars().limit(offset).filter(c -> c == '\n').count();
    return new IllegalArgumentException("line " + line + ": " + problem);
  }
}
