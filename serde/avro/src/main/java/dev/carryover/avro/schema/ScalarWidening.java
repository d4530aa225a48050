package dev.carryover.avro.schema;

import static org.apache.avro.Schema.Type.BYTES;
import static org.apache.avro.Schema.Type.DOUBLE;
import static org.apache.avro.Schema.Type.FLOAT;
import static org.apache.avro.Schema.Type.INT;
import static org.apache.avro.Schema.Type.STRING;

import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** What a merge makes of two scalar types that pair. */
public final class ScalarWidening {
  private ScalarWidening() {}

  /**
   * The type that holds both; {@code there} itself if it needs no change.
   *
   * @param written whether the other is a writer's too, whose unit or scale may then win
   */
  public static Schema of(Schema there, Schema other, boolean written) {
    if (LogicalCodec.of(there) != null && LogicalCodec.of(other) != null) {
      return written ? covering(there, other) : there;
    }
    boolean promotes =
        SchemaTypes.isWider(other, there)
            || (other.getType() == BYTES && there.getType() == STRING);
    return promotes ? other : there;
  }

  /** Whether the wider of two number types cannot hold all the other's values exactly. */
  public static boolean losesDigits(Schema one, Schema other) {
    Schema wider = SchemaTypes.isWider(one, other) ? one : other;
    Schema.Type narrower = (wider == one ? other : one).getType();
    return narrower != FLOAT
        && narrower != DOUBLE
        && (wider.getType() == FLOAT || (wider.getType() == DOUBLE && narrower != INT));
  }

  /** A type that holds two writers' times or decimals; the first if there is no better one. */
  private static Schema covering(Schema one, Schema other) {
    LogicalCodec first = LogicalCodec.of(one);
    LogicalCodec second = LogicalCodec.of(other);
    if (first instanceof LogicalCodec.Time a && second instanceof LogicalCodec.Time b) {
      return b.epoch().unit().compareTo(a.epoch().unit()) < 0 ? other : one;
    }
    if (first instanceof LogicalCodec.FixedScale a
        && second instanceof LogicalCodec.FixedScale b
        && a.size() < 0) {
      int scale = Math.max(a.scale(), b.scale());
      int precision = scale + Math.max(a.precision() - a.scale(), b.precision() - b.scale());
      return precision == a.precision() && scale == a.scale()
          ? one
          : LogicalTypes.decimal(precision, scale).addToSchema(Schema.create(Schema.Type.BYTES));
    }
    return one;
  }
}
