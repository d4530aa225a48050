package dev.carryover.carry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.carryover.bind.Places;
import dev.carryover.bind.SetWithRepeats;
import dev.carryover.spi.Formats;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Fault;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Lists the records in a generated class's value, in an order that every JVM agrees on. */
public final class NestedRecords {
  private NestedRecords() {}

  /** Those that have a place, each before the ones within it. The order is stored data. */
  public static List<Object> withPlacesIn(Object top) {
    try {
      return Formats.owning(top.getClass()) == null ? List.of() : in(top);
    } catch (ConfigException noSerdeCanHaveReadIt) {
      return List.of();
    }
  }

  private static List<Object> in(@Nullable Object value) {
    List<Object> records = new ArrayList<>();
    if (value instanceof Map<?, ?> entries) {
      Map<String, List<Object>> byKey = new TreeMap<>();
      entries.forEach((key, item) -> sortIn(byKey, key, in(Arrays.asList(key, item))));
      byKey.values().forEach(records::addAll);
    } else if (value instanceof Set<?> elements) {
      Map<String, List<Object>> byContent = new TreeMap<>();
      SetWithRepeats.elementsOf(elements).forEach(item -> sortIn(byContent, item, in(item)));
      byContent.values().forEach(records::addAll);
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> records.addAll(in(item)));
    } else if (value != null) {
      List<@Nullable Object> fields = fieldsOf(value);
      if (fields != null && Places.of(value.getClass()) != null) {
        records.add(value);
      }
      records.addAll(in(fields));
    }
    return records;
  }

  private static void sortIn(
      Map<String, List<Object>> sorted, @Nullable Object key, List<Object> records) {
    if (!records.isEmpty() && sorted.put(contentOf(key), records) != null) {
      throw new Fault("two elements of a set or keys of a map differ only in their unknown fields")
          .toBadRecord("Cannot store unknown fields", null, null);
    }
  }

  /** Unlike {@code toString}, it does not depend on the order of a hash table. */
  private static String contentOf(@Nullable Object value) {
    if (value instanceof Map<?, ?> entries) {
      return entries.entrySet().stream()
          .map(entry -> contentOf(Arrays.asList(entry.getKey(), entry.getValue())))
          .sorted()
          .toList()
          .toString();
    } else if (value instanceof Collection<?> items) {
      Stream<String> all =
          items.stream().map(NestedRecords::contentOf).map(each -> each.length() + ":" + each);
      return (value instanceof Set ? all.sorted() : all).toList().toString();
    } else if (value instanceof ByteBuffer buffer) {
      return ISO_8859_1.decode(buffer.duplicate()).toString();
    } else if (value instanceof byte[] bytes) {
      return new String(bytes, ISO_8859_1);
    }
    List<@Nullable Object> fields = value == null ? null : fieldsOf(value);
    return fields == null ? String.valueOf(value) : contentOf(fields);
  }

  private static @Nullable List<@Nullable Object> fieldsOf(Object value) {
    RecordView view = Records.holder(value) == null ? null : Records.view(value);
    return view == null
        ? null
        : IntStream.range(0, view.fields().size()).<@Nullable Object>mapToObj(view::get).toList();
  }
}
