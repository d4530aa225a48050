package dev.carryover.examples.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.carryover.examples.Example.Report;
import dev.carryover.examples.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatabaseTest {
  @Test
  void losesNothingOnH2() {
    try (Sandbox sandbox = new Sandbox(Map.of())) {
      check(new Database().run(sandbox));
    }
  }

  @Test
  void losesNothingOnPostgresql() {
    String url = System.getProperty("postgres.url", "");
    assumeFalse(url.isEmpty(), "needs a PostgreSQL: give -Dpostgres.url=jdbc:postgresql://…");

    for (String format : List.of("avro", "json")) {
      try (Sandbox sandbox = new Sandbox(Map.of("carryover.format", format))) {
        check(new Database().run(url, sandbox));
      }
    }
  }

  @Test
  void failsWhenTheOldReleaseDropsFields() {
    try (Sandbox sandbox = new Sandbox(Map.of("carryover.unknown.fields", "drop"))) {
      assertThat(new Database().run(sandbox).faults()).containsExactly("row 1", "row 2");
    }
  }

  private static void check(Report report) {
    assertThat(report.faults()).isEmpty();
    assertThat(report.text().replaceAll(" +", " "))
        .endsWith(
            "1 SHIPPED Bergen null SPRING SHIPPED Bergen null null\n2 SHIPPED Bergen 4711 SPRING SHIPPED Bergen null null\n");
  }
}
