package dev.carryover;

import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * What a record's writer knew and its reader does not. Give a Java record a component of this type
 * and pass it on when you rebuild the record: the serializer writes the fields back.
 *
 * <p>Immutable and equal by content. It prints names, never values.
 */
public abstract class UnknownFields {
  private static final UnknownFields NONE = new None();

  /** For formats only. */
  protected UnknownFields() {}

  /** For a record that the application creates itself. */
  public static UnknownFields none() {
    return NONE;
  }

  /** Whether nothing is carried: no field, no enum symbol and no union branch. */
  public abstract boolean isEmpty();

  /**
   * The carried fields. Those of nested records that have no {@code UnknownFields} of their own
   * appear as dotted paths, such as {@code items.warehouse}.
   */
  public abstract Set<String> names();

  /**
   * These fields less the one at a dotted path, which may lead through nested records, lists and
   * maps. The output has the field's default in its place or, if there is none, no such field. A
   * path that this record's writer did not have changes nothing.
   *
   * @throws IllegalArgumentException if the application's own type has that field
   */
  public abstract UnknownFields without(String path);

  /** What is carried, in a form that is equal when the content is. */
  protected abstract Map<String, ?> content();

  @Override
  public final boolean equals(Object other) {
    return other == this
        || (other instanceof UnknownFields that && content().equals(that.content()));
  }

  @Override
  public final int hashCode() {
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
    public UnknownFields without(String path) {
      return this;
    }

    @Override
    protected Map<String, ?> content() {
      return Collections.emptyMap();
    }
  }
}
