package dev.carryover.testkit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The values of the new fields. No two records get the same one, so each names its owner. */
final class Markers {
  /** A record that was sent, the number of its message, and the path of its new field. */
  record Owner(int message, String field, FlatRecord record) {}

  private final String prefix = "future value " + UUID.randomUUID() + " ";
  private final Map<Object, Owner> owners = new HashMap<>();

  String of(int message, String field) {
    return prefix + message + " " + field;
  }

  /** Remembers the records of a message, and returns them. */
  List<Owner> add(int message, List<FlatRecord> records) {
    for (FlatRecord record : records) {
      for (String field : record.values().keySet()) {
        if (of(message, field).equals(record.values().get(field))) {
          owners.put(of(message, field), new Owner(message, field, record));
        }
      }
    }
    return records.stream().flatMap(record -> ownerOf(record).stream()).toList();
  }

  /** The record that was sent with the marker that this one holds. */
  Optional<Owner> ownerOf(FlatRecord record) {
    return record.values().values().stream().filter(this::isMarker).findFirst().map(owners::get);
  }

  /** A record's values, less its marker. */
  List<Object> knownValuesOf(FlatRecord record) {
    return record.values().values().stream().filter(value -> !isMarker(value)).toList();
  }

  private boolean isMarker(Object value) {
    return owners.containsKey(value);
  }
}
