package dev.carryover.protobuf.schema;

import com.google.protobuf.ByteString;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the words, literals and signs of {@code .proto} text, and passes over the gaps between. */
final class ProtoScanner {
  private static final Pattern IDENTIFIER = Pattern.compile("\\w++");

  /** protoc allows no dash in a package's name, but registries do. */
  private static final Pattern NAME_PART = Pattern.compile("[\\w-]++");

  private static final Pattern WORD = Pattern.compile("[\\d.]++[eE]\\+\\d++|[\\w.-]++");
  private static final Pattern BYTE_ESCAPE =
      Pattern.compile("\\\\([0-7]{1,3}|[xX]\\p{XDigit}{1,2})");
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(u\\p{XDigit}{4}|U00(0\\p{XDigit}|10)\\p{XDigit}{4})");
  private static final String ESCAPE_LETTERS = "abfnrtv";
  private static final String ESCAPED = "\007\b\f\n\r\t\013";

  private final String text;
  private final Matcher matcher;
  private int position;
  private int gapStart;

  ProtoScanner(String text) {
    this.text = text;
    this.matcher = IDENTIFIER.matcher(text);
    moveTo(text.startsWith("\uFEFF") ? 1 : 0);
  }

  boolean atEnd() {
    return position == text.length();
  }

  boolean at(char sign) {
    return !atEnd() && text.charAt(position) == sign;
  }

  boolean atString() {
    return at('"') || at('\'');
  }

  boolean atNumber() {
    return at('-') || (!atEnd() && Character.isDigit(text.charAt(position)));
  }

  /** The white space and comments since the last token. The text begins on a new line. */
  CharSequence gap() {
    return gapStart == 0
        ? "\n" + text.substring(0, position)
        : CharBuffer.wrap(text, gapStart, position);
  }

  boolean accept(char sign) {
    return at(sign) && moveTo(position + 1);
  }

  /** In {@code option.Kind kind = 1}, the first word is a package and no keyword. */
  boolean accept(String keyword) {
    return !text.startsWith(".", position + keyword.length()) && acceptBeforeType(keyword);
  }

  /** A keyword that needs no space before a full name, as in {@code repeated.shop.Item}. */
  boolean acceptBeforeType(String keyword) {
    return text.startsWith(keyword, position)
        && sees(IDENTIFIER)
        && matcher.end() == position + keyword.length()
        && moveTo(matcher.end());
  }

  void expect(char sign) {
    if (!accept(sign)) {
      throw expected("'" + sign + "'");
    }
  }

  void expect(String keyword) {
    if (!accept(keyword)) {
      throw expected("'" + keyword + "'");
    }
  }

  String identifier() {
    return take(IDENTIFIER, "a name");
  }

  /** A name with dots, around which there may be gaps. */
  String name() {
    StringBuilder name = new StringBuilder(accept('.') ? "." : "");
    name.append(take(NAME_PART, "a name"));
    while (accept('.')) {
      name.append('.').append(take(NAME_PART, "a name"));
    }
    return name.toString();
  }

  /** A number or a constant, as it is spelled. */
  String word() {
    return (accept('-') ? "-" : "") + take(WORD, "a value");
  }

  int integer() {
    String digits = (accept('-') ? "-" : "") + take(IDENTIFIER, "an integer");
    try {
      return Integer.decode(digits);
    } catch (NumberFormatException e) {
      throw error("expected an integer of 32 bits");
    }
  }

  /** One literal, or several in a row. Escapes stand for bytes, so it need not be UTF-8. */
  ByteString string() {
    if (!atString()) {
      throw expected("a quoted text");
    }
    ByteString.Output bytes = ByteString.newOutput();
    StringBuilder chars = new StringBuilder();
    while (atString()) {
      char quote = text.charAt(position++);
      while (!at(quote)) {
        if (at('\\') && sees(BYTE_ESCAPE)) {
          flush(chars, bytes);
          String digits = matcher.group(1);
          bytes.write(Integer.decode("0" + digits));
          position = matcher.end();
        } else {
          chars.appendCodePoint(character());
        }
      }
      moveTo(position + 1);
    }
    flush(chars, bytes);
    return bytes.toByteString();
  }

  private static void flush(StringBuilder chars, ByteString.Output bytes) {
    ByteString.copyFromUtf8(chars.toString()).forEach(bytes::write);
    chars.setLength(0);
  }

  private int character() {
    if (at('\\') && sees(UNICODE_ESCAPE)) {
      position = matcher.end();
      return Integer.parseInt(matcher.group(1).substring(1), 16);
    }
    boolean isEscaped = at('\\');
    position += isEscaped ? 1 : 0;
    if (atEnd()) {
      throw error("a quoted text has no end");
    }
    char next = text.charAt(position++);
    int letter = isEscaped ? ESCAPE_LETTERS.indexOf(next) : -1;
    return letter < 0 ? next : ESCAPED.charAt(letter);
  }

  private boolean sees(Pattern token) {
    return matcher.usePattern(token).region(position, text.length()).lookingAt();
  }

  private String take(Pattern token, String what) {
    if (!sees(token)) {
      throw expected(what);
    }
    String found = matcher.group();
    moveTo(matcher.end());
    return found;
  }

  /** Goes to the first token from there on. Always true, so that it can end a condition. */
  private boolean moveTo(int end) {
    gapStart = end;
    position = end;
    while (!atEnd()) {
      if (text.startsWith("//", position)) {
        int lineEnd = text.indexOf('\n', position);
        position = lineEnd < 0 ? text.length() : lineEnd;
      } else if (text.startsWith("/*", position)) {
        int close = text.indexOf("*/", position + 2);
        if (close < 0) {
          throw error("a comment has no end");
        }
        position = close + 2;
      } else if (Character.isWhitespace(text.charAt(position))) {
        position++;
      } else {
        break;
      }
    }
    return true;
  }

  IllegalArgumentException expected(String what) {
    String found = atEnd() ? "the end" : "'" + Character.toString(text.codePointAt(position)) + "'";
    return error("expected " + what + " and found " + found);
  }

  IllegalArgumentException error(String problem) {
    long line = 1 + text.chars().limit(position).filter(c -> c == '\n').count();
    int column = position - text.lastIndexOf('\n', position - 1);
    return new IllegalArgumentException(
        "Syntax error in line " + line + ", column " + column + ": " + problem);
  }
}
