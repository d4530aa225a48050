package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command around the generator, which has its own tests. */
class GenerateTest {
  @TempDir Path folder;

  @Test
  void writesJavaFromAFileAndKotlinFromARegistry() throws IOException {
    Path schema =
        Files.writeString(
            folder.resolve("sale-line.schema.json"),
            "{\"properties\": {\"sku\": {\"type\": \"string\"}, \"qty\": {}, \"note\": {}}}");
    Cli cli = Cli.OFFLINE.with("--registry", "mock://" + UUID.randomUUID());
    cli.run("registry", "register", "sales-value", schema).ok();

    String printed =
        Cli.OFFLINE
            .run("generate", schema, "--package", "com.shop", "--out", folder, "--only", "sku,qty")
            .ok();
    cli.run("generate", "sales-value:1", "--package", "k", "--out", folder, "--kotlin").ok();

    assertThat(printed).isEqualTo(folder.resolve("com/shop") + ": 1 type\n");
    assertThat(folder.resolve("com/shop/SaleLine.java"))
        .content()
        .contains("String sku", "Object qty")
        .doesNotContain("note");
    assertThat(folder.resolve("k/Sales.kt"))
        .content()
        .contains("data class Sales(", "val sku: String? = null");
  }

  @Test
  void schemasShareAPackageOnlyWhileTheyAgreeOnItsTypes() throws IOException {
    Path address = folder.resolve("a/Address.java");
    generate("Order", "int zip;").ok();
    generate("Order", "string zip;").ok();
    String first = Files.readString(address);

    assertThat(generate("Invoice", "string city;").failed(1))
        .contains("Address.java was generated for Order", "another package");
    assertThat(address).hasContent(first);
    assertThat(folder.resolve("a/Invoice.java")).doesNotExist();

    Files.writeString(address, first.replace("\n", "\r\n"));
    generate("Invoice", "string zip;").ok();
    assertThat(generate("Order", "long zip;").failed(1)).contains("generated for Invoice");
  }

  private Cli.Result generate(String type, String addressFields) throws IOException {
    String text = "schema %1$s; record Address { %2$s } record %1$s { Address to; }";
    Path schema = Files.writeString(folder.resolve("a.avdl"), text.formatted(type, addressFields));
    return Cli.OFFLINE.run("generate", schema, "--package", "a", "--out", folder);
  }

  @Test
  void saysWhatItLeftOutAndWhatItRefuses() throws IOException {
    Path schema =
        Files.writeString(folder.resolve("a.thrift"), "struct A { 1: i32 kept, -1: i32 old }");
    Cli cli = Cli.OFFLINE.with("--out", folder);

    assertThat(cli.run("generate", schema, "--package", "a").err())
        .startsWith("Note: A.old is left out");
    assertThat(cli.run("generate", schema, "--package", "../a").failed(2))
        .contains("not the name of a package");
    assertThat(cli.run("generate", schema, "--package", "a", "--only", "lost").failed(1))
        .contains("no field \"lost\"");
  }
}
