package dev.carryover.avro;

import dev.carryover.avro.enhanced.AvroDeepCopy;
import dev.carryover.avro.enhanced.EnhancedModel;
import dev.carryover.bind.Places;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * What enhanced classes call. Applications need not. Jars that were enhanced long ago link to these
 * methods, so their names and signatures must never change.
 */
public final class EnhancedClasses {
  private EnhancedClasses() {}

  /** Stands in for {@code new SpecificData()} as a generated class's {@code MODEL$}. */
  public static SpecificData newModel(Class<?> generated, Schema schema) {
    return new EnhancedModel(generated, schema);
  }

  /**
   * Stands in for {@code model.deepCopy(schema, value)}, and keeps each record's unknown fields.
   */
  public static @Nullable Object deepCopy(
      GenericData model, Schema schema, @Nullable Object value) {
    if (model instanceof EnhancedModel || model.getClass() == SpecificData.class) {
      return AvroDeepCopy.of(model, schema, value);
    }
    // Any other model may have its own way to copy.
    Object copy = model.deepCopy(schema, value);
    passUnknownFields(value, copy);
    return copy;
  }

  private static void passUnknownFields(@Nullable Object original, @Nullable Object copy) {
    if (original instanceof SpecificRecord from && copy instanceof SpecificRecord to) {
      if (from.getClass() == to.getClass()) {
        Places.Place place = Places.of(from.getClass());
        if (place != null) {
          place.set(to, place.get(from));
        }
        for (Schema.Field field : from.getSchema().getFields()) {
          passUnknownFields(from.get(field.pos()), to.get(field.pos()));
        }
      }
    } else if (original instanceof Collection<?> from && copy instanceof Collection<?> to) {
      if (from.size() == to.size()) {
        Iterator<?> copies = to.iterator();
        from.forEach(item -> passUnknownFields(item, copies.next()));
      }
    } else if (original instanceof Map<?, ?> from && copy instanceof Map<?, ?> to) {
      from.forEach((key, item) -> passUnknownFields(item, to.get(key)));
    }
  }
}
