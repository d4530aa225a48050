package dev.carryover.thrift.bind;

import dev.carryover.carry.UnknownSymbols;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.RawValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the enum values that a reader lacks back into a field that is being written. A Java enum
 * showed its default for them. A generated enum showed nothing: the field was unset, or the element
 * or entry was left out. So the field is read again, and compared with what it holds now.
 */
final class UnknownEnumValues {

  /**
   * A value as it was read.
   *
   * @param shown the {@link ThriftCodec#content} of what the application got, or null if it got
   *     nothing
   * @param hides whether it is or holds an unknown enum value
   * @param parts a container's elements, or its keys and values in turn
   */
  record Part(@Nullable Object shown, boolean hides, RawValue kept, List<Part> parts) {
    boolean isHidingContainer() {
      return hides && !parts.isEmpty();
    }

    boolean leftOutAPart() {
      return parts.stream().anyMatch(part -> part.shown == null);
    }
  }

  private UnknownEnumValues() {}

  /**
   * The value to write, with a {@link RawValue} for each unknown enum value that it still stands
   * for.
   *
   * @param in is at the field's value as it was read
   * @param readAs the codec that read it
   * @param codec that of {@code now}, which differs if the place was passed to another type
   */
  static @Nullable Object restore(
      StructOrigin origin,
      Field field,
      ProtocolReader in,
      ThriftCodec readAs,
      ThriftCodec codec,
      @Nullable Object now) {
    return restore(codec, asRead(origin, field, in, readAs), now);
  }

  static Part asRead(StructOrigin origin, Field field, ProtocolReader in, ThriftCodec readAs) {
    StructReader reader = new StructReader(in, origin.message, Mode.DROP);
    return read(reader, readAs, field.type(), Names.below(origin.removed, field.name()));
  }

  private static Part read(
      StructReader reader, ThriftCodec codec, IdlType type, Set<String> removed) {
    RawValue kept = new RawValue(reader, type, removed);
    List<Part> parts = new ArrayList<>();
    if (codec instanceof ListOrSetCodec items && type instanceof ListOrSet written) {
      Collection<Object> shown = items.isSet() ? new HashSet<>() : new ArrayList<>();
      for (int left = reader.items(); left > 0; left--) {
        Part item = read(reader, items.element(), written.element(), removed);
        parts.add(item);
        if (item.shown != null) {
          shown.add(item.shown);
        }
      }
      return new Part(shown, parts.stream().anyMatch(Part::hides), kept, parts);
    } else if (codec instanceof ThriftMapCodec map && type instanceof MapOf written) {
      Map<Object, Object> shown = new HashMap<>();
      for (int left = reader.entries(); left > 0; left--) {
        Part key = read(reader, map.key(), written.key(), removed);
        Part value = read(reader, map.element(), written.value(), removed);
        parts.addAll(List.of(key, value));
        if (key.shown != null && value.shown != null) {
          shown.put(key.shown, value.shown);
        }
      }
      return new Part(shown, parts.stream().anyMatch(Part::hides), kept, parts);
    }
    reader.hasMetUnknownSymbol = false;
    Object value = codec.read(reader, type);
    Object shown = value == null ? null : codec.content(value);
    return new Part(shown, reader.hasMetUnknownSymbol, kept, parts);
  }

  private static @Nullable Object restore(ThriftCodec codec, Part was, @Nullable Object now) {
    if (!was.hides) {
      return now;
    } else if (was.parts.isEmpty()) {
      return Objects.equals(was.shown, now == null ? null : codec.content(now)) ? was.kept : now;
    } else if (isEmpty(now) && was.shown != null && !isEmpty(was.shown) && was.leftOutAPart()) {
      // Clearing it should lose them and filtering it should not, and both look like this.
      throw new Fault(
          "it was emptied, and it is unclear whether the enum values that the reader lacks should go"
              + " too. To lose them, unset the field or use without(...)");
    } else if (was.kept.type instanceof MapOf) {
      return codec instanceof ThriftMapCodec map && now instanceof Map<?, ?> entries
          ? inMap(map, was.parts, entries)
          : now;
    } else if (codec instanceof ListOrSetCodec items && now instanceof Collection<?> elements) {
      if (items.isSet()) {
        return inSet(items.element(), was.parts, elements);
      }
      return was.parts.stream().anyMatch(part -> part.shown == null)
          ? inListThatLeftOut(items.element(), was.parts, new ArrayList<>(elements))
          : inList(items.element(), was.parts, new ArrayList<>(elements));
    }
    return now;
  }

  private static boolean isEmpty(@Nullable Object container) {
    return container instanceof Map<?, ?> map
        ? map.isEmpty()
        : container instanceof Collection<?> items && items.isEmpty();
  }

  private static List<@Nullable Object> inList(ThriftCodec element, List<Part> was, List<?> now) {
    List<@Nullable Object> given = new ArrayList<>();
    List<@Nullable Object> hidden = new ArrayList<>();
    for (Part part : was) {
      given.add(part.shown);
      hidden.add(part.hides ? part.kept.open().content(part.kept.type.wire()) : null);
    }
    List<Object> contents = contentsOf(element, now);
    requireNoChangedContainer(was, contents);
    List<@Nullable Object> all = new ArrayList<>();
    for (int source : UnknownSymbols.trace(given, hidden, contents)) {
      Object item = now.get(all.size());
      if (source == UnknownSymbols.UNCLEAR) {
        throw UnknownSymbols.unclear();
      }
      all.add(source == UnknownSymbols.NEW ? item : restore(element, was.get(source), item));
    }
    return all;
  }

