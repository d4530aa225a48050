package dev.carryover.spi;

import dev.carryover.UnknownFields;
import dev.carryover.support.FieldName;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record taken apart, so that core can copy it or remove fields from it, whatever its kind. */
public interface RecordView {
  /** The fields that the record's type knows, and then any others that it holds as values. */
  List<FieldName> fields();

  /** How many {@link #fields} there are. */
  default int size() {
    return fields().size();
  }

  /** How many of {@link #fields} the type knows. The record's place can hide the others. */
  default int knownCount() {
    return size();
  }

  /** Whether one of its members is a map of all the fields that the others do not name. */
  default boolean takesAllFields() {
    return false;
  }

  /** The value of one of {@link #fields}, or null if it has none. */
  @Nullable Object get(int field);

  /** False if the field's type rules out a record within it, so that a walk may pass it over. */
  default boolean mayHoldRecords(int field) {
    return true;
  }

  /** The value of each of {@link #fields}, in a list whose elements the caller may replace. */
  default List<@Nullable Object> values() {
    @Nullable Object[] values = new Object[size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(i);
    }
    return Arrays.asList(values);
  }

  /** What the record's place holds, or null if its type has no place. */
  @Nullable UnknownFields place();

  /**
   * A new record of the same type. This one stays as it is.
   *
   * @param values one for each of {@link #fields}
   * @param place is ignored if the type has no place
   */
  Object with(List<@Nullable Object> values, UnknownFields place);

  /** A new record with the same values, and this in its place. */
  default Object with(UnknownFields place) {
    return with(values(), place);
  }
}
