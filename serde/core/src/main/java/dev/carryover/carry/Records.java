package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks into a record of any kind: a Java record, or a value of some format's. */
public final class Records {
  private record JavaType(Binding binding, List<FieldName> fields, MethodHandle constructor) {}

  private static final PerClass<JavaType> JAVA_TYPES =
      new PerClass<>(
          type -> {
            Binding binding = Binding.of(type);
            return new JavaType(
                binding,
                binding.components().stream().map(Records::nameOf).toList(),
                binding.spreadConstructor());
          });

  private Records() {}

  private static FieldName nameOf(Binding.Component component) {
    Stream<String> given = Formats.namesOf(component.declaration());
    return new FieldName(
        component.name(), Stream.concat(component.aliases().stream(), given).toList());
  }

  /** Null if the value is no record, or one that only its format can look into. */
  public static @Nullable RecordView view(Object value) {
    if (value instanceof Record) {
      return new JavaView(value, JAVA_TYPES.get(value.getClass()));
    }
    Format holder = holder(value);
    return holder == null ? null : holder.view(value);
  }

  /** The full name of the value's type in a schema, or null if it is no record. */
  public static @Nullable String typeName(@Nullable Object value) {
    if (value instanceof Record) {
      return Binding.schemaName(value.getClass());
    }
    Format holder = holder(value);
    return holder == null || value == null ? null : holder.typeName(value);
  }

  /** The origin within a value that has no {@link #view}. */
  public static @Nullable Origin originWithin(@Nullable Object value) {
    Format holder = holder(value);
    return holder == null || value == null ? null : holder.originOf(value);
  }

  static @Nullable Format holder(@Nullable Object value) {
    return value == null || value instanceof Record || isImmutableScalar(value)
        ? null
        : Formats.holding(value.getClass());
  }

  static boolean isImmutableScalar(Object value) {
    return value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Enum<?>;
  }

  private record JavaView(Object record, JavaType type) implements RecordView {
    @Override
    public List<FieldName> fields() {
      return type.fields;
    }

    @Override
    public @Nullable Object get(int field) {
      return Handles.read(type.binding.components().get(field).accessor(), record);
    }

    @Override
    public @Nullable UnknownFields place() {
      MethodHandle accessor = type.binding.unknown();
      return accessor == null ? null : (UnknownFields) Handles.read(accessor, record);
    }

    @Override
    public Object with(List<@Nullable Object> values, UnknownFields place) {
      @Nullable Object[] arguments = Arrays.copyOf(values.toArray(), values.size() + 1);
      arguments[values.size()] = place;
      try {
        return type.constructor.invoke(arguments);
      } catch (Throwable e) {
        throw Handles.unchecked(e);
      }
    }
  }
}
