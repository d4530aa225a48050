package dev.carryover.avro;

import dev.carryover.spi.Binding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Compares values by their known content. Their own {@code equals} will not do: it tells {@code
 * Utf8} from {@code String}, compares {@code byte[]} by identity and skips fields that Avro does
 * not sort by.
 */
final class Contents {
  private static final Object NULL = new Object();

  private record Symbol(String name) {}

  private final Map<Object, Object> records = new IdentityHashMap<>();

  boolean equal(@Nullable Object one, @Nullable Object other) {
    return of(one).equals(of(other));
  }

  /** A stand-in for the value that is equal when the content is. */
  Object of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    if (value instanceof String text) {
      return new Utf8(text);
    }
    if (value instanceof Utf8 || value instanceof Number || value instanceof NumberList) {
      return value;
    }
    if (Linker.isRecord(value)) {
      Object known = records.get(value);
      if (known == null) {
        known = ofRecord(value);
        records.put(value, known);
      }
      return known;
    }
    if (value instanceof Collection<?> items) {
      List<Object> content = new ArrayList<>(items.size());
      for (Object item : items) {
        content.add(of(item));
      }
      return content;
    }
    if (value instanceof Map<?, ?> entries) {
      Map<Object, Object> content = new HashMap<>();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        content.put(of(entry.getKey()), of(entry.getValue()));
      }
      return content;
    }
    if (value instanceof byte[] || value instanceof GenericFixed) {
      return ByteBuffer.wrap(Output.bytesOf(value, "bytes"));
    }
    if (value instanceof Enum<?> || value instanceof GenericEnumSymbol<?>) {
      return new Symbol(Restorer.nameOf(value));
    }
    return value instanceof CharSequence ? new Utf8(value.toString()) : value;
  }

  private Object ofRecord(Object value) {
    List<Object> content = new ArrayList<>();
    if (value instanceof IndexedRecord record) {
      Schema schema =
          record instanceof CarryingRecord carrying ? carrying.knownSchema() : record.getSchema();
      content.add(schema.getName());
      for (int i = 0; i < schema.getFields().size(); i++) {
        content.add(of(record.get(i)));
      }
    } else {
      content.add(value.getClass());
      for (Binding.Component each : Binding.of(value.getClass()).components()) {
        content.add(of(Binding.read(each.accessor(), value)));
      }
    }
    return content;
  }
}
