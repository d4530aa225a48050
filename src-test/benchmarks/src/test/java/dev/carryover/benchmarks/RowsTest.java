package dev.carryover.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A time means something only if everyone does the same work. */
class RowsTest {
  static Stream<String> rows() {
    return Stream.concat(Rows.tasks().stream().map(Row::name), new RandomPairs(1).rows());
  }

  @ParameterizedTest
  @MethodSource("rows")
  void passesTheCheckOfItsOutput(String row) {
    assertThat(Rows.task(row, 3).inputs()).isPositive();
  }

  @Test
  void theStandInRegistryRefusesASecondQuestion() {
    var registry = Apicurio.registry("\"int\"");
    assertThat(registry.getSchemaByContentId(1L)).isEqualTo("\"int\"");

    assertThatIllegalStateException()
        .isThrownBy(() -> registry.getSchemaByContentId(1L))
        .withMessageContaining("missed its cache");
  }

  @Test
  void aWrongOutputStopsTheRow() {
    Task task = Task.of(List.of(1, 2), input -> input);

    assertThatIllegalStateException()
        .isThrownBy(() -> task.checked(i -> i, i -> 0))
        .withMessage("Expected 0 but got 1");
  }
}
