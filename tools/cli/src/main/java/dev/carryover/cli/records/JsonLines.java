package dev.carryover.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.format.JsonText;
import dev.carryover.support.Fault;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value from each line that is not blank. */
final class JsonLines {
  /** Stands for bytes that are no text, so that their own line fails. JSON never holds it raw. */
  private static final String NOT_TEXT = "\0";

  private final BufferedReader lines;
  private long number;
  private long characters;

  JsonLines(InputStream bytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE)
            .get();
    Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
    var decoder = charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    lines = new BufferedReader(new InputStreamReader(in, decoder.replaceWith(NOT_TEXT)), 1 << 16);
  }

  /** The next value, or null at the end. Throws a {@link Fault} for a bad line. */
  @Nullable JsonNode next() throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      characters += line.length() + 1;
      if (line.contains(NOT_TEXT)) {
        throw new Fault("it is not UTF-8 text; save the file as UTF-8");
      } else if (!line.isBlank()) {
        return JsonText.parse(line);
      }
    }
    return null;
  }

  /** The number of the line last read, as an editor counts. */
  long number() {
    return number;
  }

  /** Roughly how many bytes have been read. */
  long position() {
    return characters;
  }
}
