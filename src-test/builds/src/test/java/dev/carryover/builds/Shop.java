package dev.carryover.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** A copy of the project in {@code resources/shop}, and a registry that demands a password. */
final class Shop implements AutoCloseable {
  static final String USER = "builder";
  static final String PASSWORD = "hunter2-" + UUID.randomUUID();
  static final String VERSION = System.getProperty("carryover.version");

  /** Has Carryover's own artifacts, as this build made them. */
  static final Path REPOSITORY = Path.of("target/repository").toAbsolutePath();

  /** The user's local repository, which is only read, and only for other people's artifacts. */
  static final String DOWNLOADS = System.getProperty("maven.downloads");

  record Run(int status, String log) {
    String passed() {
      assertThat(status).as(log).isZero();
      return log;
    }

    String failed() {
      assertThat(status).as(log).isOne();
      return log;
    }
  }

  @SchemaName("shop.Order")
  record NewerOrder(String id, String status, String coupon) {}

  final Path folder;
  private final Map<String, String> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
  private final SchemaRegistry store = SchemaRegistry.open(config);
  private final RegistryServer server =
      RegistryServer.builder(store).port(0).credentials(USER, PASSWORD).start();

  Shop(Path folder) throws IOException {
    this.folder = folder;
    FileUtils.copyDirectory(new File("src/test/resources/shop"), folder.toFile());
  }

  String registryUrl() {
    return server.url();
  }

  /** Runs a program in the project. Whatever it does, it must not print the password. */
  Run run(List<String> command, Map<String, String> environment) throws Exception {
    Path log = Files.createTempFile(Path.of("target"), "build", ".log");
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      var run = new Run(process.waitFor(), Files.readString(log));
      assertThat(run.log()).doesNotContain(PASSWORD);
      return run;
    } finally {
      process.destroyForcibly();
    }
  }

  void assertRecordedAndRegistered() {
    assertThat(folder.resolve("schemas/checked-orders-value/1.avsc")).content().contains("status");
    assertThat(folder.resolve("schemas/receipts-value/1.avsc")).content().contains("cents");
    assertThat(store.subjects()).contains("checked-orders-value", "receipts-value");
  }

  /** Has the service that was built republish an order with a field that it does not know. */
  void assertLossless(String jar) throws Exception {
    try (var serde = CarryoverSerde.dropping(NewerOrder.class, config)) {
      byte[] input = serde.serializer().serialize("orders", new NewerOrder("1", "NEW", "SPRING"));
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp"));
      command.add(jar + File.pathSeparator + System.getProperty("java.class.path"));
      command.add("shop.Checker");
      command.add(registryUrl().replace("//", "//" + USER + ":" + PASSWORD + "@"));
      command.add(HexFormat.of().formatHex(input));

      List<String> lines = run(command, Map.of()).passed().lines().toList();

      byte[] output = HexFormat.of().parseHex(lines.get(lines.size() - 1));
      assertThat(serde.deserializer().deserialize("out", output))
          .isEqualTo(new NewerOrder("1", "CHECKED", "SPRING"));
    }
  }

  /** Asserts the fields of the type that was generated from an imported file, and compiled. */
  void assertParcelHas(String classes, String weightType) throws Exception {
    URL[] path = {folder.resolve(classes).toUri().toURL()};
    try (var loader = new URLClassLoader(path, getClass().getClassLoader())) {
      assertThat(loader.loadClass("shop.shipping.Parcel").getRecordComponents())
          .extracting(component -> component.getType().getSimpleName())
          .containsExactly(weightType, "UnknownFields");
    }
  }

  /** Changes a file that the build names only through an import. */
  void widenParcel() throws IOException {
    Path file = folder.resolve("src/main/schemas/parcel.proto");
    Files.writeString(file, Files.readString(file).replace("int32", "int64"));
  }

  /** Adds a component that the receipts written so far lack. */
  void breakReceipt() throws IOException {
    Path file = folder.resolve("src/main/java/shop/Receipt.java");
    Files.writeString(file, Files.readString(file).replace("cents,", "cents, String currency,"));
  }

  /** Both the history and the registry must have refused it, in the command's own words. */
  static void assertExplainsTheBreak(String log) {
    assertThat(log)
        .contains(
            "1.avsc -> shop.Receipt: 1 change",
            "receipts-value:1 -> shop.Receipt: 1 change",
            "+ currency",
            "fix: give it a default",
            "Incompatible at level BACKWARD");
  }

  @Override
  public void close() {
    server.close();
    store.close();
  }
}
