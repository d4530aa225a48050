package dev.carryover.bind;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Binding;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Finds a class's place, which is where its instances keep their unknown fields. That is a field of
 * type {@link UnknownFields}, or the hidden one that enhancing adds to a generated class. A Java
 * record's place is {@link Binding#unknown}.
 */
public final class Places {
  /** The enhancer declares it as an Object, so that the class also loads without this library. */
  private static final String ENHANCED_FIELD = "carryover$unknown";

  /**
   * The field of a class.
   *
   * @param getter takes the instance and returns an {@code Object}, which is null if never set
   * @param setter takes the instance and an {@code Object}
   */
  public record Place(MethodHandle getter, MethodHandle setter) {
    public UnknownFields get(Object record) {
      return Handles.read(getter, record) instanceof UnknownFields fields
          ? fields
          : UnknownFields.none();
    }

    public void set(Object record, @Nullable UnknownFields fields) {
      try {
        setter.invokeExact(record, (Object) fields);
      } catch (Throwable e) {
        throw Handles.unchecked(e);
      }
    }
  }

  private static final PerClass<Optional<Place>> PLACES = new PerClass<>(Places::find);

  private Places() {}

  /** Null if the class has no such field, or is a Java record. */
  public static @Nullable Place of(Class<?> type) {
    return PLACES.get(type).orElse(null);
  }

  /** Whether a class or Java record has a place. */
  public static boolean existsIn(Class<?> type) {
    return type.isRecord() ? Binding.of(type).unknown() != null : of(type) != null;
  }

  private static Optional<Place> find(Class<?> type) {
    List<Field> fields =
        Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
            .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .filter(f -> f.getType() == UnknownFields.class || f.getName().equals(ENHANCED_FIELD))
            .toList();
    if (fields.isEmpty() || type.isRecord()) {
      return Optional.empty();
    }
    if (fields.size() > 1) {
      throw new ConfigException(type.getName() + " has more than one UnknownFields field");
    }
    try {
      Field field = fields.get(0);
      field.setAccessible(true);
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      return Optional.of(
          new Place(
              lookup.unreflectGetter(field).asType(methodType(Object.class, Object.class)),
              lookup
                  .unreflectSetter(field)
                  .asType(methodType(void.class, Object.class, Object.class))));
    } catch (IllegalAccessException | InaccessibleObjectException e) {
      throw new ConfigException("Cannot use " + type.getName() + ": " + e.getMessage());
    }
  }
}
