package dev.carryover.cli.records;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.format.JsonText;
import java.io.BufferedReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value from each line that is not blank. */
final class JsonLines implements Rows {
  private final BufferedReader lines;
  private final long size;
  private long number;
  private long characters;

  JsonLines(BufferedReader lines, long size) {
    this.lines = lines;
    this.size = size;
  }

  @Override
  public @Nullable JsonNode next() throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      characters += line.length() + 1;
      TextInput.requireText(line);
      if (!line.isBlank()) {
        return JsonText.parse(line);
      }
    }
    return null;
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public long total() {
    return size;
  }

  @Override
  public long position() {
    return characters;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
