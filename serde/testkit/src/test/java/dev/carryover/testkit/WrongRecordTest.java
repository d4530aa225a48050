package dev.carryover.testkit;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.testkit.Shop.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.DropUnknown;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.testkit.Shop.Address;
import dev.carryover.testkit.Shop.Status;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** Code that puts fields on the wrong record fails, and correct code that looks like it passes. */
@ParameterizedClass(name = "{0}")
@FieldSource("dev.carryover.testkit.Shop#FORMATS")
class WrongRecordTest {
  record Line(@Tag(1) String sku, @Tag(2) int quantity, UnknownFields unknown) {
    Line plus(int more) {
      return new Line(sku, quantity + more, unknown);
    }

    Line withFieldsOf(Line other) {
      return new Line(sku, quantity, other.unknown);
    }
  }

  record Cart(
      @Tag(1) String id,
      @Tag(2) String note,
      @Tag(3) long total,
      @Tag(4) List<Line> lines,
      UnknownFields unknown) {
    Cart withLines(Stream<Line> next) {
      return new Cart(id, note, total, next.toList(), unknown);
    }

    Cart withFieldsOf(Cart other) {
      return new Cart(id, note, total, lines, other.unknown);
    }

    Cart plus(Line line) {
      return withLines(Stream.concat(lines.stream(), Stream.of(line)));
    }

    Cart each(UnaryOperator<Line> change) {
      return withLines(lines.stream().map(change));
    }

    /** The mistake: each line gets the fields of the one that was at its position. */
    Cart withLinesByPosition(Stream<Line> next) {
      List<Line> all = next.toList();
      return withLines(
          IntStream.range(0, all.size()).mapToObj(i -> all.get(i).withFieldsOf(lines.get(i))));
    }

    Stream<Line> reversed() {
      return Stream.of(lines.get(2), lines.get(1), lines.get(0));
    }

    Stream<Line> linesAnd(Cart other) {
      return Stream.concat(lines.stream(), other.lines.stream());
    }
  }

  private static final Cart CART =
      new Cart("c1", "ring twice", 60, List.of(mugs(1), mugs(2), mugs(3)), none());

  private static final List<String> SWAPPED =
      List.of(
          "lines[0].futureField: the new field came out on lines[2]",
          "lines[2].futureField: the new field came out on lines[0]");

  private static final String STALE =
      "futureField: the new field came out on the top-level record of another message";

  private final Map<String, String> config;
  private final Serde<Cart> carts;
  private FutureRecords future;

  WrongRecordTest(String format) {
    config = new HashMap<>(Shop.freshRegistry(format));
    carts = CarryoverSerde.of(Cart.class, config);
    future = FutureRecords.of(CART, config);
  }

  @Test
  void elementsThatSwapTheirFieldsFail() {
    assertThat(problemsOf(cart -> cart.withLinesByPosition(cart.reversed()))).isEqualTo(SWAPPED);
  }

  @Test
  void swapIsSeenThroughChangedTextsAndNumbers() {
    UnaryOperator<Line> change =
        l -> new Line("#" + l.sku().toUpperCase(Locale.ROOT), l.quantity() * 2, l.unknown());

    assertThat(problemsOf(cart -> cart.withLinesByPosition(cart.reversed()).each(change)))
        .isEqualTo(SWAPPED);
    future.assertCarriedBy(carts, cart -> cart.withLines(cart.reversed()).each(change));
  }

  @Test
  void swapIsSeenWhereTheCodeInsistsOnSomeOfTheSamplesValues() {
    UnaryOperator<Cart> picky =
        cart -> {
          assertThat(cart.lines()).allMatch(line -> line.sku().equals("mug"));
          return cart.id().equals("c1") ? cart : null;
        };

    assertThat(problemsOf(c -> picky.apply(c.withLinesByPosition(c.reversed()))))
        .isEqualTo(SWAPPED);
    future.assertCarriedBy(carts, cart -> picky.apply(cart.withLines(cart.reversed())));
  }

