package dev.carryover.bind;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.UnknownFields;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.support.Fault;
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
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Finds a class's place, which is where its instances keep their unknown fields. That is a member
 * of type {@link UnknownFields}, or the hidden field that enhancing adds to a generated class.
 */
public final class Places {
  /** The enhancer declares it as an Object, so that the class also loads without this library. */
  public static final String ENHANCED_FIELD = "carryover$unknown";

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

  private static final MethodHandle REFUSE_NULL =
      Handles.ownMethod(MethodHandles.lookup(), "refuseNull");

  private Places() {}

  /** Null if the class has no such field, or is a Java record. */
  public static @Nullable Place of(Class<?> type) {
    return PLACES.get(type).orElse(null);
  }

  /** Whether a class or Java record has a place. */
  public static boolean isDeclaredIn(Class<?> type) {
    return !fieldsIn(type).isEmpty();
  }

  /** For {@link ObjectType#place}. */
  public static @Nullable MethodHandle getterOf(Structure structure) {
    Member place = structure.place();
    if (place == null) {
      return null;
    }
    MethodHandle getter = place.getter().asType(methodType(Object.class, Object.class));
    return structure.type().isRecord()
        ? MethodHandles.filterReturnValue(getter, REFUSE_NULL.bindTo(place.name()))
        : getter;
  }

  /** Null in a component is more likely a mistake than a wish to lose the fields. */
  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static Object refuseNull(String component, @Nullable Object unknown) {
    if (unknown == null) {
      throw new Fault(
          ("the component \"%s\" is null. Pass on the UnknownFields of the record that was read,"
                  + " or give a new record UnknownFields.none()")
              .formatted(component));
    }
    return unknown;
  }

  private static List<Field> fieldsIn(Class<?> type) {
    return Lineage.classes(type)
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .filter(f -> f.getType() == UnknownFields.class || f.getName().equals(ENHANCED_FIELD))
        .toList();
  }

  private static Optional<Place> find(Class<?> type) {
    List<Field> fields = fieldsIn(type);
    if (fields.isEmpty() || type.isRecord()) {
      return Optional.empty();
    }
    // A Kotlin property that overrides another has a second field of the same name.
    if (fields.stream().map(Field::getName).distinct().count() > 1) {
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
