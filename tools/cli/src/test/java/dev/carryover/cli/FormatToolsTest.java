package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.format.FormatTool;
import dev.carryover.spi.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is particular to a format stays in that format's package. */
class FormatToolsTest {
  private static final Path SOURCES = Path.of("src/main/java/dev/carryover/cli");
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          "(?s)//[^\\n]*|/\\*.*?\\*/|\"\"\".*?\"\"\"|'(?:[^'\\\\]|\\\\.)+'|\"(?:[^\"\\\\]|\\\\.)*+\"");

  /**
   * In the source, less comments and sentences for users. JSON's syntax is everyone's, so only its
   * schemas and MessagePack count.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          format/avro archive; (?i)avro|avsc|avdl
          format/protobuf; (?i)protobuf|"proto"
          format/thrift; (?i)thrift
          format/json; "JSON"|(?i)(carryover|format)\\.json\\b|json(schema|tool)|networknt|msgpack|messagepack
          """)
  void onlyItsOwnPackageNamesAFormat(String packages, Pattern names) throws IOException {
    Set<String> naming = new HashSet<>();
    try (Stream<Path> files = Files.walk(SOURCES)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String code =
            COMMENT_OR_STRING
                .matcher(Files.readString(file))
                .replaceAll(found -> found.group().matches("\"[\\w-]+\"") ? "$0" : "");
        if (names.matcher(code).find()) {
          naming.add(SOURCES.relativize(file.getParent()).toString().replace('\\', '/'));
        }
      }
    }

    assertThat(naming).containsExactlyInAnyOrder(packages.split(" "));
  }

  @Test
  void everyEncodingHasOneTool() {
    assertThat(
            FormatTool.ALL.stream()
                .flatMap(
                    tool -> tool.encodings().stream().map(name -> tool.schemaType() + " " + name)))
        .containsExactlyInAnyOrderElementsOf(
            ServiceLoader.load(Format.class).stream()
                .map(ServiceLoader.Provider::get)
                .map(format -> format.schemaType() + " " + format.name())
                .toList());
  }
}