  @Test
  void linesThatTurnIntoTheirNeighboursPassOnlyWithTheirOwnFields() {
    Function<Cart, Stream<Line>> takeOne =
        cart -> cart.lines().stream().map(l -> l.plus(-1)).filter(l -> l.quantity() > 0);

    future.assertCarriedBy(carts, cart -> cart.withLines(takeOne.apply(cart)));
    assertThat(problemsOf(cart -> cart.withLinesByPosition(takeOne.apply(cart))))
        .containsExactly(
            "lines[0].futureField: the new field came out on lines[1]",
            "lines[1].futureField: the new field came out on lines[2]");
  }

  @Test
  void codeMaySortSplitAddMergeAndShareValues() {
    Stream.<UnaryOperator<Cart>>of(
            c -> c.withLines(c.lines().stream().sorted(Comparator.comparing(l -> -l.quantity()))),
            c -> c.withLines(c.lines().stream().flatMap(l -> Stream.of(l, l.plus(1)))),
            c -> c.withLines(Stream.concat(Stream.of(mugs(1)), c.lines().stream())),
            c -> c.withLines(c.lines().stream().reduce((a, b) -> a.plus(b.quantity())).stream()),
            c -> c.each(l -> new Line(l.sku(), c.lines().get(0).quantity(), l.unknown())),
            c -> c.each(l -> new Line(c.lines().get(0).sku(), l.quantity(), l.unknown())),
            c -> c.each(l -> new Line(c.id(), 0, l.unknown())))
        .forEach(correct -> future.assertCarriedBy(carts, correct));
  }

  @Test
  void elementThatIsFilteredOutPassesUnlessANewOneTakesItsPlace() {
    future.assertCarriedBy(carts, c -> c.withLines(c.lines().stream().skip(1)));

    UnaryOperator<Cart> replace =
        c -> c.withLines(Stream.concat(c.lines().stream().skip(1), Stream.of(mugs(9))));
    assertThat(problemsOf(replace)).containsExactly("lines[0].futureField: the new field was lost");
    future.ignoring("lines[0]").assertCarriedBy(carts, replace);
  }

  @Test
  void parentAndChildThatSwapTheirFieldsFail() {
    UnaryOperator<Cart> swap =
        c -> {
          Line line = c.lines().get(0);
          var lines = List.of(new Line(line.sku(), line.quantity(), c.unknown()));
          return new Cart(c.id(), c.note(), c.total(), lines, line.unknown());
        };

    assertThat(problemsOf(swap))
        .containsExactly(
            "lines[0].futureField: the new field came out on the top-level record",
            "futureField: the new field came out on lines[0]");
  }

  @Test
  void newElementFailsWithTheFieldsOfAnOldOneOrOfItsParent() {
    assertThat(problemsOf(c -> c.plus(new Line("gift", 1, c.lines().get(0).unknown()))))
        .containsExactly(
            "lines[0].futureField: the new field came out on a new record in lines too");
    assertThat(
            problemsOf(c -> c.plus(new Line("gift for " + c.id(), 1, c.lines().get(0).unknown()))))
        .containsExactly(
            "lines[0].futureField: the new field came out on a new record in lines too");
    assertThat(problemsOf(c -> c.plus(new Line("gift", 1, c.unknown()))))
        .containsExactly("futureField: the new field came out on a new record in lines too");
    assertThat(
            problemsOfReduce(
                (a, b) -> b.withLines(a.linesAnd(b)).plus(new Line("gift", 1, b.unknown()))))
        .containsExactly("futureField: the new field came out on a new record in lines too");
  }

  record Receipt(@Tag(10) String shop, @Tag(11) Cart cart, UnknownFields unknown) {}

