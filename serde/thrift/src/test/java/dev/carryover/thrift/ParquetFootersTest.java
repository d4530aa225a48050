package dev.carryover.thrift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.carryover.thrift.Libthrift.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Footers from real Parquet writers, republished by a service that has the IDL of 2.3.1. */
class ParquetFootersTest {
  private final Topics topics = new Topics();

  @ParameterizedTest
  @ValueSource(strings = {"2.10.0", "2.3.1"})
  void everyFooterKeepsAllThatWasNotChanged(String registered) throws IOException {
    Path folder = Path.of(System.getProperty("outside.data", "absent"), "parquet");
    assumeTrue(Files.isDirectory(folder), "-Doutside.data names no folder with Parquet footers");
    String idl = Files.readString(folder.resolve("parquet-" + registered + ".thrift"));
    int id = topics.register(idl);
    int index =
        Pattern.compile("(?m)^ *(?:struct|union) +(\\w+)")
            .matcher(idl)
            .results()
            .map(found -> found.group(1))
            .toList()
            .indexOf("FileMetaData");
    topics.config.put(
        "carryover.value.schema", Files.readString(folder.resolve("parquet-2.3.1.thrift")));
    List<Path> footers;
    try (Stream<Path> files = Files.list(folder)) {
      footers = files.filter(file -> file.toString().endsWith(".footer")).toList();
    }

    int carrying = 0;
    for (Path footer : footers) {
      byte[] body = Files.readAllBytes(footer);
      byte[] in = Topics.frame(id, index, true, body);
      ThriftStruct read = topics.read(ThriftStruct.class, in);
      List<ThriftStruct> columns =
          ((List<?>) read.get("schema"))
              .stream().map(column -> ((ThriftStruct) column).with("name", "c")).toList();
      ThriftStruct changed = read.with("created_by", "test").with("schema", columns);
      Fields original = Libthrift.decode(body, true);
      Fields expected =
          original
              .with(6, "test")
              .with(
                  2,
                  ((List<?>) original.byId().get(2))
                      .stream().map(c -> ((Fields) c).with(4, "c")).toList());

      topics.config.remove("carryover.format");
      assertThat(topics.write(read)).as("%s", footer).isEqualTo(in);
      assertThat(Topics.id(topics.write(changed))).isEqualTo(id);
      for (String format : List.of("thrift-compact", "thrift-binary")) {
        topics.config.put("carryover.format", format);
        assertThat(topics.arrives(changed)).as("%s as %s", footer, format).isEqualTo(expected);
      }
      carrying += read.unknown().isEmpty() ? 0 : 1;
    }
    assertThat(carrying).as("footers with fields that 2.3.1 lacks").isPositive();
  }
}
