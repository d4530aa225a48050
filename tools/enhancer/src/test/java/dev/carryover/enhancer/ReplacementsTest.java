package dev.carryover.enhancer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A failure between two renames, which no input to the public API can bring about. */
class ReplacementsTest {
  @Test
  void filesThatWereReplacedAlreadyComeBack(@TempDir Path folder) throws Exception {
    Path first = Files.writeString(folder.resolve("first"), "old");
    Path second = Files.writeString(folder.resolve("second"), "old");

    try (Replacements replacements = new Replacements()) {
      Files.writeString(replacements.draftOf(first), "new");
      Files.delete(replacements.draftOf(second));
      assertThatIOException().isThrownBy(replacements::commit);
    }

    assertThat(first).hasContent("old");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("first", "second");
  }
}
