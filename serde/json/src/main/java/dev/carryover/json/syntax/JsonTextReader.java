package dev.carryover.json.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.support.Fault;
import java.math.BigInteger;
import java.util.HexFormat;

/** JSON as RFC 8259 has it, in UTF-8. */
final class JsonTextReader extends DocumentReader {
  // The literals as words. Each is followed by zeros, and the first letter is lowest.
  static final long NULL = 0x6C6C756EL;
  static final long TRUE = 0x65757274L;
  static final long FALSE = 0x65736C6166L;

  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final long ONES = 0x0101010101010101L;

  /** How many digits of the last {@link #unscaled} number came after its point. */
  private int scale;

  /** An offset in the last string that has an escape. */
  private int lastEscape = IndexedDocument.NONE;

  JsonTextReader(byte[] bytes, int position) {
    super(bytes, position);
  }

  @Override
  public Syntax syntax() {
    return Syntax.JSON;
  }

  static JsonNodeType kindOf(int first) {
    return switch (first) {
      case '{' -> JsonNodeType.OBJECT;
      case '[' -> JsonNodeType.ARRAY;
      case '"' -> JsonNodeType.STRING;
      case 't', 'f' -> JsonNodeType.BOOLEAN;
      case 'n' -> JsonNodeType.NULL;
      default -> JsonNodeType.NUMBER;
    };
  }

  @Override
  public int begin(JsonNodeType container) {
    if (peek(position) != (container == JsonNodeType.OBJECT ? '{' : '[')) {
      throw notA(container);
    }
    enter();
    position = pastSpace(position + 1);
    return peek(position) == closerOf(container) ? end(container) : -1;
  }

  @Override
  public int next(JsonNodeType container, int left) {
    if (peek(position) == ',') {
      position = pastSpace(position + 1);
      return -1;
    }
    int at = pastSpace(position);
    if (peek(at) != ',') {
      position = at;
      return end(container);
    }
    position = pastSpace(at + 1);
    return -1;
  }

  private int end(JsonNodeType container) {
    position = past(closerOf(container), position);
    leave();
    return 0;
  }

  private static char closerOf(JsonNodeType container) {
    return container == JsonNodeType.OBJECT ? '}' : ']';
  }

  @Override
  public boolean takeKey(EncodedKey key) {
    boolean isNext = key.json().isAt(bytes, position);
    if (isNext) {
      position = pastSpace(position + key.json().length());
    }
    return isNext;
  }

  @Override
  public int hashKey() {
    int from = position;
    if (byteAt(from) != '"') {
      throw expected("a key", from);
    }
    int to = pastString(from);
    keyFrom = from;
    keyTo = to;
    keyHash = lastEscape > from ? hashEscaped(from) : IndexedDocument.hash(bytes, from + 1, to - 1);
    pastColon(to);
    return keyHash;
  }

  private int hashEscaped(int key) {
    lastEscapedKey = key;
    byte[] plain = textAt(key).getBytes(UTF_8);
    return IndexedDocument.hash(plain, 0, plain.length);
  }

  @Override
  public String key() {
    String key = text();
    pastColon(position);
    return key;
  }

  private void pastColon(int at) {
    position = pastSpace(past(':', pastSpace(at)));
  }

  @Override
  boolean skipScalar() {
    int at = position;
    int first = byteAt(at);
    if (first == '"') {
      position = pastString(at);
    } else if (first <= '9') {
      position = pastNumber(at, first);
    } else if (first == '{' || first == '[') {
      return false;
    } else {
      position = pastLiteral(at, first);
    }
    return true;
  }

  @Override
  public boolean takeNull() {
    boolean isNull = peek(position) == 'n';
    if (isNull) {
      position = pastLiteral(position, 'n');
    }
    return isNull;
  }

  @Override
  public boolean bool() {
    int first = peek(position);
    if ((first - 't') * (first - 'f') != 0) { // One branch, since the value is unpredictable.
      throw notA(JsonNodeType.BOOLEAN);
    }
    position = pastLiteral(position, first);
    return first == 't';
  }

  private int pastLiteral(int at, int first) {
    long literal = first == 'f' ? FALSE : first == 't' ? TRUE : NULL;
    int length = 4 + (int) (-(literal >>> 32) >>> 63);
    if ((word(bytes, at) ^ literal) << (64 - 8 * length) != 0) {
      boolean isCut = first == (byte) literal && length > bytes.length - at;
      throw isCut ? at(bytes.length, truncated()) : expected("a value", at);
    }
    return at + length;
  }

  @Override
  @SuppressWarnings("deprecation") // For ASCII this constructor is right, and twice as fast.
  public String text() {
    if (peek(position) != '"') {
      throw notA(JsonNodeType.STRING);
    }
    int from = position + 1;
    int end = pastPlain(bytes, from);
    if (peek(end) != '"') {
      return otherText(from, end);
    }
    position = end + 1;
    return new String(bytes, 0, from, end - from);
  }

  private String otherText(int from, int plainTo) {
    int end = closingQuote(plainTo);
    String raw = utf8(from, end);
    position = end + 1;
    return lastEscape >= from ? unescape(raw) : raw;
  }

  private int pastString(int quote) {
    int end = pastPlain(bytes, quote + 1);
    return peek(end) == '"' ? end + 1 : pastOtherString(end);
  }

  private int pastOtherString(int plainTo) {
    int end = closingQuote(plainTo);
    utf8(plainTo, end);
    return end + 1;
  }

  private int closingQuote(int from) {
    int at = pastUnescaped(bytes, from);
    for (int next = byteAt(at); next != '"'; next = byteAt(at)) {
      if (next != '\\') {
        throw at(at, new Fault("a string holds a control character that is not escaped"));
      }
      lastEscape = at;
      at = pastUnescaped(bytes, pastEscape(at + 1));
    }
    return at;
  }

