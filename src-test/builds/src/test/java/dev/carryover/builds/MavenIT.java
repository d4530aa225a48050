package dev.carryover.builds;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Builds take seconds, so one project goes through all the steps of its life. */
@Timeout(600)
class MavenIT {
  private static final String SETTINGS =
      """
      <settings><servers><server>
        <id>shop-registry</id><username>%s</username><password>%s</password>
      </server></servers></settings>
      """;

  @TempDir Path folder;

  @Test
  void aServiceIsBuiltBuiltAgainAndBroken() throws Exception {
    Files.writeString(folder.resolve("settings.xml"), SETTINGS.formatted(Shop.USER, Shop.PASSWORD));
    try (Shop shop = new Shop(folder.resolve("shop"))) {
      String registry = "-Dcarryover.registry=" + shop.registryUrl();

      maven(shop, "-X", registry, "package", "carryover:record", "carryover:register").passed();
      shop.assertRecordedAndRegistered();
      shop.assertParcelHas("target/classes", "int");
      shop.assertLossless("target/shop-1.jar");

      assertThat(maven(shop, "verify").passed())
          .containsPattern(upToDate("generate"))
          .containsPattern(upToDate("enhance"))
          .contains("shop.Receipt is as recorded")
          .doesNotContain("Compiling");
      assertThat(maven(shop, "verify").passed()).containsPattern(upToDate("check"));

      shop.widenParcel();
      shop.breakReceipt();
      Shop.assertExplainsTheBreak(maven(shop, registry, "verify").failed());
      shop.assertParcelHas("target/classes", "long");
    }
  }

  private static String upToDate(String goal) {
    return ":" + goal + " .*\\R\\[INFO] Up to date";
  }

  /** The Maven that runs this test. The user's own settings apply too, for the sake of mirrors. */
  private Shop.Run maven(Shop shop, String... arguments) throws Exception {
    String script = OS.WINDOWS.isCurrentOs() ? "mvn.cmd" : "mvn";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("maven.home"), "bin", script).toString());
    command.addAll(List.of("-B", "-ntp", "-gs", folder.resolve("settings.xml").toString()));
    command.add("-Dmaven.repo.local=" + Shop.REPOSITORY);
    command.add("-Dmaven.repo.local.tail=" + Shop.DOWNLOADS);
    command.add("-Dcarryover.version=" + Shop.VERSION);
    command.addAll(List.of(arguments));
    return shop.run(command, Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
  }
}
