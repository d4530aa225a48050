package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroEnum;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.carry.UnknownSymbols;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Puts back what reading took from known fields: an unknown symbol, a long's last digits, a UUID's
 * capitals. A value that still equals what was read is swapped for what the writer wrote.
 *
 * <p>Three values are walked together. If the writer's symbol {@code LOST} was read as {@code
 * OTHER}, then {@code exact} is {@code LOST}, {@code seen} is {@code OTHER}, and {@code now} is
 * whatever the application has in that field when it writes.
 */
public final class ValueRestorer {
  /** A scalar as its writer wrote it, in the place of {@code current}. */
  public record Verbatim(Schema wire, Object exact, Object current) {}

  private record Read(@Nullable Object seen, @Nullable Object exact) {}

  /** Generic enums then say themselves which symbol they stand for; see {@link StandInSymbols}. */
  private final boolean hasStandIns;

  private final Set<String> standingIn = new HashSet<>();
  private final Set<String> unexplained = new HashSet<>();
  private final List<String> symbolsKept = new ArrayList<>();

  /** The types of the values that were read; see {@link AvroShape#leaves}. */
  private final List<AvroShape> leaves;

  private ValueRestorer(AvroShape read, boolean hasStandIns) {
    this.leaves =
        read instanceof AvroScalar || read instanceof AvroEnum
            ? List.of(read)
            : read.leaves().toList();
    this.hasStandIns = hasStandIns;
  }

  /** Called by generated code. */
  public static @Nullable Object current(@Nullable Object value) {
    return value instanceof Verbatim verbatim ? verbatim.current() : value;
  }

  /** What to write for each of the record's members, or null where that is its own value. */
  public static @Nullable Object[] members(Object record, AvroRecord shape, AvroSpan span) {
    AvroLayout layout = span.layout;
    IndexedRecord seen = layout.readMembers(span);
    IndexedRecord exact = layout.readKnownExactly(span);
    boolean isSameType = shape.isSameType(layout.shape) && !shape.isPruned;
    @Nullable AvroMember[] members = isSameType ? layout.readers : layout.membersIn(shape);
    @Nullable Object[] restored = new Object[shape.members().size()];
    for (Schema.Field field : layout.fields()) {
      AvroMember was = layout.readers[field.pos()];
      AvroMember is = members[field.pos()];
      // An unknown symbol of one enum means nothing in another.
      if (was != null
          && is != null
          && (was == is || was.shape().enumNames().equals(is.shape().enumNames()))) {
        try {
          restored[is.field().pos()] =
              value(
                  LazyPart.resolved(is.get(record)),
                  seen.get(was.field().pos()),
                  was.shape(),
                  field.schema(),
                  exact.get(field.pos()),
                  AvroLayouts.shapeOf(layout).type == null && shape.type == null);
        } catch (Fault fault) {
          throw fault.in(is.name());
        }
      }
    }
    return restored;
  }

  /** What to write for a top-level value that is no record. */
  public static @Nullable Object whole(@Nullable Object now, AvroSpan span) {
    AvroDecoder decoder = span.source.decoder;
    return value(
        now, decoder.readAgain(span), decoder.shape, span.layout.wire, span.exact(), false);
  }

  /** The symbols in the span's own known fields that its reader lacks. */
  static List<String> unknownSymbols(AvroSpan span) {
    return unknownSymbols(span, (field, symbols) -> {});
  }

  /** The same, and tells the visitor of those in each known field. */
  static List<String> unknownSymbols(
      AvroSpan span, BiConsumer<Schema.Field, List<String>> visitor) {
    AvroLayout layout = span.layout;
    if ((span.marks & AvroInput.REDUCED) == 0) {
      return List.of();
    }
    if (layout.shape == null) {
      AvroDecoder decoder = span.source.decoder;
      return asRead(decoder.readAgain(span), decoder.shape, span.exact(), layout.wire).symbolsKept;
    }
    IndexedRecord seen = layout.readMembers(span);
    IndexedRecord exact = layout.readKnownExactly(span);
    List<String> symbols = new ArrayList<>();
    for (Schema.Field field : layout.fields()) {
      AvroMember member = layout.readers[field.pos()];
      if (member != null) {
        Object value = seen.get(member.field().pos());
        List<String> own =
            asRead(value, member.shape(), exact.get(field.pos()), field.schema()).symbolsKept;
        symbols.addAll(own);
        visitor.accept(field, own);
      }
    }
    return symbols;
  }

  /** A restorer that has been through a value which nobody changed. */
  private static ValueRestorer asRead(
      @Nullable Object seen, AvroShape read, @Nullable Object exact, Schema wire) {
    ValueRestorer restorer = new ValueRestorer(read, false);
    restorer.restore(seen, new Read(seen, exact), wire);
    return restorer;
  }

  private @Nullable AvroShape leafOf(Object seen) {
    for (AvroShape leaf : leaves) {
      if (leaf.accepts(seen)) {
        return leaf;
      }
    }
    return null;
  }

