package dev.carryover.cli.records.csv;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.format.JsonText;
import dev.carryover.support.Fault;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one file's numbers as spreadsheets save them, such as {@code 1.234,5} or {@code 1 234}. */
final class NumberCells {
  private static final Pattern WITH_POINT = spelling('.', ',');
  private static final Pattern WITH_COMMA = spelling(',', '.');
  private static final Pattern SMALL_INTEGER = Pattern.compile("\\d{1,18}|-[1-9]\\d{0,17}");

  /** As in Jackson. Longer ones take quadratic time. */
  private static final int MAX_LENGTH = 1_000;

  private final CsvOptions.@Nullable DecimalMark mark;
  private final boolean isCommaSeparated;

  /** A cell such as 1.234, whose point was taken for a decimal point only by custom. */
  private @Nullable String byCustom;

  /** A cell that can be read only with a decimal comma, and so speaks against the custom. */
  private @Nullable String againstCustom;

  /**
   * @param mark what the user said begins a fraction
   * @param isCommaSeparated then a point alone is by custom a decimal point, as in standard CSV
   */
  NumberCells(CsvOptions.@Nullable DecimalMark mark, boolean isCommaSeparated) {
    this.mark = mark;
    this.isCommaSeparated = isCommaSeparated;
  }

  /** Digits are grouped in threes or, as in India, in twos before the last three. */
  private static Pattern spelling(char decimal, char thousands) {
    return Pattern.compile(
        ("(?=.?[.,]?\\d)(?:\\+|([-−]))?"
                + "(\\d*|[1-9]\\d{0,2}(?:[%2$c'’\\h]\\d{3})+|[1-9]\\d?(?:,\\d\\d)+[%2$c]\\d{3})"
                + "(?:[%1$c](\\d*))?([eE][-+]?\\d+)?")
            .formatted(decimal, thousands));
  }

  /** Throws a {@link Fault} if the cell is no number, or could be two. */
  JsonNode read(String cell, boolean isInteger) {
    if (SMALL_INTEGER.matcher(cell).matches()) {
      return NODES.numberNode(Long.parseLong(cell));
    } else if (cell.length() > MAX_LENGTH) {
      throw new Fault("expected a number of at most %d characters".formatted(MAX_LENGTH));
    }
    String byPoint = mark == CsvOptions.DecimalMark.COMMA ? null : inJson(WITH_POINT, cell);
    String byComma = mark == CsvOptions.DecimalMark.POINT ? null : inJson(WITH_COMMA, cell);
    if (byPoint != null && byComma != null && !byPoint.equals(byComma)) {
      if (!isCommaSeparated || isInteger || cell.indexOf(',') >= 0) {
        throw new Fault(
            "%s could be %s or %s. Give --decimal-mark point or comma"
                .formatted(cell, byPoint, byComma));
      }
      byCustom = cell;
    } else if (byPoint == null && byComma != null) {
      againstCustom = cell;
    }
    requireOneMark();
    String number = byPoint != null ? byPoint : byComma;
    if (number == null) {
      throw new Fault("expected a number, and found " + Column.quoted(cell));
    }
    boolean isWhole = number.chars().noneMatch(c -> c == '.' || c == 'e' || c == 'E');
    return isWhole ? JsonText.parse(number) : JsonText.number(number);
  }

  /** Whether a cell's reading holds only while the file has no decimal comma. */
  boolean reliesOnCustom() {
    return byCustom != null;
  }

  void requireOneMark() {
    if (byCustom != null && againstCustom != null) {
      throw new Fault(
          "the file has %s, so the point in %s may only group digits. Give --decimal-mark point or comma"
              .formatted(againstCustom, byCustom));
    }
  }

  /** The number as JSON spells it, or null if the cell is not spelled in this way. */
  private static @Nullable String inJson(Pattern spelling, String cell) {
    Matcher parts = spelling.matcher(cell);
    if (!parts.matches()) {
      return null;
    }
    var digits = new StringBuilder();
    for (char c : parts.group(2).toCharArray()) {
      if (c >= '0' && c <= '9' && (c != '0' || !digits.isEmpty())) {
        digits.append(c);
      }
    }
    String fraction = Objects.toString(parts.group(3), "");
    return (parts.group(1) == null ? "" : "-")
        + (digits.isEmpty() ? "0" : digits)
        + (fraction.isEmpty() ? "" : "." + fraction)
        + Objects.toString(parts.group(4), "");
  }
}
