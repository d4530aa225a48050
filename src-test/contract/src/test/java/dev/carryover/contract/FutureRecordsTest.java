package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.testkit.FutureRecords;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The test kit gives the same verdicts for every format and kind of value. */
@ParameterizedClass(name = "{0} {1}")
@MethodSource("dev.carryover.contract.Kind#all")
class FutureRecordsTest {
  private static final Shape ORDER = Shop.FIRST.order();
  private static final Field GIFT = ORDER.field("gift");
  private static final Field ITEMS = ORDER.field("items");
  private static final Field ID = Shop.FIRST.item().field("id");
  private static final Field STATE = Shop.FIRST.item().field("state");

  private interface Code {
    Object apply(Object order) throws Exception;
  }

  private final Adapter adapter;
  private final Kind kind;
  private final Topics topics;
  private final Service service;
  private final FutureRecords future;

  FutureRecordsTest(Oracle format, Kind kind) throws Exception {
    this.kind = kind;
    adapter = kind.adapter;
    topics = new Topics(format);
    service = new Service(topics, kind, ORDER, false);
    Map<String, Object> sample =
        Map.of(
            "id",
            "order",
            "gift",
            item("card"),
            "items",
            List.of(item("pen"), item("ink")),
            "spares",
            Map.of("k", item("nib")),
            "steps",
            List.of("NEW", "NEW"));
    future =
        FutureRecords.of(service.read(topics.produce(ORDER, sample)), kind.config(topics, ORDER));
  }

  private static Map<String, String> item(String id) {
    return Map.of("id", id, "state", "NEW");
  }

  @AfterEach
  void close() {
    service.close();
    topics.close();
  }

  @Test
  void codeThatCopiesChangesAndReordersPasses() {
    run(
        order -> {
          List<Object> items = service.list(order, ITEMS);
          return service.with(
              order, ITEMS, List.of(items.get(1), adapter.with(items.get(0), ID, "x")));
        });
  }

  @Test
  void recordThatIsBuiltAnewLosesItsField() {
    List<String> problems =
        problems(
            order -> {
              Object old = adapter.get(Service.valueOf(order), GIFT);
              Object gift =
                  adapter.with(adapter.blank(Shop.FIRST.item()), ID, adapter.get(old, ID));
              return service.with(order, GIFT, adapter.with(gift, STATE, state("OTHER")));
            });

    // Where a class or a schema has no default symbol, none can be passed off as data.
    boolean hasDefault =
        kind != Kind.JSON_NODE && kind != Kind.THRIFT_CLASS && kind != Kind.THRIFT_STRUCT;
    assertThat(problems)
        .isEqualTo(
            List.of(
                    "gift.futureField: the new field was lost",
                    "gift.state: a new enum symbol was replaced by the default, OTHER")
                .subList(0, hasDefault ? 2 : 1));
  }

  @Test
  void recordsThatSwapTheirKnownValuesFail() {
    Code swap =
        order -> {
          List<Object> items = service.list(order, ITEMS);
          return service.with(
              order,
              ITEMS,
              List.of(
                  withValuesOf(items.get(1), items.get(0)),
                  withValuesOf(items.get(0), items.get(1))));
        };

    assertThat(problems(swap))
        .containsExactly(
            "items[0].futureField: the new field came out on items[1]",
            "items[1].futureField: the new field came out on items[0]");
  }

  @Test
  void newRecordThatIsCopiedFromAnOldOneFails() {
    Code add =
        order -> {
          List<Object> items = service.list(order, ITEMS);
          items.add(adapter.with(adapter.with(items.get(0), ID, "free"), STATE, state("NEW")));
          return service.with(order, ITEMS, items);
        };

    assertThat(problems(add))
        .containsExactly(
            "items[0].futureField: the new field came out on a new record in items too");
  }

  private Object state(String name) {
    return adapter.symbol((Type.Symbols) STATE.type(), name);
  }

  private Object withValuesOf(Object source, Object item) throws Exception {
    return adapter.with(item, ID, adapter.get(source, ID));
  }

  private void run(Code code) {
    future.assertCarriedBy(
        service.serde,
        order -> {
          try {
            return code.apply(order);
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        });
  }

  private List<String> problems(Code code) {
    AssertionError error = catchThrowableOfType(AssertionError.class, () -> run(code));
    assertThat(error).as("the assertion's failure").isNotNull();
    return error
        .getMessage()
        .lines()
        .filter(line -> line.startsWith("  "))
        .map(String::strip)
        .toList();
  }
}
