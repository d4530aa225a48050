package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Identities;
import dev.carryover.spi.Origin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the span of every record in a value that was rearranged, rebuilt or put together from
 * several messages: by its own unknown fields, by identity, by being equal to one that was read, or
 * as {@code carryover.identity} says. It never guesses.
 */
final class Linker {
  private final Identities identities;
  private final Links links =
      new Links(new IdentityHashMap<>(), new IdentityHashMap<>(), new LinkedHashSet<>());
  private final Set<Span> learned = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Object, Span> byIdentity = new IdentityHashMap<>();

  /** The spans of the records that have no {@code UnknownFields} of their own, by class. */
  private final Map<Class<?>, List<Span>> candidates = new HashMap<>();

  /** For each class, the field that holds a record which may or may not be one of them rebuilt. */
  private final Map<Class<?>, String> suspects = new LinkedHashMap<>();

  private final Map<Class<?>, Boolean> carrying = new HashMap<>();
  private final Shape root;
  private int depth;

  Linker(Shape root, Identities identities) {
    this.root = root;
    this.identities = identities;
  }

  /** Links a value that comes with the origin of its {@code Carried}, if it has one. */
  Links link(Object value, @Nullable Span carried) {
    if (carried != null) {
      learn(carried);
    }
    collect(value);
    if (carried != null
        && ownSpan(root, root.cellsOf(value)) == null
        && !byIdentity.containsKey(value)
        && belongs(carried)) {
      links.spans().put(value, carried.original);
    }
    visit(value, null, true, "the value");
    refuseDoubt();
    return links;
  }

  /** A wrapper's fields belong to its value, unless that is a part of the original or holds it. */
  private boolean belongs(Span carried) {
    Shape was = carried.layout.shape;
    return was.type == root.type
        || !(root.family.containsKey(was.type) || was.family.containsKey(root.type));
  }

  static @Nullable Span ownSpan(Shape shape, @Nullable Object[] cells) {
    Source source = Origin.as(Source.class, cells[shape.unknownCell]);
    if (source instanceof MessageSource) {
      source.requireEmpty();
    }
    return source instanceof Span span ? span : null;
  }

