package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.spi.Identities;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Tells which record that was read, if any, a rebuilt one stands for: an equal one, or the one that
 * {@code carryover.identity} names. It never guesses, since a new address must not inherit the old
 * one's door code.
 */
final class Recogniser {
  /**
   * What was read where a value now is.
   *
   * @param certain false within a list that changed, where the same index means nothing
   */
  record Place(Source source, @Nullable Object seen, Shape was, boolean certain) {
    static Place of(Span span, Shape was) {
      return new Place(span.source, span.source.pristine(span), was, true);
    }

    Place element(@Nullable Object item, boolean same) {
      return new Place(source, item, was, certain && same);
    }

    @Nullable Place member(String name) {
      for (RecordShape record : Unknowns.recordsIn(was)) {
        Member member = record.member(name);
        if (member != null && (seen == null || record.accepts(seen))) {
          return new Place(source, seen == null ? null : member.get(seen), member.shape(), certain);
        }
      }
      return null;
    }
  }

  private record Index(String type, List<String> fields) {}

  private final Identities identities;
  private final Contents contents;
  private final Map<String, List<Span>> candidatesByType = new HashMap<>();
  private final Map<Index, Map<Object, List<Span>>> indexes = new HashMap<>();

  /** For each type, the field that holds a record which may or may not be one of them rebuilt. */
  private final Map<String, String> suspects = new LinkedHashMap<>();

  Recogniser(Map<String, List<String>> identity, Contents contents) {
    this.identities = new Identities(identity);
    this.contents = contents;
  }

  /** Takes a record that was read as a candidate, unless its type has no need to be recognised. */
  void consider(Span span) {
    RecordShape shape = Layouts.shapeOf(span.layout);
    if (shape.unknown == null) {
      candidatesByType
          .computeIfAbsent(shape.schema().getName(), unused -> new ArrayList<>())
          .add(span);
    }
  }

  boolean mayFindMore(Set<String> unfoundTypes, Set<Span> claimed) {
    return !unfoundTypes.isEmpty()
        && candidatesByType.entrySet().stream()
            .anyMatch(
                type ->
                    type.getValue().stream()
                        .anyMatch(
                            span ->
                                (span.layout.carries || span.marks != 0)
                                    && (unfoundTypes.contains(type.getKey())
                                        || !claimed.contains(span))));
  }

  @Nullable Span recognise(Object record, RecordShape shape, @Nullable Place place, String field) {
    if (place != null
        && place.certain()
        && place.seen() != null
        && contents.equal(record, place.seen())) {
      return place.source().spanOfPristine(place.seen());
    }
    for (String type : kin(shape, place)) {
      List<Span> candidates = candidatesByType.get(type);
      // A record of the writer's own schema, as within an unknown field, lacks nothing.
      if (candidates == null || candidates.get(0).layout.wire == shape.schema()) {
        continue;
      }
      List<Span> matches =
          index(new Index(type, List.of()), candidates, span -> contents.of(pristine(span)))
              .get(contents.of(record));
      if (matches != null && areAlike(matches)) {
        return matches.get(0);
      }
      List<String> rule = ruleFor(shape, candidates.get(0).layout);
      if (rule == null) {
        suspects.putIfAbsent(type, field);
      } else if (Identities.isByPlace(rule, name -> shape.member(name) != null)) {
        Span there = place == null ? null : place.source().spanOfPristine(place.seen());
        return there != null && Layouts.shapeOf(there.layout).schema().getName().equals(type)
            ? there
            : null;
      } else if (!Identities.isNever(rule, name -> shape.member(name) != null)) {
        matches =
            index(
                    new Index(type, rule),
                    candidates,
                    span -> key(pristine(span), Layouts.shapeOf(span.layout), rule))
                .get(key(record, shape, rule));
        if (matches != null && !areAlike(matches)) {
          suspects.putIfAbsent(type, field);
        } else if (matches != null) {
          return matches.get(0);
        }
      }
    }
    return null;
  }

  /** Its own type and, if the place was not meant for that, the types that it was meant for. */
  private static List<String> kin(RecordShape shape, @Nullable Place place) {
    List<String> names = new ArrayList<>(List.of(shape.schema().getName()));
    List<String> meant =
        place == null
            ? List.of()
            : Unknowns.recordsIn(place.was()).stream().map(was -> was.schema().getName()).toList();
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

  private Map<Object, List<Span>> index(
      Index index, List<Span> candidates, Function<Span, Object> key) {
    return indexes.computeIfAbsent(
        index,
        unused -> {
          Map<Object, List<Span>> byKey = new HashMap<>();
          candidates.forEach(
              span -> byKey.computeIfAbsent(key.apply(span), k -> new ArrayList<>()).add(span));
          // Two are enough to tell that a key is ambiguous.
          byKey.replaceAll((k, spans) -> distinct(spans));
          return byKey;
        });
  }

  private static List<Span> distinct(List<Span> spans) {
    Span first = spans.get(0);
    return spans.stream()
        .filter(
            span ->
                span.layout != first.layout
                    || !Arrays.equals(
                        span.source.bytes,
                        span.start,
                        span.end,
                        first.source.bytes,
                        first.start,
                        first.end))
        .findFirst()
        .map(other -> List.of(first, other))
        .orElse(List.of(first));
  }

  private static boolean areAlike(List<Span> matches) {
    return matches.size() == 1;
  }

  private static Object pristine(Span span) {
    return Objects.requireNonNull(span.source.pristine(span));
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

  /** Fails if data would be lost because a record that was read may have been rebuilt. */
  void refuseDoubt(Set<Span> claimed, Removals removals) {
    suspects.forEach(
        (type, field) -> {
          for (Span span : candidatesByType.getOrDefault(type, List.of())) {
            if (!claimed.contains(span) && Unknowns.atStake(span, removals.hiddenIn(span))) {
              List<String> names = span.layout.unknown.stream().map(Schema.Field::name).toList();
              throw Identities.doubt(type, field, names);
            }
          }
        });
  }
}
