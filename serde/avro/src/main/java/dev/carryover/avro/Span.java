package dev.carryover.avro;

import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * What reading puts in a record's place: where the record lies in its message, and where its runs
 * of unknown fields begin and end.
 */
sealed class Span extends Origin {
  private static final int[] NO_CUTS = {};

  Source source;
  Layout layout;
  int start;
  int end;

  /** See {@link Input#marks}. */
  byte marks;

  /** Whether this is the whole message, and not a record within it. */
  boolean top;

  /** Whether its Java record holds other values than were read, because its own code says so. */
  boolean altered;

  // The ends of the first two runs need no array, which the order benchmark earned.
  private int cut0;
  private int cut1;
  private int cut2;
  private int cut3;
  private int[] moreCuts;
  private @Nullable Object value;

  Span(Source source, Layout layout, int start) {
    this.source = source;
    this.layout = layout;
    this.start = start;
    this.moreCuts = layout.cuts <= 4 ? NO_CUTS : new int[layout.cuts - 4];
  }

  private Span(Span other) {
    this.source = other.source;
    this.layout = other.layout;
    this.start = other.start;
    this.end = other.end;
    this.marks = other.marks;
    this.top = other.top;
    this.altered = other.altered;
    this.cut0 = other.cut0;
    this.cut1 = other.cut1;
    this.cut2 = other.cut2;
    this.cut3 = other.cut3;
    this.moreCuts = other.moreCuts;
    this.value = other.value;
  }

  /**
   * A span for a copy of a generic record, which has its writer's fields as values and no bytes.
   *
   * @param written a record of the writer's schema that has those values
   */
  static Span ofCopy(Reading reading, Object copy, IndexedRecord written) {
    Layout layout = reading.layouts.of(reading.writer.schema, (RecordShape) reading.shape);
    Span span = new Span(new Source(reading, new byte[0], 0), layout, 0);
    span.finish(copy, 0, 0);
    span.top = true;
    return new Amended(span, layout.cargo(Set.of(), Cargo.State.DECODED), null, written);
  }

  final void cut(int which, int position) {
    switch (which) {
      case 0 -> cut0 = position;
      case 1 -> cut1 = position;
      case 2 -> cut2 = position;
      case 3 -> cut3 = position;
      default -> moreCuts[which - 4] = position;
    }
  }

  final int cutAt(int which) {
    return switch (which) {
      case 0 -> cut0;
      case 1 -> cut1;
      case 2 -> cut2;
      case 3 -> cut3;
      default -> moreCuts[which - 4];
    };
  }

  final void finish(@Nullable Object read, int position, int marked) {
    value = read;
    end = position;
    marks = (byte) marked;
  }

  /** Called by generated code. */
  final void noteKept(boolean kept) {
    altered |= !kept;
  }

  /** Called by generated code. Whether this is the very Java record that the bytes stand for. */
  final boolean standsFor(Object record) {
    return record == value && !altered;
  }

  @Override
  public final @Nullable Object value() {
    return value;
  }

  @Override
  public final Format format() {
    return source.reading.writer.format();
  }

  /** A generic value with all that the writer wrote. */
  @Nullable Object exact() {
    return layout.exact.read(source.bytes, start);
  }

  Cargo cargo() {
    return layout.cargo();
  }

  /** What to write for a member. Called by generated code. */
  @Nullable Object restored(int member, @Nullable Object current) {
    return current;
  }

  /** This span with the values to write for its record's members; see {@link Restorer}. */
  final Span restoring(@Nullable Object[] members) {
    return new Amended(this, layout.cargo(cargo().hidden, Cargo.State.RESTORED), members, null);
  }

  @Override
  public final Span hiding(String path) {
    Cargo left = cargo().hiding(path);
    return left == cargo()
        ? this
        : new Amended(this, left, null, left.state == Cargo.State.DECODED ? exact() : null);
  }

  @Override
  public final @Nullable String readAs(String step) {
    return Unknowns.readAs(layout, step);
  }

  @Override
  public final boolean isEmpty() {
    return names().isEmpty() && Restorer.unknownSymbols(this).isEmpty() && !layout.isFallback();
  }

  @Override
  public final Set<String> names() {
    return cargo().names();
  }

  @Override
  protected final Map<String, ?> content() {
    return Unknowns.content(this);
  }

  /** A span that differs from how it was read. A class of its own, so that reading pays nothing. */
  private static final class Amended extends Span {
    private final Cargo cargo;
    private final @Nullable Object @Nullable [] members;
    private final @Nullable Object decoded;

    Amended(
        Span span, Cargo cargo, @Nullable Object @Nullable [] members, @Nullable Object decoded) {
      super(span);
      this.cargo = cargo;
      this.members = members;
      this.decoded = decoded;
    }

    @Override
    @Nullable Object exact() {
      return decoded != null ? decoded : super.exact();
    }

    @Override
    Cargo cargo() {
      return cargo;
    }

    @Override
    @Nullable Object restored(int member, @Nullable Object current) {
      return members == null || members[member] == null ? current : members[member];
    }
  }
}
