package dev.carryover.protobuf;

import dev.carryover.spi.Cursor;
import dev.carryover.spi.Identities;
import dev.carryover.spi.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the span of every record in a value that was rearranged, rebuilt or put together from
 * several messages: by its own unknown fields, or else in the {@link Scope} of those around it.
 */
final class Linker {
  /** A record of this shape that was read with that layout. */
  record Held(Shape shape, Layout layout) {}

  /** The kinds of carrying records in the value, from which its schema is made. */
  final Set<Held> held = new LinkedHashSet<>();

  private final Identities identities;
  private final Shape root;
  private int depth;

  Linker(Shape root, Identities identities) {
    this.root = root;
    this.identities = identities;
  }

  /** Links a value that comes with the origin of its {@code Carried}, if it has one. */
  Links link(Object value, @Nullable Span carried) {
    Scope scope = new Scope(null, carried, identities);
    boolean adopts =
        carried != null
            && ownSpan(root, root.cellsOf(value)) == null
            && scope.known(value) == null
            && belongs(carried);
    Links links =
        adopts ? within(value, carried, null, true, scope) : visit(value, null, true, "", scope);
    scope.refuseDoubt();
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

  private Links visit(
      Object record, @Nullable Span place, boolean certain, String field, Scope scope) {
    Shape shape = root.relative(record.getClass());
    if (!shape.carries) {
      return within(
          record, scope.recognise(record, shape, place, certain, field), place, certain, scope);
    }
    // A record that holds none() has said what it carries, and its place means nothing.
    Span own = ownSpan(shape, shape.cellsOf(record));
    Scope inner = new Scope(scope, own, identities);
    Links links = within(record, own, null, true, inner);
    inner.refuseDoubt();
    return links;
  }

  /** Links what a record holds, once its own span is known. */
  private Links within(
      Object record, @Nullable Span found, @Nullable Span place, boolean certain, Scope scope) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    Shape shape = root.relative(record.getClass());
    Span span = found == null ? null : found.original;
    @Nullable Object[] cells = shape.cellsOf(record);
    Links links = new Links(span, span == null ? Set.of() : scope.hiddenIn(span), cells);
    if (span != null) {
      held.add(new Held(shape, span.layout));
      if (!shape.carries) {
        scope.claim(span);
      }
    }
    Span around = span != null ? span : place;
    for (Shape.Slot slot : shape.slots) {
      Member was = around == null ? null : around.layout.member(slot.number());
      Object seen = around == null || was == null ? null : around.seen[was.cell];
      Object part = cells[slot.cell()];
      List<Placed> items = placed(part, seen);
      boolean same =
          !items.isEmpty()
              && (!(part instanceof Collection<?>)
                  || (was != null
                      && was.codec instanceof ListCodec
                      && was.isSame(part, seen, Links.NONE)));
      for (Placed item : items) {
        String field = shape.type.getSimpleName() + "." + slot.name();
        Links nested =
            visit(item.record, item.place, same && (span != null || certain), field, scope);
        Links twin = links.put(slot.number(), item.record, nested);
        if (twin != null
            && twin.span != null
            && (nested.span == null || !twin.span.isLike(nested.span))) {
          throw scope.doubt(twin.span, field);
        }
      }
    }
    depth--;
    return links;
  }

  /** A record, and the span that was read in the same field, index or map key. */
  private record Placed(Object record, @Nullable Span place) {}

  private static List<Placed> placed(@Nullable Object part, @Nullable Object seen) {
    List<Placed> all = new ArrayList<>();
    if (part instanceof Record) {
      all.add(new Placed(part, seen instanceof Span span ? span : null));
    } else if (part instanceof Map<?, ?> entries) {
      entries.forEach(
          (key, item) -> {
            if (item instanceof Record) {
              all.addAll(
                  placed(
                      item, seen instanceof LinkedHashMap<?, ?> before ? before.get(key) : null));
            }
          });
    } else if (part instanceof Collection<?> items && !(part instanceof Numbers)) {
      List<Span> before = Span.within(seen);
      for (Object item : items) {
        if (item instanceof Record) {
          all.add(new Placed(item, all.size() < before.size() ? before.get(all.size()) : null));
        }
      }
    }
    return all;
  }
}
