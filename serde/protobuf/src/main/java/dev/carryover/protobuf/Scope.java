package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.spi.Fault;
import dev.carryover.spi.Identities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records that one {@code UnknownFields} or {@code Carried} speaks for, and which of them a
 * rebuilt record stands for. It never guesses, since a new address must not inherit the old one's
 * door code.
 */
final class Scope {
  /**
   * A record in this field was taken for one that was read elsewhere, only for being equal to it.
   */
  private record Move(Span span, String field) {}

  private record Index(Class<?> type, List<Shape.Slot> slots) {}

  private final @Nullable Scope outer;
  private final Identities identities;
  private final Map<Object, Span> byIdentity = new IdentityHashMap<>();
  private final Map<Span, Set<String>> hidden = new IdentityHashMap<>();
  private final Map<Class<?>, List<Span>> candidates = new HashMap<>();
  private final Map<Class<?>, Boolean> anyAtStake = new HashMap<>();
  private final Map<Span, Integer> claims = new IdentityHashMap<>();
  private final Map<Index, Lookalikes> indexes = new HashMap<>();
  private final List<Move> moves = new ArrayList<>();

  /** For each class, the field that holds a record which may or may not be one of them rebuilt. */
  private final Map<Class<?>, String> suspects = new LinkedHashMap<>();

  /** The owner is null for a record that holds {@code none()}. */
  Scope(@Nullable Scope outer, @Nullable Span owner, Identities identities) {
    this.outer = outer;
    this.identities = identities;
    if (owner != null) {
      byIdentity.putAll(owner.copies);
      owner.removed.forEach(path -> hide(owner.original, path));
      learn(owner.original);
    }
  }

  private void learn(Span span) {
    if (!span.layout.shape.carries) {
      byIdentity.put(span.value(), span);
      candidates.computeIfAbsent(span.layout.shape.type, unused -> new ArrayList<>()).add(span);
    }
    for (Object seen : span.seen) {
      for (Span nested : Span.within(seen)) {
        if (!nested.layout.shape.carries) {
          learn(nested);
        }
      }
    }
  }

  /** Hands a removed path down to the records that hold its field, so that it follows them. */
  private void hide(Span span, String path) {
    String[] steps = path.split("\\.", 2);
    FieldDescriptor field = span.wire().findFieldByName(steps[0]);
    Member member = field == null ? null : span.layout.member(field.getNumber());
    if (member == null) {
      hidden.computeIfAbsent(span, unused -> new HashSet<>()).add(path);
    } else if (steps.length > 1) {
      Span.within(span.seen[member.cell]).forEach(nested -> hide(nested, steps[1]));
    }
  }

  Set<String> hiddenIn(Span span) {
    Set<String> paths = new HashSet<>();
    for (Scope scope = this; scope != null; scope = scope.outer) {
      paths.addAll(scope.hidden.getOrDefault(span, Set.of()));
    }
    return paths;
  }

  /** The span of a record that is the very object that was read, or its copy by {@code edit}. */
  @Nullable Span known(Object record) {
    Span span = byIdentity.get(record);
    return span != null || outer == null ? span : outer.known(record);
  }

