package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings a Java record to its schema: the writer's if that holds the value, else the merge of the
 * writer's with the record's own. A fresh record, or one of another type, starts from its own.
 */
public final class ProtoRecordEncoder {
  private record Merge(
      ProtoSchema base, MessageMapping shape, Set<HeldRecord> held, boolean complete) {}

  private record Own(MessageMapping shape, Set<HeldRecord> held, boolean complete) {}

  private final Mode mode;

  private final @Nullable ProtoSchema configured;
  private final BoundedCache<Merge, ProtoSchema> merged = new BoundedCache<>();
  private final BoundedCache<Own, ProtoSchema> aligned = new BoundedCache<>();

  public ProtoRecordEncoder(Encoder.Options options) {
    this.mode = options.mode();

    this.configured = options.schema() instanceof ProtoSchema given ? given : null;
  }

  /**
   * Writes under the file's message of the record's type, or with no file under the natural schema.
   */
  public ProtobufBody write(
      Record value,
      @Nullable Origin lent,
      @Nullable ProtoSchema file,
      @Nullable List<String> unplaced) {
    MessageMapping shape = ProtoSchemaDeriver.of(value.getClass());
    @Nullable Object[] cells = shape.cellsOf(value);
    RecordOrigin span = spanOf(shape, cells, lent);
    MessageBinding base = natural(shape, span);
    if (file != null) {
      MessageBinding given = shape.layout(file.forType(base.wire).message());
      return new ProtoRecordWriter(new ProtobufBody(given.schema), mode, unplaced)
          .whole(cells, span, given);
    }
    try {
      return attempt(cells, span, base, base.isDerived());
    } catch (DoesNotFitSchemaException misfit) {
      Set<HeldRecord> held = mode.keepsUnknown() ? HeldRecord.in(shape, cells, span) : Set.of();
      if (!mode.keepsUnknown() || (held.isEmpty() && configured != null)) {
        throw misfit;
      }
      return underGrown(cells, span, base, held);
    }
  }

  /** The top-level record's own span, or else the one that its wrapper lends it. */
  private @Nullable RecordOrigin spanOf(
      MessageMapping shape, @Nullable Object[] cells, @Nullable Origin lent) {
    if (!mode.keepsUnknown()) {
      return null;
    }
    RecordOrigin own = RecordOrigin.in(cells[shape.unknownCell]);
    return own != null ? own : RecordOrigin.in(Origin.ofWrapper(ProtobufOrigin.class, lent));
  }

  /** Writes under the first of ever larger schemas that holds the value. */
  private ProtobufBody underGrown(
      @Nullable Object[] cells,
      @Nullable RecordOrigin span,
      MessageBinding natural,
      Set<HeldRecord> held) {
    MessageMapping shape = natural.shape;
    MessageBinding base = natural;
    if (natural.isDerived()) {
      base = shape.layout(own(shape, held, false).message());
      try {
        return attempt(cells, span, base, false);
      } catch (DoesNotFitSchemaException misfit) {
        // A record carries a field, which the merge will declare.
      }
    }
    try {
      return attempt(cells, span, layoutOf(new Merge(base.schema, shape, held, false)), false);
    } catch (DoesNotFitSchemaException misfit) {
      // The value may hold a constant that no writer has.
      return attempt(cells, span, layoutOf(new Merge(base.schema, shape, held, true)), false);
    }
  }

  private ProtoSchema own(MessageMapping shape, Set<HeldRecord> held, boolean complete) {
    return aligned.get(
        new Own(shape, held, complete), unused -> DerivedSchemaAligner.of(shape, held, complete));
  }

  private MessageBinding layoutOf(Merge merge) {
    return merge.shape.layout(merged.get(merge, this::merge).message());
  }

  private ProtoSchema merge(Merge merge) {
    Descriptor own = own(merge.shape, merge.held, merge.complete).message();
    ProtoSchemaMerger merger = new ProtoSchemaMerger(merge.base.message(), own);
    for (HeldRecord held : merge.held) {
      merger.add(
          own.getFile().findMessageTypeByName(held.shape().own().getName()),
          held.layout().wire,
          held.leftBehind());
    }
    return merger.build();
  }

  private ProtobufBody attempt(
      @Nullable Object[] cells,
      @Nullable RecordOrigin span,
      MessageBinding to,
      boolean onlyIfAllNew) {
    ProtoRecordWriter writer =
        new ProtoRecordWriter(new ProtobufBody(to.schema).mayRelax(), mode, null);
    writer.onlyIfAllNew = onlyIfAllNew;
    return writer.whole(cells, span, to).relaxed();
  }

  private MessageBinding natural(MessageMapping shape, @Nullable RecordOrigin span) {
    if (shape.isFallback && span != null && span.member != 0) {
      throw new Fault("it stands for an unknown member of a oneof, which is no message of its own");
    }
    if (span != null && span.layout.shape == shape) {
      return span.layout;
    }
    if (span != null
        && (span.layout.shape.type == shape.type
            || Binding.isNamed(shape.type, span.wire().getName()))) {
      return shape.layout(span.wire());
    }
    if (shape.isFallback) {
      throw Fault.emptyFallback(shape.type.getSimpleName());
    }
    return shape.layout(
        configured == null ? shape.own() : configured.forType(shape.own()).message());
  }

  public String typeName(Record value, @Nullable Origin lent) {
    MessageMapping shape = ProtoSchemaDeriver.of(value.getClass());
    return natural(shape, spanOf(shape, shape.cellsOf(value), lent)).wire.getFullName();
  }
}
