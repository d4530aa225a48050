package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The bytes that a message was read from, and the paths that the application has removed since. */
abstract sealed class Source extends Origin permits Span, MessageSource {
  // Never changed. Final fields would cost each record a memory fence.
  Range range;

  /** As the application spelled them, since they apply to whichever value is written. */
  List<String> paths;

  Source(Range range, List<String> paths) {
    this.range = range;
    this.paths = paths;
  }

  /** The type that the bytes were written as. */
  abstract Descriptor wire();

  abstract Known known();

  /** The paths that lead into these bytes' unknown fields, in the writer's spelling. */
  abstract Set<String> removed();

  /** Bytes that hold, among others, all the fields that are carried. */
  Range carriedBytes() {
    return range;
  }

  final List<String> pathsAnd(List<String> more) {
    return Stream.concat(paths.stream(), more.stream()).toList();
  }

  @Override
  public final Format format() {
    return ProtobufFormat.INSTANCE;
  }

  @Override
  public final boolean isEmpty() {
    return content().isEmpty();
  }

  @Override
  public final Set<String> names() {
    Set<String> names = new LinkedHashSet<>(content().keySet());
    names.removeIf(name -> name.endsWith(Unknowns.OF_KNOWN_FIELD));
    return Collections.unmodifiableSet(names);
  }

  @Override
  protected final Map<String, ?> content() {
    return Unknowns.of(this);
  }

  /** For a value of a kind that cannot take what this one carries. */
  final void requireEmpty() {
    if (!isEmpty()) {
      throw new Fault(
          "the fields %s cannot move between a Protobuf message and a Java record. Read into the kind that you write, or use Carried.of to leave them behind"
              .formatted(content().keySet()));
    }
  }
}
