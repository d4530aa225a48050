package dev.carryover.enhancing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link Republisher} from a jar that is not enhanced, in a JVM of its own. */
@Timeout(120)
class AgentIT {
  private static final String AGENT = "../../tools/enhancer/target/carryover-agent.jar";

  private record Result(int status, String out, String err) {}

  @TempDir Path folder;
  private Path classes;

  @BeforeEach
  void copyClasses() throws IOException {
    classes =
        Classes.copy(folder.resolve("classes"), "shop/", "post/", Classes.named(Republisher.class));
  }

  private Result run(String format, boolean withAgent) throws Exception {
    List<String> classPath = new ArrayList<>();
    classPath.add(Classes.jar(classes, folder.resolve("service.jar")).toString());
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.matches(".*(test-classes|carryover-enhancer.*|asm-tree.*)"))
        .forEach(classPath::add);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (withAgent) {
      command.add("-javaagent:" + AGENT);
    }
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(List.of(Republisher.class.getName(), format));

    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }

  private String[] output(String format) throws Exception {
    Result result = run(format, true);
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.err()).doesNotContain("carryover-agent");
    return result.out().split("\\R", 2);
  }

  @Test
  void avroRecordsKeepTheirFields() throws Exception {
    String[] output = output("avro");

    Object item =
        new GenericDatumReader<>(new Schema.Parser().parse(output[1]))
            .read(
                null, DecoderFactory.get().binaryDecoder(HexFormat.of().parseHex(output[0]), null));

    assertThat(item.toString().replace("\"", ""))
        .isEqualTo("{id: 9, part: {id: 2, part: null, colour: red}, colour: blue}");
  }

  @Test
  void thriftStructsKeepTheirFields() throws Exception {
    byte[] body = HexFormat.of().parseHex(output("thrift")[0]);

    assertThat(read(new TCompactProtocol(new TMemoryInputTransport(body)), TType.STRUCT))
        .hasToString("[1=[[1=1, 9=20], [1=1, 9=10]], 9=30]");
  }

  /** A struct's fields by their numbers, a list's items, or a number. */
  private static Object read(TProtocol in, byte type) throws TException {
    List<Object> parts = new ArrayList<>();
    if (type == TType.STRUCT) {
      in.readStructBegin();
      for (TField f = in.readFieldBegin(); f.type != TType.STOP; f = in.readFieldBegin()) {
        parts.add(f.id + "=" + read(in, f.type));
      }
      in.readStructEnd();
    } else if (type == TType.LIST) {
      var list = in.readListBegin();
      for (int i = 0; i < list.size; i++) {
        parts.add(read(in, list.elemType));
      }
    } else {
      return in.readI32();
    }
    return parts;
  }

  @ParameterizedTest
  @CsvSource({"avro, shop.Item", "thrift, post.Part"})
  void withoutTheAgentTheSerdeSaysWhatToDo(String format, String type) throws Exception {
    Result result = run(format, false);

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(type, "no place", "-javaagent:carryover-agent.jar");
  }

  @Test
  void aClassThatCannotBeEnhancedIsReportedAndThenRefused() throws Exception {
    Files.delete(classes.resolve("shop/Item$Builder.class"));

    Result result = run("avro", true);

    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains("carryover-agent: Cannot enhance shop.Item: its Builder", "has no place");
  }

  @Test
  void theAgentAddsOnlyItsOwnPackageToTheClassPath() throws IOException {
    try (ZipFile jar = new ZipFile(AGENT)) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("dev/carryover/enhancer/"));
    }
  }
}