  private static @Nullable Object value(
      @Nullable Object now,
      @Nullable Object seen,
      AvroShape read,
      Schema wire,
      @Nullable Object exact,
      boolean standIns) {
    ValueRestorer restorer = new ValueRestorer(read, standIns);
    Object restored = restorer.restore(now, new Read(seen, exact), wire);
    if (!restorer.unexplained.isEmpty() && !standIns) {
      ValueRestorer all = asRead(seen, read, exact, wire);
      if (all.symbolsKept.size() > restorer.symbolsKept.size()
          && all.standingIn.stream().anyMatch(restorer.unexplained::contains)) {
        throw UnknownSymbols.unclear();
      }
    }
    return restored;
  }

  private @Nullable Object restore(@Nullable Object now, Read read, Schema type) {
    Object seen = read.seen();
    Object exact = read.exact();
    if (now == null || seen == null || exact == null) {
      return unmatched(now);
    }
    Schema wire =
        type.isUnion() ? type.getTypes().get(GenericData.get().resolveUnion(type, exact)) : type;
    AvroShape leaf = leafOf(seen);
    // A record within restores itself, from its own place.
    if (leaf instanceof AvroRecord || StandInSymbols.isStandIn(now)) {
      return now;
    }
    if (now instanceof Collection<?> items && seen instanceof List<?> seenItems) {
      return restoreList(items, seenItems, (List<?>) exact, wire.getElementType());
    }
    if (now instanceof Map<?, ?> entries && seen instanceof Map<?, ?> seenEntries) {
      return restoreMap(entries, seenEntries, (Map<?, ?>) exact, wire.getValueType());
    }
    if (!ByContent.equal(now, seen)) {
      return unmatched(now);
    }
    if (leaf instanceof AvroEnum && !leaf.schema().hasEnumSymbol(exact.toString())) {
      symbolsKept.add(exact.toString());
      standingIn.add(nameOf(seen));
    }
    return new Verbatim(wire, exact, now);
  }

  private List<@Nullable Object> restoreList(
      Collection<?> now, List<?> seen, List<?> exact, Schema wire) {
    List<ByContent> given = contents(seen);
    List<ByContent> written = contents(exact);
    List<ByContent> items = contents(now);
    int[] sources = UnknownSymbols.trace(given, written, items);
    // Values other than symbols need no place in the order if all that read alike were alike.
    Map<ByContent, Integer> only = new HashMap<>();
    for (int i = 0; i < given.size(); i++) {
      only.merge(
          given.get(i),
          exact.get(i) instanceof GenericEnumSymbol<?> ? -1 : i,
          (first, next) ->
              first >= 0 && next >= 0 && written.get(first).equals(written.get(next)) ? first : -1);
    }
    boolean isChanged = !items.equals(given);
    List<@Nullable Object> restored = new ArrayList<>();
    for (Object item : now) {
      int at = restored.size();
      int source =
          sources[at] == UnknownSymbols.UNCLEAR
              ? only.getOrDefault(items.get(at), -1)
              : sources[at];
      boolean speaksForItself = isChanged && hasStandIns && item instanceof GenericEnumSymbol<?>;
      restored.add(
          source < 0 || speaksForItself
              ? unmatched(item)
              : restore(item, new Read(seen.get(source), exact.get(source)), wire));
    }
    return restored;
  }

  private static List<ByContent> contents(Collection<?> items) {
    return items.stream().map(ByContent::new).toList();
  }

  private Map<Object, @Nullable Object> restoreMap(
      Map<?, ?> now, Map<?, ?> seen, Map<?, ?> exact, Schema wire) {
    Map<String, Map.Entry<?, ?>> exactByKey = new HashMap<>();
    exact.entrySet().forEach(entry -> exactByKey.put(entry.getKey().toString(), entry));
    Map<String, @Nullable Object> seenByKey = new HashMap<>();
    seen.forEach((key, value) -> seenByKey.put(key.toString(), value));
    // Not a LinkedHashMap unless the application's is, so that the writer knows if order was lost.
    Map<Object, @Nullable Object> restored =
        now instanceof LinkedHashMap ? new LinkedHashMap<>() : new HashMap<>();
    now.forEach(
        (key, value) -> {
          String name = String.valueOf(key);
          Map.Entry<?, ?> written = exactByKey.get(name);
          if (written == null) {
            restored.put(key, unmatched(value));
          } else {
            // The writer's key too, in case it is not valid UTF-8.
            Object exactKey = key instanceof String ? written.getKey() : key;
            restored.put(
                exactKey, restore(value, new Read(seenByKey.get(name), written.getValue()), wire));
          }
        });
    return restored;
  }

  /** Notes the symbols in a value that nothing which was read accounts for. */
  private @Nullable Object unmatched(@Nullable Object now) {
    if (now instanceof Enum<?> || now instanceof GenericEnumSymbol<?>) {
      unexplained.add(nameOf(now));
    } else if (now instanceof Collection<?> items) {
      items.forEach(this::unmatched);
    } else if (now instanceof Map<?, ?> entries) {
      entries.values().forEach(this::unmatched);
    }
    return now;
  }

  static String nameOf(Object symbol) {
    return symbol instanceof Enum<?> constant && !(symbol instanceof GenericEnumSymbol<?>)
        ? constant.name()
        : symbol.toString();
  }
}
