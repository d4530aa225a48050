package dev.carryover.cli.records.csv;

import dev.carryover.bind.Scalar;
import dev.carryover.support.Fault;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates and times as spreadsheets save them, and gives them in ISO 8601. */
record TimeCells(CsvOptions options) {
  private static final String ISO_DATE = "\\d{4}-\\d\\d-\\d\\d";
  private static final String ISO_TIME = "\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?";
  private static final String ISO_ZONE = "(?:Z|[-+]\\d\\d:\\d\\d)";
  private static final Map<Scalar, Pattern> ISO =
      Map.of(
          Scalar.LOCAL_DATE, Pattern.compile(ISO_DATE),
          Scalar.LOCAL_TIME, Pattern.compile(ISO_TIME),
          Scalar.OFFSET_TIME, Pattern.compile(ISO_TIME + ISO_ZONE),
          Scalar.LOCAL_DATE_TIME, Pattern.compile(ISO_DATE + "T" + ISO_TIME),
          Scalar.OFFSET_DATE_TIME, Pattern.compile(ISO_DATE + "T" + ISO_TIME + ISO_ZONE),
          Scalar.INSTANT, Pattern.compile(ISO_DATE + "T" + ISO_TIME + ISO_ZONE));

  /** A date is three words or numbers, the time follows it, and either may be missing. */
  private static final Pattern SPELLED =
      Pattern.compile(
          "(?i)(?:(?<a>\\d{1,4}|[a-z]{3,9})(?:[-/.]|\\h)\\h?(?<b>\\d{1,2}|[a-z]{3,9})"
              + "(?:[-/.,]\\h?|\\h)(?<c>\\d{1,4})(?:T|,?\\h+|$))?"
              + "(?:(?<time>\\d{1,2}:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)(?:\\h?(?<half>[ap])m)?"
              + "\\h?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?");

  static boolean reads(Scalar kind) {
    return ISO.containsKey(kind);
  }

  static boolean isIso(Scalar kind, String text) {
    return Objects.requireNonNull(ISO.get(kind)).matcher(text).matches();
  }

  /** Throws a {@link Fault} if the cell is no such time, or could be two. */
  String read(Scalar kind, String cell) {
    if (isIso(kind, cell)) {
      return cell;
    }
    Matcher parts = SPELLED.matcher(cell);
    boolean isTimeOfDay = kind == Scalar.LOCAL_TIME || kind == Scalar.OFFSET_TIME;
    if (!parts.matches() || (parts.group("a") == null) != isTimeOfDay) {
      String example = isTimeOfDay ? "a time like 09:30:00" : "a date like 2026-03-01";
      throw new Fault("expected %s, and found %s".formatted(example, Column.quoted(cell)));
    }
    try {
      return kind.print(value(kind, parts));
    } catch (DateTimeException | NumberFormatException e) {
      throw new Fault(cell + " is no valid date or time", e);
    }
  }

  private Object value(Scalar kind, Matcher parts) {
    LocalTime time = parts.group("time") == null ? LocalTime.MIDNIGHT : time(parts);
    String zone = parts.group("zone");
    ZoneOffset offset =
        zone == null ? null : zone.matches("[-+].*") ? ZoneOffset.of(zone) : ZoneOffset.UTC;
    boolean needsOffset =
        kind == Scalar.INSTANT || kind == Scalar.OFFSET_DATE_TIME || kind == Scalar.OFFSET_TIME;
    if (offset != null && !needsOffset) {
      throw new Fault(parts.group() + " has a time zone, and the field has none");
    }
    if (kind == Scalar.LOCAL_TIME) {
      return time;
    } else if (kind == Scalar.OFFSET_TIME) {
      if (offset == null) {
        throw new Fault(parts.group() + " needs an offset, such as Z or +01:00");
      }
      return time.atOffset(offset);
    }
    LocalDateTime local = date(parts).atTime(time);
    if (kind == Scalar.LOCAL_DATE && !time.equals(LocalTime.MIDNIGHT)) {
      throw new Fault(parts.group() + " has a time of day, and the field is a date");
    } else if (!needsOffset) {
      return kind == Scalar.LOCAL_DATE ? local.toLocalDate() : local;
    }
    OffsetDateTime exact = local.atOffset(offset != null ? offset : offsetAt(local, parts.group()));
    return kind == Scalar.INSTANT ? exact.toInstant() : exact;
  }

  private ZoneOffset offsetAt(LocalDateTime local, String cell) {
    if (options.timeZone == null) {
      throw new Fault(cell + " names no time zone. Give one, as in --time-zone UTC");
    }
    List<ZoneOffset> offsets = options.timeZone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new Fault(
          "the clocks of %s change at %s. Add its offset".formatted(options.timeZone, cell));
    }
    return offsets.get(0);
  }

  private static LocalTime time(Matcher parts) {
    String text = parts.group("time").replace(',', '.');
    LocalTime time = LocalTime.parse(text.charAt(1) == ':' ? "0" + text : text);
    String half = parts.group("half");
    if (half == null) {
      return time;
    } else if (time.getHour() < 1 || time.getHour() > 12) {
      throw new DateTimeException("No hour of a 12-hour clock");
    }
    return time.withHour(time.getHour() % 12 + (half.equalsIgnoreCase("p") ? 12 : 0));
  }

  private LocalDate date(Matcher parts) {
    String a = parts.group("a");
    String b = parts.group("b");
    String c = parts.group("c");
    if (a.matches("\\d{4}")) {
      return LocalDate.of(Integer.parseInt(a), month(b), Integer.parseInt(c));
    } else if (c.length() != 4) {
      throw new Fault(parts.group() + " does not say its century. Give years four digits");
    }
    boolean dayFirst = isName(b) || (!isName(a) && isDayFirst(parts, month(a), month(b)));
    return LocalDate.of(
        Integer.parseInt(c), month(dayFirst ? b : a), Integer.parseInt(dayFirst ? a : b));
  }

  private boolean isDayFirst(Matcher parts, int first, int second) {
    if (options.dateOrder != null) {
      return options.dateOrder == CsvOptions.DateOrder.DMY;
    } else if (first > 12 || first == second) {
      return true;
    } else if (second > 12) {
      return false;
    }
    throw new Fault(
        parts.group() + " could begin with the day or the month. Give --date-order dmy or mdy");
  }

  private static boolean isName(String part) {
    return Character.isLetter(part.charAt(0));
  }

  /** From its number, or the start of its English name. */
  private static int month(String part) {
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, part, 0, part.length())) {
        return month.getValue();
      }
    }
    return Integer.parseInt(part);
  }
}
