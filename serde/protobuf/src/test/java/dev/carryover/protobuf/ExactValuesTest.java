package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import example.old.Address;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A carried value never goes out under a field that would read it as another. */
class ExactValuesTest extends Fixture {
  @SchemaName("shop.Address")
  record Narrow(@Tag(1) String city, UnknownFields unknown) {}

  private int version(String subject, String field) {
    return proto3(subject, "message Address { string city = 1; " + field + " }");
  }

  private static <T> void assertRefused(Serde<T> serde, byte[] in) {
    assertThatThrownBy(() -> republish(serde, in, same -> same))
        .isInstanceOf(BadRecordException.class)
        .hasMessageMatching("(?s).*(several values|does not fit).*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          repeated string n = 9; | string n = 9; | 4a 01 61  4a 01 62
          repeated int32 n = 9;  | int32 n = 9;  | 48 01  48 02
          int64 n = 9;           | int32 n = 9;  | 48 80 80 80 80 80 20
          repeated P n = 9; message P {} | P n = 9; message P {} | 4a 00  4a 00
          P n = 9; message P { repeated bool a = 1; bool b = 2; } | P n = 9; message P { bool a = 1; bool b = 2; } | 4a 06 08 01 10 01 08 00
                                 | string n = 9; | 4a 01 61  4a 01 62
                                 | int32 n = 9;  | 48 80 80 80 80 80 20
          """)
  void pinnedSchemaThatCannotHoldThemFailsTheWrite(String written, String pinned, String hex) {
    byte[] in = framed(version("in-value", written == null ? "" : written), hex);
    config.put("auto.register.schemas", false);
    config.put("use.schema.id", version("out-value", pinned));

    assertRefused(carrying(Address.class), in);
    assertRefused(wrapping(Address.class), in);
    assertRefused(carrying(Narrow.class), in);
  }

  @Test
  void bareMessagePassesOverAVersionInWhichTheFieldIsSingular() {
    int repeated = version("out-value", "repeated string n = 9;");
    version("out-value", "string n = 9;");

    assertThat(
            shown(
                republish(
                    carrying(Address.class), framed(repeated, "4a 01 61  4a 01 62"), same -> same)))
        .isEqualTo("n: \"a\" n: \"b\"");
  }

  @Test
  void valuesOfAnotherWriterMakeTheFieldRepeated() {
    var serde = wrapping(Address.class);
    var single = read(serde, framed(version("a", "string n = 9;"), "0a 01 78"));
    Address several =
        read(serde, framed(version("b", "repeated string n = 9;"), "4a 01 61  4a 01 62")).value();

    assertThat(shown(write(serde, single.map(unused -> several)))).isEqualTo("n: \"a\" n: \"b\"");
  }
}
