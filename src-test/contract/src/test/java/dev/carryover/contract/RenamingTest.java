package dev.carryover.contract;

import static dev.carryover.contract.Evolution.ITEMS;
import static dev.carryover.contract.Evolution.itemOf;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.BadRecordException;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Text;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the history of a schema, a version that can read our input can read our output. */
@ParameterizedClass(name = "{0} {1}")
@MethodSource("dev.carryover.contract.Kind#all")
class RenamingTest {
  @Parameter(0)
  Oracle format;

  @Parameter(1)
  Kind kind;

  private Run run;
  private Model model;
  private Topics topics;
  private Evolution evolution;
  private List<Shape> versions;

  /** A bare message does not, so one registered version must hold all of it, by one name. */
  private boolean knowsWriter;

  /** A producer's order. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Input(Shape writer, Map<String, Object> value, byte[] record) {}

  @Test
  void everyVersionReadsWhatWeWrite() {
    Run.eachSeed(
        format + " " + kind,
        format == Oracle.AVRO ? 12 : 3, // Only Avro has aliases, which make many more cases.
        next -> {
          try (Topics fresh = new Topics(format)) {
            run = next;
            topics = fresh;
            model = new Model(run);
            evolution = new Evolution(run, format);
            versions = evolution.versions();
            republish();
          }
        });
  }

  private void republish() throws Exception {
    topics.registry.setCompatibility(
        format == Oracle.AVRO ? Compatibility.FULL_TRANSITIVE : Compatibility.NONE);
    boolean wraps = run.oneIn(2);
    knowsWriter = wraps || !kind.isMessage();
    // A bare message finds the names of its unknown fields in the output subject.
    boolean prepared = run.oneIn(2) || !knowsWriter;
    for (Shape version : versions) {
      topics.register("in", version);
      if (prepared) {
        topics.register("out", version);
      }
    }
    Shape known = kind == Kind.genericIn(format) ? run.pick(versions) : Shop.FIRST.order();
    if (run.oneIn(3)) {
      known = known.withEach((shape, field) -> new Field(field.tag(), field.name(), field.type()));
    }
    run.note(
        "the service has %s; wraps: %b; the output subject is prepared: %b"
            .formatted(Evolution.describe(known), wraps, prepared));
    try (Service service = new Service(topics, kind, known, wraps)) {
      for (int i = 0; i < 3; i++) {
        Input input = produce();
        // A tree has no reader's schema, so it shows the writer's names.
        Shape seen = kind == Kind.JSON_NODE ? input.writer() : known;
        unlessUnpaired(seen, List.of(input), () -> mask(service, seen, input));
        // A tree, like a bare message, needs a registered superset to hold two versions.
        if (kind != Kind.JSON_NODE && knowsWriter) {
          Input other = produce();
          unlessUnpaired(seen, List.of(input, other), () -> join(service, seen, input, other));
        }
      }
    }
  }

  private interface Step {
    void run() throws Exception;
  }

  /** A service may refuse a field that has two names, if no alias in its hands links them. */
  private void unlessUnpaired(Shape known, List<Input> inputs, Step step) throws Exception {
    try {
      step.run();
    } catch (BadRecordException | SchemaRefusedException refused) {
      List<Shape> all =
          Stream.concat(Stream.of(known), inputs.stream().map(Input::writer)).toList();
      if (format != Oracle.AVRO
          || all.stream()
              .allMatch(
                  a -> all.stream().allMatch(b -> pair(a, b) && pair(itemOf(a), itemOf(b))))) {
        throw refused;
      }
      run.note("refused: " + refused.getMessage());
    }
  }

  private boolean pair(Shape one, Shape other) {
    return one.fields().stream().allMatch(field -> pairsIfIn(other, field));
  }

  /** Whether the shape lacks the field, or has it in a way that the two schemas alone show. */
  private boolean pairsIfIn(Shape shape, Field field) {
    if (format.pairsByNumber() || !shape.has(field.tag())) {
      return true;
    }
    Field its = shape.field(field.tag());
    return format.usesJsonSchema()
        ? its.name().equalsIgnoreCase(field.name())
        : its.answersTo(field.name()) || field.answersTo(its.name());
  }

  private Input produce() throws Exception {
    Shape writer = run.pick(versions);
    Map<String, Object> value = model.random(writer);
    run.note("version %d writes %s".formatted(versions.indexOf(writer), value));
    return new Input(writer, value, topics.produce(writer, value));
  }

