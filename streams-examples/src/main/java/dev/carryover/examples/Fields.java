package dev.carryover.examples;

import dev.carryover.UnknownFields;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Flattens a Java record or an Avro one, so that a report can compare it field by field. */
public final class Fields {
  private Fields() {}

  /** The values that are not null, by paths such as {@code items[0].sku}. */
  public static Map<String, String> of(Object record) {
    Map<String, String> fields = new LinkedHashMap<>();
    collect("", record, fields);
    return fields;
  }

  private static void collect(String path, @Nullable Object value, Map<String, String> fields) {
    if (value instanceof Record record) {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        collect(child(path, component.getName()), read(component, record), fields);
      }
    } else if (value instanceof GenericRecord record) {
      for (Schema.Field field : record.getSchema().getFields()) {
        collect(child(path, field.name()), record.get(field.pos()), fields);
      }
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        collect(path + "[" + i + "]", list.get(i), fields);
      }
    } else if (value != null && !(value instanceof UnknownFields)) {
      fields.put(path, value.toString());
    }
  }

  private static String child(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  private static @Nullable Object read(RecordComponent component, Record record) {
    try {
      var accessor = component.getAccessor();
      accessor.setAccessible(true); // Each example keeps its producers' types to itself.
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + component, e);
    }
  }
}
