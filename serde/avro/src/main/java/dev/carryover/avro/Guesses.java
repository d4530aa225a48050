package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the unit or scale that was derived for a Java type, for want of an annotation, is not
 * the one in use. A registry would accept such a schema, and Apache Avro's readers would then take
 * nanoseconds for milliseconds.
 */
final class Guesses {
  private final Set<Key> visited = new HashSet<>();

  private Guesses() {}

  /** The first field in which {@code written} holds a guess that {@code inUse} contradicts. */
  static @Nullable String contradicted(Shape shape, Schema written, Schema inUse) {
    return new Guesses().find(shape, written, inUse, written.getName());
  }

  private @Nullable String find(Shape shape, Schema written, Schema inUse, String path) {
    for (Shape alternative : shape.alternatives()) {
      Schema ours = partner(alternative, shape, written);
      Schema theirs = partner(alternative, shape, inUse);
      String found =
          ours == null || theirs == null ? null : findIn(alternative, ours, theirs, path);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static @Nullable Schema partner(Shape alternative, Shape shape, Schema schema) {
    List<Schema> branches = Pairing.branches(schema);
    int index = Pairing.branch(alternative, branches, Pairing.mayRename(schema, shape));
    return index < 0 ? null : branches.get(index);
  }

  private @Nullable String findIn(Shape shape, Schema written, Schema inUse, String path) {
    if (shape instanceof Shape.Scalar scalar) {
      Logical guess = scalar.guessed() ? scalar.logical() : null;
      return guess == null || !guess.equals(Logical.of(written)) || guess.equals(Logical.of(inUse))
          ? null
          : "%s is %s there but %s in the Java type, which has no @Precision or @Decimal"
              .formatted(path, Pairing.describe(inUse), Pairing.describe(written));
    }
    if (shape instanceof Shape.Sequence list) {
      return find(list.element(), written.getElementType(), inUse.getElementType(), path);
    }
    if (shape instanceof Shape.Dictionary map) {
      return find(map.value(), written.getValueType(), inUse.getValueType(), path);
    }
    if (!(shape instanceof RecordShape record) || !visited.add(new Key(shape, written, inUse))) {
      return null;
    }
    List<Schema.Field> own = record.members().stream().map(Member::field).toList();
    int[] ours = Pairing.fields(record, written.getFields());
    int[] theirs = Pairing.fields(record, inUse.getFields());
    for (int i = 0; i < own.size(); i++) {
      String found =
          ours[i] < 0 || theirs[i] < 0
              ? null
              : find(
                  record.members().get(i).shape(),
                  written.getFields().get(ours[i]).schema(),
                  inUse.getFields().get(theirs[i]).schema(),
                  path + "." + own.get(i).name());
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
