package dev.carryover.cli.format;

import static dev.carryover.cli.format.JsonText.NODES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.YEARS;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the values that all formats have look in plain JSON. What does not fit is a {@link Fault}.
 */
public final class Plain {
  /** The tag of bytes where no schema says that they are bytes. */
  public static final String BASE64 = "@base64";

  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
  private static final int NAMES_SHOWN = 12;
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** A time with its offset as {@code Z}, {@code +01}, {@code +01:00} or {@code +0100}. */
  private static final DateTimeFormatter ZONED =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[ ][XXXXX][XXXX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Plain() {}

  public static Fault expected(String what, JsonNode json) {
    String found =
        switch (json.getNodeType()) {
          case OBJECT -> "an object";
          case ARRAY -> "an array";
          case STRING -> "a string";
          case NUMBER -> "a number";
          default -> json.asText();
        };
    return new Fault("expected %s, and found %s".formatted(what, found));
  }

  public static Fault noSuchField(String type, Collection<String> fields) {
    return new Fault("%s has no such field. It has %s".formatted(type, some(fields)));
  }

  public static Fault noSuchSymbol(String type, Collection<String> symbols) {
    return new Fault("the enum %s has no such symbol. It has %s".formatted(type, some(symbols)));
  }

  private static String some(Collection<String> names) {
    int more = names.size() - NAMES_SHOWN;
    return names.isEmpty()
        ? "none"
        : names.stream()
            .limit(NAMES_SHOWN)
            .collect(joining(", ", "", more > 0 ? " and %d more".formatted(more) : ""));
  }

  public static boolean bool(JsonNode json) {
    if (!json.isBoolean()) {
      throw expected("true or false", json);
    }
    return json.booleanValue();
  }

  public static String text(JsonNode json) {
    if (!json.isTextual()) {
      throw expected("a string", json);
    }
    return json.textValue();
  }

  /** Refuses a U+FFFD that a decoder put in place of bytes of the payload. */
  public static void requireUtf8(String text, byte[] payload) {
    if (text.indexOf('\uFFFD') >= 0
        && !new String(payload, ISO_8859_1)
            .contains(new String(text.getBytes(UTF_8), ISO_8859_1))) {
      throw new Fault("the string is not UTF-8");
    }
  }

  public static long signed(JsonNode json, int bits) {
    if (json.isLong() && json.longValue() >> (bits - 1) == json.longValue() >> 63) {
      return json.longValue();
    }
    BigInteger value = whole(json);
    if (value.bitLength() >= bits) {
      throw new Fault("the number does not fit in %d bits".formatted(bits));
    }
    return value.longValue();
  }

  public static long unsigned(JsonNode json, int bits) {
    BigInteger value = whole(json);
    if (value.signum() < 0 || value.bitLength() > bits) {
      throw new Fault("the number does not fit in %d bits without a sign".formatted(bits));
    }
    return value.longValue();
  }

  private static BigInteger whole(JsonNode json) {
    if (!json.isNumber()) {
      throw expected("a whole number", json);
    }
    try {
      return json.decimalValue().toBigIntegerExact();
    } catch (ArithmeticException e) {
      throw new Fault("expected a whole number, and found a fraction");
    }
  }

  public static boolean isNotFinite(JsonNode json) {
    return json.isTextual() && NOT_FINITE.contains(json.textValue());
  }

  /** The double or float that is nearest to the digits. A whole number, as an id is, must fit. */
  public static double real(JsonNode json, boolean isFloat) {
    if (!json.isNumber() && !isNotFinite(json)) {
      throw expected("a number, \"NaN\", \"Infinity\" or \"-Infinity\"", json);
    }
    double value =
        isFloat
            ? NumberInput.parseFloat(json.asText(), true)
            : NumberInput.parseDouble(json.asText(), true);
    if (json.isNumber()
        && (Double.isInfinite(value) || (value == 0 && json.decimalValue().signum() != 0))) {
      throw new Fault("the number is beyond the range of a " + (isFloat ? "float" : "double"));
    }
    if (json.isIntegralNumber() && !isSameNumber(json.decimalValue(), value, isFloat)) {
      throw new Fault("a %s would round this whole number".formatted(isFloat ? "float" : "double"));
    }
    return value;
  }

  /** Exactly, or as it is printed: JavaScript writes a large double's digits and then zeros. */
  private static boolean isSameNumber(BigDecimal number, double value, boolean isFloat) {
    if (number.compareTo(new BigDecimal(value)) == 0) {
      return true;
    }
    String printed =
        isFloat ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
    return number.compareTo(new BigDecimal(printed)) == 0;
  }

  /**
   * Refuses a bare number that was hardly meant as a count of these units since 1970. The date
   * 20260301 would be in the year 57440, and seconds taken for milliseconds in January 1970.
   */
  public static void requireLikelyTime(long count, ChronoUnit unit) {
    double years = count * (unit.getDuration().toNanos() / 1e9) / YEARS.getDuration().toSeconds();
    boolean isTooSmall = Math.abs(years) < 1 && Math.abs(count) >= 10_000_000;
    if (isTooSmall || years < 1900 - 1970 || years >= 2200 - 1970) {
      throw new Fault(
          "the number counts %s since 1970, and so is in the year %d. Write it as an ISO 8601 string"
              .formatted(unit.name().toLowerCase(Locale.ROOT), 1970 + (long) Math.floor(years)));
    }
  }

  public static JsonNode of(double value) {
    return Double.isFinite(value) ? NODES.numberNode(value) : NODES.textNode("" + value);
  }

  public static JsonNode of(float value) {
    return Float.isFinite(value) ? NODES.numberNode(value) : NODES.textNode("" + value);
  }

  public static byte[] bytes(JsonNode json) {
    if (!json.isTextual()) {
      throw expected("bytes as a Base64 string", json);
    }
    try {
      return Base64.getDecoder().decode(json.textValue());
    } catch (IllegalArgumentException e) {
      throw new Fault("expected bytes, and the string is not Base64");
    }
  }

  public static JsonNode of(byte[] bytes) {
    return NODES.textNode(Base64.getEncoder().encodeToString(bytes));
  }

  public static UUID uuid(JsonNode json) {
    // The JDK also takes groups that are too short, and cuts those that are too long.
    if (!UUID_FORM.matcher(text(json)).matches()) {
      throw new Fault("the string is not a UUID");
    }
    return UUID.fromString(json.textValue());
  }

  public static Instant instant(JsonNode json) {
    OffsetDateTime known = TimeNode.timeOf(json, OffsetDateTime.class);
    return known != null
        ? known.toInstant()
        : iso(json, text -> ZONED.parse(withT(text), Instant::from), "2026-03-01T09:30:00Z");
  }

  public static LocalDateTime localDateTime(JsonNode json) {
    LocalDateTime known = TimeNode.timeOf(json, LocalDateTime.class);
    return known != null
        ? known
        : iso(json, text -> LocalDateTime.parse(withT(text)), "2026-03-01T09:30:00");
  }

  /** Databases and RFC 3339 also put a space after the date. */
  private static String withT(String text) {
    return text.indexOf(' ') == "2026-03-01".length() ? text.replaceFirst(" ", "T") : text;
  }

  public static <T> T iso(JsonNode json, Function<String, T> parser, String example) {
    if (!json.isTextual()) {
      throw expected("a string like " + example, json);
    }
    try {
      return parser.apply(json.textValue());
    } catch (DateTimeException e) {
      throw new Fault("expected a valid ISO 8601 string like " + example);
    }
  }

  /** An object of one member, whose name says how to take a value that plain JSON leaves open. */
  public static JsonNode tagged(String tag, JsonNode value) {
    return NODES.objectNode().set(tag, value);
  }

  /** What {@link #tagged} was given, or null if the value does not have this tag. */
  public static @Nullable JsonNode untagged(String tag, JsonNode json) {
    return json.size() == 1 ? json.get(tag) : null;
  }

  /** Reads each element, and names its position if that fails. */
  public static <T extends @Nullable Object> List<T> elements(
      JsonNode json, Function<JsonNode, T> read) {
    if (!json.isArray()) {
      throw expected("an array", json);
    }
    List<T> list = new ArrayList<>(json.size());
    for (JsonNode element : json) {
      try {
        list.add(read.apply(element));
      } catch (Fault fault) {
        throw fault.inElement(list.size());
      }
    }
    return list;
  }

  /** Reads each member, and gives its name if that fails. */
  public static void members(JsonNode json, BiConsumer<String, JsonNode> read) {
    if (!json.isObject()) {
      throw expected("an object", json);
    }
    for (Map.Entry<String, JsonNode> member : json.properties()) {
      try {
        read.accept(member.getKey(), member.getValue());
      } catch (Fault fault) {
        throw fault.in(member.getKey());
      }
    }
  }

  public static ArrayNode of(Object collection, Function<Object, JsonNode> print) {
    Collection<?> elements = (Collection<?>) collection;
    ArrayNode array = NODES.arrayNode(elements.size());
    elements.forEach(element -> array.add(print.apply(element)));
    return array;
  }

  /** A map's key that is no string in its schema, from its text. */
  public static JsonNode key(String name) {
    return name.matches("true|false|-?(0|[1-9]\\d*)") ? JsonText.parse(name) : NODES.textNode(name);
  }
}
