package dev.carryover.cli.console;

import dev.carryover.support.Fault;
import java.util.Locale;

/** Phrases that several commands print. */
public final class Words {
  private Words() {}

  /** Such as "1 record" or "1,500 records". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** Such as "line 3, at items[0].sku: the problem", or without a path "line 3: the problem". */
  public static String at(String place, Fault fault) {
    return place + fault.describe().replaceFirst("^ at ", ", at ");
  }
}
