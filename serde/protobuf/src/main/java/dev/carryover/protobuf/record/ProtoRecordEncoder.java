package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.bind.JavaTypes;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.transcode.StrayFieldsCheck;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a record's schema, and has a {@link ProtoRecordWriter} write it. It tries the writer's
 * schema, and then the merge of that with the record's own. A fresh record, or one of another type,
 * starts from its own.
 */
public final class ProtoRecordEncoder {
  private record Merge(
      ProtoSchema base, MessageMapping mapping, Set<HeldRecord> held, boolean complete) {}

  private record Own(MessageMapping mapping, Set<HeldRecord> held, boolean complete) {}

  private final Mode mode;
  private final JavaTypes types;

  private final @Nullable ProtoSchema configured;
  private final BoundedCache<Class<?>, MessageMapping> mappings = new BoundedCache<>();
  private final BoundedCache<Merge, ProtoSchema> merged = new BoundedCache<>();
  private final BoundedCache<Own, ProtoSchema> aligned = new BoundedCache<>();

  public ProtoRecordEncoder(Encoder.Options options) {
    this.mode = options.mode();
    this.types = options.types();

    this.configured = options.schema() instanceof ProtoSchema given ? given : null;
  }

  /**
   * Writes under the file's message of the record's type, or with no file under the natural schema.
   */
  public ProtobufBody write(
      Object value,
      @Nullable Origin lent,
      @Nullable ProtoSchema file,
      @Nullable List<String> unplaced) {
    MessageMapping mapping = mappingOf(value);
    try {
      RecordOrigin origin = originOf(mapping, value, lent);
      MessageBinding base = natural(mapping, origin);
      if (mode == Mode.DROP && configured != null) {
        return narrowed(value, base, file, unplaced);
      }
      if (file == null) {
        return underNatural(value, origin, base);
      }
      MessageBinding given = mapping.binding(file.forType(base.wire).message());
      if (origin != null && origin.paths.isEmpty()) {
        StrayFieldsCheck.check(origin.range, origin.wire(), given.schema);
      }
      return new ProtoRecordWriter(new ProtobufBody(given.schema), mode, unplaced)
          .whole(value, origin, given);
    } catch (ConfigException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, mapping.own());
    }
  }

  private MessageMapping mappingOf(Object value) {
    MessageMapping known = mappings.find(value.getClass());
    return known != null ? known : mappings.get(value.getClass(), this::mappingOfClass);
  }

  private MessageMapping mappingOfClass(Class<?> type) {
    if (type.isArray() || type.getName().startsWith("java.")) {
      throw new Fault(
          "Protobuf writes messages and your own records and classes, and the value is a "
              + type.getName());
    }
    return MessageMapping.of(ProtobufTypes.alternatives(type, types).get(0));
  }

  /** Leaves out all that the configured schema lacks, also if the file has a place for it. */
  private ProtobufBody narrowed(
      Object value,
      MessageBinding narrow,
      @Nullable ProtoSchema file,
      @Nullable List<String> unplaced) {
    ProtoSchema target = file == null ? narrow.schema : file.forType(narrow.wire);
    List<String> leftOut = new ArrayList<>();
    ProtobufBody body =
        new ProtoRecordWriter(new ProtobufBody(narrow.schema), mode, leftOut)
            .whole(value, null, narrow);
    return MessageTranscoder.transcode(body, target, MessageTranscoder.Purpose.WRITE, unplaced);
  }

  private ProtobufBody underNatural(
      Object value, @Nullable RecordOrigin origin, MessageBinding base) {
    try {
      return attempt(value, origin, base, base.isDerived());
    } catch (DoesNotFitSchemaException misfit) {
      Set<HeldRecord> held =
          mode.keepsUnknown() ? HeldRecord.in(base.mapping, value, origin) : Set.of();
      if (!mode.keepsUnknown() || (held.isEmpty() && configured != null)) {
        throw misfit;
      }
      return underGrown(value, origin, base, held);
    }
  }

  /** Whether the value or a record within it was read, and so follows a writer's schema. */
  public boolean holdsReadRecord(Object value, @Nullable Origin lent) {
    MessageMapping mapping = mappingOf(value);
    return mode.keepsUnknown()
        && !HeldRecord.in(mapping, value, originOf(mapping, value, lent)).isEmpty();
  }

  /** The top-level record's own origin, or else the one that its wrapper lends it. */
  private @Nullable RecordOrigin originOf(
      MessageMapping mapping, Object value, @Nullable Origin lent) {
    if (!mode.keepsUnknown()) {
      return null;
    }
    RecordOrigin own = mapping.originOf(value);
    return own != null ? own : RecordOrigin.in(Origin.ofWrapper(ProtobufOrigin.class, lent));
  }

  /** Writes under the first of ever larger schemas that holds the value. */
  private ProtobufBody underGrown(
      Object value, @Nullable RecordOrigin origin, MessageBinding natural, Set<HeldRecord> held) {
    MessageMapping mapping = natural.mapping;
    MessageBinding base = natural;
    if (natural.isDerived()) {
      base = mapping.binding(own(mapping, held, false).message());
      try {
        return attempt(value, origin, base, false);
      } catch (DoesNotFitSchemaException misfit) {
        // A record carries a field, which the merge will declare.
      }
    }
    try {
      return attempt(value, origin, bindingOf(new Merge(base.schema, mapping, held, false)), false);
    } catch (DoesNotFitSchemaException misfit) {
      // The value may hold a constant that no writer has.
      return attempt(value, origin, bindingOf(new Merge(base.schema, mapping, held, true)), false);
    }
  }

  private ProtoSchema own(MessageMapping mapping, Set<HeldRecord> held, boolean complete) {
    return aligned.get(
        new Own(mapping, held, complete),
        unused -> DerivedSchemaAligner.of(mapping, held, complete));
  }

  private MessageBinding bindingOf(Merge merge) {
    return merge.mapping.binding(merged.get(merge, this::merge).message());
  }

  private ProtoSchema merge(Merge merge) {
    Descriptor own = own(merge.mapping, merge.held, merge.complete).message();
    ProtoSchemaMerger merger = new ProtoSchemaMerger(merge.base.message(), own);
    for (HeldRecord held : merge.held) {
      merger.add(
          own.getFile().findMessageTypeByName(held.mapping().own().getName()),
          held.binding().wire,
          held.leftBehind());
    }
    return merger.build();
  }

  private ProtobufBody attempt(
      Object value, @Nullable RecordOrigin origin, MessageBinding to, boolean onlyIfAllNew) {
    ProtoRecordWriter writer =
        new ProtoRecordWriter(new ProtobufBody(to.schema).mayRelax(), mode, null);
    writer.onlyIfAllNew = onlyIfAllNew;
    return writer.whole(value, origin, to).relaxed();
  }

  private MessageBinding natural(MessageMapping mapping, @Nullable RecordOrigin origin) {
    if (mapping.type.isFallback() && origin != null && origin.member != 0) {
      throw new Fault("it stands for an unknown member of a oneof, which is no message of its own");
    }
    if (origin != null && origin.binding.mapping == mapping) {
      return origin.binding;
    }
    if (origin != null
        && (origin.binding.mapping.type == mapping.type
            || mapping.type.answersTo(origin.wire().getName()))) {
      return mapping.binding(origin.wire());
    }
    if (mapping.type.isFallback()) {
      throw Fault.emptyFallback(mapping.javaClass.getSimpleName());
    }
    return mapping.binding(
        configured == null ? mapping.own() : configured.forType(mapping.own()).message());
  }

  public String typeName(Object value, @Nullable Origin lent) {
    MessageMapping mapping = mappingOf(value);
    return natural(mapping, originOf(mapping, value, lent)).wire.getFullName();
  }
}
