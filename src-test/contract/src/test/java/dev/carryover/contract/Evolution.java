package dev.carryover.contract;

import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A random history of the shop's order and item. Fields are added, removed, moved and renamed. A
 * field keeps its tag, and has all its earlier names as aliases.
 */
final class Evolution {
  /** The tags of added fields begin here, above those of every {@link Shop}. */
  static final int FIRST_ADDED = 20;

  private final Run run;
  private final Oracle format;
  private int nextTag = FIRST_ADDED;

  Evolution(Run run, Oracle format) {
    this.run = run;
    this.format = format;
  }

  /** Versions of the order, of which the first is that of {@link Shop#FIRST}. */
  List<Shape> versions() {
    Shape order = Shop.FIRST.order();
    Shape item = Shop.FIRST.item();
    List<Shape> versions = new ArrayList<>(List.of(order));
    for (int left = 2 + run.below(3); left > 0; left--) {
      for (int changes = 1 + run.below(3); changes > 0; changes--) {
        order = changed(order);
        item = changed(item);
      }
      versions.add(around(item, order));
      run.note("version %d: %s, %s".formatted(versions.size() - 1, words(order), words(item)));
    }
    return versions;
  }

  private Shape changed(Shape shape) {
    List<Field> fields = new ArrayList<>(shape.fields());
    List<Field> added = fields.stream().filter(field -> field.tag() >= FIRST_ADDED).toList();
    Field field = run.pick(added.isEmpty() || run.oneIn(2) ? fields : added);
    switch (run.below(7)) {
      case 0, 1 -> {
        int tag = nextTag++;
        Field next = new Field(tag, "field" + tag, run.pick(List.of(Text.values())));
        fields.add(run.below(fields.size() + 1), next);
      }
      case 2 -> fields.removeIf(any -> any.equals(field) && added.contains(any));
      case 3 -> fields = run.shuffled(fields);
      default -> fields.set(fields.indexOf(field), renamed(field));
    }
    return new Shape(shape.name(), fields);
  }

  private Field renamed(Field field) {
    List<String> names = Stream.concat(field.aliases().stream(), Stream.of(field.name())).toList();
    String respelled = field.name().toUpperCase(Locale.ROOT);
    // JSON has no aliases, so a service finds a field of its own only under another spelling.
    String name =
        format.usesJsonSchema() && field.tag() < FIRST_ADDED
            ? respelled
            : run.pick(List.of(field.name() + "_new", field.name() + "x", respelled, names.get(0)));
    List<String> aliases = names.stream().filter(old -> !old.equals(name)).toList();
    return new Field(field.tag(), name, field.type(), aliases);
  }

  private static Shape around(Shape item, Shape order) {
    List<Field> fields =
        order.fields().stream()
            .map(old -> new Field(old.tag(), old.name(), holding(item, old.type()), old.aliases()))
            .toList();
    return new Shape(order.name(), fields);
  }

  private static Type holding(Shape item, Type type) {
    if (!(type.element() instanceof Shape)) {
      return type;
    } else if (type instanceof ListOf) {
      return new ListOf(item);
    }
    return type instanceof MapOf ? new MapOf(item) : item;
  }

  private static String words(Shape shape) {
    return shape.name()
        + shape.fields().stream().map(one -> one.tag() + ":" + one.name() + one.aliases()).toList();
  }
}
