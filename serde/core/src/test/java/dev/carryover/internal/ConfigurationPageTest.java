package dev.carryover.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

/** The manual's table of keys is the definition's. {@code -Dupdate.docs} rewrites it. */
class ConfigurationPageTest {
  private static final Path PAGE = Path.of("../../docs/configuration.md");
  private static final String HEAD = "| Key | Default | Meaning |\n|---|---|---|\n";

  @Test
  void pageListsEveryKeyAsItIsDefined() throws IOException {
    String page = Files.readString(PAGE);
    String table =
        Config.DEFINITION.configKeys().values().stream()
            .map(ConfigurationPageTest::row)
            .collect(Collectors.joining());
    String expected = page.substring(0, page.indexOf(HEAD)) + HEAD + table;
    if (Boolean.getBoolean("update.docs")) {
      Files.writeString(PAGE, expected);
    }

    assertThat(Files.readString(PAGE))
        .as("run with -Dupdate.docs to rewrite the page")
        .isEqualTo(expected);
  }

  private static String row(ConfigKey key) {
    boolean unset = key.defaultValue == null || List.of().equals(key.defaultValue);
    return "| `%s` | %s | %s |\n"
        .formatted(key.name, unset ? "" : "`" + key.defaultValue + "`", key.documentation);
  }
}
