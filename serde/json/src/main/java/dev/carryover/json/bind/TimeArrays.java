package dev.carryover.json.bind;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.carryover.bind.Scalar;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;

/**
 * Dates and times as Jackson's {@code JavaTimeModule} writes them by default, such as {@code
 * [2024,1,2]}.
 */
final class TimeArrays {
  private static final Map<Scalar, List<ChronoField>> FIELDS =
      Map.of(
          Scalar.YEAR_MONTH, List.of(YEAR, MONTH_OF_YEAR),
          Scalar.LOCAL_DATE, List.of(YEAR, MONTH_OF_YEAR, DAY_OF_MONTH),
          Scalar.LOCAL_TIME, List.of(HOUR_OF_DAY, MINUTE_OF_HOUR, SECOND_OF_MINUTE, NANO_OF_SECOND),
          Scalar.OFFSET_TIME,
              List.of(HOUR_OF_DAY, MINUTE_OF_HOUR, SECOND_OF_MINUTE, NANO_OF_SECOND),
          Scalar.LOCAL_DATE_TIME,
              List.of(
                  YEAR,
                  MONTH_OF_YEAR,
                  DAY_OF_MONTH,
                  HOUR_OF_DAY,
                  MINUTE_OF_HOUR,
                  SECOND_OF_MINUTE,
                  NANO_OF_SECOND));

  private TimeArrays() {}

  static boolean suit(Scalar kind) {
    return FIELDS.containsKey(kind);
  }

  /** Throws a {@link DateTimeException} if the array is no such time. */
  static Object read(Scalar kind, JsonNode array) {
    List<ChronoField> fields = requireNonNull(FIELDS.get(kind));
    // An OffsetTime ends with its offset, as text.
    int count = array.size() - (kind == Scalar.OFFSET_TIME ? 1 : 0);
    if (count < fewest(fields) || count > fields.size()) {
      throw new DateTimeException("wrong length");
    }
    int[] at = new int[fields.size()];
    for (int i = 0; i < count; i++) {
      if (!array.get(i).isInt()) {
        throw new DateTimeException("no integer");
      }
      at[i] = array.get(i).intValue();
    }
    return switch (kind) {
      case YEAR_MONTH -> YearMonth.of(at[0], at[1]);
      case LOCAL_DATE -> LocalDate.of(at[0], at[1], at[2]);
      case LOCAL_TIME -> LocalTime.of(at[0], at[1], at[2], at[3]);
      case OFFSET_TIME ->
          OffsetTime.of(at[0], at[1], at[2], at[3], ZoneOffset.of(array.get(count).asText()));
      default -> LocalDateTime.of(at[0], at[1], at[2], at[3], at[4], at[5], at[6]);
    };
  }

  static JsonNode write(Scalar kind, Object time) {
    List<ChronoField> fields = requireNonNull(FIELDS.get(kind));
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    fields.forEach(field -> array.add(((TemporalAccessor) time).get(field)));
    while (array.size() > fewest(fields) && array.get(array.size() - 1).intValue() == 0) {
      array.remove(array.size() - 1);
    }
    return time instanceof OffsetTime local ? array.add(local.getOffset().toString()) : array;
  }

  /** Seconds and nanoseconds are left off the end when they are zero. */
  private static int fewest(List<ChronoField> fields) {
    return fields.size() - (fields.contains(NANO_OF_SECOND) ? 2 : 0);
  }
}
