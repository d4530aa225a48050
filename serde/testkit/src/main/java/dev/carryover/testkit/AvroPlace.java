package dev.carryover.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * One position within a generic Avro value.
 *
 * @param declared the type of the field that holds it, directly or within lists and maps
 * @param holder the path of the nearest record that it is in
 * @param enclosing the full names of the records that it is in
 */
record AvroPlace(
    String path,
    @Nullable Object value,
    @Nullable Schema declared,
    String holder,
    List<String> enclosing,
    Consumer<Object> setter) {

  /** The value's own place and all those within it, in an order that equal values share. */
  static List<AvroPlace> allIn(@Nullable Object value) {
    List<AvroPlace> places = new ArrayList<>();
    new AvroPlace("", value, null, "", List.of(), unused -> {}).addTo(places);
    return places;
  }

  @SuppressWarnings("unchecked") // Generic containers hold anything.
  private void addTo(List<AvroPlace> places) {
    places.add(this);
    if (value instanceof IndexedRecord record) {
      List<String> within =
          Stream.concat(enclosing.stream(), Stream.of(record.getSchema().getFullName())).toList();
      for (Schema.Field field : record.getSchema().getFields()) {
        int at = field.pos();
        new AvroPlace(
                pathOf(field.name()),
                record.get(at),
                field.schema(),
                path,
                within,
                v -> record.put(at, v))
            .addTo(places);
      }
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        int at = i;
        element(at, list.get(at), v -> ((List<Object>) list).set(at, v)).addTo(places);
      }
    } else if (value instanceof Map<?, ?> map) {
      int at = 0;
      for (Map.Entry<?, Object> entry : ((Map<?, Object>) map).entrySet()) {
        element(at++, entry.getValue(), entry::setValue).addTo(places);
      }
    }
  }

  String pathOf(String field) {
    return path.isEmpty() ? field : path + "." + field;
  }

  private AvroPlace element(int index, @Nullable Object element, Consumer<Object> setter) {
    return new AvroPlace(path + "[" + index + "]", element, declared, holder, enclosing, setter);
  }

  /** Whether its type allows a record or an enum. A recursive type has to end somewhere. */
  boolean couldGrow() {
    return declared != null && couldGrow(declared);
  }

  private boolean couldGrow(Schema schema) {
    return switch (schema.getType()) {
      case RECORD, ENUM -> !enclosing.contains(schema.getFullName());
      case ARRAY -> couldGrow(schema.getElementType());
      case MAP -> couldGrow(schema.getValueType());
      case UNION -> schema.getTypes().stream().anyMatch(this::couldGrow);
      default -> false;
    };
  }
}
