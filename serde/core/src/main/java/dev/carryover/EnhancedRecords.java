package dev.carryover;

import dev.carryover.carry.NestedRecords;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.StoredFields;
import dev.carryover.spi.Formats;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.util.List;

/**
 * What enhanced classes call. Applications need not. Jars that were enhanced long ago link to these
 * methods, so their names and signatures must never change.
 *
 * <p>In Java serialization, a generated class writes itself and the records within it in its own
 * format. The places of all those records follow, where a class that is not enhanced passes over
 * them.
 */
public final class EnhancedRecords {
  private static final int VERSION = 1;

  private EnhancedRecords() {}

  /** What a Thrift struct's place holds once the field has been unset. */
  public static Object afterUnset(Object place, Class<?> fieldType, String field) {
    return fieldType.isEnum() && place instanceof UnknownFields fields
        ? PendingRemovals.overwriting(fields, field)
        : place;
  }

  /** The same after its setter, which Jackson also calls with null as it restores a struct. */
  public static Object afterSet(Object place, Class<?> fieldType, String field) {
    return fieldType.isEnum()
            && place instanceof UnknownFields fields
            && !StoredFields.areIn(fields)
        ? PendingRemovals.overwriting(fields, field)
        : place;
  }

  public static void writePlaces(Object record, ObjectOutput out) throws IOException {
    // Only the JDK's streams tell a reader whether anything follows.
    if (!(out instanceof ObjectOutputStream)) {
      return;
    }
    List<String> places =
        NestedRecords.withPlacesIn(record).stream()
            .map(each -> UnknownFields.of(each).store())
            .toList();
    if (!places.stream().allMatch(String::isEmpty)) {
      out.write(VERSION);
      out.writeInt(places.size());
      for (String place : places) {
        out.writeObject(place);
      }
    }
  }

  public static void readPlaces(Object record, ObjectInput in)
      throws IOException, ClassNotFoundException {
    int version = in instanceof ObjectInputStream ? in.read() : -1;
    if (version < 0 || Formats.owning(record.getClass()) == null) {
      return;
    }
    List<Object> records = NestedRecords.withPlacesIn(record);
    if (version != VERSION || in.readInt() != records.size()) {
      throw new InvalidObjectException(
          "The unknown fields of a %s were stored by a later release of Carryover, or for other classes"
              .formatted(record.getClass().getName()));
    }
    for (Object each : records) {
      UnknownFields.attach(each, UnknownFields.restore((String) in.readObject()));
    }
  }
}
