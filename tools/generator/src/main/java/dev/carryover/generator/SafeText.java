package dev.carryover.generator;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema's text gets into source code only through here, or as one of the {@link Identifiers}.
 */
final class SafeText {
  private static final Pattern INVISIBLE = Pattern.compile("[[\\p{C}\\p{Zl}\\p{Zp}]&&[^\\n]]");
  private static final Pattern LINE = Pattern.compile("(.{1,85}|[^ ]+)(?: +|$)");

  private SafeText() {}

  /** A string literal. In Kotlin, a dollar sign would begin a template. */
  static String literal(String text, TypeGenerator.Language language) {
    var out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\' || (c == '$' && language == TypeGenerator.Language.KOTLIN)) {
        out.append('\\').append(c);
      } else if (c == '\n' || c == '\r') {
        // As Unicode escapes, these would end the line before Java saw the literal.
        out.append(c == '\n' ? "\\n" : "\\r");
      } else if (c >= ' ' && c <= '~') {
        out.append(c);
      } else {
        out.append("\\u%04x".formatted((int) c));
      }
    }
    return out.append('"').toString();
  }

  /** The paragraphs of a doc comment, in short lines that are only text in Javadoc and KDoc. */
  static List<String> paragraphs(@Nullable String doc) {
    String visible = INVISIBLE.matcher(Objects.toString(doc, "")).replaceAll(" ");
    return Stream.of(visible.split("\n *\n", -1))
        .filter(paragraph -> !paragraph.isBlank())
        .map(
            paragraph ->
                escaped(paragraph)
                    .strip()
                    .lines()
                    .flatMap(SafeText::wrapped)
                    .collect(joining("\n")))
        .toList();
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("@", "&#64;")
        .replace("\\", "&#92;") // Java reads Unicode escapes even in a comment.
        .replace("*/", "*&#47;")
        .replace("/*", "&#47;*"); // Kotlin's comments nest.
  }

  private static Stream<String> wrapped(String line) {
    return LINE.matcher(line.strip()).results().map(found -> found.group(1).strip());
  }
}
