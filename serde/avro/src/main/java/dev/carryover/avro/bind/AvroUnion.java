package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroShape.Kind;
import java.util.List;
import org.apache.avro.Schema;

/** A union. Its schema leaves out the record, if any, that stands for unknown branches. */
public record AvroUnion(Schema schema, Kind kind, List<AvroShape> alternatives)
    implements AvroShape {
  @Override
  public boolean accepts(Object value) {
    return alternativeFor(value) != null;
  }

  @Override
  public boolean holdsRecords() {
    return alternatives.stream().anyMatch(AvroShape::holdsRecords);
  }
}