  /** Every version must see what it would if the producer had masked the field itself. */
  private void mask(Service service, Shape known, Input input) throws Exception {
    List<Field> texts =
        known.fields().stream()
            .filter(any -> any.type() instanceof Text)
            // A closed JSON Schema rightly refuses a property that the input did not have.
            .filter(any -> kind != Kind.JSON_NODE || input.value().containsKey(any.name()))
            .filter(any -> knowsWriter || input.writer().has(any.tag()))
            // Perhaps no version tells that the two names are one field's.
            .filter(any -> !evolution.isForgetful || pairsIfIn(input.writer(), any))
            .toList();
    if (texts.isEmpty()) {
      return;
    }
    Field field = run.pick(texts);
    run.note("mask its " + field.name());
    Object masked = service.with(service.read(input.record()), field, "*");
    Map<String, Object> value = input.value();
    Shape writer = input.writer();
    for (Field theirs : writer.fields()) {
      if (knowsWriter && !known.has(theirs.tag()) && run.oneIn(4)) {
        run.note("remove its " + theirs.name());
        masked = Service.without(masked, theirs.name());
        value = Model.with(value, theirs.name(), theirs.type() == Text.NULLABLE ? null : "");
      }
    }
    byte[] out = service.write("out", masked);

    boolean shared = writer.has(field.tag());
    byte[] model =
        topics.produce(
            writer, shared ? Model.with(value, writer.field(field.tag()).name(), "*") : value);
    assertThat(topics.values(out).values()).containsOnlyOnce("*");
    checkBytes(out, Model.markersIn(Topics.text(model)));
    for (SchemaText reader : readersOf(input)) {
      Map<String, String> seen = topics.values(out, reader);
      seen.values().removeIf(any -> !shared && any.equals("*"));
      assertThat(seen)
          .as("%s%nreading%n%s", reader.text(), topics.schemaOf(out).text())
          .isEqualTo(topics.values(model, reader));
    }
  }

  /** One schema now holds the items of two versions, perhaps less one of their unknown fields. */
  private void join(Service service, Shape known, Input one, Input other) throws Exception {
    Field items = known.field(ITEMS);
    if (!pairsIfIn(one.writer(), items) || !pairsIfIn(other.writer(), items)) {
      return;
    }
    run.note("give the first the items of the second too");
    Object order = service.read(one.record());
    List<Object> both = service.list(order, items);
    List<Object> added = service.list(service.read(other.record()), items);
    both.addAll(added);
    Object joined = service.with(order, items, both);
    Map<String, Object> expected = byTags(one.writer(), one.value());
    List<Object> allItems = new ArrayList<>((List<?>) expected.get("" + ITEMS));
    allItems.addAll((List<?>) byTags(other.writer(), other.value()).get("" + ITEMS));
    expected.put("" + ITEMS, allItems);

    List<Shape> writers = List.of(itemOf(one.writer()), itemOf(other.writer()));
    List<Field> removable =
        writers.stream()
            .limit(added.isEmpty() ? 1 : 2)
            .flatMap(item -> item.fields().stream())
            .filter(field -> !itemOf(known).has(field.tag()))
            .filter(field -> writers.stream().allMatch(item -> pairsIfIn(item, field)))
            .toList();
    if (!removable.isEmpty() && run.oneIn(2)) {
      Field field = run.pick(removable);
      String path = items.name() + "." + field.name();
      run.note("remove " + path);
      joined = Service.without(joined, path);
      allItems.replaceAll(item -> Model.with(Trees.members(item), "" + field.tag(), null));
    }
    if (format == Oracle.AVRO) {
      // A store takes the merges that a topic refuses.
      checkBytes(service.write(null, joined), Model.markersIn(expected.toString()));
    }
    byte[] out;
    try {
      out = service.write("out", joined);
    } catch (BadRecordException refused) {
      if (format.pairsByNumber() && numberHasSeveralNames()) {
        assertThat(refused).hasMessageFindingMatch("(?i)field\\d+");
        return;
      }
      throw refused;
    }

    checkBytes(out, Model.markersIn(expected.toString()));
    if (format.usesJsonSchema() && !ownNames(one).equals(ownNames(other))) {
      // The items now have one spelling, and the other's schema has no alias for it.
      assertThat(topics.values(out).values())
          .containsExactlyInAnyOrderElementsOf(Trees.flatten(expected).values());
      return;
    }
    List<SchemaText> readers = readersOf(one);
    readers.retainAll(readersOf(other));
    for (Shape version : versions) {
      if (readers.contains(format.library.schema(version))) {
        checkJoined(out, version, expected, List.of(one.writer(), other.writer()));
      }
    }
  }

