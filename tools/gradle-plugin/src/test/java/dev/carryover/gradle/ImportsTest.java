package dev.carryover.gradle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportsTest {
  @TempDir Path folder;

  @Test
  void importsAreFollowedOutOfTheSchemasFolder() throws IOException {
    File order = write("api/orders/order.proto", "import \"common/money.proto\";");
    File money = write("api/common/money.proto", "import 'unit.proto';");
    File unit = write("lib/unit.proto", "import \"google/protobuf/any.proto\";");
    File sale = write("api/sales/sale.json", "{\"$ref\": \"../item.json#/$defs/a\"}");
    File item = write("api/item.json", "{\"$ref\":\"sales/sale.json\"}");

    assertThat(Imports.of(order, List.of(unit.getParentFile()))).containsOnly(order, money, unit);
    assertThat(Imports.of(sale, List.of())).containsOnly(sale, item);
  }

  private File write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text).toFile();
  }
}
