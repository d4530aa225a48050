package dev.carryover.avro.write;

import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.ExtendedSchema;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.merge.AvroSchemaMerger;
import dev.carryover.avro.merge.RecordVariant;
import dev.carryover.avro.read.AvroDecoder;
import dev.carryover.avro.read.AvroMessage;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.ByContent;
import dev.carryover.avro.read.CarriedFields;
import dev.carryover.avro.read.ExactReader;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.write.AvroBody.Unplaced;
import dev.carryover.avro.write.CompiledWriters.Writer;
import dev.carryover.spi.Encoder;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How values of one type and origin reach their natural schema: the writer's if the value is
 * untouched, or if the reader adds no field and the value fits; otherwise the merge of the two.
 */
final class OutputRoute {
  /** Gives one object for each schema text; see {@link AvroSchema#mergedFrom}. */
  interface SchemaPool {
    AvroSchema intern(Schema schema, @Nullable AvroSchema mergedFrom);
  }

  /** A schema to try, with its writer, which is compiled when first needed. */
  private final class Attempt {
    final AvroSchema schema;
    private @Nullable Writer writer; // A race only compiles it twice.

    Attempt(AvroSchema schema) {
      this.schema = schema;
    }

    void write(AvroBody out, @Nullable Object value, @Nullable AvroSpan span, Unplaced policy) {
      Writer known = writer;
      if (known == null) {
        known = writerFor(schema);
        writer = known;
      }
      out.begin(schema, span, policy);
      known.write(out, value, span);
    }
  }

  final AvroShape shape;

  /**
   * Whether the value is of the type that it was read as, so that it may need no {@link
   * RecordSurvey}.
   */
  final boolean direct;

  private final CompiledWriters writers;
  private final SchemaPool schemas;
  private final @Nullable CarriedFields carried;
  private final @Nullable AvroDecoder decoder;
  private final @Nullable AvroSchema base;
  private final Set<RecordVariant> variants;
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
  OutputRoute(
      CompiledWriters writers,
      SchemaPool schemas,
      AvroShape shape,
      @Nullable AvroSpan span,
      Set<RecordVariant> nested,
      @Nullable AvroSchema configured) {
    this.writers = writers;
    this.schemas = schemas;
    this.shape = shape;
    this.carried = CarriedFields.of(span);
    this.decoder = span == null ? null : span.source.decoder;
    this.direct = span == null || (isAsRead(shape, span) && span.carried().fitsWriter);
    this.variants = new HashSet<>(nested);
    if (span != null && shape instanceof AvroRecord record) {
      variants.add(RecordVariant.of(record, span));
    }
    AvroSchema written = writtenSchema(span);
    this.base = written != null ? written : configured;
    boolean foreign =
        nested.stream()
            .anyMatch(
                each ->
                    each.carried() != null
                        && each.carried().layout.carries
                        && (decoder == null
                            || !decoder.layouts.all().contains(each.carried().layout)));

    boolean fresh =
        configured == null
            ? variants.isEmpty()
            : variants.stream().allMatch(each -> each.carried() == null);
    if (written == null && fresh) {
      this.asWritten = null;
      this.addsFields = false;
      this.merged =
          new Attempt(configured != null ? configured : schemas.intern(shape.schema(), null));
      this.exact = merged;
      return;
    }
    AvroSchemaMerger.Merged merge =
        AvroSchemaMerger.merge(base == null ? null : base.schema, shape, variants, false);
    this.asWritten = written == null || foreign ? null : new Attempt(written);
    this.addsFields = merge.addsFields();
    this.merged = attempt(merge.schema());
  }

  private static boolean isAsRead(AvroShape shape, AvroSpan span) {
    AvroRecord was = span.layout.shape;
    if (!(shape instanceof AvroRecord record)) {
      return was == null;
    }
    return was != null
        && (record.isSameType(was)
            || (record.extended != null && record.extended.known() == was.schema()));
  }

  /** The schema that the value was written with, unless it has become another type since. */
  private @Nullable AvroSchema writtenSchema(@Nullable AvroSpan span) {
    if (span == null) {
      ExtendedSchema extended = shape instanceof AvroRecord record ? record.extended : null;
      return extended == null
          ? null
          : extended.wire() == extended.writer().schema
              ? extended.writer()
              : schemas.intern(extended.wire(), null);
    }
    AvroSchema schema =
        span.top ? span.source.decoder.writer : schemas.intern(span.layout.wire, null);
    boolean sameType =
        shape == span.source.decoder.shape
            || (SchemaResolution.isFallback(shape) && isAsRead(shape, span))
            || SchemaResolution.branch(shape, SchemaTypes.branches(schema.schema), false) >= 0
            || (span.layout.shape == null && schema.schema.isUnion());
    return sameType ? schema : null;
  }

  private Attempt attempt(Schema schema) {
    return new Attempt(
        base != null && base.schema == schema
            ? base
            : schemas.intern(schema, addsFields ? base : null));
  }

  Writer writerFor(AvroSchema target) {
    return writers.get(shape, carried, decoder, target.schema, false);
  }

  @Nullable String typeName() {
    return merged.schema.typeName();
  }

  /** See {@link Encoder#successorOf}. */
  @Nullable AvroSchema successorOf(AvroSchema latest) {
    Schema successor =
        AvroSchemaMerger.successor(
            base == null ? null : base.schema, shape, variants, latest.schema);
    return successor == null ? null : schemas.intern(successor, base);
  }

  void write(AvroBody out, @Nullable Object value, @Nullable AvroSpan span) {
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

  private boolean isSettled(AvroBody out, @Nullable AvroSpan span) {
    if (!addsFields) {
      keepSpelling(out, span);
      return true;
    }
    return out.unplaced().isEmpty() && (span == null || isUnchanged(out, span));
  }

  private void writeMerged(AvroBody out, @Nullable Object value, @Nullable AvroSpan span) {
    try {
      merged.write(out, value, span, Unplaced.FAIL);
    } catch (DoesNotFitSchemaException misfit) {
      Attempt wider = exact;
      if (wider == null) {
        wider =
            attempt(
                AvroSchemaMerger.merge(base == null ? null : base.schema, shape, variants, true)
                    .schema());
        exact = wider;
      }
      if (wider.schema == merged.schema) {
        throw misfit;
      }
      wider.write(out, value, span, Unplaced.FAIL);
    }
  }

  /** Gives an untouched value its own bytes back where writing has spelled it differently. */
  static void keepSpelling(AvroBody out, @Nullable AvroSpan span) {
    if (span != null && (span.source.irregular || out.reordered)) {
      isUnchanged(out, span);
    }
  }

  /** Whether a body under the writer's schema says what was read; if so, it becomes those bytes. */
  private static boolean isUnchanged(AvroBody out, AvroSpan span) {
    AvroMessage source = span.source;
    if (!source.hasBytes()) {
      return false;
    }
    int from = span.top ? source.start : span.start;
    if (out.wrote(AvroBody.START, source.bytes, from, span.end)) {
      return true;
    }
    boolean mayBeEqual =
        source.irregular || (out.reordered && out.position() - AvroBody.START == span.end - from);
    ExactReader exact = (span.top ? source.decoder.whole : span.layout).exact;
    if (!mayBeEqual
        || !ByContent.equal(exact.read(out.written(), 0), exact.read(source.bytes, from))) {
      return false;
    }
    out.rewind(AvroBody.START);
    out.putRange(source.bytes, from, span.end);
    return true;
  }
}