  /** Passes ASCII that needs no escape, eight bytes at a time. */
  static int pastPlain(byte[] bytes, int at) {
    for (; ; at += 8) {
      long word = word(bytes, at);
      long stops = (word | needEscapes(word)) & HIGH_BITS;
      if (stops != 0) {
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
  }

  /** The same for any UTF-8. */
  static int pastUnescaped(byte[] bytes, int at) {
    for (; ; at += 8) {
      long word = word(bytes, at);
      long stops = ~word & needEscapes(word) & HIGH_BITS;
      if (stops != 0) {
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
  }

  /**
   * Of the ASCII bytes, the first whose high bit this sets is a quote, a backslash or a control
   * character. Flipping one bit puts the quote next to the control characters.
   */
  private static long needEscapes(long word) {
    return ((word ^ (2 * ONES)) - '!' * ONES) | ((word ^ ('\\' * ONES)) - ONES);
  }

  private int pastEscape(int at) {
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

  private int pastNumber(int from, int first) {
    int at = first == '-' ? from + 1 : from;
    at = peek(at) == '0' ? at + 1 : pastDigits(at, at == from);
    if (peek(at) == '.') {
      at = pastDigits(at + 1, false);
    }
    if (isExponent(peek(at))) {
      at = pastDigits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1, false);
    }
    if (at - from > MAX_NUMBER_LENGTH) {
      throw at(from, new Fault("a number has more than " + MAX_NUMBER_LENGTH + " characters"));
    }
    return at;
  }

  private static boolean isExponent(int letter) {
    return (letter | ('a' - 'A')) == 'e';
  }

  /** Passes one digit or more. */
  private int pastDigits(int from, boolean beginsValue) {
    int at = from;
    int count = Digits.count(word(bytes, at));
    while (count == 8) {
      at += 8;
      count = Digits.count(word(bytes, at));
    }
    at += count;
    if (at == from) {
      throw at == bytes.length
          ? at(at, truncated())
          : expected(beginsValue ? "a value" : "a digit", at);
    }
    return at;
  }

  /**
   * The digits of a number that has no exponent and fits a long, with its {@link #scale}. Anything
   * else stays, as does a negative zero.
   */
  private long unscaled() {
    int from = position;
    int first = peek(from) == '-' ? from + 1 : from;
    boolean isZero = peek(first) == '0';
    position = isZero ? first + 1 : first;
    long digits = isZero ? 0 : appendDigits(0);
    int count = position - first;
    boolean isPlain = count > 0;
    scale = 0;
    if (peek(position) == '.') {
      int point = ++position;
      digits = appendDigits(digits);
      scale = position - point;
      count = isZero ? scale : count + scale;
      isPlain &= scale > 0;
    }
    if (isPlain
        && count <= Digits.IN_A_LONG
        && !isExponent(peek(position))
        && (first == from || digits != 0)) {
      return first == from ? digits : -digits;
    }
    position = from;
    return NOT_PLAIN;
  }

  private long appendDigits(long value) {
    for (int at = position; ; at += 8) {
      long word = word(bytes, at);
      int count = Digits.count(word);
      if (count < 8) {
        position = at + count;
        return Digits.append(value, word, count);
      }
      value = Digits.append(value, word, 8);
    }
  }

  @Override
  public long plainInteger() {
    int from = position;
    long digits = unscaled();
    if (scale == 0) {
      return digits;
    }
    position = from;
    return NOT_PLAIN;
  }

  @Override
  public boolean isInteger() {
    boolean isNegative = peek(position) == '-';
    int next = peek(pastDigits(isNegative ? position + 1 : position, false));
    return next != '.' && !isExponent(next) && !(isNegative && peek(position + 1) == '0');
  }

  @Override
  public JsonNode number() {
    int from = position;
    long digits = unscaled();
    if (digits != NOT_PLAIN && scale == 0) {
      return integer(digits);
    }
    if (digits != NOT_PLAIN) {
      return SpelledNumber.of(digits, scale, ascii(from));
    }
    String spelling = spelling(from);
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
  public double real() {
    int from = position;
    double value = nearest(false);
    if (Double.isNaN(value)) {
      value = NumberInput.parseDouble(spelling(from), true);
      if (Double.isInfinite(value)) {
        throw new Fault("the number does not fit a double");
      }
    }
    return value;
  }

  @Override
  public float single() {
    int from = position;
    double value = nearest(true);
    return Double.isNaN(value) ? NumberInput.parseFloat(spelling(from), true) : (float) value;
  }

  private double nearest(boolean isFloat) {
    long digits = unscaled();
    return digits == NOT_PLAIN ? Double.NaN : Digits.nearest(digits, scale, isFloat);
  }

  /** Passes any number that begins there. */
  private String spelling(int from) {
    position = from;
    expect(JsonNodeType.NUMBER);
    position = pastNumber(from, bytes[from]);
    return ascii(from);
  }

  private String ascii(int from) {
    return new String(bytes, from, position - from, ISO_8859_1);
  }

  /** The byte there or, past the end, one that means nothing in JSON. */
  private int peek(int at) {
    return at < bytes.length ? bytes[at] : '~';
  }

  @Override
  void skipSpace() {
    position = pastSpace(position);
  }

  private int pastSpace(int at) {
    return peek(at) > ' ' ? at : pastSomeSpace(at);
  }

  private int pastSomeSpace(int at) {
    for (int next = peek(at); next == ' ' || next == '\n' || next == '\r' || next == '\t'; ) {
      next = peek(++at);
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
}
