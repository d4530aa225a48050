package dev.carryover.cli;

import static dev.carryover.cli.Cli.OFFLINE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Api;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.examples.plainclients.generated.Payment;
import dev.carryover.registry.SchemaRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that take a class for a schema, and the history that is checked in. */
class ClassesTest {
  private static final Cli CLI = OFFLINE.with("--class-path", "target/test-classes");
  private static final String ORDER = Order.class.getName();

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Order(
      @Tag(1) String id, @Tag(2) List<Item> items, @Tag(3) Instant at, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Retyped(
      @Tag(1) double id, @Tag(2) List<Item> items, @Tag(3) Instant at, UnknownFields unknown) {}

  sealed interface Event {}

  record Paid(UnknownFields unknown) implements Event {}

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"avro", "protobuf", "json", "thrift-compact"})
  void registersExactlyWhatTheSerdeWould(String format) {
    String ours = "mock://" + UUID.randomUUID();
    Map<String, String> serdes =
        Map.of("schema.registry.url", "mock://" + UUID.randomUUID(), "carryover.format", format);
    var none = UnknownFields.none();
    var order = new Order("1", List.of(new Item("mug", none)), Instant.EPOCH, none);
    try (var values = CarryoverSerde.of(Order.class, serdes);
        var keys = CarryoverSerde.forKeys(Order.class, serdes);
        SchemaRegistry expected = SchemaRegistry.open(serdes);
        SchemaRegistry actual = SchemaRegistry.open(Map.of("schema.registry.url", ours))) {
      values.serializer().serialize("orders", order);
      keys.serializer().serialize("orders", order);

      for (String subject : List.of("orders-value", "orders-key")) {
        CLI.run("registry", "register", subject, ORDER, "--format", format, "--registry", ours)
            .ok();

        assertThat(actual.latest(subject).orElseThrow().schema())
            .isEqualTo(expected.latest(subject).orElseThrow().schema());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"avro", "protobuf", "json", "thrift-compact"})
  void aHistoryTakesOnlyWhatIsCompatible(String format) throws IOException {
    Cli check = CLI.with("--format", format, "--history", folder, "--subject", "orders-value");
    String retyped = Retyped.class.getName();

    assertThat(check.run("check", ORDER))
        .matches(result -> result.status() == 1 && result.err().contains("--record"));
    check.run("check", ORDER, "--record").ok();
    Path first = folder.resolve("orders-value").toFile().listFiles()[0].toPath();
    Files.writeString(first, "\uFEFF" + Files.readString(first).replace("\n", "\r\n"));
    assertThat(check.run("check", ORDER, "--record").ok()).contains("is as recorded in " + first);

    Cli.Result refused = check.run("check", retyped, "--record");
    assertThat(refused.status()).isOne();
    assertThat(refused.out()).contains("~ id", "Incompatible at level BACKWARD");
    assertThat(first.getParent().toFile().list()).hasSize(1);

    check.run("check", retyped, "--record", "--level", "none").ok();
    check.run("check", retyped, "--level", "full-transitive").ok();
    assertThat(check.run("check", ORDER).status()).isOne();
  }

  @Test
  void aHistoryKeepsImportsAsTheyWere() throws IOException {
    String header = "syntax = \"proto3\"; package shop; ";
    Path item =
        Files.writeString(
            folder.resolve("item.proto"), header + "message Item { string sku = 1; }");
    Path order =
        Files.writeString(
            folder.resolve("order.proto"),
            header + "import \"item.proto\"; message Order { Item item = 1; }");
    Path history = folder.resolve("history");
    Cli check = OFFLINE.with("--history", history, "--subject", "../a:b");

    check.run("check", order, "--record").ok();
    check.run("check", order).ok();
    Files.writeString(item, header + "message Item { double sku = 1; }");

    assertThat(history.toFile().list()).containsExactly("%2E.%2Fa%3Ab");
    assertThat(check.run("check", order))
        .matches(result -> result.status() == 1 && result.out().contains("item.sku"));
  }

  @Test
  void printsASchemaThatCheckTakesBesideAClass() throws IOException {
    String text = CLI.run("schema", Order.class.getCanonicalName()).ok();
    Path file = Files.writeString(folder.resolve("order.avsc"), text);

    assertThat(new Schema.Parser().parse(text).getFullName()).isEqualTo("shop.Order");
    assertThat(CLI.run("check", file, ORDER).ok()).contains("no field or type changed");
    assertThat(CLI.run("check", ORDER, Retyped.class.getName()).status()).isOne();
  }

  @Test
  void aGeneratedClassHasItsOwnSchema() {
    assertThat(new Schema.Parser().parse(CLI.run("schema", Payment.class.getName()).ok()))
        .isEqualTo(Payment.getClassSchema());
    assertThat(CLI.run("schema", Api.class.getName()).ok()).contains("message Api {");
  }

  @Test
  void theFormatIsTheOneThatTheApplicationWouldUse() throws IOException {
    String onlyProtobuf =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.matches(".*serde.protobuf.*|.*carryover-protobuf.*"))
            .collect(Collectors.joining(File.pathSeparator));
    Path config = Files.writeString(folder.resolve("app.properties"), "carryover.format=json");

    assertThat(OFFLINE.run("schema", ORDER, "--class-path", onlyProtobuf).ok())
        .contains("message Order {");
    assertThat(CLI.run("schema", ORDER, "--config", config).ok()).contains("\"properties\"");
  }

  @Test
  void aClassWithoutOneSchemaIsRefused() {
    assertThat(CLI.run("schema", Event.class.getName()).failed(1)).contains(Paid.class.getName());
    assertThat(CLI.run("schema", GenericRecord.class.getName()).failed(1)).contains("any schema");
    assertThat(CLI.run("check", ORDER, "shop.Odrer").failed(2)).contains("no such class");
  }
}
