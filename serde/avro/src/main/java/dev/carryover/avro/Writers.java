package dev.carryover.avro;

import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One serializer's compiled writers. */
final class Writers {
  interface Writer {
    void write(Draft out, @Nullable Object value, @Nullable Span span);
  }

  private record Use(Key key, boolean mayRename) {}

  /** False if unknown fields are stripped. */
  final boolean carries;

  final Shapes shapes;
  private final BoundedCache<Use, Writer> compiled = new BoundedCache<>();

  Writers(boolean carries) {
    this.carries = carries;
    this.shapes = new Shapes(!carries);
  }

  /** The reading is that of the message which the value's nested records are likely from. */
  Writer get(
      Shape shape,
      @Nullable Cargo cargo,
      @Nullable Reading reading,
      Schema target,
      boolean mayRename) {
    Use use = new Use(new Key(shape, cargo == null ? reading : cargo, target), mayRename);
    Writer known = compiled.find(use);
    return known != null
        ? known
        : compiled.put(use, WriteCompiler.compile(this, shape, cargo, reading, target, mayRename));
  }

  Site site(
      @Nullable RecordShape declared, @Nullable Reading reading, Schema target, boolean mayRename) {
    return new Site(this, declared, reading, target, mayRename);
  }

  /** A place in generated code at which the writer is chosen by the value. */
  record Site(
      Writers writers,
      @Nullable RecordShape declared,
      @Nullable Reading reading,
      Schema target,
      boolean mayRename) {
    void write(Draft out, Object record, @Nullable Span span) {
      if (declared != null && declared.isPruned) {
        throw new Fault(
            "a field is to be removed from a record that was replaced with one of another schema");
      }
      if (!out.needsSurvey) {
        Shape shape =
            declared != null && declared.type != null ? declared : writers.shapes.ofRecord(record);
        writers
            .get(
                shape,
                Cargo.of(span),
                span == null ? reading : span.source.reading,
                target,
                mayRename)
            .write(out, record, span);
      }
    }

    /** Writes a value as it came, and tells whether it did. */
    boolean writeVerbatim(Draft out, @Nullable Object value) {
      if (!(value instanceof Restorer.Verbatim verbatim)) {
        return false;
      }
      int mark = out.position();
      try {
        Shape shape = writers.shapes.ofToken(verbatim.wire());
        writers.get(shape, null, null, target, mayRename).write(out, verbatim.exact(), null);
        return true;
      } catch (DoesNotFitSchemaException misfit) {
        if (!out.mayLeaveOut("a value of " + Pairing.describe(verbatim.wire()) + " as it came")) {
          throw misfit;
        }
        out.rewind(mark);
        return false;
      }
    }
  }
}
