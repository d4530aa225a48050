package dev.carryover.avro;

import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;

/** HotSpot never compiles a method of more than 8,000 bytes, so wide types must be split. */
class WideSchemaTest {
  private static final String DUMP = "carryover.dump.classes";
  private static final List<String> AVRO_TYPES =
      List.of("int", "string?", "array<long>", "map<string>", "double");
  private static final List<String> JAVA_TYPES =
      List.of("int", "String", "java.util.List<Long>", "java.util.Map<String, String>", "Double");
  private static final List<String> VALUES = List.of("1", "'s'", "[2]", "{k:'v'}", "0.5");

  private final Fixture topics = new Fixture();
  @TempDir Path dumped;

  @BeforeEach
  void dumpClasses() {
    System.setProperty(DUMP, dumped.toString());
  }

  @AfterEach
  void everyMethodCanBeCompiled() throws IOException {
    System.clearProperty(DUMP);
    Map<String, Integer> sizes = new HashMap<>();
    try (Stream<Path> files = Files.list(dumped)) {
      for (Path file : files.toList()) {
        methodSizes(Files.readAllBytes(file))
            .forEach((name, size) -> sizes.merge(name, size, Math::max));
      }
    }
    sizes.remove("<clinit>");
    assertThat(sizes).isNotEmpty();
    assertThat(Collections.max(sizes.values())).as("the longest method").isBetween(20, 8000);
  }

  @ParameterizedTest(name = "the reader knows one field in {0}")
  @ValueSource(ints = {1, 2, 1000})
  void thousandFields(int step) {
    Schema writer = wide(1000, 1);
    Serde<GenericRecord> serde = topics.generic(wide(1000, step));
    byte[] in = topics.message(writer, value(1000, 1));
    byte[] changed = topics.message(writer, value(1000, 2));
    GenericRecord record = read(serde, in);

    assertThat(write(serde, record)).isEqualTo(in);
    record.put("f0", 2);
    assertThat(write(serde, record)).isEqualTo(changed);
    assertThat(write(serde, (GenericRecord) topics.oracle(in, writer))).isEqualTo(in);
    assertThat(
            republish(
                topics.wrapping(
                    GenericRecord.class, "carryover.value.schema", wide(1000, step).toString()),
                in,
                c -> c.edit(copy -> copy.put("f0", 2))))
        .isEqualTo(changed);
  }

  @Test
  void thousandUnionBranches() {
    Schema writer =
        schema(
            "record Wide { int n; union { "
                + join(1000, 1, ",", i -> "B" + i)
                + " } v; }"
                + join(1000, 1, " ", i -> "record B" + i + " { int f" + i + "; }"));
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    GenericRecord record = read(serde, topics.message(writer, "{n:1,v:{f999:1}}"));

    child(record, "v").put("f999", 2);

    assertThat(write(serde, record)).isEqualTo(topics.message(writer, "{n:1,v:{f999:2}}"));
  }

  @Test
  void javaRecordOfManyComponents(@TempDir Path folder) throws Exception {
    String source =
        "public record Wide("
            + join(480, 2, ",", i -> JAVA_TYPES.get(i % 5) + " f" + i)
            + ", dev.carryover.UnknownFields unknown) {}";
    Path file = Files.writeString(folder.resolve("Wide.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    file.toString()))
        .isZero();

    // A second loader gives a second class of the same name, as a restart in development does.
    for (int i = 0; i < 2; i++) {
      try (URLClassLoader loader =
          new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
        changeFirstComponent(loader.loadClass("Wide"));
      }
    }
  }

  private <T> void changeFirstComponent(Class<T> type) throws ReflectiveOperationException {
    Serde<T> serde = topics.serde(type);
    T value = read(serde, topics.message(wide(480, 1), value(480, 1)));
    List<Object> components = new ArrayList<>();
    for (var component : type.getRecordComponents()) {
      components.add(component.getAccessor().invoke(value));
    }
    components.set(0, 2);

    byte[] out =
        write(serde, type.cast(type.getConstructors()[0].newInstance(components.toArray())));

    assertThat(out).isEqualTo(topics.message(wide(480, 1), value(480, 2)));
    Serde<T> dropping = topics.dropping(type);
    assertThat(read(dropping, dropping.serializer().serialize("stripped", value)))
        .hasFieldOrPropertyWithValue("f476", "s");
  }

  private static Schema wide(int fields, int step) {
    return schema(
        "record Wide { "
            + join(fields, step, " ", i -> AVRO_TYPES.get(i % 5) + " f" + i + ";")
            + " }");
  }

  private static String value(int fields, int first) {
    return "{"
        + join(
            fields,
            1,
            ",",
            i -> "f" + i + ":" + (i == 0 ? String.valueOf(first) : VALUES.get(i % 5)))
        + "}";
  }

  private static String join(int count, int step, String separator, IntFunction<String> part) {
    return IntStream.range(0, count)
        .filter(i -> i % step == 0)
        .mapToObj(part)
        .collect(Collectors.joining(separator));
  }

  /** Walks the class file's members to the length of each Code attribute. */
  private static Map<String, Integer> methodSizes(byte[] bytes) {
    ClassReader file = new ClassReader(bytes);
    char[] buffer = new char[file.getMaxStringLength()];
    Map<String, Integer> sizes = new HashMap<>();
    int at = file.header + 8 + 2 * file.getInterfaces().length;
    for (int table = 0; table < 2; table++) {
      int members = file.readUnsignedShort(at);
      at += 2;
      for (int member = 0; member < members; member++) {
        String name = file.readUTF8(at + 2, buffer);
        int attributes = file.readUnsignedShort(at + 6);
        at += 8;
        for (int attribute = 0; attribute < attributes; attribute++) {
          if (file.readUTF8(at, buffer).equals("Code")) {
            sizes.merge(name, file.readInt(at + 10), Math::max);
          }
          at += 6 + file.readInt(at + 2);
        }
      }
    }
    return sizes;
  }
}
