package dev.carryover.avro;

import static org.apache.avro.Schema.Type.BYTES;
import static org.apache.avro.Schema.Type.DOUBLE;
import static org.apache.avro.Schema.Type.FIXED;
import static org.apache.avro.Schema.Type.FLOAT;
import static org.apache.avro.Schema.Type.INT;
import static org.apache.avro.Schema.Type.LONG;
import static org.apache.avro.Schema.Type.NULL;
import static org.apache.avro.Schema.Type.RECORD;
import static org.apache.avro.Schema.Type.STRING;

import dev.carryover.avro.Shape.Kind;
import dev.carryover.avro.Shape.Scalar;
import dev.carryover.schema.FieldName;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a schema goes with which part of a shape: the matching rules of Avro's schema
 * resolution. Reading, writing and merging all ask here, so they cannot disagree. Avro's own {@code
 * Resolver} works in one direction only, and takes a union's unknown record for any known one that
 * has defaults.
 */
final class Pairing {
  private static final List<Schema.Type> NUMBERS = List.of(INT, LONG, FLOAT, DOUBLE);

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

  private Pairing() {}

  static List<Schema> branches(Schema schema) {
    return schema.isUnion() ? schema.getTypes() : List.of(schema);
  }

  static boolean isCatchAll(Shape shape) {
    return shape instanceof RecordShape record && record.catchAll;
  }

  static boolean sameName(@Nullable Schema one, Schema other) {
    return one != null && one.getFullName().equals(other.getFullName());
  }

  static boolean isNamed(Schema schema) {
    return schema.getType() == RECORD
        || schema.getType() == Schema.Type.ENUM
        || schema.getType() == FIXED;
  }

  /**
   * Whether nested types may pair though their names differ: only where neither side has a choice,
   * and then for Java types, whose names are their own, and for records, as in Apache Avro.
   */
  static boolean mayRename(List<Schema> branches, Shape shape) {
    boolean noChoice =
        branches.stream().filter(branch -> branch.getType() != NULL).count() == 1
            && shape.alternatives().stream().filter(each -> !each.isNull()).count() == 1;
    return noChoice
        && (shape.kind() == Kind.DERIVED || (branches.size() == 1 && shape instanceof RecordShape));
  }

  static boolean mayRename(Schema schema, Shape shape) {
    return mayRename(branches(schema), shape);
  }

  /** The alternative that reads this branch of the writer's, or null. */
  static @Nullable Shape reader(Schema branch, Shape shape, boolean mayRename) {
    Shape best = null;
    Fit bestFit = mayRename ? Fit.NONE : Fit.RENAMED;
    for (Shape alternative : shape.alternatives()) {
      Fit fit = isCatchAll(alternative) ? Fit.NONE : toRead(branch, alternative);
      if (fit.compareTo(bestFit) > 0) {
        best = alternative;
        bestFit = fit;
      }
    }
    return best != null || branch.getType() == NULL
        ? best
        : shape.alternatives().stream().filter(Pairing::isCatchAll).findFirst().orElse(null);
  }

  /** The index of the branch that this alternative is written as, or -1. */
  static int branch(Shape alternative, List<Schema> branches, boolean mayRename) {
    int best = -1;
    Fit bestFit = mayRename ? Fit.NONE : Fit.RENAMED;
    for (int i = 0; i < branches.size(); i++) {
      Fit fit = toWrite(alternative, branches.get(i));
      if (fit.compareTo(bestFit) > 0
          || (best >= 0 && fit == bestFit && isWider(branches.get(i), branches.get(best)))) {
        best = i;
        bestFit = fit;
      }
    }
    return best;
  }

  /** Whether the first is a number type that the second is promoted to. */
  static boolean isWider(Schema one, Schema other) {
    return NUMBERS.contains(other.getType())
        && NUMBERS.indexOf(one.getType()) > NUMBERS.indexOf(other.getType());
  }

