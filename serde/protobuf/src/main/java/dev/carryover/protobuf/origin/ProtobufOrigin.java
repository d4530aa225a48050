package dev.carryover.protobuf.origin;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.ByteRange;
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
public abstract class ProtobufOrigin extends Origin {
  // Never changed. Final fields would cost each record a memory fence.
  public ByteRange range;

  /** As the application spelled them, since they apply to whichever value is written. */
  public List<String> paths;

  public ProtobufOrigin(ByteRange range, List<String> paths) {
    this.range = range;
    this.paths = paths;
  }

  /** The type that the bytes were written as. */
  public abstract Descriptor wire();

  public abstract KnownFields known();

  /** The paths that lead into these bytes' unknown fields, in the writer's spelling. */
  public abstract Set<String> removed();

  /** Bytes that hold, among others, all the fields that are carried. */
  public ByteRange carriedBytes() {
    return range;
  }

  public final List<String> pathsAnd(List<String> more) {
    return paths.isEmpty() || more.isEmpty()
        ? paths.isEmpty() ? more : paths
        : Stream.concat(paths.stream(), more.stream()).toList();
  }

  @Override
  public final Format format() {
    return ProtoSchema.FORMAT;
  }

  @Override
  public final boolean isEmpty() {
    return content().isEmpty();
  }

  @Override
  public final Set<String> names() {
    Set<String> names = new LinkedHashSet<>(content().keySet());
    names.removeIf(name -> name.endsWith(UnknownFieldScanner.OF_KNOWN_FIELD));
    return Collections.unmodifiableSet(names);
  }

  @Override
  protected final Map<String, ?> content() {
    return UnknownFieldScanner.of(this);
  }

  /** For a value of a kind that cannot take what this one carries. */
  public final void requireEmpty() {
    if (!isEmpty()) {
      throw new Fault(
          "the fields %s cannot move between a Protobuf message and a Java record. Read into the kind that you write, or use Carried.of to leave them behind"
              .formatted(content().keySet()));
    }
  }

  @Override
  public final String writerTypeName() {
    return wire().getFullName();
  }
}