  @Test
  void fieldsMayAlsoGoToARecordThatIsMadeFromTheirOwner() {
    Stream.<UnaryOperator<Line>>of(
            l -> new Line("gift", 1, none()),
            l -> new Line("FREE " + l.sku().toUpperCase(Locale.ROOT), 0, l.unknown()),
            l -> new Line("fee", 3 * l.quantity(), l.unknown()))
        .forEach(made -> future.assertCarriedBy(carts, c -> c.plus(made.apply(c.lines().get(0)))));
    future.assertCarriedBy(
        carts, c -> new Receipt("here", c, c.unknown()), CarryoverSerde.of(Receipt.class, config));
  }

  @Test
  void ignoringAcceptsASwap() {
    future.ignoring("lines").assertCarriedBy(carts, c -> c.withLinesByPosition(c.reversed()));
  }

  @Test
  void reduceMayKeepEitherRecordAndMergeTheOtherIntoIt() {
    Stream.<BinaryOperator<Cart>>of(
            (a, b) -> a,
            (a, b) -> b,
            (a, b) -> a.total() >= b.total() ? a : b,
            (a, b) -> a.withLines(a.linesAnd(b)),
            (a, b) -> b.withLines(a.linesAnd(b)),
            (a, b) -> b.withLines(a.linesAnd(b).skip(a.lines().size() - 1)),
            (a, b) -> b.withLines(summedBySku(a.linesAnd(b))),
            (a, b) -> new Cart(a.id(), b.note(), b.total(), b.lines(), a.unknown()),
            (a, b) -> new Cart(b.id(), b.note(), b.total(), a.lines(), a.unknown()),
            (a, b) -> new Cart(b.id(), a.note() + b.note(), b.total(), b.lines(), a.unknown()),
            (a, b) -> new Cart(b.id(), b.note(), a.total() + b.total(), b.lines(), a.unknown()))
        .forEach(correct -> through(in -> in.groupByKey().reduce(correct::apply)));
  }

  @Test
  void reduceThatKeepsTheFirstMessagesFieldsOnLaterRecordsFails() {
    assertThat(problemsOfReduce((a, b) -> b.withFieldsOf(a))).containsExactly(STALE);
    assertThat(problemsOfReduce((a, b) -> new Cart(b.id(), "seen", 0, b.lines(), a.unknown())))
        .containsExactly(STALE);
    assertThat(problemsOfReduce((a, b) -> a.withLinesByPosition(b.lines().stream())))
        .hasSize(3)
        .contains("lines[1].futureField: the new field came out on lines[1] of another message");
  }

  @Test
  void reduceIsStillReachedWhenItGroupsByAKnownField() {
    Function<BinaryOperator<Cart>, Runnable> byId =
        reducer -> () -> through(in -> in.groupBy((key, c) -> c.id()).reduce(reducer::apply));

    assertThat(problems(byId.apply((a, b) -> b.withFieldsOf(a)))).containsExactly(STALE);
    byId.apply((a, b) -> new Cart(a.id(), a.note(), b.total(), b.lines(), a.unknown())).run();
  }

  @Test
  void mergedListInWhichEqualLinesShareTheFirstOnesFieldsFails() {
    BinaryOperator<Cart> byEquality =
        (a, b) -> {
          Map<String, Line> first = new HashMap<>();
          return b.withLines(a.linesAnd(b))
              .each(l -> l.withFieldsOf(first.computeIfAbsent(l.sku() + l.quantity(), k -> l)));
        };

    assertThat(problemsOfReduce(byEquality))
        .hasSize(3)
        .contains("lines[0].futureField: the new field was lost");
  }

