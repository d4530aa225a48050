package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.SchemaTypes;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.jspecify.annotations.Nullable;

/**
 * An enum, with a constant for each symbol.
 *
 * @param isPlaceless whether no record or wrapper is there to keep an unknown symbol
 */
public record AvroEnum(
    Schema schema, Kind kind, List<?> constants, @Nullable Class<?> type, boolean isPlaceless)
    implements AvroShape {
  AvroEnum(Schema schema, Kind kind, List<?> constants, @Nullable Class<?> type) {
    this(schema, kind, constants, type, false);
  }

  AvroEnum placeless() {
    return new AvroEnum(schema, kind, constants, type, true);
  }

  @Override
  public boolean accepts(Object value) {
    return type != null
        ? type.isInstance(value)
        : value instanceof GenericEnumSymbol<?> symbol
            && SchemaTypes.sameName(symbol.getSchema(), schema);
  }
}
