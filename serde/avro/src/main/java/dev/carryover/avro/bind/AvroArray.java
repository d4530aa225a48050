package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroShape.Kind;
import java.util.Collection;
import org.apache.avro.Schema;

/** A list of any kind. */
public record AvroArray(Schema schema, Kind kind, AvroShape element) implements AvroShape {
  @Override
  public boolean accepts(Object value) {
    return value instanceof Collection;
  }

  @Override
  public boolean holdsRecords() {
    return element.holdsRecords();
  }
}
