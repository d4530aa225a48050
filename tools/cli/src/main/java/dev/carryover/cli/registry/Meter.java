package dev.carryover.cli.registry;

import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Goes through a list and says every few seconds how far it is, in lines that suit a log too. */
record Meter(Terminal terminal, String activity, String noun) {
  private static final long INTERVAL = Duration.ofSeconds(2).toNanos();

  <T> void forEach(List<T> items, Consumer<T> work) {
    long lastReport = System.nanoTime();
    int done = 0;
    for (T item : items) {
      work.accept(item);
      done++;
      if (System.nanoTime() - lastReport > INTERVAL) {
        lastReport = System.nanoTime();
        terminal.note(
            String.format(
                Locale.ROOT, "%s: %,d of %s", activity, done, Words.count(items.size(), noun)));
      }
    }
  }
}
