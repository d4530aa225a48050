package dev.carryover.avro.read;

import dev.carryover.avro.wire.AvroInput;
import java.util.List;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/** Finds the unknown fields that lie beside a removed one, since a span notes only whole runs. */
public final class RunPart {
  private final int run;

  // Null where the part begins or ends with its run.
  private final ReadCompiler.@Nullable Reader before;
  private final ReadCompiler.@Nullable Reader own;

  /** For these of the writer's fields, which are all in the one run. */
  public RunPart(AvroLayout layout, int run, AvroLayout.Run part) {
    AvroLayout.Run whole = layout.runs.get(run);
    List<Field> fields = layout.fields();
    this.run = run;
    this.before =
        part.from() == whole.from()
            ? null
            : ReadCompiler.skipper(layout.wire, fields.subList(whole.from(), part.from()));
    this.own =
        part.to() == whole.to()
            ? null
            : ReadCompiler.skipper(layout.wire, fields.subList(part.from(), part.to()));
  }

  public int start(AvroSpan span) {
    int first = span.cutAt(2 * run);
    return before == null ? first : after(before, span, first);
  }

  public int end(AvroSpan span, int start) {
    return own == null ? span.cutAt(2 * run + 1) : after(own, span, start);
  }

  private static int after(ReadCompiler.Reader skipper, AvroSpan span, int from) {
    AvroInput in = new AvroInput(span.source.bytes, from);
    skipper.read(in);
    return in.position();
  }
}
