package dev.carryover.thrift;

import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.carryover.CarryoverSerde;
import dev.carryover.thrift.Libthrift.Fields;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.kafka.common.serialization.Serde;
import org.apache.thrift.TBase;
import org.apache.thrift.TSerializer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each field finds its own getter and setter, however Thrift's compiler is told to name them. */
class CompilerOptionsTest {
  private static final String IDL =
      """
      typedef bool Flag
      union Pick { 1: bool is_on, 2: binary raw }
      struct Names {
        1: string id, 2: string %s, 3: string foobar, 4: string foo_bar, 5: list<i32> items,
        6: optional Flag itemsSize, 7: optional i64 setId, 8: binary seal, 9: Pick pick
      }
      """;

  @ParameterizedTest
  @CsvSource({"private-members, _id", "beans, _id", "nocamel, _id", "fullcamel, _other_id"})
  void fieldsWithLikeNamesStayApart(String option, String second, @TempDir Path folder)
      throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(each -> Files.isExecutable(Path.of(each, "thrift"))),
        "needs Thrift's compiler");
    String idl = IDL.formatted(second);
    generate(Files.writeString(folder.resolve("names.thrift"), idl), option, folder);
    Fields fields =
        struct(1, "a", 2, "b", 3, "c", 4, "d", 5, List.of(1), 6, true, 7, 7L, 8, "e")
            .with(9, struct(1, true));
    Topics topics = new Topics();
    byte[] in = Topics.frame(topics.register(idl), 1, true, Libthrift.encode(fields, true));

    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        var serde = CarryoverSerde.dropping(loader.loadClass("Names"), topics.config)) {
      Object value = serde.deserializer().deserialize("in", in);

      assertThat(Libthrift.decode(new TSerializer().serialize((TBase<?, ?>) value), false))
          .isEqualTo(fields);
      assertThat(Libthrift.decode(Topics.body(write(serde, value)), true)).isEqualTo(fields);
    }
  }

  @SuppressWarnings("unchecked") // The serde read it.
  private static <T> byte[] write(Serde<T> serde, Object value) {
    return serde.serializer().serialize("out", (T) value);
  }

  private static void generate(Path idl, String option, Path out) throws Exception {
    String language = "java:generated_annotations=suppress," + option;
    var thrift = new ProcessBuilder("thrift", "-out", "" + out, "--gen", language, "" + idl);
    assertThat(thrift.start().waitFor()).isZero();
    String[] arguments = {
      "-proc:none",
      "-cp",
      System.getProperty("java.class.path"),
      "" + out.resolve("Names.java"),
      "" + out.resolve("Pick.java")
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }
}
