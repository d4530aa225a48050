package dev.carryover.integration;

import static dev.carryover.integration.Program.carryover;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.integration.Program.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(BrokerExtension.class)
@Timeout(180)
class DemoCommandIT {
  @TempDir Path folder;

  @Test
  void runsOnItsOwnBrokerQuietlyAndCleansUp() throws Exception {
    Result demo = carryover(folder, "demo").finish();

    assertThat(demo.err()).isEmpty();
    assertThat(demo.status()).isZero();
    assertThat(demo.out())
        .containsPattern("address.doorCode +4711 +- +4711 +- \\(lost\\)")
        .endsWith("Values lost: 0 with Carryover, 7 with a dropping serde.\n");
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void cleansUpWhenStoppedWhileItsBrokerStarts() throws Exception {
    try (Program demo = carryover(folder, "demo")) {
      demo.await("(Starting)");
      while (folder.resolve("tmp").toFile().list().length == 0) {
        Thread.sleep(10);
      }

      assertThat(demo.stop().err()).isEmpty();
      assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }
  }

  @Test
  void failsWhenTheServiceLosesFields(Broker broker) throws Exception {
    Files.writeString(folder.resolve("lossy.properties"), "carryover.unknown.fields=drop");

    Result demo =
        carryover(
                folder,
                "demo",
                "republish",
                "--config=lossy.properties",
                "--bootstrap-servers=" + broker.bootstrapServers())
            .finish();

    assertThat(demo.status()).isOne();
    assertThat(demo.out()).contains("Values lost: 7 with Carryover");
    assertThat(demo.err())
        .hasLineCount(1)
        .contains("coupon of the version 2 order", "payment of the version 3 order");
  }

  @Test
  void helpListsTheCommands() throws Exception {
    Result help = carryover(folder, "--help").finish();

    assertThat(help.status()).isZero();
    assertThat(help.out()).contains("Usage: carryover", "  demo ", "  dev ", "  registry ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "demo nothing                 | 2 | choose from republish",
        "dmeo                         | 2 | Unmatched argument",
        "demo --config absent         | 1 | Cannot read --config: absent",
        "demo --bootstrap-servers bad | 1 | bootstrap.servers"
      })
  void mistakesGetShortMessages(String args, int status, String message) throws Exception {
    Result result = carryover(folder, args.split(" ")).finish();

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.err()).startsWith("carryover: ").contains(message);
    assertThat(result.err().lines()).hasSizeLessThanOrEqualTo(2);
  }
}
