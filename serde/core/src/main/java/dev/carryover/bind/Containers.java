package dev.carryover.bind;

import dev.carryover.support.Fault;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts arrays, sets and maps to the lists and maps that formats see, element by element. */
final class Containers {
  // Sorted collections are not among these, since they would reorder a record that was only read.
  static final Set<Type> LISTS = Set.of(List.class, Collection.class, ArrayList.class);
  static final Set<Type> SETS = Set.of(Set.class, HashSet.class, LinkedHashSet.class);
  static final Set<Type> MAPS = Set.of(Map.class, HashMap.class, LinkedHashMap.class);

  private static final Conversion SAME = Conversion.of(value -> value, wire -> wire, true);

  private Containers() {}

  /** Null if the format's collection is already what the application declared. */
  static @Nullable Conversion list(
      Class<?> declared, boolean isSetToFormat, @Nullable Conversion elements) {
    if (elements == null && declared.isInterface() && (declared == Set.class) == isSetToFormat) {
      return null;
    }
    Conversion each = elements == null ? SAME : elements;
    if (declared.isArray()) {
      return Conversion.of(
          array -> convert(elementsOf(array), each.toWire()),
          wire -> toArray(convert(wire, each.fromWire()), declared.componentType()),
          false);
    }
    if (!SETS.contains(declared)) {
      return Conversion.of(
          list -> convert(list, each.toWire()), wire -> convert(wire, each.fromWire()), false);
    }
    return Conversion.of(
        set -> {
          List<@Nullable Object> wire =
              convert(SetWithRepeats.elementsOf((Collection<?>) set), each.toWire());
          return isSetToFormat ? new LinkedHashSet<>(wire) : wire;
        },
        wire -> SetWithRepeats.setOf(convert(wire, each.fromWire())),
        false);
  }

  static @Nullable Conversion map(
      Class<?> declared, @Nullable Conversion keys, @Nullable Conversion values) {
    if (keys == null && values == null && declared.isInterface()) {
      return null;
    }
    Conversion key = keys == null ? SAME : keys;
    Conversion value = values == null ? SAME : values;
    return Conversion.of(
        map -> convert((Map<?, ?>) map, key.toWire(), value.toWire()),
        wire -> convert((Map<?, ?>) wire, key.fromWire(), value.fromWire()),
        false);
  }

  private static List<@Nullable Object> convert(
      Object collection, UnaryOperator<@Nullable Object> each) {
    List<@Nullable Object> converted = new ArrayList<>(((Collection<?>) collection).size());
    try {
      for (Object element : (Collection<?>) collection) {
        converted.add(each.apply(element));
      }
    } catch (RuntimeException e) {
      throw Fault.of(e).inElement(converted.size());
    }
    return converted;
  }

  private static Object convert(
      Map<?, ?> map, UnaryOperator<@Nullable Object> key, UnaryOperator<@Nullable Object> value) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach((name, content) -> converted.put(key.apply(name), value.apply(content)));
    if (converted.size() < map.size()) {
      throw new Fault("two keys of the map are equal once they are converted");
    }
    return converted;
  }

  private static List<Object> elementsOf(Object array) {
    return IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i)).toList();
  }

  private static Object toArray(List<@Nullable Object> elements, Class<?> component) {
    Object array = Array.newInstance(component, elements.size());
    for (int i = 0; i < elements.size(); i++) {
      Array.set(array, i, elements.get(i));
    }
    return array;
  }
}
