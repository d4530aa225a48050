package dev.carryover.testkit;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.testkit.Shop.BOX;
import static dev.carryover.testkit.Shop.ORDER;
import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.testkit.Shop.Address;
import dev.carryover.testkit.Shop.Box;
import dev.carryover.testkit.Shop.Item;
import dev.carryover.testkit.Shop.Order;
import dev.carryover.testkit.Shop.Status;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Functions of Java records. */
class FunctionTest {
  private final Map<String, String> config = Shop.freshRegistry();
  private final Serde<Order> orders = CarryoverSerde.of(Order.class, config);
  private final FutureRecords future = FutureRecords.of(ORDER, config);

  @Test
  void correctCodeSeesSomethingNewAtEveryDepthAndPasses() {
    List<Order> seen = new ArrayList<>();

    future.assertCarriedBy(
        orders,
        order -> {
          seen.add(order);
          return order.withId("b").withItems(List.of(order.items().get(1), order.items().get(0)));
        });

    Order first = seen.get(0);
    assertThat(List.of(first.unknown(), first.address().unknown(), first.items().get(1).unknown()))
        .allSatisfy(unknown -> assertThat(unknown.names()).contains("futureField"));
    assertThat(seen)
        .extracting(Order::status)
        .startsWith(Status.NEW, Status.NEW, Status.NEW, Status.OTHER);
    assertThat(seen.subList(0, 3)).extracting(Order::unknown).doesNotHaveDuplicates();
  }

  @Test
  void droppedUnknownFieldsLoseTheFieldAndTheSymbol() {
    assertThat(problems(() -> future.assertCarriedBy(orders, Order::forgetful)))
        .containsExactly(
            "futureField: the new field was lost",
            "status: a new enum symbol was replaced by the default, OTHER");
  }

  @Test
  void reportGivesOnlyTheRemediesForItsProblems() {
    assertThatThrownBy(() -> future.assertCarriedBy(orders, Order::forgetful))
        .hasMessageContainingAll(
            "order.unknown()", "newBuilder(order)", "@DropUnknown", "ignoring(")
        .hasMessageNotContaining("withKey");
    assertThatThrownBy(() -> future.assertCarriedBy(orders, order -> null))
        .hasMessageContainingAll("filter", "withKey")
        .hasMessageNotContaining("order.unknown()");
  }

  @Test
  void nestedRecordRebuiltWithNoneIsNamed() {
    UnaryOperator<Order> rebuild =
        order -> order.withItems(List.of(order.items().get(0), new Item("INK", none())));

    assertThat(problems(() -> future.assertCarriedBy(orders, rebuild)))
        .containsExactly("items[1].futureField: the new field was lost");
  }

  @Test
  void droppingSerdeLosesEverything() {
    var dropping = CarryoverSerde.dropping(Order.class, config);

    assertThat(problems(() -> future.assertCarriedBy(dropping, order -> order)))
        .extracting(problem -> problem.substring(0, problem.indexOf(':')))
        .containsExactly(
            "futureField",
            "address.futureField",
            "items[0].futureField",
            "items[1].futureField",
            "status");
  }

  @Test
  void enumWithoutADefaultIsNamedAtEachPlace() {
    var boxes = CarryoverSerde.of(Box.class, config);

    assertThat(problems(() -> FutureRecords.of(BOX, config).assertCarriedBy(boxes, box -> box)))
        .satisfiesExactly(
            inner -> assertThat(inner).startsWith("inner: ").contains("Size has no default"),
            outer -> assertThat(outer).startsWith("outer: ").contains("Size has no default"));
  }

  @Test
  void codeMayOverwriteASymbolOrFilterOnIt() {
    future.assertCarriedBy(
        orders, o -> new Order(o.id(), Status.CHECKED, o.address(), o.items(), o.unknown()));
    future.assertCarriedBy(orders, order -> order.status() == Status.NEW ? order : null);
  }

