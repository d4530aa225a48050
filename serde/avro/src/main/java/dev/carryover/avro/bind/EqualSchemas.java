package dev.carryover.avro.bind;

import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.Shared;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;

/** Finds one object for equal schemas, since applications may parse theirs anew for each record. */
public final class EqualSchemas {
  private static final Shared<Schema> BY_TEXT = new Shared<>();
  private static final Shared<Schema> BY_TWIN = new Shared<>();

  private EqualSchemas() {}

  /** The first schema in use that prints as this one does, and has the same logical types. */
  public static Schema first(Schema schema) {
    Schema known = BY_TWIN.find(keyOf(schema));
    if (known != null) {
      return known;
    }
    List<Schema> parts = SchemaTypes.within(schema);
    if (parts.stream().anyMatch(part -> ExtendedSchema.of(part) != null)) {
      return schema; // It means more than it prints.
    }
    String text = schema.toString();
    List<Object> key = new ArrayList<>(List.of(Shared.digest(text)));
    for (int i = 0; i < parts.size(); i++) {
      LogicalType logical = parts.get(i).getLogicalType();
      if (logical != null) {
        key.add(List.of(i, Shared.same(logical.getClass())));
      }
    }
    // Its owner may have added a property to the earlier one since.
    Schema first =
        BY_TEXT.get(key, each -> each == schema || each.toString().equals(text), () -> schema);
    if (first != schema) {
      List<Schema> twins = SchemaTypes.within(first);
      for (int i = 0; i < parts.size(); i++) {
        if (i == 0 || parts.get(i).getType() == Schema.Type.RECORD) {
          BY_TWIN.put(keyOf(parts.get(i)), twins.get(i));
        }
      }
    }
    return first;
  }

  /** Whether {@link #first} has found the one to equal the other, on their own or as parts. */
  public static boolean isTwin(Schema schema, Schema first) {
    return BY_TWIN.find(keyOf(schema)) == first;
  }

  private static List<?> keyOf(Schema schema) {
    return List.of(Shared.same(schema));
  }
}
