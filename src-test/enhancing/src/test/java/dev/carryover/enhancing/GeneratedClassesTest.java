package dev.carryover.enhancing;

import static dev.carryover.enhancing.Classes.named;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.carryover.enhancer.Enhancer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.specific.SpecificRecordBuilderBase;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Enhances what the real compilers write, and runs the result. */
class GeneratedClassesTest {
  private static final Path AVRO_1_11 = Path.of("target/avro-1.11/avro.jar");
  private static final Path COMPILER_1_11 = Path.of("target/avro-1.11/avro-compiler.jar");
  private static final Path ORDER = Path.of("src/test/avro/order.avsc");
  private static final String TRUSTED = "org.apache.avro.SERIALIZABLE_PACKAGES";

  @TempDir Path temporary;

  private Path generate(String version, String schema, boolean unusualOptions, int release)
      throws Throwable {
    Path driver = Classes.copy(Files.createTempDirectory(temporary, ""), named(AvroCompiler.class));
    Path folder = Files.createTempDirectory(temporary, "");
    try (Sandbox compiler =
        version.equals("1.11")
            ? Sandbox.of(driver, AVRO_1_11, COMPILER_1_11)
            : Sandbox.of(driver)) {
      compiler.call(AvroCompiler.class, "generate", schema, unusualOptions, folder);
    }
    for (Path source : Classes.files(folder)) {
      assertThat(Files.readString(source).contains("JsonSchemaParser"))
          .as("a sign of the newer compiler in %s", source)
          .isEqualTo(version.equals("1.12"));
    }
    return Classes.compile(folder, release);
  }

  @TestFactory
  List<DynamicNode> avro() throws Throwable {
    List<DynamicNode> variants = new ArrayList<>();
    for (String version : List.of("1.11", "1.12")) {
      for (boolean unusual : List.of(false, true)) {
        Path folder = generate(version, Files.readString(ORDER), unusual, unusual ? 17 : 8);
        Enhancer.enhance(List.of(Classes.copy(folder, named(AvroCopies.class))));
        variants.add(
            dynamicContainer(
                version + (unusual ? " with unusual options" : " for Java 8"),
                Sandbox.of(folder).tests(AvroCopies.class)));
      }
    }
    return variants;
  }

  @TestFactory
  Stream<DynamicTest> thrift() throws Exception {
    Enhancer.enhance(List.of(Classes.copy(temporary, "post/", named(ThriftCopies.class))));
    return Sandbox.of(temporary).tests(ThriftCopies.class);
  }

  @Test
  void aRecordTooWideForAConstructor() throws Throwable {
    String fields =
        IntStream.range(0, 300)
            .mapToObj("{\"name\": \"f%d\", \"type\": \"int\", \"default\": 1}"::formatted)
            .collect(joining(","));
    String schema = "{\"type\": \"record\", \"name\": \"Wide\", \"fields\": [" + fields + "]}";
    Path folder = generate("1.12", schema, false, 17);
    Enhancer.enhance(List.of(folder));

    try (Sandbox sandbox = Sandbox.of(folder)) {
      Class<?> wide = sandbox.loadClass("Wide");
      var record = (SpecificRecordBase) Marks.mark(wide.getConstructor().newInstance(), "wide");
      record.put(299, 7);
      Object builder = wide.getMethod("newBuilder", wide).invoke(null, record);
      Object copy = ((SpecificRecordBuilderBase<?>) builder).build();
      assertThat(copy).isEqualTo(record);
      assertThat(Marks.markOf(copy)).isEqualTo("wide");
    }
  }

  @Test
  void lookTheSameAsBeforeWithOrWithoutCarryover() throws Throwable {
    Path folder = Classes.copy(temporary, "shop/", "post/", named(Appearance.class));
    // Avro's shared model remembers classes by name, so each sandbox needs an Avro of its own.
    Path avro = Path.of(Schema.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    System.setProperty(TRUSTED, "shop");
    try {
      Object before = describe(Sandbox.withoutCarryover(folder, avro));
      Enhancer.enhance(List.of(folder));
      assertThat(describe(Sandbox.withoutCarryover(folder, avro))).isEqualTo(before);
      System.clearProperty(TRUSTED);
      assertThat(describe(Sandbox.of(folder))).isEqualTo(before);
    } finally {
      System.clearProperty(TRUSTED);
    }
  }

  @Test
  void workOnAvro111WithoutCarryover() throws Throwable {
    Path folder = generate("1.11", Files.readString(ORDER), false, 8);
    Classes.copy(folder, "post/", named(Appearance.class));
    Object before = describe(Sandbox.withoutCarryover(folder, AVRO_1_11));
    Enhancer.enhance(List.of(folder));
    assertThat(describe(Sandbox.withoutCarryover(folder, AVRO_1_11))).isEqualTo(before);
  }

  private static Object describe(Sandbox sandbox) throws Throwable {
    try (sandbox) {
      return sandbox.call(Appearance.class, "describe");
    }
  }
}
