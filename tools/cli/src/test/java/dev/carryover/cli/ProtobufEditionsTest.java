package dev.carryover.cli;

import static dev.carryover.cli.Cli.OFFLINE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Editions and extensions, in the commands that need no broker. */
class ProtobufEditionsTest {
  static final String PARCEL =
      """
      edition = "2024"; package shop;
      import option "google/protobuf/java_features.proto";
      message Parcel {
        Label label = 1 [features.message_encoding = DELIMITED];
        extensions 100 to 199;
      }
      message Label { string text = 1; }
      extend Parcel { int32 bonus = 100; repeated string tags = 101; }
      """;

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void explainNamesDelimitedFieldsAndExtensions() throws IOException {
    String listing =
        OFFLINE
            .with("--schema", file("a.proto", PARCEL))
            .run("explain", "--hex", "000000000700" + "0b0a01610c" + "a00605")
            .ok();

    assertThat(listing).containsPattern("label.text +\"a\"").containsPattern("bonus +5");
  }

  @Test
  void checkSeesAChangeOfEncoding() throws IOException {
    Path sized = file("new.proto", PARCEL.replace("DELIMITED", "LENGTH_PREFIXED"));

    assertThat(OFFLINE.run("check", file("old.proto", PARCEL), sized).out())
        .contains("label", "FIELD_KIND_CHANGED");
  }
}