  /**
   * The output has one name for each field. A version must see a field if it knows each writer's
   * name for it, and whatever it sees must be right.
   */
  private void checkJoined(byte[] out, Shape version, Object expected, List<Shape> writers) {
    BiPredicate<Shape, Field> knowsNames =
        (holder, field) ->
            format.pairsByNumber()
                || writers.stream()
                    .map(order -> holder.name().equals(order.name()) ? order : itemOf(order))
                    .filter(writer -> writer.has(field.tag()))
                    .allMatch(writer -> field.answersTo(writer.field(field.tag()).name()));
    SchemaText reader = format.library.schema(version);
    Map<String, String> seen = topics.values(out, reader);
    String schemas = reader.text() + "\nreading\n" + topics.schemaOf(out).text();
    assertThat(seen.entrySet())
        .as("%s", schemas)
        .containsAll(Trees.flatten(byNames(version, expected, knowsNames)).entrySet())
        .isSubsetOf(Trees.flatten(byNames(version, expected, (holder, field) -> true)).entrySet());
  }

  /** The value with tags in place of its fields' names. */
  private static Map<String, Object> byTags(Shape shape, Object value) {
    Map<String, Object> tagged = new HashMap<>();
    Trees.members(value)
        .forEach(
            (name, part) -> {
              Field field = shape.field(name);
              tagged.put("" + field.tag(), eachRecord(field, part, RenamingTest::byTags));
            });
    return tagged;
  }

  /** The reverse, for those of the shape's fields that pass the test. */
  private static Map<String, Object> byNames(
      Shape shape, Object value, BiPredicate<Shape, Field> test) {
    Map<String, Object> named = new HashMap<>();
    for (Field field : shape.fields()) {
      Object part = Trees.members(value).get("" + field.tag());
      if (part != null && test.test(shape, field)) {
        named.put(field.name(), eachRecord(field, part, (inner, one) -> byNames(inner, one, test)));
      }
    }
    return named;
  }

  private static Object eachRecord(
      Field field, Object value, BiFunction<Shape, Object, Object> change) {
    if (!(field.type().element() instanceof Shape shape)) {
      return value;
    }
    return field.type() instanceof Shape
        ? change.apply(shape, value)
        : Trees.each(value, one -> change.apply(shape, one));
  }

  private static Set<String> ownNames(Input input) {
    return itemOf(input.writer()).fields().stream()
        .filter(field -> field.tag() < Evolution.FIRST_ADDED)
        .map(Field::name)
        .collect(toSet());
  }

  /** Such a rename looks like the reuse of a number, which may be refused. */
  private boolean numberHasSeveralNames() {
    return versions.stream()
        .flatMap(order -> itemOf(order).fields().stream())
        .filter(field -> field.tag() >= Evolution.FIRST_ADDED)
        .collect(groupingBy(Field::tag, mapping(Field::name, toSet())))
        .values()
        .stream()
        .anyMatch(names -> names.size() > 1);
  }

  private List<SchemaText> readersOf(Input input) {
    List<SchemaText> readers =
        new ArrayList<>(versions.stream().map(format.library::schema).toList());
    readers.removeIf(reader -> !topics.canRead(input.record(), reader));
    assertThat(readers).contains(format.library.schema(input.writer()));
    return readers;
  }

  private void checkBytes(byte[] out, List<String> markers) throws Exception {
    assertThat(Model.markersIn(Topics.text(out))).as("the values in the bytes").isEqualTo(markers);
    assertThat(Model.markersIn(topics.show(out))).as("the declared values").isEqualTo(markers);
    for (List<List<String>> fields : format.library.fieldNames(topics.schemaOf(out))) {
      assertThat(fields.stream().flatMap(List::stream))
          .as("the names and aliases in %s", topics.schemaOf(out).text())
          .doesNotHaveDuplicates();
    }
  }
}
