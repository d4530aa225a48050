package dev.carryover;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.carryover.bind.Places;
import dev.carryover.carry.FieldPath;
import dev.carryover.carry.JacksonPlaces;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.Records;
import dev.carryover.carry.Removal;
import dev.carryover.carry.StoredFields;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a record's writer knew and its reader does not. Give each of your record types a component
 * or field of this type, and pass it on when you rebuild the record: the serializer writes the
 * fields back. It holds the fields of that one record; those within it have their own.
 *
 * <p>Immutable and equal by content. It prints names, never values. Java serialization {@linkplain
 * #store stores} it, values and all, and so does Jackson with an {@link UnknownFieldsModule}.
 */
@JsonSerialize(using = JacksonPlaces.Withholding.class)
@JsonTypeInfo(use = JsonTypeInfo.Id.NONE)
public abstract class UnknownFields implements Serializable {
  private static final long serialVersionUID = 1;
  private static final UnknownFields NONE = new None();

  /** For formats only. */
  protected UnknownFields() {}

  /** For a record that the application creates itself. */
  public static UnknownFields none() {
    return NONE;
  }

  /**
   * The unknown fields of a record, such as an instance of an enhanced class.
   *
   * @throws IllegalArgumentException if the record's type has no place for them
   */
  public static UnknownFields of(Object record) {
    RecordView view = Records.view(record);
    UnknownFields fields = view != null ? view.place() : Records.originWithin(record);
    if (fields == null && (view != null || Records.typeName(record) == null)) {
      throw noPlaceIn(record);
    }
    return fields == null ? NONE : fields;
  }

  /**
   * Gives a record these unknown fields in place of its own, and returns it. This is for enhanced
   * classes, and classes with a field of this type.
   *
   * @throws IllegalArgumentException if the record's type has no such place
   */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  public static <T> T attach(T record, UnknownFields fields) {
    Places.Place place = Places.of(record.getClass());
    if (place == null) {
      throw noPlaceIn(record);
    }
    place.set(record, Objects.requireNonNull(fields, "fields"));
    return record;
  }

  private static IllegalArgumentException noPlaceIn(Object record) {
    return new IllegalArgumentException(
        record.getClass().getName()
            + " has no field for unknown fields. A generated class gets one when it is enhanced, and"
            + " a Java record takes them as a component");
  }

  /** Whether nothing is carried: no field, no enum symbol and no union branch. */
  public abstract boolean isEmpty();

  /** The names of the carried fields. */
  public abstract Set<String> names();

  /**
   * These fields less the one at a path, such as {@code ssn}, {@code customer.ssn}, {@code
   * items.serial} or {@code items[0].serial}. The path begins at the record that holds the result
   * when it is written, and applies whichever messages the records within that came from. The
   * output has the field's default in its place or, if there is none, no such field. A path that no
   * writer had changes nothing.
   *
   * <p>The records within stay as they are until then. If they may go on alone, use {@link
   * Carried#without}.
   *
   * @throws IllegalArgumentException if the path is malformed, or the application's own type has
   *     that field
   */
  public final UnknownFields without(String path) {
    FieldPath parsed = FieldPath.parse(path);
    Origin origin = PendingRemovals.originOf(this);
    if (origin != null) {
      Removal.checkOnce(origin, parsed);
    }
    return PendingRemovals.adding(this, parsed);
  }

  /**
   * These fields as ASCII text, for {@link #restore} in any JVM. It holds their values,
   * unencrypted, and a reference to their schema. It holds no value that was removed, and none of
   * the record's own.
   *
   * @throws BadRecordException if they cannot be stored without such a value
   */
  public final String store() {
    return StoredFields.store(this);
  }

  /**
   * The reverse of {@link #store}. It needs no registry: the serializer that writes the fields
   * checks them against its own.
   *
   * @throws BadRecordException if the text is damaged
   */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static UnknownFields restore(String stored) {
    return StoredFields.restore(stored);
  }

  /** For Jackson 3, which reads only this one of the annotations here. */
  @JsonValue
  @SuppressWarnings("UnusedMethod")
  private String withheld() {
    return StoredFields.withhold(this);
  }

  /** Java serialization stores the text alone. */
  protected final Object writeReplace() {
    return new Stored(store());
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("Unknown fields are only ever stored as text");
  }

  /** Its name and its component's are stored data. */
  private record Stored(String text) implements Serializable {
    private Object readResolve() {
      return restore(text);
    }
  }

  /** What is carried, in a form that is equal when the content is. */
  protected abstract Map<String, ?> content();

  /** Lets one subclass see the content of another. */
  protected static Map<String, ?> contentOf(UnknownFields fields) {
    return fields.content();
  }

  @Override
  public final boolean equals(Object other) {
    if (other == this || !(other instanceof UnknownFields that)) {
      return other == this;
    }
    boolean wasStored = StoredFields.areIn(this) || StoredFields.areIn(that);
    return wasStored ? StoredFields.areEqual(this, that) : content().equals(that.content());
  }

  @Override
  public final int hashCode() {
    if (PendingRemovals.originOf(this) instanceof StoredFields stored) {
      return isEmpty() ? 0 : stored.originalHash();
    }
    return content().hashCode();
  }

  @Override
  public final String toString() {
    return "UnknownFields" + names();
  }

  private static final class None extends UnknownFields {
    @Override
    public boolean isEmpty() {
      return true;
    }

    @Override
    public Set<String> names() {
      return Collections.emptySet();
    }

    @Override
    protected Map<String, ?> content() {
      return Collections.emptyMap();
    }
  }
}