  /** Learns from the unknown fields that the value's records hold themselves. */
  private void collect(Object record) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    Shape shape = root.relative(record.getClass());
    @Nullable Object[] cells = shape.cellsOf(record);
    Span own = ownSpan(shape, cells);
    if (own != null) {
      learn(own);
    }
    for (Shape.Slot slot : shape.slots) {
      Object part = cells[slot.cell()];
      for (Object item :
          part instanceof Map<?, ?> map
              ? map.values()
              : part instanceof Collection<?> items ? items : Collections.singleton(part)) {
        if (!(item instanceof Record)) {
          break;
        }
        collect(item);
      }
    }
    depth--;
  }

  private void learn(Span source) {
    byIdentity.putAll(source.copies);
    source.removed.forEach(path -> hide(source.original, path));
    if (learned.contains(source.original)) {
      return;
    }
    Span.forEach(
        source.original,
        span -> {
          if (learned.add(span) && !span.layout.shape.carries) {
            byIdentity.put(span.value(), span);
            candidates
                .computeIfAbsent(span.layout.shape.type, unused -> new ArrayList<>())
                .add(span);
          }
        });
  }

  /** Hands a removed path down to the records that hold its field, so that it follows them. */
  private void hide(Span span, String path) {
    String[] steps = path.split("\\.", 2);
    FieldDescriptor field = span.wire().findFieldByName(steps[0]);
    Member member = field == null ? null : span.layout.member(field.getNumber());
    if (member == null) {
      links.hidden().computeIfAbsent(span, unused -> new HashSet<>()).add(path);
    } else if (steps.length > 1) {
      Span.within(span.seen[member.cell]).forEach(nested -> hide(nested, steps[1]));
    }
  }

  /**
   * Links a record and those within it.
   *
   * @param place the span that was read where the record now is
   * @param certain false within a list that changed, where the same index means nothing
   */
  private void visit(Object record, @Nullable Span place, boolean certain, String field) {
    Shape shape = root.relative(record.getClass());
    @Nullable Object[] cells = shape.cellsOf(record);
    Span span = links.spans().get(record);
    if (span == null) {
      // A record that holds none() has said what it carries.
      span = shape.carries ? ownSpan(shape, cells) : recognise(record, place, certain, field);
    }
    if (span != null) {
      links.spans().put(record, span.original);
      links.held().add(new Links.Held(shape, span.layout));
    }
    Span around = span != null ? span : place;
    for (Shape.Slot slot : shape.slots) {
      Member was = around == null ? null : around.layout.member(slot.number());
      Object part = cells[slot.cell()];
      if (part != null) {
        visitPart(
            part,
            was,
            around == null || was == null ? null : around.seen[was.cell],
            span != null || certain,
            shape.type.getSimpleName() + "." + slot.name());
      }
    }
  }

  private void visitPart(
      Object part, @Nullable Member was, @Nullable Object seen, boolean certain, String field) {
    if (part instanceof Record) {
      visit(part, seen instanceof Span span ? span : null, certain, field);
    } else if (part instanceof Map<?, ?> entries) {
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        if (entry.getValue() instanceof Record item) {
          visitPart(
              item,
              null,
              seen instanceof LinkedHashMap<?, ?> before ? before.get(entry.getKey()) : null,
              certain,
              field);
        }
      }
    } else if (part instanceof Collection<?> items
        && !items.isEmpty()
        && items.iterator().next() instanceof Record) {
      List<Span> before = Span.within(seen);
      boolean same =
          was != null && was.codec instanceof ListCodec && was.isSame(part, seen, Links.NONE);
      int index = 0;
      for (Object item : items) {
        if (item != null) {
          visit(item, index < before.size() ? before.get(index) : null, certain && same, field);
        }
        index++;
      }
    }
  }

  private @Nullable Span recognise(
      Object record, @Nullable Span place, boolean certain, String field) {
    Span known = byIdentity.get(record);
    if (known != null) {
      return known;
    }
    if (place != null && certain && place.standsFor(record, Links.NONE)) {
      return place;
    }
    // A record of another class may stand where one was read, as when the value changes its type.
    Class<?> type =
        place != null && !candidates.containsKey(record.getClass())
            ? place.layout.shape.type
            : record.getClass();
    List<Span> kin = candidates.getOrDefault(type, List.of());
    if (!carrying.computeIfAbsent(type, unused -> kin.stream().anyMatch(this::isAtStake))) {
      return null;
    }
    List<Span> matches = kin.stream().filter(span -> span.standsFor(record, Links.NONE)).toList();
    if (areAlike(matches)) {
      return matches.get(0);
    }
    Shape shape = root.relative(record.getClass());
    List<String> rule =
        identities.ruleFor(
            List.of(
                shape.own().getFullName(),
                kin.get(0).layout.shape.own().getFullName(),
                kin.get(0).wire().getFullName()));
    if (rule != null) {
      Predicate<String> isField =
          name -> shape.slots.stream().anyMatch(slot -> slot.name().equals(name));
      if (Identities.isByPlace(rule, isField)) {
        return place != null && place.layout.shape.type == type ? place : null;
      }
      matches = Identities.isNever(rule, isField) ? List.of() : withKey(record, shape, rule, kin);
      if (matches.isEmpty() || areAlike(matches)) {
        return matches.isEmpty() ? null : matches.get(0);
      }
    }
    suspects.putIfAbsent(type, field);
    return null;
  }

  private static List<Span> withKey(Object record, Shape shape, List<String> rule, List<Span> kin) {
    @Nullable Object[] cells = shape.cellsOf(record);
    Stream<Span> matches = kin.stream();
    for (String name : rule) {
      Shape.Slot slot =
          shape.slots.stream()
              .filter(each -> Fields.areAlike(each.name(), name))
              .findFirst()
              .orElseThrow(() -> Identities.noSuchField(name, shape.own().getName()));
      matches =
          matches.filter(
              span -> {
                Member was = span.layout.member(slot.number());
                return was != null
                    && was.isSame(cells[slot.cell()], span.seen[was.cell], Links.NONE);
              });
    }
    return matches.toList();
  }

  /** Whether there is a match, and it makes no difference which is taken. */
  private static boolean areAlike(List<Span> matches) {
    return !matches.isEmpty()
        && matches.stream()
            .allMatch(
                span ->
                    span.wire() == matches.get(0).wire()
                        && Arrays.equals(span.range.copy(), matches.get(0).range.copy()));
  }

  private boolean isAtStake(Span span) {
    return !Unknowns.of(span, links.hiddenIn(span), false).isEmpty();
  }

  /** Fails if data would be lost because a record that was read may have been rebuilt. */
  private void refuseDoubt() {
    if (suspects.isEmpty()) {
      return;
    }
    Set<Span> claimed = Collections.newSetFromMap(new IdentityHashMap<>());
    claimed.addAll(links.spans().values());
    suspects.forEach(
        (type, field) -> {
          for (Span span : candidates.getOrDefault(type, List.of())) {
            if (!claimed.contains(span) && isAtStake(span)) {
              throw Identities.doubt(
                  type.getSimpleName(),
                  field,
                  List.copyOf(Unknowns.of(span, links.hiddenIn(span), false).keySet()));
            }
          }
        });
  }
}
