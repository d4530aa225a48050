package dev.carryover.cli.format;

import static dev.carryover.cli.format.JsonText.NODES;

import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Terminal.Style;
import dev.carryover.cli.console.Words;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An annotated hex dump. Each row begins where the last ended, so no byte is left out. */
public final class Listing {
  private static final int BYTES_A_LINE = 8;
  private static final int LINES_A_ROW = 4;
  private static final int TEXT_LENGTH = 100;
  private static final int MAX_PATH_WIDTH = 40;
  private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

  /** What a reader does with a field. */
  public enum Fate {
    NONE(Style.PLAIN),
    READ(Style.GREEN),
    DEFAULTED(Style.YELLOW),
    CARRIED(Style.CYAN);

    private final Style style;

    Fate(Style style) {
      this.style = style;
    }

    /** The fate of something within a part that has this one. */
    public Fate inside(boolean readerHasIt) {
      return this == READ && !readerHasIt ? CARRIED : this;
    }
  }

  private record Row(int start, int end, Fate fate, String path, String text) {}

  public final byte[] bytes;
  private final List<Row> rows = new ArrayList<>();
  private int position;

  public Listing(byte[] bytes) {
    this.bytes = bytes;
  }

  public static String path(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }

  public static String quoted(String text) {
    return JsonText.toString(NODES.textNode(text));
  }

  /** Where the next row begins. */
  public int position() {
    return position;
  }

  /** Describes the bytes up to {@code end}. */
  public void add(int end, Fate fate, String path, String text) {
    rows.add(new Row(position, end, fate, path, text));
    position = end;
  }

  /** Describes bytes that belong to no field. */
  public void frame(int end, String text) {
    add(end, Fate.NONE, "", text);
  }

  /** A field of the reader's that the bytes lack. */
  public void defaulted(String path, String value) {
    add(position, Fate.DEFAULTED, path, value);
  }

  /** The same in a format whose generic values leave it to the application to apply defaults. */
  public void unset(String path, @Nullable Object byDefault) {
    defaulted(path, byDefault == null ? "not set" : "not set; its default is " + byDefault);
  }

  /**
   * Prints the rows, and the bytes after them.
   *
   * @param stop the offset at which the deserializer gives up, if it does
   * @param whole whether to print long values in full
   */
  public void print(Terminal out, @Nullable Integer stop, boolean whole) {
    // The deserializer may have gone a little into a value that has no row.
    int mark = stop == null ? Integer.MAX_VALUE : Math.min(stop, position);
    var printer = new Printer(out, whole);
    boolean stopped = false;
    for (Row row : rows) {
      if (!stopped && row.start() >= mark && row.end() > row.start()) {
        printer.stop();
        stopped = true;
      }
      // A row that ends at the stop may be the one at fault.
      printer.print(row, stop == null || row.end() < stop ? row.fate() : Fate.NONE);
    }
    if (stop != null && !stopped) {
      printer.stop();
    }
    if (position < bytes.length) {
      String rest = Words.count(bytes.length - position, "byte") + " not decoded";
      printer.print(new Row(position, bytes.length, Fate.NONE, "", rest), Fate.NONE);
    }
  }

  private final class Printer {
    private final Terminal out;
    private final boolean whole;
    private final int offsetWidth = Integer.toString(bytes.length).length();
    private final boolean hasFates = rows.stream().anyMatch(row -> row.fate() != Fate.NONE);
    private final int pathWidth =
        rows.stream()
            .mapToInt(row -> Math.min(MAX_PATH_WIDTH, row.path().length()))
            .max()
            .orElse(0);

    Printer(Terminal out, boolean whole) {
      this.out = out;
      this.whole = whole;
    }

    void stop() {
      out.println(" ".repeat(offsetWidth + 2) + out.paint(Style.RED, "-- reading stops here --"));
    }

    void print(Row row, Fate fate) {
      var line = new StringBuilder(hex(row.start(), row.end()));
      if (hasFates) {
        String word = fate == Fate.NONE ? "" : fate.name().toLowerCase(Locale.ROOT);
        line.append(column(fate.style, word, "defaulted".length()));
      }
      if (pathWidth > 0) {
        line.append(column(Style.BOLD, row.path(), pathWidth));
      }
      out.println((line + Terminal.escape(shortened(row.text()))).stripTrailing());
      for (int at = row.start() + BYTES_A_LINE; at < row.end(); at += BYTES_A_LINE) {
        if (!whole && at - row.start() == LINES_A_ROW * BYTES_A_LINE) {
          String more = "... " + Words.count(row.end() - at, "more byte");
          out.println(" ".repeat(offsetWidth + 2) + out.paint(Style.FAINT, more));
          break;
        }
        out.println(hex(at, row.end()).stripTrailing());
      }
    }

    private String hex(int from, int to) {
      String offset = from == to ? "" : Integer.toString(from);
      return " ".repeat(offsetWidth - offset.length())
          + column(Style.FAINT, offset, 0)
          + pad(
              HEX.formatHex(bytes, from, Math.min(to, from + BYTES_A_LINE)), 3 * BYTES_A_LINE + 1);
    }

    private String column(Style style, String text, int width) {
      return out.paint(style, text) + " ".repeat(2 + Math.max(0, width - text.length()));
    }

    private static String pad(String text, int width) {
      return text + " ".repeat(width - text.length());
    }

    private String shortened(String text) {
      return whole || text.codePointCount(0, text.length()) <= TEXT_LENGTH
          ? text
          : text.substring(0, text.offsetByCodePoints(0, TEXT_LENGTH)) + "...";
    }
  }
}