  /** Each value that was left out stays between the same neighbours, as far as they are left. */
  private static List<Object> inListThatLeftOut(ThriftCodec element, List<Part> was, List<?> now) {
    List<Object> contents = contentsOf(element, now);
    // RawValue up to date for the parts of the two lists that are still to come.
    Map<@Nullable Object, Integer> gained = gained(was, contents);
    List<Object> all = new ArrayList<>();
    int next = 0;
    for (int i = 0; i < was.size(); ) {
      Part part = was.get(i);
      if (part.shown == null) {
        all.add(part.kept);
        i++;
        continue;
      }
      boolean same = next < now.size() && part.shown.equals(contents.get(next));
      boolean removed = gained.getOrDefault(part.shown, 0) < 0;
      boolean inserted = next < now.size() && gained.getOrDefault(contents.get(next), 0) > 0;
      if (!same && !removed && !inserted) {
        throw new Fault(
            "the list was reordered, so it is unclear where the enum values belong that the reader"
                + " lacks. Keep its order, or remove those values with without(...)");
      }
      if (same || inserted) {
        gained.merge(contents.get(next), -1, Integer::sum);
        all.add(now.get(next++));
      }
      if (same || removed) {
        gained.merge(part.shown, 1, Integer::sum);
        i++;
      }
    }
    all.addAll(now.subList(next, now.size()));
    return all;
  }

  private static List<Object> inSet(ThriftCodec element, List<Part> was, Collection<?> now) {
    Map<@Nullable Object, Object> present = byContent(now, item -> contentOf(element, item));
    requireNoChangedContainer(was, present.keySet());
    List<Object> all = new ArrayList<>();
    for (Part part : was) {
      Object item = restore(element, part, present.get(part.shown));
      if (item != null) {
        all.add(item);
      }
    }
    was.forEach(part -> present.remove(part.shown));
    all.addAll(present.values());
    return all;
  }

  private static Map<?, ?> inMap(ThriftMapCodec map, List<Part> was, Map<?, ?> now) {
    Map<@Nullable Object, Map.Entry<?, ?>> present =
        byContent(now.entrySet(), entry -> contentOf(map.key(), entry.getKey()));
    List<Part> keys = IntStream.range(0, was.size() / 2).mapToObj(i -> was.get(2 * i)).toList();
    requireNoChangedContainer(keys, present.keySet());
    // Keys that are structs may differ in their unknown fields alone.
    byContent(keys, key -> key.shown != null ? key.shown : key.kept);
    Set<@Nullable Object> lost = new HashSet<>();
    Map<@Nullable Object, @Nullable Object> all = new LinkedHashMap<>();
    for (int i = 0; i < was.size(); i += 2) {
      Part key = was.get(i);
      Part value = was.get(i + 1);
      Map.Entry<?, ?> entry = present.remove(key.shown);
      if (entry != null) {
        all.put(
            restore(map.key(), key, entry.getKey()),
            restore(map.element(), value, ContainerElements.present(entry.getValue())));
      } else if (key.shown == null || value.shown == null) {
        all.put(key.kept, value.kept);
      } else if (value.hides) {
        lost.add(value.shown);
      }
    }
    for (Map.Entry<?, ?> added : present.values()) {
      // It may be the lost entry under a new key.
      if (!lost.isEmpty() && lost.contains(contentOf(map.element(), added.getValue()))) {
        throw UnknownSymbols.unclear();
      }
      all.put(added.getKey(), added.getValue());
    }
    return all;
  }

  /** If a container that hid a value has gone and another has come, they may be the same one. */
  private static void requireNoChangedContainer(List<Part> was, Collection<?> now) {
    Map<@Nullable Object, Integer> gained = gained(was, now);
    if (was.stream()
            .anyMatch(part -> part.isHidingContainer() && gained.getOrDefault(part.shown, 0) < 0)
        && gained.values().stream().anyMatch(count -> count > 0)) {
      throw UnknownSymbols.unclear();
    }
  }

  /** How many more of each content there are than were read. */
  private static Map<@Nullable Object, Integer> gained(List<Part> was, Collection<?> now) {
    Map<@Nullable Object, Integer> gained = new HashMap<>();
    now.forEach(content -> gained.merge(content, 1, Integer::sum));
    was.forEach(part -> gained.merge(part.shown, -1, Integer::sum));
    return gained;
  }

  private static <T> Map<@Nullable Object, T> byContent(
      Collection<? extends T> items, Function<T, Object> content) {
    Map<@Nullable Object, T> all = new LinkedHashMap<>();
    for (T item : items) {
      if (all.put(content.apply(item), item) != null) {
        throw UnknownSymbols.unclear();
      }
    }
    return all;
  }

  private static List<Object> contentsOf(ThriftCodec element, List<?> items) {
    return items.stream().map(item -> contentOf(element, item)).toList();
  }

  private static Object contentOf(ThriftCodec element, @Nullable Object item) {
    return element.content(ContainerElements.present(item));
  }
}
