package dev.carryover.json.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.support.Fault;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;

/** JSON as RFC 8259 has it, in UTF-8. */
class JsonDocument extends IndexedDocument {
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final int SAFE_DIGITS = 18;
  private static final long ONES = 0x0101010101010101L;

  /** An offset in the last string that has an escape. */
  private int lastEscape = NONE;

  JsonDocument(byte[] bytes, int start) {
    super(bytes, start);
  }

  @Override
  int scan(int at) {
    return skipSpace(value(skipSpace(at)));
  }

  private int value(int at) {
    int first = byteAt(at);
    if (first == '{' || first == '[') {
      position = at;
      enter();
      int node = open(at);
      int end = first == '{' ? object(node, skipSpace(at + 1)) : array(skipSpace(at + 1));
      close(node, end);
      leave();
      return end;
    }
    int end =
        first == '"'
            ? string(at)
            : first <= '9'
                ? numeral(at, first)
                : literal(at, first == 't' ? "true" : first == 'f' ? "false" : "null");
    addScalar(at, end);
    return end;
  }

  private int object(int node, int at) {
    if (byteAt(at) == '}') {
      return at + 1;
    }
    for (int members = 1; ; members++) {
      at = skipSpace(value(skipSpace(past(':', skipSpace(key(at))))));
      if (byteAt(at) != ',') {
        int end = past('}', at);
        requireDistinctKeys(node, members);
        return end;
      }
      at = skipSpace(at + 1);
    }
  }

  private int key(int at) {
    if (byteAt(at) != '"') {
      throw expected("a key", at);
    }
    int end = string(at);
    addKey(at, end, lastEscape > at ? hashUnescaped(at, end) : hash(bytes, at + 1, end - 1));
    return end;
  }

  private int hashUnescaped(int from, int to) {
    byte[] plain = text(from, to).getBytes(UTF_8);
    return hash(plain, 0, plain.length);
  }

  private int array(int at) {
    if (byteAt(at) == ']') {
      return at + 1;
    }
    while (true) {
      at = skipSpace(value(at));
      if (byteAt(at) != ',') {
        return past(']', at);
      }
      at = skipSpace(at + 1);
    }
  }

  private int string(int quote) {
    int at = skipPlain(quote + 1);
    return byteAt(at) == '"' ? at + 1 : restOfString(at);
  }

  private int restOfString(int from) {
    boolean ascii = true;
    int at = from;
    for (int next = byteAt(at); next != '"'; next = byteAt(at)) {
      if (next == '\\') {
        at = skipPlain(escape(at + 1));
        lastEscape = at;
      } else if (next < 0) {
        ascii = false;
        at = skipPlain(at + 1);
      } else {
        throw at(at, new Fault("a string holds a control character that is not escaped"));
      }
    }
    if (!ascii) {
      requireUtf8(from, at);
    }
    return at + 1;
  }

  /** Passes printable ASCII other than quotes and backslashes, eight bytes at a time. */
  private int skipPlain(int at) {
    for (; ; at += 8) {
      long word = word(bytes, at);
      long quotes = (word ^ ('"' * ONES)) - ONES;
      long backslashes = (word ^ ('\\' * ONES)) - ONES;
      long special = (word | quotes | backslashes | (word - ' ' * ONES)) & HIGH_BITS;
      if (special != 0) {
        return at + (Long.numberOfTrailingZeros(special) >>> 3);
      }
    }
  }

  private int escape(int at) {
    if (byteAt(at) != 'u') {
      if (ESCAPES.indexOf(bytes[at]) < 0) {
        throw expected("an escape", at);
      }
      return at + 1;
    }
    for (int i = at + 1; i <= at + 4; i++) {
      if (!HexFormat.isHexDigit(byteAt(i))) {
        throw expected("a hexadecimal digit", i);
      }
    }
    return at + 5;
  }

