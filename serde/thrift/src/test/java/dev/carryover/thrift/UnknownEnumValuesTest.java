package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import generated.Item;
import generated.Order;
import generated.Shelf;
import generated.State;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Containers with the values 7 and 8, which the readers' enums lack. */
class UnknownEnumValuesTest {
  @Default("OTHER")
  enum Step {
    @Tag(0)
    OTHER,
    @Tag(1)
    NEW,
    @Tag(2)
    PAID
  }

  record Log(
      @Tag(1) @Nullable List<Step> steps,
      @Tag(2) @Nullable Set<Step> seen,
      @Tag(3) @Nullable Map<String, Step> byName,
      @Tag(4) @Nullable List<List<Step>> days,
      @Tag(5) @Nullable Map<String, List<State>> byShop,
      @Tag(6) @Nullable Set<State> states,
      @Tag(7) @Nullable Map<String, State> latest,
      UnknownFields unknown) {}

  private static final String STATE = " enum State { NEW = 1, PAID = 2, LOST = 7, FOUND = 8 }";
  private static final String LOG =
      """
      struct Log {
        1: list<State> steps, 2: set<State> seen, 3: map<string, State> byName
        4: list<list<State>> days, 5: map<string, list<State>> byShop, 6: set<State> states
        7: map<string, State> latest
      }
      """
          + STATE;

  private final Topics topics = new Topics();

  private Log read(Fields struct) {
    return topics.read(Log.class, topics.record(LOG, struct, true));
  }

  private static List<Integer> numbers(String digits) {
    return digits.chars().map(digit -> digit - '0').boxed().toList();
  }

  private void assertGoesOut(Object value, int id, String expected) {
    if (expected.equals("unclear")) {
      topics.assertRefused(value, "unclear");
    } else {
      assertThat(topics.arrives(value).byId()).containsEntry(id, numbers(expected));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "172, 1021, 1721",
    "172, 02, 72",
    "172, 12, 12",
    "172, 201, 271",
    "1782, 002, 782",
    "1782, 102, unclear"
  })
  void defaultInAListStandsForTheValueThatWasRead(String written, String changed, String expected) {
    Log log = read(struct(1, numbers(written)));
    log.steps().clear();
    numbers(changed).forEach(number -> log.steps().add(Step.values()[number]));

    assertGoesOut(log, 1, expected);
  }

  @ParameterizedTest
  @CsvSource({
    "172, 121, 1721",
    "172, 2, 72",
    "172, 1, 17",
    "172, '', unclear",
    "7, '', 7",
    "172, 212, 2172",
    "172, 22, 272",
    "17281, 21, 7281",
    "1172, 122, 1272",
    "71, 11, 711",
    "17, 12, 172",
    "172, 21, unclear"
  })
  void valueLeftOutOfAGeneratedListKeepsItsNeighbours(
      String written, String changed, String expected) {
    String idl = "struct Order { 31: list<State> history }" + STATE;
    Order order = topics.read(Order.class, topics.record(idl, struct(31, numbers(written)), false));
    order.setHistory(numbers(changed).stream().map(State::findByValue).toList());

    assertGoesOut(order, 31, expected);
    assertThat(topics.arrives(order.setHistory(null))).isEqualTo(struct());
  }

  @Test
  void setKeepsAllThatItsDefaultStandsForAndAllThatWasLeftOut() {
    Log log = read(struct(2, Set.of(1, 7, 8), 6, Set.of(1, 7, 8)));
    log.seen().remove(Step.NEW);
    log.states().remove(State.NEW);
    log.states().add(State.PAID);

    assertThat(topics.arrives(log)).isEqualTo(struct(2, Set.of(7, 8), 6, Set.of(2, 7, 8)));
    log.seen().remove(Step.OTHER);
    assertThat(topics.arrives(log).byId()).containsEntry(2, Set.of());
  }

  @Test
  void valueInAMapStaysWithItsKeyUntilThatIsSet() {
    Map<String, Integer> written = Map.of("a", 7, "b", 8, "c", 1);
    Log log = read(struct(3, written, 7, written));
    log.byName().put("b", Step.PAID);
    log.byName().remove("c");
    log.latest().put("b", State.PAID);
    log.latest().remove("c");

    assertThat(topics.arrives(log))
        .isEqualTo(struct(3, Map.of("a", 7, "b", 2), 7, Map.of("a", 7, "b", 2)));
    log.byName().put("renamed", log.byName().remove("a"));
    topics.assertRefused(log, "Log.byName", "unclear");
  }

  @Test
  void listWithinAContainerIsFollowedByKeyButNeverByPosition() {
    Log log = read(struct(4, List.of(List.of(1), List.of(7)), 5, Map.of("s", List.of(1, 7))));
    log.days().remove(0);
    log.byShop().get("s").add(State.PAID);

    assertThat(topics.arrives(log))
        .isEqualTo(struct(4, List.of(List.of(7)), 5, Map.of("s", List.of(1, 7, 2))));
    log.days().get(0).add(Step.NEW);
    topics.assertRefused(log, "Log.days", "unclear");
  }

  record Logs(@Tag(1) List<Log> logs, UnknownFields unknown) {}

  @Test
  void valuesOfTwoVersionsSurviveInAnAggregate() {
    Log first =
        topics.read(
            Log.class, topics.record(LOG.replace(", FOUND = 8", ""), struct(1, List.of(7)), true));
    Log second =
        topics.read(
            Log.class, topics.record(LOG.replace(", LOST = 7", ""), struct(1, List.of(8)), false));
    Stream.of(first, second).forEach(log -> log.steps().add(Step.NEW));

    assertThat(
            topics.read(ThriftStruct.class, topics.write(new Logs(List.of(first, second), none()))))
        .hasToString("Logs{logs=[Log{steps=[LOST, NEW]}, Log{steps=[FOUND, NEW]}]}");
  }

  record Plan(@Tag(1) List<Step> steps, UnknownFields unknown) {}

  @Test
  void valueInTheWritersDefaultSurvivesAnAppend() {
    String idl = "struct Plan { 1: list<State> steps = [7] }" + STATE;
    Plan plan = topics.read(Plan.class, topics.record(idl, struct(), true));
    plan.steps().add(Step.NEW);

    assertThat(topics.arrives(plan)).isEqualTo(struct(1, List.of(7, 1)));
  }

  @Test
  void entryLeftOutForItsKeyKeepsItsStructButNotWhatIsRemovedOrDropped() {
    String idl =
        "struct Shelf { 3: map<State, Item> samples } struct Item { 1: string sku, 2: string bin }";
    Fields tea = struct(1, "tea", 2, "north");
    byte[] in = topics.record(idl + STATE, struct(3, Map.of(1, tea, 7, tea)), true);
    Shelf shelf = topics.read(Shelf.class, in);

    assertThat(topics.write(shelf)).isEqualTo(in);
    shelf.putToSamples(State.PAID, new Item("mug"));
    assertThat(topics.arrives(shelf))
        .isEqualTo(struct(3, Map.of(1, tea, 7, tea, 2, struct(1, "mug"))));
    assertThat(topics.arrives(Carried.of(shelf).without("samples.bin")))
        .isEqualTo(
            struct(3, Map.of(1, struct(1, "tea"), 7, struct(1, "tea"), 2, struct(1, "mug"))));
    topics.config.put("carryover.drop.unknown.in", "Item");
    assertThatThrownBy(() -> topics.read(Shelf.class, in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Shelf.samples", "to be dropped");
  }
}