  private static Fit toRead(Schema wire, Shape shape) {
    Schema own = shape.schema();
    if (shape instanceof Scalar scalar && scalar.logical() != null) {
      Logical logical = Logical.of(wire);
      if (logical == null ? scalar.guessed() : logical.type() != scalar.logical().type()) {
        return Fit.NONE;
      }
      // Java does not say how a decimal or a UUID is stored.
      if (logical != null && shape.kind() == Kind.DERIVED) {
        return Fit.EXACT;
      }
    }
    if (wire.getType() == own.getType()) {
      return !isNamed(wire) ? Fit.EXACT : byName(wire, own);
    }
    boolean derived = shape.kind() == Kind.DERIVED;
    boolean converts =
        isWider(own, wire)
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
    if (sameName(wire, own)) {
      return Fit.EXACT;
    }
    if (own.getAliases().stream().anyMatch(alias -> Names.simple(alias).equals(wire.getName()))) {
      return Fit.ALIAS;
    }
    return Objects.equals(wire.getName(), own.getName()) ? Fit.SIMPLE_NAME : Fit.RENAMED;
  }

  /** What can be read can be written back; a target may also be newer than the value's type. */
  private static Fit toWrite(Shape shape, Schema target) {
    Fit fit = toRead(target, shape);
    Schema own = shape.schema();
    if (fit == Fit.RENAMED) {
      return byName(own, target);
    }
    if (fit == Fit.NONE && shape instanceof Scalar scalar && isWider(target, own)) {
      Logical logical = Logical.of(target);
      boolean agree =
          logical == null
              ? !scalar.guessed()
              : scalar.logical() == null || logical.type() == scalar.logical().type();
      return agree ? Fit.CONVERTED : Fit.NONE;
    }
    return fit;
  }

  /** For each of the record's members, the index of its partner among the fields, or -1. */
  static int[] fields(RecordShape record, List<Field> fields) {
    return FieldName.pair(record.fieldNames(), names(fields), record.pairsAsJava());
  }

  static List<FieldName> names(List<Field> fields) {
    return fields.stream().map(field -> new FieldName(field.name(), field.aliases())).toList();
  }

  /**
   * The field's name, with the names of the field that it is known to pair with as more aliases.
   */
  static FieldName nameOf(Field field, @Nullable Field partner) {
    List<String> aliases = new ArrayList<>();
    if (partner != null) {
      aliases.add(partner.name());
      aliases.addAll(partner.aliases());
    }
    aliases.addAll(field.aliases());
    return new FieldName(field.name(), aliases);
  }

  /** Whether bytes written with the first schema mean the same under the second. */
  static boolean sameEncoding(Schema from, Schema to) {
    return sameEncoding(from, to, new HashSet<>());
  }

  private static boolean sameEncoding(Schema from, Schema to, Set<Key> assumed) {
    if (from == to || !assumed.add(new Key(from, to))) {
      return true;
    }
    if (from.getType() != to.getType() || !Objects.equals(Logical.of(from), Logical.of(to))) {
      return false;
    }
    return switch (from.getType()) {
      case ARRAY -> sameEncoding(from.getElementType(), to.getElementType(), assumed);
      case MAP -> sameEncoding(from.getValueType(), to.getValueType(), assumed);
      case FIXED -> from.getFixedSize() == to.getFixedSize();
      case ENUM -> Collections.indexOfSubList(to.getEnumSymbols(), from.getEnumSymbols()) == 0;
      case UNION -> {
        boolean same = from.getTypes().size() <= to.getTypes().size();
        for (int i = 0; same && i < from.getTypes().size(); i++) {
          Schema branch = from.getTypes().get(i);
          same =
              sameName(branch, to.getTypes().get(i))
                  && sameEncoding(branch, to.getTypes().get(i), assumed);
        }
        yield same;
      }
      case RECORD ->
          from.getFields().size() == to.getFields().size()
              && from.getFields().stream()
                  .allMatch(
                      field -> {
                        Field partner = to.getFields().get(field.pos());
                        return field.name().equals(partner.name())
                            && sameEncoding(field.schema(), partner.schema(), assumed);
                      });
      default -> true;
    };
  }

  /** A type's name for a message. */
  static String describe(Schema schema) {
    if (schema.isUnion()) {
      return schema.getTypes().stream()
          .map(Pairing::describe)
          .collect(Collectors.joining(", ", "[", "]"));
    }
    String name =
        isNamed(schema)
            ? schema.getType().getName() + " " + schema.getFullName()
            : schema.getName();
    if (schema.getType() == FIXED) {
      name += " of " + schema.getFixedSize() + " bytes";
    }
    return schema.getLogicalType() == null
        ? name
        : name + " (" + schema.getLogicalType().getName() + ")";
  }
}
