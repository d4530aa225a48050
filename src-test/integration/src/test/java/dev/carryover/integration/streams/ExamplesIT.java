package dev.carryover.integration.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.examples.Example;
import dev.carryover.examples.Example.Report;
import dev.carryover.examples.Sandbox;
import dev.carryover.examples.rollingupgrade.RollingUpgrade;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(BrokerExtension.class)
@Timeout(300)
class ExamplesIT {
  private final Broker broker;

  ExamplesIT(Broker broker) {
    this.broker = broker;
  }

  @ParameterizedTest
  @CsvSource({
    "migrate,       order.coupon SPRING SPRING, order.items[1].colour red red",
    "enrich,        coupon SPRING SPRING,       customer.tier GOLD GOLD",
    "aggregate,     items[0].colour blue blue,  items[1].engraving For Ada For Ada",
    "protobuf,      depot Oslo Oslo,            destination.doorCode 4711 4711",
    "plain-clients, currency EUR EUR,           card.issuer North North",
    "request-reply, request.country NO NO,      days 7 7"
  })
  void newerFieldsArrive(String name, String row, String otherRow) {
    Report report = run(named(name), "carry");

    assertThat(report.faults()).isEmpty();
    assertThat(report.text().replaceAll(" +", " ")).contains(row, otherRow);
  }

  @ParameterizedTest
  @CsvSource({
    "migrate,       order.items[1].colour of \"First invoice\"",
    "enrich,        customer.tier of \"Invoice\"",
    "aggregate,     items[1].engraving of \"Basket\"",
    "request-reply, 'request.country of \"New caller, old server\"'"
  })
  void checkFailsOnADroppingSerde(String name, String fault) {
    assertThat(run(named(name), "drop").faults()).contains(fault);
  }

  @Test
  void rollingUpgradeDeliversEachOrderOnceAndWholeAndLeavesNoProcess() {
    List<ProcessHandle> before = ProcessHandle.current().children().toList();

    Report report = run(new RollingUpgrade(3_000), "carry");

    assertThat(report.faults()).isEmpty();
    assertThat(report.text())
        .contains("checked by NEW, shipped by OLD", "checked by OLD, shipped by NEW")
        .containsPattern("arrived +3,000");
    assertThat(before).containsAll(ProcessHandle.current().children().toList());
  }

  private static Example named(String name) {
    return Example.all().stream().filter(e -> e.name().equals(name)).findFirst().orElseThrow();
  }

  private Report run(Example example, String mode) {
    var config =
        Map.of("bootstrap.servers", broker.bootstrapServers(), "carryover.unknown.fields", mode);
    try (var sandbox = new Sandbox(config)) {
      return example.run(sandbox);
    }
  }
}