  void claim(Span span) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      scope.claims.merge(span, 1, Integer::sum);
    }
  }

  /**
   * The span of a record that has no {@code UnknownFields}, or null if it is fresh.
   *
   * @param place the span that was read where the record now is
   * @param certain false within a list that changed, where the same index means nothing
   */
  @Nullable Span recognise(
      Object record, Shape shape, @Nullable Span place, boolean certain, String field) {
    Span known = known(record);
    if (known != null) {
      return known;
    }
    if (place != null && certain && place.standsFor(record, Links.NONE)) {
      return place;
    }
    // A record of another class may stand where one was read, as when the value changes its type.
    Class<?> type =
        place != null && !candidates.containsKey(shape.type) ? place.layout.shape.type : shape.type;
    List<Span> kin = candidates.getOrDefault(type, List.of());
    if (!anyAtStake.computeIfAbsent(type, unused -> kin.stream().anyMatch(this::isAtStake))) {
      return null;
    }
    List<String> rule =
        identities.ruleFor(
            List.of(
                shape.own().getFullName(),
                kin.get(0).layout.shape.own().getFullName(),
                kin.get(0).wire().getFullName()));
    Predicate<String> isField =
        name -> shape.slots.stream().anyMatch(slot -> slot.name().equals(name));
    boolean byPlace = rule != null && Identities.isByPlace(rule, isField);
    boolean settled = byPlace || (rule != null && Identities.isNever(rule, isField));
    // For the record in a field, those two rules say more than a likeness to another does.
    List<Span> equal =
        (settled && certain && place != null)
            ? List.of()
            : lookalikes(record, shape, shape.slots, type).stream()
                .filter(span -> span.standsFor(record, Links.NONE))
                .toList();
    if (areAlike(equal)) {
      if (rule == null || settled) {
        moves.add(new Move(equal.get(0), field));
      }
      return equal.get(0);
    }
    if (settled) {
      return (byPlace && place != null && place.layout.shape.type == type) ? place : null;
    }
    List<Span> keyed = rule == null ? List.of() : withKey(record, shape, rule, type);
    if (areAlike(keyed)) {
      return keyed.get(0);
    }
    if (rule == null || !keyed.isEmpty()) {
      suspects.putIfAbsent(type, field);
    }
    return null;
  }

  private List<Span> lookalikes(Object record, Shape shape, List<Shape.Slot> slots, Class<?> type) {
    return indexOf(type, slots).of(shape.cellsOf(record));
  }

  private Lookalikes indexOf(Class<?> type, List<Shape.Slot> slots) {
    return indexes.computeIfAbsent(
        new Index(type, slots),
        unused -> new Lookalikes(candidates.getOrDefault(type, List.of()), slots));
  }

  private static Shape.Slot slotNamed(Shape shape, String name) {
    return shape.slots.stream()
        .filter(each -> Fields.areAlike(each.name(), name))
        .findFirst()
        .orElseThrow(() -> Identities.noSuchField(name, shape.own().getName()));
  }

  private List<Span> withKey(Object record, Shape shape, List<String> rule, Class<?> type) {
    @Nullable Object[] cells = shape.cellsOf(record);
    List<Shape.Slot> key = rule.stream().map(name -> slotNamed(shape, name)).toList();
    Stream<Span> matches = lookalikes(record, shape, key, type).stream();
    for (Shape.Slot slot : key) {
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
    return !matches.isEmpty() && matches.stream().allMatch(span -> span.isLike(matches.get(0)));
  }

  private boolean isAtStake(Span span) {
    return !Unknowns.of(span, hiddenIn(span), false).isEmpty();
  }

  /** Fails if data would be lost, or given to the wrong record, because one was rebuilt. */
  void refuseDoubt() {
    for (Move move : moves) {
      List<Span> alike = twinsOf(move.span);
      if (alike.stream().mapToInt(span -> claims.getOrDefault(span, 0)).sum() > alike.size()) {
        // The record that it equals is still there, so it is not that one.
        if (isAtStake(move.span)) {
          throw doubt(move.span, move.field);
        }
        suspects.putIfAbsent(move.span.layout.shape.type, move.field);
      }
    }
    suspects.forEach(
        (type, field) -> {
          for (Span span : candidates.getOrDefault(type, List.of())) {
            if (!claims.containsKey(span) && isAtStake(span)) {
              throw doubt(span, field);
            }
          }
        });
  }

  private List<Span> twinsOf(Span span) {
    Shape shape = span.layout.shape;
    return indexOf(shape.type, shape.slots).of(span).stream().filter(span::isLike).toList();
  }

  Fault doubt(Span span, String field) {
    return Identities.doubt(
        span.layout.shape.type.getSimpleName(),
        field,
        List.copyOf(Unknowns.of(span, hiddenIn(span), false).keySet()));
  }
}
