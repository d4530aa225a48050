package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.spi.Fault;
import dev.carryover.spi.Identities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Tells which record that was read, if any, a rebuilt one stands for: an equal one, or the one that
 * {@code carryover.identity} names. It never guesses, since a new address must not inherit the old
 * one's door code, and it never looks beyond the record that holds the unknown fields, since one
 * customer's order must not inherit from another's.
 */
final class Recogniser {
  private static final List<String> WHOLE = List.of();

  /** The records of a type within an owner, of which one may have been rebuilt. */
  private record Suspect(Candidates candidates, String type) {}

  /** A match away from its own place, which holds only if nothing else claims the same span. */
  private record Move(
      Span span, Suspect suspect, String field, boolean fromOtherParent, boolean ruled) {}

  private final Identities identities;
  private final Contents contents;
  private final Map<Span, Map<String, Candidates>> candidates = new IdentityHashMap<>();
  private final Map<Suspect, String> fieldBySuspect = new LinkedHashMap<>();
  private final List<Move> moves = new ArrayList<>();

  Recogniser(Map<String, List<String>> identity, Contents contents) {
    this.identities = new Identities(identity);
    this.contents = contents;
  }

  @Nullable Span recognise(Object record, RecordShape shape, Spot place, String field) {
    Span there = place.span();
    if (there != null && place.certain() && contents.equal(record, place.seen())) {
      return there;
    }
    for (String type : kin(shape, place)) {
      Candidates all = within(place.owner(), type);
      if (all == null || lacksNothing(shape, all.all.get(0).layout)) {
        continue;
      }
      Suspect suspect = new Suspect(all, type);
      List<String> rule = ruleFor(shape, all.all.get(0).layout);
      boolean byPlace =
          rule != null && Identities.isByPlace(rule, name -> shape.member(name) != null);
      boolean never = rule != null && Identities.isNever(rule, name -> shape.member(name) != null);
      // For the record in a field, these two rules say more than a likeness to another does.
      boolean settled = (byPlace || never) && place.certain() && there != null;
      Span match = settled ? null : search(record, shape, WHOLE, place, suspect, field);
      if (match == null && byPlace && there != null) {
        match = Layouts.shapeOf(there.layout).schema().getName().equals(type) ? there : null;
      } else if (match == null && rule != null && !byPlace && !never) {
        match = search(record, shape, rule, place, suspect, field);
      } else if (match == null && (rule == null || (byPlace && place.seen() != null))) {
        fieldBySuspect.putIfAbsent(suspect, field);
      }
      if (match != null) {
        return match;
      }
    }
    return null;
  }

  /** The one candidate that agrees in these fields: under the same parent, or else the owner. */
  private @Nullable Span search(
      Object record,
      RecordShape shape,
      List<String> fields,
      Spot place,
      Suspect suspect,
      String field) {
    BiFunction<Object, RecordShape, Object> key =
        (value, of) -> fields.isEmpty() ? contents.of(value) : key(value, of, fields);
    Object wanted = key.apply(record, shape);
    for (Span scope : List.of(place.parent(), place.owner())) {
      Candidates near = within(scope, suspect.type());
      List<Span> matches = near == null ? List.of() : near.matching(fields, key, wanted);
      if (matches.size() == 1) {
        moves.add(
            new Move(
                matches.get(0),
                suspect,
                field,
                scope != place.parent(),
                ruleFor(shape, matches.get(0).layout) != null));
        return matches.get(0);
      }
      if (!matches.isEmpty()) {
        if (!fields.isEmpty()) {
          fieldBySuspect.putIfAbsent(suspect, field);
        }
        return null;
      }
    }
    return null;
  }

  private @Nullable Candidates within(Span scope, String type) {
    return candidates.computeIfAbsent(scope, Candidates::byType).get(type);
  }

  /** Such as a record within an unknown field, which has all of its writer's fields. */
  private static boolean lacksNothing(RecordShape shape, Layout layout) {
    RecordShape read = Layouts.shapeOf(layout);
    return shape.type == null
        && !shape.schema().equals(read.schema())
        && layout.wire.getFields().stream().allMatch(field -> shape.member(field.name()) != null);
  }

  /** Its own type and, if the place was not meant for that, the types that it was meant for. */
  private static List<String> kin(RecordShape shape, Spot place) {
    List<String> names = new ArrayList<>(List.of(shape.schema().getName()));
    Shape was = place.was();
    List<String> meant =
        was == null
            ? List.of()
            : Unknowns.recordsIn(was).stream().map(each -> each.schema().getName()).toList();
    if (!meant.contains(names.get(0))) {
      names.addAll(meant);
    }
    return names;
  }

  private @Nullable List<String> ruleFor(RecordShape shape, Layout layout) {
    return identities.ruleFor(
        Stream.of(shape.schema(), Layouts.shapeOf(layout).schema(), layout.wire)
            .map(Schema::getFullName)
            .toList());
  }

  private Object key(Object record, RecordShape shape, List<String> fields) {
    List<Object> key = new ArrayList<>();
    for (String name : fields) {
      Member member = shape.member(name);
      if (member == null) {
        throw Identities.noSuchField(name, shape.schema().getName());
      }
      key.add(contents.of(member.get(record)));
    }
    return key;
  }

  /**
   * Fails if data would be lost, or end up on another record, because of what could not be told.
   *
   * @param claims how many records of the value stand for each span
   */
  void refuseDoubt(Map<Span, Integer> claims, Removals removals) {
    for (Move move : moves) {
      Span span = move.span();
      if (claims.getOrDefault(span, 0) > 1) {
        if (move.fromOtherParent() && Unknowns.atStake(span, removals.hiddenIn(span))) {
          throw doubt(move.suspect().type(), move.field(), span);
        }
        // A second record like it is a copy, unless another has gone missing that it may replace.
        if (!move.ruled()) {
          fieldBySuspect.putIfAbsent(move.suspect(), move.field());
        }
      }
    }
    // One span stands for all that were written alike, so they share their claims.
    Map<Object, Integer> spare = new HashMap<>();
    claims.forEach((span, count) -> spare.merge(span.bytes(), count - 1, Integer::sum));
    fieldBySuspect.forEach(
        (suspect, field) -> {
          for (Span span : suspect.candidates().all) {
            boolean kept =
                claims.containsKey(span) || spare.merge(span.bytes(), -1, Integer::sum) >= 0;
            if (!kept && Unknowns.atStake(span, removals.hiddenIn(span))) {
              throw doubt(suspect.type(), field, span);
            }
          }
        });
  }

  private static Fault doubt(String type, String field, Span span) {
    return Identities.doubt(
        type, field, span.layout.unknown.stream().map(Schema.Field::name).toList());
  }
}
