package dev.carryover.avro.random;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

/** Changes to records that the reader sees: new tags, and lists of records reversed or cut. */
final class Edit {
  /** For each chosen record's tag, the names of the fields that the reader knows. */
  private final Map<String, List<String>> known = new HashMap<>();

  private final Map<String, Integer> choices = new HashMap<>();

  Edit(Random random, GenericRecord seen) {
    choose(random, seen);
    choices.merge(seen.get("tag").toString(), 1, (choice, retag) -> choice | retag);
  }

  private void choose(Random random, Object value) {
    if (value instanceof GenericRecord record) {
      String tag = record.get("tag").toString();
      known.put(tag, record.getSchema().getFields().stream().map(Field::name).toList());
      choices.put(tag, random.nextBoolean() ? 0 : random.nextInt(8));
      known.get(tag).forEach(name -> choose(random, record.get(name)));
    } else {
      partsOf(value).forEach(part -> choose(random, part));
    }
  }

  private static Collection<?> partsOf(Object value) {
    return value instanceof Map<?, ?> map
        ? map.values()
        : value instanceof Collection<?> items ? items : List.of();
  }

  /** Works on the reader's value and on the writer's alike. */
  void apply(Object value) {
    if (!(value instanceof GenericRecord record)) {
      partsOf(value).forEach(this::apply);
      return;
    }
    String tag = record.get("tag").toString();
    int choice = choices.get(tag);
    for (String readerName : known.get(tag)) {
      String name = record.hasField(readerName) ? readerName : readerName.replace("Renamed", "");
      Object part = record.hasField(name) ? record.get(name) : null;
      apply(part);
      if (part instanceof List<?> list
          && !list.isEmpty()
          && list.stream().allMatch(item -> item instanceof GenericRecord)) {
        if ((choice & 2) != 0) {
          Collections.reverse(list);
        }
        if ((choice & 4) != 0) {
          record.put(name, new ArrayList<>(list.subList(1, list.size())));
        }
      }
    }
    if ((choice & 1) != 0) {
      record.put("tag", new Utf8(tag + " edited"));
    }
  }
}
