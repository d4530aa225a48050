package dev.carryover.examples.rollingupgrade;

import static dev.carryover.examples.rollingupgrade.Orders.expected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.examples.rollingupgrade.Orders.Shipped;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The demo's verdict means something only if each way to go wrong changes it. */
class OrdersTest {
  private final Shipped first = expected(0, "OLD", "NEW");
  private final Shipped second = expected(1, "NEW", "OLD");

  @Test
  void wholeOrdersPassInAnyOrder() {
    assertThat(faults(second, first)).isEmpty();
  }

  @Test
  void duplicateDoesNotMakeUpForAMissingOrder() {
    assertThat(faults(first, first)).containsExactly("1 orders duplicated", "1 orders missing");
  }

  @Test
  void lossOfAProducersFieldOrOfTheNewReleasesIsAFault() {
    var noCoupon = new Shipped(1, null, null, "NEW", "OLD", second.risk());
    var noRisk = new Shipped(1, second.coupon(), null, "NEW", "OLD", null);

    assertThat(faults(first, noCoupon)).containsExactly("1 orders with a field lost or changed");
    assertThat(faults(first, noRisk)).containsExactly("1 orders with a field lost or changed");
  }

  private static List<String> faults(Shipped... arrived) {
    return Orders.report(2, List.of(arrived)).faults();
  }
}
