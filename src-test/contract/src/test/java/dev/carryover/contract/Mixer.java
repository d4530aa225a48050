package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A service that treats its records at random, and checks each output against the {@link Model}.
 */
final class Mixer implements AutoCloseable {
  /** How the output subjects are run. */
  private enum Subjects {
    OPEN,
    /** Empty at first, and then shaped by whatever the service happened to write. */
    BACKWARD,
    ONLY_A_SUPERSET,
    PINNED_TO_A_SUPERSET
  }

  /** A record that the service holds, perhaps in a wrapper, and all that it must hold. */
  private record Held(String name, Shape shape, Object real, Map<String, Object> model) {
    Object value() {
      return Service.valueOf(real);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** A value for a field, as the service has it, as the model has it, and in words. */
  private record Choice(Object real, Object model, Object words) {}

  private static final Pattern REQUIRED = Pattern.compile("\\b(tenant|lot)\\b");
  private static final Shop KNOWN = Shop.FIRST;

  private static final List<Shop> VERSIONS =
      List.of(Shop.FIRST, Shop.SECOND, Shop.THIRD, Shop.BRANCH, Shop.STRICT);

  private final Kind kind;
  private final Adapter adapter;
  private final Run run;
  private final Model model;
  private final Topics topics;
  private final Map<Shape, Service> services = new HashMap<>();
  private final List<Held> held = new ArrayList<>();

  Mixer(Oracle format, Kind kind, Run run) throws Exception {
    this.kind = kind;
    this.adapter = kind.adapter;
    this.run = run;
    this.model = new Model(run);
    this.topics = new Topics(format);
    // A tree has no type to derive a schema from, and a message may not know its writer.
    Subjects subjects =
        kind == Kind.JSON_NODE
            ? Subjects.PINNED_TO_A_SUPERSET
            : run.pick(
                List.of(
                    Subjects.OPEN,
                    Subjects.BACKWARD,
                    Subjects.BACKWARD,
                    Subjects.ONLY_A_SUPERSET,
                    Subjects.PINNED_TO_A_SUPERSET));
    topics.registry.setCompatibility(Compatibility.NONE);
    boolean registers = subjects == Subjects.OPEN || subjects == Subjects.BACKWARD;
    if (subjects == Subjects.BACKWARD) {
      KNOWN
          .shapes()
          .forEach(
              shape ->
                  topics.registry.setCompatibility(
                      shape.name() + "-value", Compatibility.BACKWARD));
    }
    if (!registers || kind.isMessage()) {
      Shop.SUPERSET.shapes().forEach(shape -> topics.register(shape.name(), shape));
    }
    topics.config.put("auto.register.schemas", registers);
    topics.config.put("use.latest.version", subjects == Subjects.PINNED_TO_A_SUPERSET);
    topics.config.put("latest.compatibility.strict", false);
    boolean wraps = kind == Kind.LENT_PLACE || run.oneIn(3);
    run.note("subjects are " + subjects + (wraps ? ", and values are wrapped" : ""));
    for (Shape shape : KNOWN.shapes()) {
      services.put(shape, new Service(topics, kind, shape, wraps));
    }
  }

  void mix() throws Exception {
    for (int i = 2 + run.below(2); i > 0; i--) {
      Shape version = run.pick(VERSIONS).order();
      Map<String, Object> value = model.random(version);
      read(KNOWN.order(), topics.produce(version, value), value, "a producer's " + value);
    }
    for (int i = 0; i < 16; i++) {
      Held result = step();
      if (run.oneIn(2)) {
        write(result);
      }
    }
    // Nothing that was done with a record may have changed it.
    write(held.get(0));
    write(run.pick(held));
  }

  private Held step() throws Exception {
    Held one = any(run.pick(KNOWN.shapes()));
    return switch (run.below(8)) {
      case 0 -> create(one.shape());
      case 1 -> changed(one, adapter.copy(one.value()), one.model(), "a copy of " + one);
      case 2 -> without(one);
      case 3 -> one;
      default -> rebuild(one, run.pick(one.shape().fields()));
    };
  }

  /** One of the service's records, most often a recent one. */
  private Held any(Shape shape) throws Exception {
    List<Held> all = held.stream().filter(one -> one.shape().equals(shape)).toList();
    return all.isEmpty()
        ? create(shape)
        : all.get(Math.max(run.below(all.size()), run.below(all.size())));
  }

  private Held create(Shape shape) throws Exception {
    Object real = adapter.blank(shape);
    Map<String, Object> tree = Model.newRecord();
    List<String> words = new ArrayList<>();
    for (Field field : shape.fields()) {
      Choice choice = choose(field.type(), List.of());
      real = adapter.with(real, field, choice.real());
      tree = Model.with(tree, field.name(), choice.model());
      words.add(field.name() + "=" + choice.words());
    }
    return hold(shape, real, tree, "a new " + shape.name() + words);
  }

  private Held rebuild(Held one, Field field) throws Exception {
    Choice choice =
        field.type() instanceof ListOf list && list.element() instanceof Symbols
            ? rearrange(one, field)
            : choose(field.type(), List.of());
    return changed(
        one,
        adapter.with(one.value(), field, choice.real()),
        Model.with(one.model(), field.name(), choice.model()),
        "%s with %s=%s".formatted(one, field.name(), choice.words()));
  }

  /** Symbols have no place of their own, so they move only within their record's list. */
  private Choice rearrange(Held one, Field field) throws Exception {
    List<Object> real = new ArrayList<>((List<?>) adapter.get(one.value(), field));
    List<Object> expected = new ArrayList<>((List<?>) one.model().get(field.name()));
    if (kind == Kind.THRIFT_CLASS) {
      // As with libthrift, its list lacks the unknown symbols, so the service cannot move them.
      real.add(single(field.type().element()).real());
      expected.add("NEW");
      return new Choice(real, expected, expected);
    }
    return choose(
        field.type(),
        IntStream.range(0, real.size())
            .mapToObj(i -> new Choice(real.get(i), expected.get(i), expected.get(i)))
            .toList());
  }

  private Choice choose(Type type, List<Choice> present) throws Exception {
    if (type instanceof Shape && run.oneIn(4)) {
      return new Choice(null, null, "null");
    } else if (type instanceof ListOf) {
      List<Choice> all = new ArrayList<>(present);
      for (int i = run.below(4); i > 0; i--) {
        all.add(single(type.element()));
      }
      List<Choice> some = run.shuffled(all).stream().filter(any -> !run.oneIn(5)).toList();
      return new Choice(
          new ArrayList<>(some.stream().map(Choice::real).toList()),
          some.stream().map(Choice::model).toList(),
          some.stream().map(Choice::words).toList());
    } else if (type instanceof MapOf) {
      Map<String, Object> entries = new LinkedHashMap<>();
      for (int i = run.below(3); i > 0; i--) {
        entries.put("k" + run.below(3), single(type.element()));
      }
      return new Choice(
          Trees.each(entries, choice -> ((Choice) choice).real()),
          Trees.each(entries, choice -> ((Choice) choice).model()),
          Trees.each(entries, choice -> ((Choice) choice).words()));
    }
    return single(type);
  }

  private Choice single(Type type) throws Exception {
    if (type instanceof Shape shape) {
      Held one = any(shape);
      Object real = one.real() instanceof Carried<?> carried ? adapter.unwrap(carried) : one.real();
      return new Choice(real, one.model(), one);
    } else if (type instanceof Symbols symbols) {
      return new Choice(adapter.symbol(symbols, "NEW"), "NEW", "NEW");
    }
    String id = model.id();
    return new Choice(id, id, id);
  }

  private Held without(Held one) throws Exception {
    String path = path(one.shape());
    Optional<Object> left = adapter.without(one.value(), path);
    return left.isEmpty()
        ? one
        : changed(one, left.get(), Model.without(one.model(), path), one + " without " + path);
  }

  /** A path to a field that the service lacks, in any of the ways to write one. */
  private String path(Shape shape) {
    return (run.oneIn(6) ? shape.name() + "." : "") + pathWithin(shape);
  }

  private String pathWithin(Shape shape) {
    if (shape.equals(KNOWN.item())) {
      return run.pick(List.of("warehouse", "serial", "batch", "lot", "maker", "maker.city"));
    } else if (shape.equals(KNOWN.order()) && run.oneIn(3)) {
      return run.pick(List.of("coupon", "note", "channel", "tenant"));
    }
    Field field =
        run.pick(
            shape.fields().stream().filter(any -> any.type().element() instanceof Shape).toList());
    List<String> positions =
        kind.isMessage() || kind == Kind.JSON_NODE
            ? List.of("", "[]")
            : List.of("", "[]", "[0]", "[1]");
    String position = field.type() instanceof ListOf ? run.pick(positions) : "";
    return field.name() + position + "." + pathWithin((Shape) field.type().element());
  }

  private Held changed(Held one, Object value, Map<String, Object> tree, String words) {
    return hold(one.shape(), Service.replaced(one.real(), value), tree, words);
  }

  private Held hold(Shape shape, Object real, Map<String, Object> tree, String words) {
    Held one = new Held(shape.name() + held.size(), shape, real, tree);
    run.note(one + " = " + words);
    held.add(one);
    return one;
  }

  private void read(Shape shape, byte[] record, Object tree, String words) throws Exception {
    Object real = services.get(shape).read(record);
    takeApart(hold(shape, real, Trees.members(tree), words));
  }

  private void takeApart(Held whole) throws Exception {
    for (Field field : whole.shape().fields()) {
      Object expected = whole.model().get(field.name());
      if (expected == null || !(field.type().element() instanceof Shape shape)) {
        continue;
      }
      Map<String, Object> parts = partsOf(field, adapter.get(whole.value(), field));
      Map<String, Object> trees = partsOf(field, expected);
      assertThat(parts.keySet()).containsExactlyInAnyOrderElementsOf(trees.keySet());
      for (String key : trees.keySet()) {
        String words = whole + "." + field.name() + key;
        takeApart(hold(shape, parts.get(key), Trees.members(trees.get(key)), words));
      }
    }
  }

  private static Map<String, Object> partsOf(Field field, Object value) {
    Map<String, Object> parts = new LinkedHashMap<>();
    if (value instanceof List<?> items) {
      items.forEach(item -> parts.put("[" + parts.size() + "]", item));
    } else if (field.type() instanceof MapOf) {
      Trees.members(value).forEach((key, part) -> parts.put("[" + key + "]", part));
    } else {
      parts.put("", value);
    }
    return parts;
  }

  private void write(Held one) throws Exception {
    Object real = one.real();
    Map<String, Object> tree = one.model();
    String words = "write " + one;
    while (run.oneIn(4)) {
      String path = path(one.shape());
      real = Service.without(real, path);
      tree = Model.without(tree, path);
      words += " without " + path;
    }
    run.note(words);
    byte[] record;
    try {
      record = services.get(one.shape()).write(one.shape().name(), real);
    } catch (BadRecordException | SchemaRefusedException refused) {
      if (mayRefuse(tree, refused)) {
        run.note("that is refused");
        return;
      }
      throw refused;
    }

    Shape widest = Shop.SUPERSET.shapes().get(KNOWN.shapes().indexOf(one.shape()));
    Object expected = Model.written(widest, tree);
    assertThat(topics.values(record)).isEqualTo(Trees.flatten(expected));
    assertThat(Model.markersIn(Topics.text(record)))
        .as("the values in the bytes")
        .isEqualTo(Model.markersIn(expected.toString()));
    if (run.oneIn(2)) {
      read(one.shape(), record, expected, "that, read again");
    }
  }

  private boolean mayRefuse(Map<String, Object> tree, RuntimeException refused) {
    String reason = refused.getMessage().lines().findFirst().orElseThrow();
    // A new record has nothing to put in a field without a default.
    return (Model.holdsNewRecord(tree) && REQUIRED.matcher(reason).find())
        // A copy that was parsed again cannot name its unknown fields.
        || (kind == Kind.DYNAMIC_MESSAGE && reason.contains("no schema declares the field"));
  }

  @Override
  public void close() {
    services.values().forEach(Service::close);
    topics.close();
  }
}
