package dev.carryover.avro.write;

import dev.carryover.avro.read.AvroDecoder;
import dev.carryover.avro.read.AvroMessage;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.LazyPart;
import dev.carryover.avro.read.NumberList;
import dev.carryover.avro.read.RunPart;
import dev.carryover.avro.read.ValueRestorer;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.avro.wire.NumberKind;
import dev.carryover.avro.write.CompiledWriters.Site;
import dev.carryover.spi.Origin;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.AbstractSequentialList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * One value being written, and what generated code needs to know beyond its bytes.
 *
 * <p>A first attempt expects all the value's records to have been read with one pair of schemas. If
 * one was not, it sets {@link #needsSurvey} and its bytes are thrown away. The second attempt has a
 * schema that holds all that a {@link RecordSurvey} found in the value.
 */
final class AvroBody extends AvroOutput {
  /** What to do with a value for which the schema has no field. */
  enum Unplaced {
    FAIL,
    LIST
  }

  final CompiledWriters writers;

  private @Nullable AvroSchema schema;

  /** How the top-level record was read. */
  private @Nullable AvroDecoder expected;

  private boolean isSurveyed;
  private @Nullable Map<AvroSpan, IndexedRecord> decoded;
  private @Nullable List<String> unplaced;
  private boolean listsUnplaced;
  private int depth;

  boolean needsSurvey;

  /** Whether a map was written whose order may not be the one in which it was read. */
  boolean reordered;

  AvroBody(CompiledWriters writers, boolean sortsMaps) {
    this.writers = writers;
    this.sortsMaps = sortsMaps;
  }

  @Override
  public AvroSchema schema() {
    return Objects.requireNonNull(schema);
  }

  void begin(AvroSchema target, @Nullable AvroSpan root, Unplaced policy) {
    rewind(START);
    schema = target;
    expected = root == null ? null : root.source.decoder;
    unplaced = null;
    listsUnplaced = policy == Unplaced.LIST;
    depth = 0;
  }

  void noteSurveyed() {
    isSurveyed = true;
    needsSurvey = false;
  }

  List<String> unplaced() {
    return unplaced == null ? List.of() : unplaced;
  }

  // The rest is called by generated code.

  void enter() {
    if (++depth > AvroInput.MAX_DEPTH) {
      throw AvroInput.tooDeep();
    }
  }

  void leave() {
    depth--;
  }

  /** The span to write a nested record with, given what its place holds. */
  @Nullable AvroSpan spanOf(Object record, @Nullable Object place, Site site) {
    return place instanceof AvroSpan span
            && span.getClass() == AvroSpan.class
            && span.marks == 0
            && span.source.decoder == expected
        ? span
        : otherSpanOf(record, place, site);
  }

  private @Nullable AvroSpan otherSpanOf(Object record, @Nullable Object place, Site site) {
    AvroSpan span = Origin.as(AvroSpan.class, place);
    if (span == null) {
      return null;
    }
    needsSurvey |= !isSurveyed && (span.source.decoder != expected || !span.carried().fitsWriter);
    return span.marks == 0 || needsSurvey
        ? span
        : span.restoring(ValueRestorer.members(record, site.shapeOf(this, record), span));
  }

  void putRun(AvroSpan span, int run) {
    putSlice(span.source.bytes, span.cutAt(2 * run), span.cutAt(2 * run + 1));
  }

  void putRunPart(AvroSpan span, RunPart part) {
    int start = part.start(span);
    putSlice(span.source.bytes, start, part.end(span, start));
  }

  void putWhole(AvroSpan span) {
    if (span.top && depth == 0) {
      putLastRange(span.source.bytes, span.start, span.end);
    } else {
      putRange(span.source.bytes, span.start, span.end);
    }
  }

  /** Whether any part of the message, put here, is what writing its values would give. */
  private boolean mayCopyFrom(AvroMessage source) {
    return !source.irregular && !sortsMaps && depth + source.deepest() <= AvroInput.MAX_DEPTH;
  }

  /** Copies the bytes of a {@link LazyPart} if they stand for it, and tells whether it did. */
  boolean putUndecoded(@Nullable Object value, Schema own, Schema target) {
    LazyPart lazy = LazyPart.bytesOf(value, own, target);
    // The records of another reading must be surveyed or stripped.
    if (lazy == null
        || !mayCopyFrom(lazy.source)
        || (lazy.holdsRecords() && lazy.source.decoder != expected)) {
      return false;
    }
    putRange(lazy.source.bytes, lazy.from, lazy.to);
    return true;
  }

  /** An unknown field's value, for when its bytes cannot be copied. */
  @Nullable Object unknownValue(AvroSpan span, int position) {
    if (decoded == null) {
      decoded = new IdentityHashMap<>();
    }
    return decoded
        .computeIfAbsent(span, s -> (IndexedRecord) Objects.requireNonNull(s.exact()))
        .get(position);
  }

  /** Unknown values are written by position, and the application may have replaced one. */
  static Object withFieldsOf(Schema written, Object record) {
    Schema own = ((IndexedRecord) record).getSchema();
    if (own != written && !namesIn(own).equals(namesIn(written))) {
      throw new Fault("a record that only the writer had was replaced with one of another schema");
    }
    return record;
  }

  private static List<String> namesIn(Schema record) {
    return record.getFields().stream().map(Field::name).toList();
  }

  /** Takes back a value for which the schema has no field. Its default needs none. */
  void takeBack(int mark, byte[] defaultValue, String field, String problem) {
    boolean isDefault = wrote(mark, defaultValue, 0, defaultValue.length);
    rewind(mark);
    if (!isDefault) {
      leaveOut(field, problem);
    }
  }

  void leaveOut(String field, String problem) {
    if (!mayLeaveOut(field)) {
      throw new DoesNotFitSchemaException(problem);
    }
  }

  boolean mayLeaveOut(String what) {
    if (listsUnplaced) {
      if (unplaced == null) {
        unplaced = new ArrayList<>();
      }
      unplaced.add(what);
    }
    return listsUnplaced;
  }

  List<?> beginItems(@Nullable Object value) {
    List<?> items = itemsOf(value);
    putSmall(items.size());
    return items;
  }

  /** Writes a whole list if it holds just these numbers, and tells whether it did. */
  boolean putNumbers(@Nullable Object value, NumberKind kind) {
    if (value instanceof NumberList numbers && numbers.copyTo(this, kind)) {
      return true;
    }
    List<?> items = itemsOf(value);
    int size = items.size();
    byte[] out = reserve((int) Math.min(Integer.MAX_VALUE, 10L * size + 11));
    int end = kind.write(items, size, out, putLong(out, position, size));
    if (end >= 0) {
      out[end] = 0;
      position = size == 0 ? end : end + 1;
    }
    return end >= 0;
  }

  static List<?> itemsOf(@Nullable Object value) {
    // Testing one class for two interfaces in turn is slow before JDK 23, so classes come first.
    return value instanceof ArrayList<?> list
        ? list
        : value instanceof GenericData.AbstractArray<?> array ? array : indexed(value);
  }

  private static List<?> indexed(@Nullable Object value) {
    if (value instanceof List<?> list && !(value instanceof AbstractSequentialList)) {
      return list;
    }
    if (!(value instanceof Collection<?> items)) {
      throw mismatch(value, "an array");
    }
    return new ArrayList<>(items);
  }

  Iterator<?> beginEntries(@Nullable Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw mismatch(value, "a map");
    }
    putSmall(map.size());
    reordered |= !(map instanceof LinkedHashMap) && map.size() > 1;
    return sortsMaps ? sorted(map) : map.entrySet().iterator();
  }

  /**
   * A plain map takes a {@code String} and an equal {@code Utf8} for two keys, so an entry that was
   * meant to replace another would go out beside it. Gives the class of the keys so far, or the map
   * once that has been checked.
   */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Object watchKey(Object map, @Nullable Object key, @Nullable Object soFar) {
    if (key == null || soFar == key.getClass() || soFar == map) {
      return soFar;
    }
    return soFar == null ? key.getClass() : withDistinctKeys((Map<?, ?>) map);
  }

  private static Map<?, ?> withDistinctKeys(Map<?, ?> map) {
    if (map.keySet().stream().map(String::valueOf).distinct().count() < map.size()) {
      throw new Fault("the map has a key twice, as a String and as a Utf8. Put it as a Utf8");
    }
    return map;
  }

  private static Iterator<?> sorted(Map<?, ?> map) {
    return map.entrySet().stream()
        .sorted(Comparator.comparing(e -> String.valueOf(e.getKey())))
        .iterator();
  }

  static Fault misfit(String problem) {
    return new DoesNotFitSchemaException(problem);
  }
}
