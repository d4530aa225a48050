package dev.carryover.testkit;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.testkit.Shop.BOX;
import static dev.carryover.testkit.Shop.ORDER;
import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.TypeOf;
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
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** Functions of Java records. */
@ParameterizedClass(name = "{0}")
@FieldSource("dev.carryover.testkit.Shop#FORMATS")
class FunctionTest {
  private final String format;
  private final Map<String, String> config;
  private final Serde<Order> orders;
  private final FutureRecords future;

  FunctionTest(String format) {
    this.format = format;
    config = Shop.freshRegistry(format);
    orders = CarryoverSerde.of(Order.class, config);
    future = FutureRecords.of(ORDER, config);
  }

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
            inner -> assertThat(inner).startsWith("inner: ").contains("Size", "@Default"),
            outer -> assertThat(outer).startsWith("outer: ").contains("Size", "@Default"));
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

  record Invoice(@Tag(1) Order order, @Tag(2) int total, UnknownFields unknown) {}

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
      @Tag(1) String futureField,
      @Tag(2) BigDecimal weight,
      @Tag(3) Instant planted,
      @Tag(4) Map<String, List<Status>> marks,
      @Tag(5) Map<String, Address> owners,
      @Tag(6) @Nullable Tree parent,
      UnknownFields unknown) {}

  @Test
  void reachesIntoMapsAndRecursiveTypes() {
    assumeFalse(format.equals("protobuf"), "its maps hold no lists");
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
            "futureField2",
            "owners[0].futureField2",
            "marks[0][0]",
            "marks[0][1]",
            "parent.futureField2",
            "parent.owners[0].futureField2",
            "parent.marks[0][0]",
            "parent.marks[0][1]");
  }

  record Envelope<T>(
      @Tag(1) Map<String, T> payloads, @Tag(2) Status status, UnknownFields unknown) {}

  @Test
  void sampleMayBeOfAGenericType() {
    var type = new TypeOf<Envelope<Item>>() {};
    var sample =
        new Envelope<>(
            Map.of("z", ORDER.items().get(0), "a", ORDER.items().get(1)), Status.NEW, none());
    var envelopes = CarryoverSerde.of(type, config);
    var records = FutureRecords.of(sample, type, config);
    UnaryOperator<Envelope<Item>> rebuild =
        e ->
            new Envelope<>(
                Map.of("z", new Item("pen", none()), "a", e.payloads().get("a")),
                e.status(),
                none());

    records.assertCarriedBy(envelopes, e -> new Envelope<>(e.payloads(), e.status(), e.unknown()));
    assertThat(problems(() -> records.assertCarriedBy(envelopes, rebuild)))
        .containsExactly(
            "futureField: the new field was lost",
            "payloads[1].futureField: the new field was lost",
            "status: a new enum symbol was replaced by the default, OTHER");
  }

  sealed interface Payment {}

  @Tag(5)
  record Card(@Tag(1) String last4, UnknownFields unknown) implements Payment {}

  @Tag(6)
  record Cash(@Tag(1) int cents, @Tag(2) Status status, UnknownFields unknown) implements Payment {}

  record Sale(@Tag(1) Payment payment, @Tag(2) Instant at, UnknownFields unknown) {}

  @Test
  void unionIsTestedInTheSamplesBranchAndHasOnePath() {
    assumeFalse(format.equals("json") || format.equals("msgpack"), "it has no sealed members");
    var sales = CarryoverSerde.of(Sale.class, config);
    var records =
        FutureRecords.of(new Sale(new Cash(5, Status.NEW, none()), Instant.EPOCH, none()), config);
    UnaryOperator<Sale> rebuild =
        sale ->
            new Sale(
                new Cash(5, ((Cash) sale.payment()).status(), none()), sale.at(), sale.unknown());

    records.assertCarriedBy(sales, sale -> new Sale(sale.payment(), Instant.EPOCH, sale.unknown()));
    records.ignoring("payment").assertCarriedBy(sales, rebuild);
    assertThat(problems(() -> records.assertCarriedBy(sales, rebuild)))
        .containsExactly(
            "payment.futureField: the new field was lost",
            "payment.status: a new enum symbol was replaced by the default, OTHER");
  }

  @Default("UNSURE")
  enum Mood {
    GLAD,
    UNSURE
  }

  record Review(@Tag(1) Mood mood, @Tag(2) Status status, UnknownFields unknown) {}

  @Test
  void eachEnumHasItsOwnDefault() {
    var reviews = CarryoverSerde.of(Review.class, config);
    var records = FutureRecords.of(new Review(Mood.GLAD, Status.NEW, none()), config);

    records.assertCarriedBy(reviews, r -> new Review(r.mood(), r.status(), r.unknown()));
    assertThat(
            problems(
                () ->
                    records.assertCarriedBy(
                        reviews, r -> new Review(r.mood(), r.status(), none()))))
        .containsExactly(
            "futureField: the new field was lost",
            "mood: a new enum symbol was replaced by the default, UNSURE",
            "status: a new enum symbol was replaced by the default, OTHER");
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
        .isThrownBy(() -> FutureRecords.of("text", Shop.freshRegistry("avro")))
        .withMessageContaining("no record");
  }
}
