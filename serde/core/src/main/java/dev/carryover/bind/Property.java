package dev.carryover.bind;

import dev.carryover.support.FieldName;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A member of a record or class that is in its schema.
 *
 * @param name its name in a schema
 * @param javaName its name in the source
 * @param isPrimitive whether the getter returns a primitive, and the constructor takes one
 * @param defaultValue what it reads as if the writer has no such field. Without one, a nullable
 *     property reads as null
 * @param getter takes an {@code Object} and returns a primitive or an {@code Object}, so it names
 *     no class of the application's
 * @param isInlined whether this is a map of all the fields that the other properties do not name,
 *     as {@code @JsonAnyGetter} asks. Only JSON sees such a property
 */
public record Property(
    String name,
    String javaName,
    List<String> aliases,
    OptionalInt tag,
    JavaType type,
    boolean nullable,
    boolean isPrimitive,
    @Nullable Constant defaultValue,
    MethodHandle getter,
    boolean isInlined) {

  public FieldName fieldName() {
    return new FieldName(name, aliases);
  }

  /** The value in a record, for code that is not generated. */
  public @Nullable Object get(Object record) {
    return Handles.read(getter, record);
  }
}
