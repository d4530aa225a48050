package dev.carryover.cli.records.csv;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a CSV file cannot say of itself. Without these, a cell with two readings is refused. */
public final class CsvOptions {
  enum DateOrder {
    DMY,
    MDY
  }

  enum DecimalMark {
    POINT,
    COMMA
  }

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "For CSV: whether 01/02/2026 begins with the day or the month.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal-mark",
      paramLabel = "point|comma",
      description = "For CSV: which mark in 1.234 or 1,234 begins a fraction.")
  @Nullable DecimalMark decimalMark;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "For CSV: the zone of timestamps that name none, such as UTC or Europe/Paris.")
  @Nullable ZoneId timeZone;
}
