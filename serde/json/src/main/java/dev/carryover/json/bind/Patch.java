package dev.carryover.json.bind;

import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.Syntax;
import dev.carryover.support.Fault;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record under the schema that it was read with: its own bytes, with the values that
 * changed replaced at any depth. That needs no index, and no look at what is unknown. A record that
 * loses or renames a key is left to {@link JsonObjectWriter}.
 */
final class Patch {
  private JsonWriteContext context;
  private DecodedDocument decoded;

  /** The bytes before this offset have been copied or replaced. */
  private int copied;

  boolean hasChanges;

  private Patch(JsonWriteContext context, JsonOrigin origin) {
    this.context = context;
    this.decoded = origin.decoded;
    this.copied = origin.from;
  }

  /** Writes the whole record, or writes nothing and returns null. */
  static @Nullable Patch write(
      JsonWriteContext context,
      JsonObjectCodec codec,
      Object record,
      JsonOrigin origin,
      SchemaOutline outline) {
    if (context.isForeign
        || !origin.isPatchable
        || origin.codec != codec
        || origin.decoded.syntax != context.out.syntax()) {
      return null;
    }
    Patch patch = new Patch(context, origin);
    if (!patch.members(origin, record, codec.valuesOf(record, origin.memos), outline)) {
      return null;
    }
    patch.cut(origin.to, origin.to);
    return patch;
  }

  /** Deals with a record that stands where one of its type was read. */
  void record(JsonObjectCodec codec, Object record, JsonOrigin there, SchemaOutline outline) {
    @Nullable Object[] values = codec.valuesOf(record, there.memos);
    if (!there.isPatchable
        || values[values.length - 1] != there
        || !members(there, record, values, outline)) {
      cut(there.from, there.to);
      hasChanges |= !codec.writeAt(context, record, there.from, outline);
    }
  }

  /** The same for the elements of a list, which has its nulls where it had them. */
  void records(
      JsonObjectCodec codec,
      @Nullable Object[] records,
      @Nullable Object[] origins,
      SchemaOutline list) {
    context.out.enter();
    for (int i = 0; i < records.length; i++) {
      try {
        if (records[i] != null && origins[i] instanceof JsonOrigin there) {
          record(codec, records[i], there, list.item(i));
        }
      } catch (Fault fault) {
        throw fault.inElement(i);
      }
    }
    context.out.leave();
  }

  private boolean members(
      JsonOrigin origin, Object record, @Nullable Object[] values, SchemaOutline outline) {
    int[] ranges = origin.ranges;
    PropertyTable table = origin.table;
    if (table == null || origin.outline != outline) {
      return false;
    }
    @Nullable Object[] memos = origin.memos;
    int count = table.names.length;
    int last = 0;
    boolean isInOrder = true;
    boolean hasNew = false;
    for (int i = 0; i < count; i++) {
      if (ranges[2 * i] == 0) {
        hasNew |=
            (values[i] != null || memos[i] != null)
                && !table.names[i].property.isImplied(values[i]);
      } else if (values[i] != memos[i]) {
        if (values[i] == null) {
          return false;
        }
        isInOrder &= ranges[2 * i] > last;
        last = ranges[2 * i];
      }
    }
    if (hasNew && !canAppendTo(origin)) {
      return false;
    }
    context.spell(table);
    context.out.enter();
    long[] order = isInOrder ? null : sorted(ranges, count);
    for (int step = 0; last != 0 && step < count; step++) {
      int i = order == null ? step : (int) order[step];
      Object value = values[i];
      if (value != memos[i] && value != null && ranges[2 * i] != 0) {
        member(origin, table.names[i], value, i);
      }
    }
    if (hasNew) {
      boolean[] written = new boolean[count];
      for (int i = 0; i < count; i++) {
        written[i] = ranges[2 * i] != 0;
      }
      cut(origin.to - 1, origin.to - 1);
      hasChanges |= !new JsonObjectWriter(context, table, record).writeOthers(values, written);
    }
    context.out.leave();
    return true;
  }

  /** MessagePack counts the members in front, and in JSON the first takes no comma. */
  private boolean canAppendTo(JsonOrigin origin) {
    for (int range : origin.ranges) {
      if (range != 0) {
        return decoded.syntax == Syntax.JSON;
      }
    }
    return false;
  }

  /** Each member's index, below its offset. */
  private static long[] sorted(int[] ranges, int count) {
    long[] order = new long[count];
    for (int i = 0; i < count; i++) {
      order[i] = ((long) ranges[2 * i] << 32) | i;
    }
    Arrays.sort(order);
    return order;
  }

  private void member(JsonOrigin origin, PropertyName name, Object value, int index) {
    Object memo = origin.memos[index];
    int start = origin.ranges[2 * index];
    JsonCodec codec = name.codec;
    try {
      if (memo == null || !codec.patch(this, value, memo, name.outline)) {
        cut(start, origin.ranges[2 * index + 1]);
        int node =
            memo != null && codec.learnsFromNode() ? origin.nodeAt(start) : IndexedDocument.NONE;
        hasChanges |= !codec.write(context, value, node, name.outline);
      }
    } catch (Fault | ClassCastException e) {
      throw Fault.of(e).in(name.property.name());
    }
  }

  /** Copies all that is left before a range, and passes over the range. */
  private void cut(int from, int to) {
    context.out.putRange(decoded.bytes, copied, from);
    copied = to;
  }
}
