package dev.carryover.carry;

import dev.carryover.Convert;
import dev.carryover.bind.Library;
import dev.carryover.bind.Naming;
import dev.carryover.bind.Places;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.RecordView;
import dev.carryover.support.PerClass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How to look into the values of one class. It is decided once, since a walk meets many. */
@SuppressWarnings("NullableOptional") // Null is for a layout that has not been asked for.
final class Kind {
  enum Sort {
    CONVERTED,
    COLLECTION,
    MAP,
    OPTIONAL,
    ARRAY,
    /** A record, or a value without parts. */
    OTHER
  }

  private static final PerClass<Kind> KINDS = new PerClass<>(Kind::new);

  final Class<?> type;
  final Sort sort;

  /** The format whose library defines the class, if any. */
  final @Nullable Format owner;

  /** Whether the class has a field or component for its unknown fields. */
  final boolean declaresPlace;

  /** Its name in a schema, if it is the application's. */
  final String schemaName;

  /** What else a path may call it. */
  final List<String> otherNames = new ArrayList<>();

  // A race only makes these twice.
  private @Nullable Optional<ObjectLayout> byFields;
  private @Nullable Optional<ObjectLayout> asBean;

  private Kind(Class<?> type) {
    this.type = type;
    this.sort = sortOf(type);
    this.owner = type.isRecord() ? null : Formats.owning(type);
    this.declaresPlace = Places.isDeclaredIn(type);
    this.schemaName = Naming.of(type);
    otherNames.add(type.getSimpleName());
    otherNames.addAll(Naming.aliases(type, Library.NONE));
  }

  static Kind of(Object value) {
    return KINDS.get(value.getClass());
  }

  private static Sort sortOf(Class<?> type) {
    if (type.isAnnotationPresent(Convert.class)) {
      return Sort.CONVERTED;
    } else if (Collection.class.isAssignableFrom(type)) {
      return Sort.COLLECTION;
    } else if (Map.class.isAssignableFrom(type)) {
      return Sort.MAP;
    } else if (type == Optional.class) {
      return Sort.OPTIONAL;
    }
    return Object[].class.isAssignableFrom(type) ? Sort.ARRAY : Sort.OTHER;
  }

  /** Null if the value is no record, or one that only its format can look into. */
  @Nullable RecordView view(Object value, boolean isBean) {
    if (owner != null) {
      return owner.view(value);
    }
    ObjectLayout layout = layout(isBean);
    return layout == null ? null : new ObjectView(value, layout);
  }

  private @Nullable ObjectLayout layout(boolean isBean) {
    Optional<ObjectLayout> known = isBean ? asBean : byFields;
    if (known == null) {
      known = ObjectLayout.of(type, isBean).or(() -> ObjectLayout.of(type, !isBean));
      if (isBean) {
        asBean = known;
      } else {
        byFields = known;
      }
    }
    return known.orElse(null);
  }

  static @Nullable ObjectLayout layoutOf(Class<?> type) {
    return KINDS.get(type).layout(false);
  }
}
