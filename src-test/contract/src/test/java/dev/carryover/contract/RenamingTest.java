package dev.carryover.contract;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.BadRecordException;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Text;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the history of a schema, a version that can read our input can read our output. */
@ParameterizedClass(name = "{0} {1}")
@MethodSource("dev.carryover.contract.Kind#all")
class RenamingTest {
  private static final int ITEMS = 3;

  @Parameter(0)
  Oracle format;

  @Parameter(1)
  Kind kind;

  private Run run;
  private Model model;
  private Topics topics;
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
        3,
        next -> {
          try (Topics fresh = new Topics(format)) {
            run = next;
            topics = fresh;
            model = new Model(run);
            versions = new Evolution(run, format).versions();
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
    Shape known = kind == Kind.genericIn(format) ? run.pick(versions) : versions.get(0);
    run.note(
        "the service has version %d; wraps: %b; the output subject is prepared: %b"
            .formatted(versions.indexOf(known), wraps, prepared));
    try (Service service = new Service(topics, kind, known, wraps)) {
      for (int i = 0; i < 3; i++) {
        Input input = produce();
        // A tree has no reader's schema, so it shows the writer's names.
        mask(service, kind == Kind.JSON_NODE ? input.writer() : known, input);
        // A tree, like a bare message, needs a registered superset to hold two versions.
        if (kind != Kind.JSON_NODE && knowsWriter) {
          join(service, known, input, produce());
        }
      }
    }
  }

  private Input produce() throws Exception {
    Shape writer = run.pick(versions);
    Map<String, Object> value = model.random(writer);
    run.note("version %d writes %s".formatted(versions.indexOf(writer), value));
    return new Input(writer, value, topics.produce(writer, value));
  }

  /** Every version must see what it would if the producer had masked the field itself. */
  private void mask(Service service, Shape known, Input input) throws Exception {
    Field field =
        run.pick(
            known.fields().stream()
                .filter(any -> any.type() instanceof Text)
                // A closed JSON Schema rightly refuses a property that the input did not have.
                .filter(any -> kind != Kind.JSON_NODE || input.value().containsKey(any.name()))
                .filter(any -> knowsWriter || input.writer().has(any.tag()))
                .toList());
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

  /**
   * One schema now holds the items of two versions. It has one name for each field, so only the
   * newest version, which knows all the names, must see all that it saw.
   */
  private void join(Service service, Shape known, Input one, Input other) throws Exception {
    run.note("give the first the items of the second too");
    Field items = known.field(ITEMS);
    Object order = service.read(one.record());
    List<Object> both = service.list(order, items);
    both.addAll(service.list(service.read(other.record()), items));
    byte[] out;
    try {
      out = service.write("out", service.with(order, items, both));
    } catch (BadRecordException refused) {
      if (format.pairsByNumber() && numberHasSeveralNames()) {
        assertThat(refused).hasMessageFindingMatch("(?i)field\\d+");
        return;
      }
      throw refused;
    }

    Object added = other.value().get(other.writer().field(ITEMS).name());
    checkBytes(out, Model.markersIn(one.value() + " " + added));
    if (format.usesJsonSchema() && !ownNames(one).equals(ownNames(other))) {
      return; // The items now have one spelling, and the other's schema has no alias for it.
    }
    SchemaText newest = format.library.schema(versions.get(versions.size() - 1));
    List<SchemaText> readers = readersOf(one);
    readers.retainAll(readersOf(other));
    for (SchemaText reader : readers) {
      Map<String, String> seen = topics.values(out, reader);
      if (reader.equals(newest)) {
        List<String> before = Model.markersIn(topics.values(other.record(), reader).toString());
        List<String> expected = new ArrayList<>(Model.markersIn(added.toString()));
        expected.retainAll(before);
        expected.addAll(Model.markersIn(topics.values(one.record(), reader).toString()));
        assertThat(Model.markersIn(seen.toString()))
            .as("%s%nreading%n%s", reader.text(), topics.schemaOf(out).text())
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private static Set<String> ownNames(Input input) {
    return itemFields(input.writer())
        .filter(field -> field.tag() < Evolution.FIRST_ADDED)
        .map(Field::name)
        .collect(toSet());
  }

  private static Stream<Field> itemFields(Shape order) {
    return ((Shape) order.field(ITEMS).type().element()).fields().stream();
  }

  /** Such a rename looks like the reuse of a number, which may be refused. */
  private boolean numberHasSeveralNames() {
    return versions.stream()
        .flatMap(RenamingTest::itemFields)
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
