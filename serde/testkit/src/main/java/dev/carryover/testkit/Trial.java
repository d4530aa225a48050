package dev.carryover.testkit;

import static java.util.stream.Collectors.toSet;

import dev.carryover.testkit.Future.Symbol;
import dev.carryover.testkit.Markers.Owner;
import dev.carryover.testkit.MixUps.MixUp;
import dev.carryover.testkit.Report.Remedy;
import dev.carryover.testkit.SampleType.StandIn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** One run of the future records through the code under test, and what went wrong in it. */
final class Trial {
  /** The code under test, from the bytes of one value to the records that it gives. */
  interface Code extends Function<byte[], List<ProducerRecord<byte[], byte[]>>> {}

  /**
   * What every run on one sample shares.
   *
   * @param dropped the new fields of the records whose types drop them on purpose
   */
  record Plan(
      Future future, Map<String, ?> config, Set<String> dropped, Map<Symbol, StandIn> standIns) {}

  /** A reduce passes the first message on as it is, and merges its own result with the third. */
  private static final int MESSAGES = 3;

  private final Plan plan;
  private final Future future;
  private final Predicate<String> ignored;
  private final Code code;
  private final Messages messages;
  private final Markers markers = new Markers();
  private final Report report = new Report();
  private int sent;

  /** What the code gave for each message that it gave anything for. */
  private final List<List<GenericValue>> history = new ArrayList<>();

  private Trial(Plan plan, Predicate<String> ignored, Code code, Messages messages) {
    this.plan = plan;
    this.future = plan.future();
    this.ignored = ignored;
    this.code = code;
    this.messages = messages;
  }

  /** Throws {@link AssertionError} with every problem that it finds. */
  static void run(Plan plan, Predicate<String> ignored, Code code) {
    try (var messages = new Messages(plan.config())) {
      new Trial(plan, ignored, code, messages).run();
    }
  }

  private void run() {
    List<Exchange> unaltered = tryFields();
    for (Map.Entry<Symbol, StandIn> each : plan.standIns().entrySet()) {
      if (!ignored.test(each.getKey().path())) {
        trySymbol(each.getKey(), each.getValue());
      }
    }
    if (!unaltered.isEmpty()) {
      // Last, so that the altered values are in no store while the rest is tried.
      tryAlteredValues(unaltered);
    }
    future.gaps.stream()
        .filter(ignored.negate())
        .map(path -> path + ": not tested, since the sample has nothing there")
        .forEach(problem -> report.add(problem, Remedy.FILL_THE_SAMPLE));
    report.throwIfAny();
  }

  /** Returns nothing if the code threw or gave no output, which is then a problem. */
  private List<Exchange> tryFields() {
    String what = "the record with new fields";
    List<Exchange> exchanges = new ArrayList<>();
    try {
      while (exchanges.size() < MESSAGES) {
        exchanges.add(exchange(Set.of()));
      }
    } catch (RuntimeException e) {
      report.addFailure(what, e, Remedy.READ_THE_FAILURE);
      return List.of();
    }
    if (exchanges.stream().allMatch(exchange -> exchange.outputs().isEmpty())) {
      report.add(what + " gave no output", Remedy.REACH_THE_OUTPUT);
      return List.of();
    }
    Losses.in(exchanges, markers).stream()
        .filter(field -> !ignored.test(field) && !plan.dropped().contains(field))
        .forEach(field -> report.add(field + ": the new field was lost", Remedy.PASS_THE_PLACE_ON));
    return exchanges;
  }

