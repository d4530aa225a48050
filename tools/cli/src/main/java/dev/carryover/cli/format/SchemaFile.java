package dev.carryover.cli.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.carryover.cli.console.Failure;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * A schema's file, with its text as if it had been saved cleanly.
 *
 * @param folders where to look for what it refers to: its own folder, then the import path
 */
public record SchemaFile(Path path, String text, List<Path> folders) {
  /** Comments and strings are matched too, so that an import within one is passed over. */
  private static final Pattern IMPORT =
      Pattern.compile(
          """
          //[^\\n]*+ | \\#[^\\n]*+ | /\\*.*?\\*/ | "(?:[^"\\\\]|\\\\.)*+" | '(?:[^'\\\\]|\\\\.)*+'
          | \\b(?:import(?:\\s++(?:public|weak))?|include)\\s*+["']([^"']++)["']
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  public static SchemaFile read(Path path, List<Path> importPath) {
    List<Path> folders =
        Stream.concat(Stream.of(path.toAbsolutePath().resolveSibling("")), importPath.stream())
            .map(folder -> folder.toAbsolutePath().normalize())
            .toList();
    return new SchemaFile(path, textOf(path), folders);
  }

  public boolean hasExtension(String extension) {
    return extension(path).equals(extension);
  }

  /** Whether its name or its first character says so. */
  public boolean isJson() {
    return hasExtension("json") || text.stripLeading().startsWith("{");
  }

  public JsonNode json() {
    return json(path, text);
  }

  /** What its {@code import} and {@code include} statements name. */
  public Stream<String> imports() {
    return IMPORT.matcher(text).results().map(found -> found.group(1)).filter(Objects::nonNull);
  }

  /** The file at this path in the first folder that has one. */
  public static Optional<Path> find(List<Path> folders, String relative) {
    return folders.stream()
        .map(folder -> folder.resolve(relative).normalize())
        .filter(Files::isRegularFile)
        .findFirst();
  }

  public Failure lacksImport(String name) {
    return new Failure("%s imports %s, which is not there".formatted(path, name))
        .advising("Name its folder with --import-path.");
  }

  /**
   * The JSON files in its folders with this extension. One that does not parse concerns no other
   * schema.
   */
  public Map<Path, JsonNode> neighbours(String extension) {
    Map<Path, JsonNode> found = new LinkedHashMap<>();
    for (Path folder : folders) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.filter(f -> extension(f).equals(extension)).sorted().toList()) {
          try {
            found.put(file, json(file, textOf(file)));
          } catch (Failure unreadable) {
            // If it was the one, the schema fails for the lack of it.
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot list " + folder, e);
      }
    }
    return found;
  }

  private static String extension(Path file) {
    return FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
  }

  private static String textOf(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      byte[] bytes = in.readAllBytes();
      String text = decode(bytes);
      if (text.contains("\uFFFD")) {
        throw new Failure(file + " has bytes that are not UTF-8").advising("Save it as UTF-8.");
      }
      if (text.isBlank()) {
        throw new Failure(file + " is empty");
      }
      return text.replaceAll("\r\n?", "\n");
    } catch (IOException e) {
      throw new Failure("Cannot read " + e.getMessage(), e);
    }
  }

  /** UTF-8, unless a byte order mark or the zero bytes of the first character say otherwise. */
  private static String decode(byte[] bytes) {
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 4));
    String charset =
        start.matches("0000feff|000000..")
            ? "UTF-32BE"
            : start.matches("fffe0000|..000000")
                ? "UTF-32LE"
                : start.matches("(feff|00..).*")
                    ? "UTF-16BE"
                    : start.matches("(fffe|..00).*") ? "UTF-16LE" : "UTF-8";
    return new String(bytes, Charset.forName(charset)).replaceFirst("^\uFEFF", "");
  }

  public static JsonNode json(Path file, String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
      String problem = e.getOriginalMessage().replaceFirst("(?s) \\([^(]*\\[Source: .*", "");
      throw new Failure("%s%s is not valid JSON: %s".formatted(file, line, problem), e);
    }
  }

  /** Made at first use, which schemas in other syntaxes never come to. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }
}
