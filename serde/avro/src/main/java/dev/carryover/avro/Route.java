package dev.carryover.avro;

import dev.carryover.avro.Draft.Unplaced;
import dev.carryover.avro.Writers.Writer;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How values of one type and origin reach their natural schema: the writer's if the value is
 * untouched, or if the reader adds no field and the value fits; otherwise the merge of the two.
 */
final class Route {
  /** A schema to try, with its writer, which is compiled when first needed. */
  private final class Attempt {
    final AvroSchema schema;
    private @Nullable Writer writer; // A race only compiles it twice.

    Attempt(AvroSchema schema) {
      this.schema = schema;
    }

    void write(Draft out, @Nullable Object value, @Nullable Span span, Unplaced policy) {
      Writer known = writer;
      if (known == null) {
        known = writerFor(schema);
        writer = known;
      }
      out.begin(schema, span, policy);
      known.write(out, value, span);
    }
  }

  final Shape shape;

  /** Whether the value is of the type that it was read as, so that it may need no survey. */
  final boolean direct;

  private final Writers writers;
  private final Function<Schema, AvroSchema> intern;
  private final @Nullable Cargo cargo;
  private final @Nullable Reading reading;
  private final @Nullable AvroSchema base;
  private final Set<Held> held;
  private final @Nullable Attempt asWritten;
  private final boolean addsFields;
  private final Attempt merged;
  private @Nullable Attempt exact;

  /**
   * Plans for the value's shape and span.
   *
   * @param nested the records found within it, which is none unless it was surveyed
   * @param configured the schema of fresh values, if it applies to this one
   */
  Route(
      Writers writers,
      Function<Schema, AvroSchema> intern,
      Shape shape,
      @Nullable Span span,
      Set<Held> nested,
      @Nullable AvroSchema configured) {
    this.writers = writers;
    this.intern = intern;
    this.shape = shape;
    this.cargo = Cargo.of(span);
    this.reading = span == null ? null : span.source.reading;
    this.direct = span == null || (isAsRead(shape, span) && span.cargo().hidden.isEmpty());
    this.held = new HashSet<>(nested);
    if (span != null && shape instanceof RecordShape record) {
      held.add(Held.of(record, span));
    }
    AvroSchema written = writtenSchema(span);
    this.base = written != null ? written : configured;
    boolean foreign =
        nested.stream()
            .anyMatch(
                each ->
                    each.cargo() != null
                        && each.cargo().layout.carries
                        && (reading == null
                            || !reading.layouts.all().contains(each.cargo().layout)));

    boolean fresh =
        configured == null ? held.isEmpty() : held.stream().allMatch(each -> each.cargo() == null);
    if (written == null && fresh) {
      this.asWritten = null;
      this.addsFields = false;
      this.merged = new Attempt(configured != null ? configured : intern.apply(shape.schema()));
      this.exact = merged;
      return;
    }
    Merger.Merged merge = Merger.merge(base == null ? null : base.schema, shape, held, false);
    this.asWritten = written == null || foreign ? null : new Attempt(written);
    this.addsFields = merge.addsFields();
    this.merged = attempt(merge.schema());
  }

  private static boolean isAsRead(Shape shape, Span span) {
    RecordShape was = span.layout.shape;
    if (!(shape instanceof RecordShape record)) {
      return was == null;
    }
    return was != null
        && (record.isSameType(was)
            || (record.lineage != null && record.lineage.known() == was.schema()));
  }

  /** The schema that the value was written with, unless it has become another type since. */
  private @Nullable AvroSchema writtenSchema(@Nullable Span span) {
    if (span == null) {
      View.Lineage lineage = shape instanceof RecordShape record ? record.lineage : null;
      return lineage == null
          ? null
          : lineage.wire() == lineage.writer().schema
              ? lineage.writer()
              : intern.apply(lineage.wire());
    }
    AvroSchema schema = span.top ? span.source.reading.writer : intern.apply(span.layout.wire);
    boolean sameType =
        shape == span.source.reading.shape
            || (Pairing.isCatchAll(shape) && isAsRead(shape, span))
            || Pairing.branch(shape, Pairing.branches(schema.schema), false) >= 0
            || (span.layout.shape == null && schema.schema.isUnion());
    return sameType ? schema : null;
  }

  private Attempt attempt(Schema schema) {
    return new Attempt(base != null && base.schema == schema ? base : intern.apply(schema));
  }

  Writer writerFor(AvroSchema target) {
    return writers.get(shape, cargo, reading, target.schema, false);
  }

  @Nullable String typeName() {
    return merged.schema.typeName();
  }

  void write(Draft out, @Nullable Object value, @Nullable Span span) {
    if (asWritten != null) {
      try {
        asWritten.write(out, value, span, addsFields ? Unplaced.LIST : Unplaced.FAIL);
        if (out.needsSurvey || isSettled(out, span)) {
          return;
        }
      } catch (DoesNotFitSchemaException misfit) {
        if (out.needsSurvey) {
          return;
        }
      }
    }
    writeMerged(out, value, span);
  }

  private boolean isSettled(Draft out, @Nullable Span span) {
    if (!addsFields) {
      keepSpelling(out, span);
      return true;
    }
    return out.unplaced().isEmpty() && (span == null || isUnchanged(out, span));
  }

  private void writeMerged(Draft out, @Nullable Object value, @Nullable Span span) {
    try {
      merged.write(out, value, span, Unplaced.FAIL);
    } catch (DoesNotFitSchemaException misfit) {
      Attempt wider = exact;
      if (wider == null) {
        wider =
            attempt(Merger.merge(base == null ? null : base.schema, shape, held, true).schema());
        exact = wider;
      }
      if (wider.schema == merged.schema) {
        throw misfit;
      }
      wider.write(out, value, span, Unplaced.FAIL);
    }
  }

  /** Gives an untouched value its own bytes back where the draft spells it differently. */
  static void keepSpelling(Draft out, @Nullable Span span) {
    if (span != null && (span.source.irregular || out.reordered)) {
      isUnchanged(out, span);
    }
  }

  /**
   * Whether a draft under the writer's schema says what was read; if so, it becomes those bytes.
   */
  private static boolean isUnchanged(Draft out, Span span) {
    Source source = span.source;
    int from = span.top ? source.start : span.start;
    if (out.wrote(Draft.START, source.bytes, from, span.end)) {
      return true;
    }
    boolean mayBeEqual =
        source.irregular || (out.reordered && out.position() - Draft.START == span.end - from);
    ExactReader exact = out.schema().exact;
    if (!mayBeEqual
        || !Content.equal(exact.read(out.written(), 0), exact.read(source.bytes, from))) {
      return false;
    }
    out.rewind(Draft.START);
    out.putRange(source.bytes, from, span.end);
    return true;
  }
}
