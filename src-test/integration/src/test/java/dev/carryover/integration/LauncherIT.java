package dev.carryover.integration;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.integration.Program.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real script, called through a link, in a project whose "build" copies the real jar. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(180)
class LauncherIT {
  @TempDir Path folder;
  private Path project;

  @BeforeEach
  void copyLauncher() throws IOException {
    project = Files.createDirectory(folder.resolve("my project"));
    Files.copy(Program.PROJECT.resolve("carryover"), project.resolve("carryover"), COPY_ATTRIBUTES);
    Files.createSymbolicLink(folder.resolve("link"), Path.of("my project/carryover"));
  }

  @Test
  void buildsOnlyWhenTheJarIsMissingOrStale() throws Exception {
    buildWith("cp \"$REAL_JAR\" tools/cli/target/carryover.jar");
    Path source = Files.createDirectories(project.resolve("serde/src/main")).resolve("A.java");
    Files.createFile(source);

    Result first = launch();
    assertThat(first.err()).contains("building");
    assertThat(first.out()).matches("carryover \\d.*\n");

    assertThat(launch()).isEqualTo(new Result(0, first.out(), ""));

    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(launch()).isEqualTo(first);
  }

  @Test
  void failedBuildNamesItsLogAndLeavesNoJar() throws Exception {
    buildWith("echo half > tools/cli/target/carryover.jar; echo broken; exit 1");

    Result result = launch();

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("the build failed", "build.log");
    assertThat(project.resolve("tools/cli/target/build.log")).hasContent("broken");
    assertThat(project.resolve("tools/cli/target/carryover.jar")).doesNotExist();
  }

  private void buildWith(String script) throws IOException {
    Path mvnw = Files.writeString(project.resolve("mvnw"), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(mvnw, PosixFilePermissions.fromString("rwx------"));
  }

  private Result launch() throws Exception {
    Map<String, String> environment =
        Map.of("JAVA_HOME", System.getProperty("java.home"), "REAL_JAR", Program.JAR.toString());
    return new Program(folder, environment, List.of(folder + "/link", "--version")).finish();
  }
}
