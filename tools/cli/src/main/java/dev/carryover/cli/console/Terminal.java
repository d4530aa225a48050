package dev.carryover.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/**
 * A command's streams. Data goes to stdout and all else to stderr, in UTF-8 whatever the locale.
 */
public final class Terminal {
  private static final int SECONDS_TO_STOP = 10;

  /** Kafka and picocli quote what they cannot parse: a misplaced URL, or a word of a login. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(?<=https?:/{1,2})[^/\\s]\\S*(?=@)|(?<=(key|flag) ').*(?=' in JAAS config)");

  public enum Style {
    PLAIN(0),
    BOLD(1),
    FAINT(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    CYAN(36);

    private final int code;

    Style(int code) {
      this.code = code;
    }
  }

  /** Whoever read stdout has gone. Left to propagate, it ends the command without a word. */
  public static final class ClosedPipe extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final InputStream in;
  private final OutputStream out;
  private final PrintWriter err;
  private final String terminals;
  private final Map<String, String> environment;
  private final boolean coloured;
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean interrupted;

  /**
   * Wraps the streams.
   *
   * @param terminals the numbers of the streams that are terminals, such as "02" for in and err
   */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      String terminals,
      Map<String, String> environment) {
    this.in = in;
    this.out = new BufferedOutputStream(out, 1 << 16);
    this.err = new PrintWriter(err, true, UTF_8);
    this.terminals = terminals;
    this.environment = environment;
    this.coloured =
        terminals.contains("1")
            && environment.getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(environment.get("TERM"));
  }

  @SuppressWarnings("SystemConsoleNull") // Those JDKs are left out.
  public static Terminal ofProcess() {
    String terminals = System.getProperty("carryover.terminals");
    if (terminals == null) {
      // Without the launcher to say. JDK 22 to 24 have a console even where there is no terminal.
      int jdk = Runtime.version().feature();
      terminals = (jdk < 22 || jdk > 24) && System.console() != null ? "012" : "";
    }
    return new Terminal(System.in, new Stdout(), System.err, terminals, System.getenv());
  }

  /** An environment variable. */
  public @Nullable String variable(String name) {
    return environment.get(name);
  }

  public InputStream in() {
    return in;
  }

  /** Buffered, and flushed at the command's end. Nothing is escaped. Not to be closed. */
  public OutputStream out() {
    return out;
  }

  /** For what {@link #note} cannot do, such as a progress bar. Nothing is escaped. */
  public PrintWriter err() {
    return err;
  }

  public boolean inIsTerminal() {
    return terminals.contains("0");
  }

  public boolean outIsTerminal() {
    return terminals.contains("1");
  }

  public boolean errIsTerminal() {
    return terminals.contains("2");
  }

  public Ansi ansi() {
    return coloured ? Ansi.ON : Ansi.OFF;
  }

  /** Prints a line on stdout. Text from data must have passed {@link #escape} or {@link #paint}. */
  public void println(String line) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Prints a line on stderr, escaped and without secrets. */
  public void note(String line) {
    err.println(escape(SECRET.matcher(line).replaceAll("***")));
  }

  /** The text escaped and, if stdout takes colour, in that style. */
  public String paint(Style style, String text) {
    return coloured ? "\033[" + style.code + "m" + escape(text) + "\033[0m" : escape(text);
  }

  /** Spells out, as JSON would, each character that could steer a terminal or break a line. */
  public static String escape(String text) {
    var safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (steers(c)) {
        safe.append("\\u%04x".formatted((int) c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  /** Control characters, Unicode's line breaks, and the marks that turn text around. */
  public static boolean steers(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** Asks on stderr, and is true only if the next line of stdin says yes. */
  public boolean confirm(String question) throws IOException {
    err.print(escape(question) + " [y/N] ");
    err.flush();
    String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    if (answer == null || !inIsTerminal()) {
      err.println();
    }
    return answer != null && answer.strip().matches("(?i)y|yes");
  }

  /**
   * From now on Ctrl-C sets {@link #isInterrupted}, runs {@code wake} on another thread, and gives
   * the command some seconds to return. Otherwise it ends the process at once.
   */
  public void onInterrupt(Runnable wake) {
    Runnable stop =
        () -> {
          if (finished.getCount() > 0) {
            interrupted = true;
            wake.run();
            try {
              var unused = finished.await(SECONDS_TO_STOP, SECONDS);
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            }
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "carryover-interrupt"));
  }

  public boolean isInterrupted() {
    return interrupted;
  }

  public void finished() {
    finished.countDown();
  }

  /** Unlike {@code System.out} it reports failures, so that a full disk is no success. */
  private static final class Stdout extends OutputStream {
    private final FileOutputStream file = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        file.write(bytes, offset, length);
      } catch (IOException e) {
        throw isPipe() ? new ClosedPipe() : new UncheckedIOException("Cannot write to stdout", e);
      }
    }

    /** Only a pipe has no position. The failure's own message depends on the locale. */
    private boolean isPipe() {
      try {
        return file.getChannel().position() < 0;
      } catch (IOException e) {
        return true;
      }
    }
  }
}
