package dev.carryover.avro.write;

import static java.util.Objects.requireNonNull;

import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.read.AvroDecoder;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.CarriedFields;
import dev.carryover.avro.read.ValueRestorer;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.bind.JavaTypes;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.IdentityKey;
import dev.carryover.support.Shared;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One serializer's compiled writers. Others may use them too, so no writer refers back to this. */
final class CompiledWriters {
  interface Writer {
    void write(AvroBody out, @Nullable Object value, @Nullable AvroSpan span);
  }

  private record Use(IdentityKey key, boolean mayRename) {
    // Written out, because linking the generated ones delays a JVM's first record.
    @Override
    public boolean equals(Object other) {
      return other instanceof Use that && key.equals(that.key) && mayRename == that.mayRename;
    }

    @Override
    public int hashCode() {
      return key.hashCode();
    }
  }

  private static final Shared<Writer> SHARED = new Shared<>();

  /** False if unknown fields are stripped. */
  final boolean carries;

  final ValueShapes shapes;
  private final BoundedCache<Use, Writer> compiled = new BoundedCache<>();

  CompiledWriters(JavaTypes types, boolean carries) {
    this.carries = carries;
    this.shapes = new ValueShapes(types, !carries);
  }

  /** The reading is that of the message which the value's nested records are likely from. */
  Writer get(
      AvroShape shape,
      @Nullable CarriedFields carried,
      @Nullable AvroDecoder decoder,
      Schema target,
      boolean mayRename) {
    Object reading = carried == null ? decoder : carried;
    Use use = new Use(new IdentityKey(shape, reading, target), mayRename);
    Writer known = compiled.find(use);
    if (known != null) {
      return known;
    }
    return compiled.put(
        use,
        SHARED.get(
            List.of(
                Shared.same(shape), Shared.same(reading), Shared.same(target), mayRename, carries),
            () -> WriteCompiler.compile(carries, shape, carried, decoder, target, mayRename)));
  }

  /** A place in generated code at which the writer is chosen by the value. */
  record Site(
      @Nullable AvroRecord declared,
      @Nullable AvroDecoder decoder,
      Schema target,
      boolean mayRename) {
    AvroRecord shapeOf(AvroBody out, Object record) {
      return out.writers.shapes.ofRecord(record, requireNonNull(declared));
    }

    void write(AvroBody out, Object record, @Nullable AvroSpan span) {
      if (declared != null && declared.isPruned) {
        throw new Fault(
            "a field is to be removed from a record that was replaced with one of another schema");
      }
      if (!out.needsSurvey) {
        AvroShape shape = shapeOf(out, record);
        out.writers
            .get(
                shape,
                CarriedFields.of(span),
                span == null ? decoder : span.source.decoder,
                target,
                mayRename)
            .write(out, record, span);
      }
    }

    /** Writes a value as it came, and tells whether it did. */
    boolean writeVerbatim(AvroBody out, @Nullable Object value) {
      if (!(value instanceof ValueRestorer.Verbatim verbatim)) {
        return false;
      }
      int mark = out.position();
      try {
        AvroShape shape = out.writers.shapes.ofToken(verbatim.wire());
        out.writers.get(shape, null, null, target, mayRename).write(out, verbatim.exact(), null);
        return true;
      } catch (DoesNotFitSchemaException misfit) {
        if (!out.mayLeaveOut(
            "a value of " + SchemaTypes.describe(verbatim.wire()) + " as it came")) {
          throw misfit;
        }
        out.rewind(mark);
        return false;
      }
    }
  }
}
