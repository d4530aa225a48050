package dev.carryover.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import dev.carryover.support.Fault;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Input as text: UTF-8, or UTF-16 with a byte order mark. */
public final class TextInput {
  /**
   * Stands for bytes that are no text, so that their own line fails. Text has it only in a pair.
   */
  private static final char NOT_TEXT = Character.MAX_LOW_SURROGATE;

  private TextInput() {}

  /** What it gives must pass {@link #requireText}. */
  public static BufferedReader open(InputStream bytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE)
            .get();
    Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
    var decoder = charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    return new BufferedReader(
        new InputStreamReader(in, decoder.replaceWith(String.valueOf(NOT_TEXT))), 1 << 16);
  }

  public static void requireText(String part) {
    for (int at = part.indexOf(NOT_TEXT); at >= 0; at = part.indexOf(NOT_TEXT, at + 1)) {
      if (at == 0 || !Character.isHighSurrogate(part.charAt(at - 1))) {
        throw new Fault("it is not UTF-8 text; save the file as UTF-8");
      }
    }
  }
}