  @Test
  void reduceThatJoinsTwoOneLineListsPassesOnlyIfEachLineKeepsItsOwn() {
    future = FutureRecords.of(CART.withLines(Stream.of(mugs(1))), config);

    through(in -> in.groupByKey().reduce((a, b) -> b.withLines(a.linesAnd(b))));
    assertThat(
            problemsOfReduce(
                (a, b) -> b.withLines(a.linesAnd(b)).each(l -> l.withFieldsOf(a.lines().get(0)))))
        .containsExactly(
            "lines[0].futureField: the new field was lost",
            "lines[0].futureField: the new field came out on lines[0] of another message");
    assertThat(
            problemsOfReduce(
                (a, b) ->
                    b.withLines(
                        Stream.concat(
                            a.lines().stream(), b.lines().stream().map(l -> mugs(l.quantity()))))))
        .containsExactly("lines[0].futureField: the new field was lost");
  }

  @Test
  void reduceThatLosesFieldsOnlyWhenItMergesFails() {
    assertThat(problemsOfReduce((a, b) -> b.withFieldsOf(CART)))
        .containsExactly("futureField: the new field was lost");
  }

  record History(@Tag(1) List<Cart> carts, UnknownFields unknown) {}

  @Test
  void aggregatePassesOnlyIfEachCollectedRecordKeepsItsOwn() {
    Function<BinaryOperator<Cart>, Runnable> collecting =
        kept ->
            () ->
                through(
                    in ->
                        in.groupByKey()
                            .aggregate(
                                () -> new History(List.of(), none()),
                                (key, cart, all) -> added(all, cart, kept),
                                Materialized.with(
                                    Serdes.String(), CarryoverSerde.of(History.class, config))));

    collecting.apply((first, cart) -> cart).run();
    assertThat(problems(collecting.apply((first, cart) -> cart.withFieldsOf(first))))
        .containsExactly("futureField: the new field was lost", STALE);
  }

  private static History added(History all, Cart cart, BinaryOperator<Cart> kept) {
    Cart next = all.carts().isEmpty() ? cart : kept.apply(all.carts().get(0), cart);
    return new History(Stream.concat(all.carts().stream(), Stream.of(next)).toList(), none());
  }

  @DropUnknown
  record Label(@Tag(1) Status status, @Tag(2) Address to) {}

  record Stamp(@Tag(1) int cents) {}

  record Letter(@Tag(1) Label label, @Tag(2) Stamp stamp, UnknownFields unknown) {}

  @Test
  void typesThatDropOnPurposePassAndTheRecordsWithinThemAreStillChecked() {
    config.put("carryover.drop.unknown.in", "Stamp");
    var label = new Label(Status.NEW, Shop.ORDER.address());
    var records = FutureRecords.of(new Letter(label, new Stamp(5), none()), config);
    var letters = CarryoverSerde.of(Letter.class, config);

    records.assertCarriedBy(letters, letter -> letter);
    assertThat(
            problems(
                () -> records.assertCarriedBy(letters, l -> new Letter(label, l.stamp(), none()))))
        .containsExactly(
            "futureField: the new field was lost", "label.to.futureField: the new field was lost");
  }

  private static Stream<Line> summedBySku(Stream<Line> lines) {
    Map<String, Line> sums = new TreeMap<>();
    lines.forEach(line -> sums.merge(line.sku(), line, (a, b) -> a.plus(b.quantity())));
    return sums.values().stream();
  }

  private static Line mugs(int quantity) {
    return new Line("mug", quantity, none());
  }

  private List<String> problemsOf(UnaryOperator<Cart> function) {
    return problems(() -> future.assertCarriedBy(carts, function));
  }

  private List<String> problemsOfReduce(BinaryOperator<Cart> reducer) {
    return problems(() -> through(in -> in.groupByKey().reduce(reducer::apply)));
  }

  private void through(Function<KStream<String, Cart>, KTable<String, ?>> topology) {
    var builder = new StreamsBuilder();
    topology
        .apply(builder.stream("in"))
        .toStream()
        .<Object>mapValues(value -> value)
        .to("out", Produced.with(Serdes.String(), CarryoverSerde.of(Object.class, config)));
    try (var driver = Shop.driver(builder, Cart.class, config)) {
      future.withKey("k", new StringSerializer()).assertCarriedThrough(driver, "in", "out");
    }
  }
}
