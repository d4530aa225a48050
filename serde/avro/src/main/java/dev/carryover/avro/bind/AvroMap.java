package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroShape.Kind;
import java.util.Map;
import org.apache.avro.Schema;

/** A map, whose keys are text. */
public record AvroMap(Schema schema, Kind kind, AvroScalar key, AvroShape value)
    implements AvroShape {
  @Override
  public boolean accepts(Object candidate) {
    return candidate instanceof Map;
  }

  @Override
  public boolean holdsRecords() {
    return value.holdsRecords();
  }
}
