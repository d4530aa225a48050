package dev.carryover.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Builds take seconds, so one project goes through all the steps of its life. */
@Timeout(600)
class GradleIT {
  private static final Optional<Path> GRADLE =
      Stream.of(System.getenv("PATH").split(File.pathSeparator))
          .map(folder -> Path.of(folder, OS.WINDOWS.isCurrentOs() ? "gradle.bat" : "gradle"))
          .filter(Files::isExecutable)
          .findFirst();

  /**
   * With a home of its own, Gradle neither uses nor stops the user's daemons. It is no TempDir,
   * since a daemon still writes there for a moment after it is told to stop.
   */
  private final Path home = Path.of("target", "gradle-" + UUID.randomUUID()).toAbsolutePath();

  @TempDir Path folder;

  @BeforeAll
  static void needsGradle() {
    if (GRADLE.isEmpty() && !"true".equals(System.getenv("CI"))) {
      String reason = "Skipping the Gradle plugin's test, since gradle is not on the PATH";
      System.err.println(reason);
      abort(reason);
    }
    assertThat(GRADLE).as("gradle on the PATH").isPresent();
  }

  @Test
  void aServiceIsBuiltBuiltAgainAndBroken() throws Exception {
    Files.writeString(
        Files.createDirectories(home).resolve("gradle.properties"),
        """
        carryoverRegistryUsername=%s
        carryoverRegistryPassword=%s
        org.gradle.configuration-cache=true
        org.gradle.daemon.idletimeout=60000
        org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC
        """
            .formatted(Shop.USER, Shop.PASSWORD));
    try (Shop shop = new Shop(folder)) {
      Files.write(folder.resolve("versions.properties"), versionsOnClassPath());
      try {
        String registry = "-Pregistry=" + shop.registryUrl();

        gradle(shop, "--info", registry, "jar", "carryoverRecord", "carryoverRegister").passed();
        shop.assertRecordedAndRegistered();
        shop.assertParcelHas("build/classes/java/main", "int");
        shop.assertLossless("build/libs/shop.jar");

        assertThat(gradle(shop, "build").passed())
            .contains(":compileJava UP-TO-DATE", "shop.Receipt is as recorded");
        assertThat(gradle(shop, "build").passed())
            .contains("Reusing configuration cache", ":carryoverCheck UP-TO-DATE")
            .doesNotContain("executed");

        shop.widenParcel();
        shop.breakReceipt();
        Shop.assertExplainsTheBreak(gradle(shop, registry, "build").failed());
        shop.assertParcelHas("build/classes/java/main", "long");
      } finally {
        gradle(shop, "--stop");
      }
    }
  }

  /** Lines such as {@code org.apache.avro/avro=1.12.2}, from the paths of Maven's downloads. */
  private static List<String> versionsOnClassPath() {
    Path downloads = Path.of(Shop.DOWNLOADS);
    List<String> lines = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (Path.of(entry).startsWith(downloads)) {
        Path version = downloads.relativize(Path.of(entry)).getParent();
        Path artifact = version.getParent();
        String group = artifact.getParent().toString().replace(File.separatorChar, '.');
        lines.add(group + "/" + artifact.getFileName() + "=" + version.getFileName());
      }
    }
    return lines;
  }

  private Shop.Run gradle(Shop shop, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(GRADLE.orElseThrow().toString(), "--console=plain"));
    command.add("--gradle-user-home=" + home);
    command.add("-Dcarryover.repository=" + Shop.REPOSITORY);
    command.add("-Dmaven.downloads=" + Shop.DOWNLOADS);
    command.add("-Dcarryover.version=" + Shop.VERSION);
    command.addAll(List.of(arguments));
    return shop.run(command, Map.of("GRADLE_OPTS", "-XX:TieredStopAtLevel=1"));
  }
}
