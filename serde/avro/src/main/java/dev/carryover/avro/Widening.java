package dev.carryover.avro;

import static org.apache.avro.Schema.Type.BYTES;
import static org.apache.avro.Schema.Type.DOUBLE;
import static org.apache.avro.Schema.Type.FLOAT;
import static org.apache.avro.Schema.Type.INT;
import static org.apache.avro.Schema.Type.STRING;

import org.apache.avro.Schema;

/** What a merge makes of two scalar types that pair. */
final class Widening {
  private Widening() {}

  /**
   * The type that holds both; {@code there} itself if it needs no change.
   *
   * @param written whether the other is a writer's too, whose unit or scale may then win
   */
  static Schema of(Schema there, Schema other, boolean written) {
    if (there.getLogicalType() != null && other.getLogicalType() != null) {
      return written ? Units.covering(there, other) : there;
    }
    boolean promotes =
        Pairing.isWider(other, there) || (other.getType() == BYTES && there.getType() == STRING);
    return promotes ? other : there;
  }

  /** Whether the wider of two number types cannot hold all the other's values exactly. */
  static boolean losesDigits(Schema one, Schema other) {
    Schema wider = Pairing.isWider(one, other) ? one : other;
    Schema.Type narrower = (wider == one ? other : one).getType();
    return narrower != FLOAT
        && narrower != DOUBLE
        && (wider.getType() == FLOAT || (wider.getType() == DOUBLE && narrower != INT));
  }
}
