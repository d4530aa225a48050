package dev.carryover.cli;

import static dev.carryover.cli.Cli.OFFLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.UnknownFields;
import dev.carryover.cli.Cli.Result;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command's words and statuses. What enhanced classes do is tested in src-test/enhancing. */
class EnhanceTest {
  @TempDir Path folder;

  private Path compileRecord() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Empty.java"),
            """
            public class Empty extends org.apache.avro.specific.SpecificRecordBase {
              public org.apache.avro.Schema getSchema() {
                return org.apache.avro.SchemaBuilder.record("Empty").fields().endRecord();
              }
              public Object get(int field) { return null; }
              public void put(int field, Object value) {}
            }
            """);
    var compiler = ToolProvider.getSystemJavaCompiler();
    assertThat(compiler.run(null, null, null, "-proc:none", source.toString())).isZero();
    return folder.resolve("Empty.class");
  }

  @Test
  void enhancesOnce() throws Exception {
    compileRecord();

    assertThat(OFFLINE.run("enhance", folder).ok())
        .isEqualTo(folder + ": 1 record type enhanced, 1 class file changed\n");
    assertThat(OFFLINE.run("enhance", folder).ok())
        .isEqualTo(folder + ": 1 record type enhanced, 0 class files changed\n");
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Object record = loader.loadClass("Empty").getConstructor().newInstance();
      assertThat(UnknownFields.attach(record, UnknownFields.none())).isSameAs(record);
    }
  }

  @Test
  void saysSoIfThereIsNothingToEnhance() {
    assertThat(OFFLINE.run("enhance", folder).ok()).contains("no generated records");
  }

  @Test
  void namesEveryFailureAndChangesNothing() throws IOException {
    Path record = compileRecord();
    byte[] before = Files.readAllBytes(record);
    Path text = Files.writeString(folder.resolve("notes.txt"), "no jar");

    Result result = OFFLINE.run("enhance", folder, folder.resolve("absent"), text);

    assertThat(result.status()).isOne();
    assertThat(result.out()).isEmpty();
    assertThat(result.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("carryover: ").contains("absent: there is no such"),
            line -> assertThat(line).startsWith("carryover: ").contains("notes.txt: it is neither"),
            line -> assertThat(line).isEqualTo("Nothing was changed."));
    assertThat(record).hasBinaryContent(before);
  }

  @Test
  void needsAPath() {
    assertThat(OFFLINE.run("enhance").failed(2)).contains("FOLDER_OR_JAR");
  }
}
