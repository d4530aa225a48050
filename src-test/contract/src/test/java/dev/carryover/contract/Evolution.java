package dev.carryover.contract;

import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A random history of the shop's order and item. Fields are added, removed, moved and renamed. A
 * field keeps its tag. It has all its earlier names as aliases, unless the history is forgetful.
 */
final class Evolution {
  /** The tags of added fields begin here, above those of every {@link Shop}. */
  static final int FIRST_ADDED = 20;

  /** The tag of the order's list of items. */
  static final int ITEMS = 3;

  private final Run run;
  private final Oracle format;

  /** Whether a renamed field has only its first name as an alias. */
  final boolean isForgetful;

  private int nextTag = FIRST_ADDED;

  Evolution(Run run, Oracle format) {
    this.run = run;
    this.format = format;
    this.isForgetful = format == Oracle.AVRO && run.oneIn(2);
  }

  /** Versions of the order. Any one of them has the names of {@link Shop#FIRST}. */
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
    }
    Shape own = run.pick(versions);
    versions.replaceAll(version -> version.withEach((shape, field) -> swapped(field, shape, own)));
    versions.forEach(
        each -> run.note("version %d: %s".formatted(versions.indexOf(each), describe(each))));
    return versions;
  }

  static Shape itemOf(Shape order) {
    return (Shape) order.field(ITEMS).type().element();
  }

  /** Exchanges the name that the shop has for the field with the one that this version has. */
  private static Field swapped(Field field, Shape holder, Shape version) {
    if (field.tag() >= FIRST_ADDED) {
      return field;
    }
    boolean isOrder = holder.name().equals(version.name());
    String shops = (isOrder ? Shop.FIRST.order() : Shop.FIRST.item()).field(field.tag()).name();
    String its = (isOrder ? version : itemOf(version)).field(field.tag()).name();
    UnaryOperator<String> swap = name -> name.equals(shops) ? its : name.equals(its) ? shops : name;
    return new Field(
        field.tag(),
        swap.apply(field.name()),
        field.type(),
        field.aliases().stream().map(swap).toList());
  }

  private Shape changed(Shape shape) {
    List<Field> fields = new ArrayList<>(shape.fields());
    List<Field> added = fields.stream().filter(field -> field.tag() >= FIRST_ADDED).toList();
    Field field = run.pick(added.isEmpty() || run.oneIn(2) ? fields : added);
    switch (run.below(7)) {
      case 0, 1 -> {
        int tag = nextTag++;
        Field next =
            new Field(tag, "field" + tag, run.pick(List.of(Text.NULLABLE, Text.EMPTY_BY_DEFAULT)));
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
    List<String> aliases =
        names.stream()
            .filter(old -> !old.equals(name))
            .limit(isForgetful ? 1 : names.size())
            .toList();
    return new Field(field.tag(), name, field.type(), aliases);
  }

  private static Shape around(Shape item, Shape order) {
    return order.withEach(
        (shape, field) -> field.type().element() instanceof Shape ? field.holding(item) : field);
  }

  static String describe(Shape order) {
    return words(order) + ", " + words(itemOf(order));
  }

  private static String words(Shape shape) {
    return shape.name()
        + shape.fields().stream().map(one -> one.tag() + ":" + one.name() + one.aliases()).toList();
  }
}
