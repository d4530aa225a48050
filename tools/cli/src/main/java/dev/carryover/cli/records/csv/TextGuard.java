package dev.carryover.cli.records.csv;

import java.util.regex.Pattern;

/**
 * Keeps text from becoming a formula, a number or a date in a spreadsheet, with an apostrophe in
 * front. Only such an apostrophe is taken off again, so {@code 's-Hertogenbosch} keeps its own.
 */
final class TextGuard {
  private static final String MONTH =
      "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
          + "|oct(ober)?|nov(ember)?|dec(ember)?)";
  private static final String HALF_DAY = "([ap]m?\\P{L}*+)?";
  private static final Pattern NOT_TAKEN_AS_TEXT =
      Pattern.compile(
          String.join(
              "|",
              "[\\h\\p{Cntrl}]*+[-=+@#＝＋－＠].*+|[\t\r\n].*+",
              "\\s*+(true|false|" + MONTH + "[-./ ]*+\\d\\P{L}*+" + HALF_DAY + ")\\s*+",
              "[^\\p{L}\\d]*+\\d\\P{L}*+(([et]|" + MONTH + ")\\P{L}*+)?" + HALF_DAY),
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private TextGuard() {}

  /** Empty text needs it too, since an empty cell is no value. */
  static boolean isNeeded(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\'') {
      start++;
    }
    if (start == text.length()) {
      return true;
    }
    // Most text is settled by its first letter, which is neither a month's nor a boolean's.
    char first = text.charAt(start);
    return (!Character.isLetter(first) || "adfjmnost".indexOf(Character.toLowerCase(first)) >= 0)
        && NOT_TAKEN_AS_TEXT.matcher(text).region(start, text.length()).matches();
  }

  static String add(String text) {
    return isNeeded(text) ? "'" + text : text;
  }

  static String remove(String cell) {
    return cell.startsWith("'") && isNeeded(cell) ? cell.substring(1) : cell;
  }
}
