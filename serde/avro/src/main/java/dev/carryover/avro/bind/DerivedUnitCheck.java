package dev.carryover.avro.bind;

import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.IdentityKey;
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
public final class DerivedUnitCheck {
  private final Set<IdentityKey> visited = new HashSet<>();

  private DerivedUnitCheck() {}

  /** The first field in which {@code written} holds a guess that {@code inUse} contradicts. */
  public static @Nullable String contradicted(AvroShape shape, Schema written, Schema inUse) {
    return new DerivedUnitCheck().find(shape, written, inUse, written.getName());
  }

  private @Nullable String find(AvroShape shape, Schema written, Schema inUse, String path) {
    for (AvroShape alternative : shape.alternatives()) {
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

  private static @Nullable Schema partner(AvroShape alternative, AvroShape shape, Schema schema) {
    List<Schema> branches = SchemaTypes.branches(schema);
    int index =
        SchemaResolution.branch(alternative, branches, SchemaResolution.mayRename(schema, shape));
    return index < 0 ? null : branches.get(index);
  }

  private @Nullable String findIn(AvroShape shape, Schema written, Schema inUse, String path) {
    if (shape instanceof AvroScalar scalar) {
      LogicalCodec guess = scalar.hasDefaultUnit() ? scalar.logical() : null;
      return guess == null
              || !guess.equals(LogicalCodec.of(written))
              || guess.equals(scalar.codecFor(inUse))
          ? null
          : "%s is %s there but %s in the Java type, which has no @Precision or @Decimal"
              .formatted(path, SchemaTypes.describe(inUse), SchemaTypes.describe(written));
    }
    if (shape instanceof AvroArray list) {
      return find(list.element(), written.getElementType(), inUse.getElementType(), path);
    }
    if (shape instanceof AvroMap map) {
      return find(map.value(), written.getValueType(), inUse.getValueType(), path);
    }
    if (!(shape instanceof AvroRecord record)
        || !visited.add(new IdentityKey(shape, written, inUse))) {
      return null;
    }
    List<Schema.Field> own = record.members().stream().map(AvroMember::field).toList();
    int[] ours = SchemaResolution.fields(record, written.getFields());
    int[] theirs = SchemaResolution.fields(record, inUse.getFields());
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