  @Test
  void codeThatThrowsOnTheDefaultIsReported() {
    UnaryOperator<Order> strict =
        order -> {
          if (order.status() == Status.OTHER) {
            throw new IllegalStateException("no such status");
          }
          return order;
        };

    assertThat(problems(() -> future.assertCarriedBy(orders, strict)))
        .containsExactly(
            "status: a new enum symbol failed: java.lang.IllegalStateException: no such status");
  }

  @Test
  void noOutputIsNoPass() {
    assertThat(problems(() -> future.assertCarriedBy(orders, order -> null)))
        .singleElement()
        .asString()
        .contains("gave no output");
  }

  @Test
  void outputThatHasNoSchemaIsNoPass() {
    assertThat(problems(() -> future.assertCarriedBy(orders, Order::id, Serdes.String())))
        .isNotEmpty()
        .allMatch(problem -> problem.contains("plain text"));
  }

  record Invoice(Order order, int total, UnknownFields unknown) {}

  @Test
  void additionsAreFoundInAnotherShapeAndInTheHeaderForm() {
    Map<String, String> headerForm = new HashMap<>(config);
    headerForm.put(
        "value.schema.id.serializer",
        "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
    var invoices = CarryoverSerde.of(Invoice.class, headerForm);

    future.assertCarriedBy(orders, order -> new Invoice(order, 1, none()), invoices);
    assertThat(
            problems(
                () ->
                    future.assertCarriedBy(
                        orders, order -> new Invoice(order.forgetful(), 1, none()), invoices)))
        .hasSize(2);
  }

  record Tree(
      String futureField,
      BigDecimal weight,
      Instant planted,
      Map<String, List<Status>> marks,
      Map<String, Address> owners,
      @Nullable Tree parent,
      UnknownFields unknown) {}

  @Test
  void reachesIntoMapsAndRecursiveTypes() {
    var marks = Map.of("k", List.of(Status.OTHER, Status.NEW));
    var owners = Map.of("k", ORDER.address());
    Tree root = new Tree("", BigDecimal.TEN, Instant.EPOCH, marks, owners, null, none());
    Tree leaf = new Tree("", BigDecimal.ONE, Instant.EPOCH, marks, owners, root, none());
    var trees = FutureRecords.of(leaf, config);
    var dropping = CarryoverSerde.dropping(Tree.class, config);

    trees.assertCarriedBy(CarryoverSerde.of(Tree.class, config), tree -> tree);
    assertThat(problems(() -> trees.assertCarriedBy(dropping, tree -> tree)))
        .extracting(problem -> problem.substring(0, problem.indexOf(':')))
        .containsExactlyInAnyOrder(
            "futureField_",
            "owners[0].futureField",
            "marks[0][0]",
            "marks[0][1]",
            "parent.futureField_",
            "parent.owners[0].futureField",
            "parent.marks[0][0]",
            "parent.marks[0][1]");
  }

  @Test
  void whatTheSampleLeavesEmptyIsNoPass() {
    var sparse = FutureRecords.of(new Order("a", Status.NEW, null, List.of(), none()), config);

    assertThat(problems(() -> sparse.assertCarriedBy(orders, order -> order)))
        .containsExactly(
            "address: not tested, since the sample has nothing there",
            "items: not tested, since the sample has nothing there");
    sparse.ignoring("address", "items").assertCarriedBy(orders, order -> order);
  }

  @Test
  void ignoringCoversOnlyItsPaths() {
    UnaryOperator<Order> empty = order -> order.withItems(List.of());

    future.ignoring("items").assertCarriedBy(orders, empty);
    assertThat(problems(() -> future.ignoring("items[0]").assertCarriedBy(orders, empty)))
        .containsExactly("items[1].futureField: the new field was lost");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> future.ignoring("item"))
        .withMessageContainingAll("\"item\"", "items[0].futureField");
  }

  @Test
  void refusesARealRegistryAndASampleThatCannotGrow() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FutureRecords.of(ORDER, Map.of("schema.registry.url", "kafka:")))
        .withMessageContaining("mock://");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FutureRecords.of("text", config))
        .withMessageContaining("no record");
  }
}
