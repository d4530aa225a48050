package dev.carryover.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The finished jars as modules. No compiler checks their descriptors, which are added last. */
class ModulePathIT {
  /** Spring and the test libraries are on this class path too, and are no user's concern. */
  private static final String NEEDED =
      "(carryover-(?!spring)|kafka-clients|avro-|proto|libthrift|jackson-|json-schema|itu-|caffeine|slf4j-(api|nop)|kotlin-|re2j).*\\.jar";

  private static final List<Path> JARS =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .map(Path::of)
          .filter(jar -> jar.getFileName().toString().matches(NEEDED))
          .filter(
              jar ->
                  !jar.toString()
                      .matches(".*carryover-(streams|testkit|packages|registry-server)-.*"))
          .toList();

  static final String PATH =
      JARS.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));

  @Test
  void librariesExportOnlyTheirOwnPackageToUsers() {
    List<ModuleDescriptor> ours =
        ModuleFinder.of(JARS.toArray(Path[]::new)).findAll().stream()
            .map(ModuleReference::descriptor)
            .filter(module -> module.name().startsWith("dev.carryover"))
            .toList();

    assertThat(ours)
        .hasSizeGreaterThanOrEqualTo(6)
        .noneMatch(ModuleDescriptor::isAutomatic)
        .allSatisfy(
            module ->
                assertThat(module.exports())
                    .allMatch(each -> each.isQualified() || each.source().equals(module.name())));
  }

  @Test
  void modularProgramRepublishesInEveryFormat(@TempDir Path classes) throws Exception {
    String sources = "every-format/src/main/java/";
    var errors = new ByteArrayOutputStream();
    int compiled =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-p",
                PATH,
                "-d",
                classes.toString(),
                sources + "module-info.java",
                sources + "shop/EveryFormat.java");
    assertThat(compiled).as(errors.toString(UTF_8)).isZero();

    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-p",
                classes + File.pathSeparator + PATH,
                "--add-modules",
                "ALL-DEFAULT,ALL-MODULE-PATH",
                "-m",
                "shop/shop.EveryFormat")
            .redirectErrorStream(true)
            .start();
    String output = new String(program.getInputStream().readAllBytes(), UTF_8);

    assertThat(program.waitFor()).as(output).isZero();
  }
}
