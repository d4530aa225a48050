package dev.carryover.testkit;

import static dev.carryover.testkit.Shop.BOX;
import static dev.carryover.testkit.Shop.ORDER;
import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.testkit.Shop.Box;
import dev.carryover.testkit.Shop.Order;
import dev.carryover.testkit.Shop.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

@ParameterizedClass(name = "{0}")
@FieldSource("dev.carryover.testkit.Shop#FORMATS")
class TopologyTest {
  private final StreamsBuilder builder = new StreamsBuilder();
  private final Map<String, Object> config;
  private final FutureRecords orders;

  TopologyTest(String format) {
    config = new HashMap<>(Shop.freshRegistry(format));
    orders = FutureRecords.of(ORDER, config);
  }

  @Test
  void aggregationPassesOnceTheRecordsHaveAKey() {
    builder.<String, Order>stream("in")
        .groupByKey()
        .reduce((older, newer) -> newer.withId(older.id() + newer.id()))
        .toStream()
        .to("out");

    try (var driver = driver(Order.class)) {
      assertThat(problems(() -> orders.assertCarriedThrough(driver, "in", "out")))
          .singleElement()
          .asString()
          .contains("gave no output");
      orders.withKey("k", new StringSerializer()).assertCarriedThrough(driver, "in", "out");
    }
  }

  record Step(@Tag(1) Status status, UnknownFields unknown) {}

  record Log(@Tag(1) Status status, @Tag(2) List<Step> steps, UnknownFields unknown) {}

  @Test
  void defaultsThatAReduceCollectsAreNotTakenForLostSymbols() {
    builder.<String, Log>stream("in")
        .groupByKey()
        .reduce(
            (older, newer) -> {
              var steps = Stream.concat(older.steps().stream(), newer.steps().stream()).toList();
              return new Log(Status.CHECKED, steps, newer.unknown());
            })
        .toStream()
        .to("out");
    var step = new Step(Status.OTHER, UnknownFields.none());
    var logs = FutureRecords.of(new Log(Status.NEW, List.of(step), UnknownFields.none()), config);

    try (var driver = driver(Log.class)) {
      logs.withKey("k", new StringSerializer()).assertCarriedThrough(driver, "in", "out");
    }
  }

  @Test
  void droppingSerdeInTheMiddleIsCaught() {
    builder.<String, Order>stream("in")
        .repartition(
            Repartitioned.with(Serdes.String(), CarryoverSerde.dropping(Order.class, config)))
        .to("out");

    try (var driver = driver(Order.class)) {
      var keyed = orders.withKey("k", new StringSerializer());
      assertThat(problems(() -> keyed.assertCarriedThrough(driver, "in", "out")))
          .hasSize(5)
          .contains("address.futureField: the new field was lost");
    }
  }

  @Test
  void enumWithoutADefaultIsExplained() {
    builder.stream("in").to("out");

    try (var driver = driver(Box.class)) {
      assertThat(problems(() -> boxes().assertCarriedThrough(driver, "in", "out")))
          .satisfiesExactly(
              inner -> assertThat(inner).contains("Box.inner", "Size", "@Default"),
              outer -> assertThat(outer).contains("Box.outer", "Size", "@Default"));
    }
  }

  @Test
  void recordThatAHandlerSkipsIsCaught() {
    config.put("deserialization.exception.handler", LogAndContinueExceptionHandler.class);
    builder.stream("in").to("out");

    try (var driver = driver(Box.class)) {
      assertThat(problems(() -> boxes().assertCarriedThrough(driver, "in", "out")))
          .hasSize(2)
          .allMatch(problem -> problem.contains("gave no output, and the enum has no default"));
    }
  }

  private FutureRecords boxes() {
    return FutureRecords.of(BOX, config);
  }

  private TopologyTestDriver driver(Class<?> type) {
    return Shop.driver(builder, type, config);
  }
}