  /** Gives each record known values of its own too, which tell whose marker it should have. */
  private void tryAlteredValues(List<Exchange> unaltered) {
    var mixUps = new MixUps(unaltered, markers);
    Route usual = routeOf(unaltered.get(MESSAGES - 1));
    Predicate<Set<String>> keepsRoute = fields -> routeOf(attempt(fields)).equals(usual);
    Set<MixUp> found = confirmed(mixUps, future.knownFields);
    if (!keepsRoute.test(future.knownFields)) {
      // The code filters, joins or groups by some of the values. Alter only the others.
      Set<String> free = new LinkedHashSet<>(future.knownFields);
      free.removeIf(field -> !keepsRoute.test(Set.of(field)));
      found.addAll(confirmed(mixUps, free));
    }
    found.stream()
        .filter(mixUp -> !ignored.test(mixUp.field()))
        .forEach(mixUp -> report.add(mixUp.toString(), Remedy.KEEP_THE_PLACE_WITH_ITS_RECORD));
  }

  /** Arithmetic may hit on another record's number once, but not twice with different numbers. */
  private Set<MixUp> confirmed(MixUps mixUps, Set<String> altered) {
    Set<MixUp> found = mixUps.in(attempt(altered));
    found.retainAll(mixUps.in(attempt(altered)));
    return found;
  }

  /** Whether a message gave output, and which of its own new fields were in that. */
  private record Route(boolean gaveOutput, Set<String> fields) {}

  private Route routeOf(Exchange exchange) {
    return new Route(
        !exchange.outputs().isEmpty(),
        exchange
            .received()
            .flatMap(record -> markers.ownerOf(record).stream())
            .filter(exchange.sent()::contains)
            .map(Owner::field)
            .collect(toSet()));
  }

  /** Code is free to refuse values that its author never chose. */
  @SuppressWarnings("AssertionFailureIgnored") // A test's function may assert on its argument.
  private Exchange attempt(Set<String> altered) {
    try {
      return exchange(altered);
    } catch (RuntimeException | AssertionError refused) {
      return new Exchange(List.of(), List.of());
    }
  }

  private Exchange exchange(Set<String> altered) {
    int message = sent++;
    byte[] input =
        future.withFields(field -> markers.of(message, field), altered, message, messages);
    List<Owner> owners = markers.add(message, future.recordsIn(messages.read(input)));
    return new Exchange(owners, outputs(input).stream().map(future::recordsIn).toList());
  }

  /** Code may overwrite a symbol or filter on it. It must not pass the stand-in off as data. */
  private void trySymbol(Symbol symbol, StandIn standIn) {
    String what = symbol.path() + ": a new enum symbol";
    byte[] input = future.with(symbol, messages);
    String fallback = standIn.symbol();
    long collected = collected(fallback);
    List<GenericValue> outputs;
    try {
      outputs = outputs(input);
    } catch (RuntimeException e) {
      report.addFailure(what, e, Remedy.GIVE_THE_ENUM_A_DEFAULT);
      return;
    }
    if (!standIn.isReadable() && outputs.isEmpty()) {
      report.add(
          what + " gave no output, and the enum has no default to read it as",
          Remedy.GIVE_THE_ENUM_A_DEFAULT);
    }
    long expected = collected + count(fallback, List.of(messages.read(input)));
    if (count(symbol.name(), outputs) == 0
        && count(fallback, outputs) > expected
        && !plan.dropped().contains(symbol.field())) {
      report.add(what + " was replaced by the default, " + fallback, Remedy.PASS_THE_PLACE_ON);
    }
  }

  /** An aggregate that collects its inputs still has the defaults that the earlier ones held. */
  private long collected(@Nullable String fallback) {
    boolean collects =
        history.size() > 1 && count(fallback, history.get(1)) > count(fallback, history.get(0));
    return collects ? count(fallback, history.get(history.size() - 1)) : 0;
  }

  /** How often one value has the text, at most. It may have any shape, so paths cannot tell. */
  private long count(@Nullable String text, List<GenericValue> values) {
    return values.stream()
        .mapToLong(value -> Collections.frequency(value.texts(), text))
        .max()
        .orElse(0);
  }

  private List<GenericValue> outputs(byte[] input) {
    List<GenericValue> outputs =
        code.apply(input).stream()
            .filter(output -> output.value() != null)
            .map(messages::read)
            .toList();
    if (!outputs.isEmpty()) {
      history.add(outputs);
    }
    return outputs;
  }
}