  private int numeral(int from, int first) {
    int at = first == '-' ? from + 1 : from;
    at = byteAt(at) == '0' ? at + 1 : digits(at, at == from ? "a value" : "a digit");
    if (peek(at) == '.') {
      at = digits(at + 1, "a digit");
    }
    if (peek(at) == 'e' || peek(at) == 'E') {
      at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1, "a digit");
    }
    if (at - from > MAX_NUMBER_LENGTH) {
      throw at(from, new Fault("a number has more than " + MAX_NUMBER_LENGTH + " characters"));
    }
    return at;
  }

  /** Passes one digit or more, eight at a time. */
  private int digits(int from, String what) {
    int at = from;
    long others;
    for (; ; at += 8) {
      long word = word(bytes, at);
      others = ((word + (0x7F - '9') * ONES) | (word - '0' * ONES)) & HIGH_BITS;
      if (others != 0) {
        break;
      }
    }
    at += Long.numberOfTrailingZeros(others) >>> 3;
    if (at == from) {
      throw at == bytes.length ? at(at, truncated()) : expected(what, at);
    }
    return at;
  }

  private int literal(int at, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (byteAt(at + i) != word.charAt(i)) {
        throw expected("a value", at);
      }
    }
    return at + word.length();
  }

  private int peek(int at) {
    return at < bytes.length ? bytes[at] : 0;
  }

  private int skipSpace(int at) {
    while (at < bytes.length && bytes[at] <= ' ' && " \n\r\t".indexOf(bytes[at]) >= 0) {
      at++;
    }
    return at;
  }

  private int past(char symbol, int at) {
    if (byteAt(at) != symbol) {
      throw expected("'" + symbol + "'", at);
    }
    return at + 1;
  }

  private Fault expected(String what, int offset) {
    return at(offset, new Fault("this is not JSON: expected " + what));
  }

  @Override
  public JsonNodeType kind(int node) {
    return switch (bytes[from(node)]) {
      case '{' -> JsonNodeType.OBJECT;
      case '[' -> JsonNodeType.ARRAY;
      case '"' -> JsonNodeType.STRING;
      case 't', 'f' -> JsonNodeType.BOOLEAN;
      case 'n' -> JsonNodeType.NULL;
      default -> JsonNodeType.NUMBER;
    };
  }

  @Override
  public String text(int node) {
    return text(from(node), to(node));
  }

  private String text(int from, int to) {
    String raw = text(bytes, from + 1, to - from - 2);
    return lastEscape > from && raw.indexOf('\\') >= 0 ? unescape(raw) : raw;
  }

  private static String unescape(String raw) {
    StringBuilder text = new StringBuilder(raw.length());
    for (int i = 0; i < raw.length(); i++) {
      if (raw.charAt(i) != '\\') {
        text.append(raw.charAt(i));
      } else if (raw.charAt(++i) == 'u') {
        text.append((char) HexFormat.fromHexDigits(raw, i + 1, i + 5));
        i += 4;
      } else {
        text.append(ESCAPED.charAt(ESCAPES.indexOf(raw.charAt(i))));
      }
    }
    return text.toString();
  }

  @Override
  public boolean spells(int key, byte[] name) {
    return lastEscape < from(key)
        && Arrays.equals(bytes, from(key) + 1, to(key) - 1, name, 0, name.length);
  }

  @Override
  public boolean isTrue(int node) {
    return bytes[from(node)] == 't';
  }

  @Override
  public long plainInteger(int node) {
    boolean negative = bytes[from(node)] == '-';
    int first = from(node) + (negative ? 1 : 0);
    int end = to(node);
    long value = 0;
    for (int at = first; at < end; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      value = 10 * value + digit;
    }
    return end - first > SAFE_DIGITS || (negative && value == 0)
        ? NOT_PLAIN
        : negative ? -value : value;
  }

  @Override
  public boolean isInteger(int node) {
    int from = from(node);
    boolean negative = bytes[from] == '-';
    return digits(negative ? from + 1 : from, "a digit") == to(node)
        && !(negative && bytes[from + 1] == '0');
  }

  @Override
  public JsonNode number(int node) {
    long plain = plainInteger(node);
    if (plain != NOT_PLAIN) {
      return integer(plain);
    }
    String spelling = spelling(node);
    if (spelling.equals("-0")
        || spelling.indexOf('.') >= 0
        || spelling.indexOf('e') >= 0
        || spelling.indexOf('E') >= 0) {
      return SpelledNumber.of(spelling);
    }
    BigInteger large = new BigInteger(spelling);
    return large.bitLength() < 64 ? integer(large.longValue()) : BigIntegerNode.valueOf(large);
  }

  @Override
  public double real(int node) {
    double value = NumberInput.parseDouble(spelling(node), true);
    if (Double.isInfinite(value)) {
      throw new Fault("the number does not fit a double");
    }
    return value;
  }

  @Override
  public float single(int node) {
    return NumberInput.parseFloat(spelling(node), true);
  }

  private String spelling(int node) {
    return new String(bytes, from(node), to(node) - from(node), ISO_8859_1);
  }
}
