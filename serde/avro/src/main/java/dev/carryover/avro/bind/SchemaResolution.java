package dev.carryover.avro.bind;

import static org.apache.avro.Schema.Type.BYTES;
import static org.apache.avro.Schema.Type.FIXED;
import static org.apache.avro.Schema.Type.INT;
import static org.apache.avro.Schema.Type.LONG;
import static org.apache.avro.Schema.Type.NULL;
import static org.apache.avro.Schema.Type.STRING;

import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.FieldName;
import dev.carryover.support.Names;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a schema goes with which part of a shape: the matching rules of Avro's schema
 * resolution. Reading, writing and merging all ask here, so they cannot disagree. Avro's own {@code
 * Resolver} works in one direction only, and takes a union's unknown record for any known one that
 * has defaults.
 */
public final class SchemaResolution {

  /** How well two types that are not unions match, worst first. */
  private enum Fit {
    NONE,
    /** Of one kind, but named differently. */
    RENAMED,
    CONVERTED,
    SIMPLE_NAME,
    ALIAS,
    EXACT
  }

  private SchemaResolution() {}

  public static boolean isFallback(AvroShape shape) {
    return shape instanceof AvroRecord record && record.isFallback;
  }

  /**
   * Whether nested types may pair though their names differ: only where neither side has a choice,
   * and then for Java types, whose names are their own, and for records, as in Apache Avro.
   */
  public static boolean mayRename(List<Schema> branches, AvroShape shape) {
    boolean noChoice =
        branches.stream().filter(branch -> branch.getType() != NULL).count() == 1
            && shape.alternatives().stream().filter(each -> !each.isNull()).count() == 1;
    return noChoice
        && (shape.kind() == Kind.DERIVED || (branches.size() == 1 && shape instanceof AvroRecord));
  }

  public static boolean mayRename(Schema schema, AvroShape shape) {
    return mayRename(SchemaTypes.branches(schema), shape);
  }

  /** The alternative that reads this branch of the writer's, or null. */
  public static @Nullable AvroShape reader(Schema branch, AvroShape shape, boolean mayRename) {
    AvroShape best = null;
    Fit bestFit = mayRename ? Fit.NONE : Fit.RENAMED;
    for (AvroShape alternative : shape.alternatives()) {
      Fit fit = isFallback(alternative) ? Fit.NONE : toRead(branch, alternative);
      if (fit.compareTo(bestFit) > 0) {
        best = alternative;
        bestFit = fit;
      }
    }
    return best != null || branch.getType() == NULL
        ? best
        : shape.alternatives().stream()
            .filter(SchemaResolution::isFallback)
            .findFirst()
            .orElse(null);
  }

  /** The index of the branch that this alternative is written as, or -1. */
  public static int branch(AvroShape alternative, List<Schema> branches, boolean mayRename) {
    int best = -1;
    Fit bestFit = mayRename ? Fit.NONE : Fit.RENAMED;
    for (int i = 0; i < branches.size(); i++) {
      Fit fit = toWrite(alternative, branches.get(i));
      if (fit.compareTo(bestFit) > 0
          || (best >= 0
              && fit == bestFit
              && SchemaTypes.isWider(branches.get(i), branches.get(best)))) {
        best = i;
        bestFit = fit;
      }
    }
    return best;
  }

  private static Fit toRead(Schema wire, AvroShape shape) {
    Schema own = shape.schema();
    if (shape instanceof AvroScalar scalar && scalar.logical() != null) {
      LogicalCodec stored = scalar.codecFor(wire);
      boolean isStated = LogicalCodec.of(wire) != null;
      if (stored == null && (isStated || scalar.hasDefaultUnit())) {
        return Fit.NONE;
      }
      // Java does not say how a time or a decimal is stored.
      if (stored != null && shape.kind() == Kind.DERIVED) {
        return isStated || wire.getType() == own.getType() ? Fit.EXACT : Fit.CONVERTED;
      }
    }
    if (wire.getType() == own.getType()) {
      Fit fit = SchemaTypes.isNamed(wire) ? byName(wire, own) : Fit.EXACT;
      // An Envelope<Order> is named EnvelopeOfOrder, and its writer may say just Envelope.
      return fit == Fit.RENAMED
              && shape instanceof AvroRecord record
              && record.javaType != null
              && record.javaType.answersTo(wire.getName())
          ? Fit.SIMPLE_NAME
          : fit;
    }
    boolean derived = shape.kind() == Kind.DERIVED;
    boolean converts =
        SchemaTypes.isWider(own, wire)
            || (wire.getType() == STRING && own.getType() == BYTES)
            || (wire.getType() == BYTES && own.getType() == STRING)
            || (derived && wire.getType() == LONG && own.getType() == INT)
            || (derived && wire.getType() == FIXED && own.getType() == BYTES);
    return converts ? Fit.CONVERTED : Fit.NONE;
  }

  private static Fit byName(Schema wire, Schema own) {
    if (wire.getType() == FIXED && wire.getFixedSize() != own.getFixedSize()) {
      return Fit.NONE;
    }
    if (SchemaTypes.sameName(wire, own)) {
      return Fit.EXACT;
    }
    if (own.getAliases().stream().anyMatch(alias -> Names.simple(alias).equals(wire.getName()))) {
      return Fit.ALIAS;
    }
    return Objects.equals(wire.getName(), own.getName()) ? Fit.SIMPLE_NAME : Fit.RENAMED;
  }

  /** What can be read can be written back; a target may also be newer than the value's type. */
  private static Fit toWrite(AvroShape shape, Schema target) {
    Fit fit = toRead(target, shape);
    Schema own = shape.schema();
    if (fit == Fit.RENAMED) {
      return byName(own, target);
    }
    if (fit == Fit.NONE && shape instanceof AvroScalar scalar && SchemaTypes.isWider(target, own)) {
      LogicalCodec logical = LogicalCodec.of(target);
      boolean agree =
          logical == null
              ? !scalar.hasDefaultUnit()
              : scalar.logical() == null || scalar.codecFor(target) != null;
      return agree ? Fit.CONVERTED : Fit.NONE;
    }
    return fit;
  }

  /** For each of the record's members, the index of its partner among the fields, or -1. */
  public static int[] fields(AvroRecord record, List<Field> fields) {
    return FieldName.pair(record.fieldNames(), SchemaTypes.names(fields), record.pairsAsJava());
  }
}
