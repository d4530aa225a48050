package dev.carryover.avro.bind;

import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.IdentityKey;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** Keeps time units and decimal scales right where the application's type does not know them. */
public final class WriterUnits {
  private WriterUnits() {}

  /**
   * The shape with the units that its bare numbers and bytes were written in, or the shape itself
   * if there are none. Written under another unit, they are then converted and not relabelled.
   */
  public static AvroShape asWritten(AvroShape shape, Schema wire) {
    // An alternative has a unit only from a branch that it is chosen to read.
    Map<IdentityKey, Schema> read = new HashMap<>();
    for (Schema branch : SchemaTypes.branches(wire)) {
      read.putIfAbsent(new IdentityKey(SchemaResolution.reader(branch, shape, false)), branch);
    }
    List<AvroShape> alternatives = new ArrayList<>();
    boolean same = true;
    for (AvroShape each : shape.alternatives()) {
      Schema branch = read.get(new IdentityKey(each));
      AvroShape written = branch == null ? each : inBranch(each, branch);
      alternatives.add(written);
      same &= written == each;
    }
    if (same) {
      return shape;
    }
    return shape instanceof AvroUnion
        ? new AvroUnion(shape.schema(), shape.kind(), alternatives)
        : alternatives.get(0);
  }

  private static AvroShape inBranch(AvroShape shape, Schema branch) {
    if (shape instanceof AvroArray list) {
      AvroShape element = asWritten(list.element(), branch.getElementType());
      return element == list.element()
          ? shape
          : new AvroArray(shape.schema(), shape.kind(), element);
    }
    if (shape instanceof AvroMap map) {
      AvroShape value = asWritten(map.value(), branch.getValueType());
      return value == map.value()
          ? shape
          : new AvroMap(shape.schema(), shape.kind(), map.key(), value);
    }
    LogicalCodec written = LogicalCodec.of(branch);
    boolean hasUnit =
        (written instanceof LogicalCodec.Time && written.type() != LocalDate.class)
            || written instanceof LogicalCodec.FixedScale;
    return hasUnit
            && shape instanceof AvroScalar scalar
            && scalar.logical() == null
            && scalar.adapter() == null
        ? new AvroScalar(scalar.schema(), scalar.kind(), scalar.form(), written, null, null)
        : shape;
  }
}
