package dev.carryover.protobuf.record;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Constant;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a property reads as while the writer has no field for it. */
final class FieldDefault {
  private final Constant constant;
  private final JavaType type;

  /** To compare with. The application gets it only if it is immutable. */
  private final @Nullable Object sample;

  private final boolean isShared;

  FieldDefault(Constant constant, JavaType type) {
    this.constant = constant;
    this.type = type;
    this.sample = constant.value();
    this.isShared =
        type instanceof EnumType || (type instanceof ScalarType scalar && scalar.kind().hasText());
  }

  @Nullable Object value() {
    return isShared ? sample : constant.value();
  }

  /** Whether leaving the field out says the same as writing this value. */
  boolean matches(@Nullable Object value) {
    return isShared ? Objects.equals(value, sample) : areSame(type, value, sample);
  }

  /** A class need not have an {@code equals}, so this compares what would be written. */
  private static boolean areSame(JavaType type, @Nullable Object value, @Nullable Object sample) {
    if (value == null || sample == null) {
      return value == sample;
    }
    if (type instanceof ListType list) {
      Iterator<?> items = ((Collection<?>) value).iterator();
      return ((Collection<?>) sample)
              .stream()
                  .allMatch(each -> items.hasNext() && areSame(list.element(), items.next(), each))
          && !items.hasNext();
    }
    if (type instanceof MapType map) {
      Map<?, ?> entries = (Map<?, ?>) value;
      Map<?, ?> samples = (Map<?, ?>) sample;
      return entries.size() == samples.size()
          && entries.entrySet().stream()
              .allMatch(
                  each ->
                      samples.containsKey(each.getKey())
                          && areSame(map.value(), each.getValue(), samples.get(each.getKey())));
    }
    if (type instanceof UnionType union) {
      return union.alternatives().stream()
          .anyMatch(each -> each.valueClass() == sample.getClass() && areSame(each, value, sample));
    }
    if (type instanceof ObjectType object) {
      return value.getClass() == sample.getClass()
          && carriesNothing(object, value)
          && object.properties().stream()
              .allMatch(each -> areSame(each.type(), each.get(value), each.get(sample)));
    }
    return Objects.deepEquals(value, sample);
  }

  private static boolean carriesNothing(ObjectType type, Object record) {
    MethodHandle place = type.place();
    return place == null
        || !(Handles.read(place, record) instanceof UnknownFields fields)
        || fields.isEmpty();
  }
}
