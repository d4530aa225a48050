package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The framing is stored data, so these bytes must always read. */
class FramingTest {
  record Ping(@Tag(1) int n, UnknownFields unknown) {}

  private static final String IDL = "enum E { A } struct Other {} struct Ping { 1: i32 n }";

  private final Topics topics = new Topics();
  private final int id = topics.register(IDL);

  private static byte[] hex(String text) {
    return HexFormat.of().parseHex(text.replace(" ", ""));
  }

  @ParameterizedTest
  @CsvSource({
    "thrift-compact, 00 00000001 11 01 150e00",
    "thrift-binary,  00 00000001 10 01 0800010000000700"
  })
  void version1(String format, String golden) {
    topics.config.put("carryover.format", format);
    topics.config.put("use.schema.id", id);

    assertThat(topics.write(new Ping(7, none()))).isEqualTo(hex(golden));
    assertThat(topics.read(Ping.class, hex(golden))).isEqualTo(new Ping(7, none()));
  }

  @ParameterizedTest
  @CsvSource({
    "'',                       truncated",
    "21 01 150e00,             a newer Carryover",
    "11 02 150e00,             a struct that the schema lacks",
    "11 00 00,                 the record is a Other",
    "11 01 150e00 00,          bytes are left",
    "11 01 160e00,             another type",
    "11 01 150e 05020e 00,     occurs twice",
    "11 01 15ffffffff7f00,     more bits",
    "11 01 29f5ffffffff0700,   impossible",
    "10 01 0b0002ffffffff00,   negative"
  })
  void badRecordSaysWhatIsWrong(String afterId, String problem) {
    assertThatThrownBy(() -> topics.read(Ping.class, hex("0000000001" + afterId)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1c", "19"})
  void endlessNestingIsABadRecord(String level) {
    byte[] record = hex("0000000001 11 01 2" + level.charAt(1) + level.repeat(500_000));

    assertThatThrownBy(() -> topics.read(Ping.class, record))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("nested");
  }

  @ParameterizedTest
  @ValueSource(strings = {"158e0000", "05020e00"})
  void unusualSpellingIsKeptWhileNothingChanges(String body) {
    byte[] in = hex("0000000001 11 01" + body);
    Ping ping = topics.read(Ping.class, in);

    assertThat(topics.write(ping)).isEqualTo(in);
    assertThat(topics.arrives(new Ping(8, ping.unknown()))).isEqualTo(struct(1, 8));
  }

  @Test
  void unknownListsNestNoDeeperThanTheyCanBeCompared() {
    byte[] deepest = hex("0000000001 11 01 29" + "19".repeat(999) + "05 00");
    byte[] deeper = hex("0000000001 11 01 29" + "19".repeat(1000) + "05 00");

    assertThat(topics.read(Ping.class, deepest)).isEqualTo(topics.read(Ping.class, deepest));
    assertThatThrownBy(() -> topics.read(Ping.class, deeper))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("nested");
  }
}
