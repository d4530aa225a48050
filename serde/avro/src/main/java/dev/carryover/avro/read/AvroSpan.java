package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.spi.Extract;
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
public sealed class AvroSpan extends Origin {
  private static final int[] NO_CUTS = {};

  public AvroMessage source;
  public AvroLayout layout;
  public int start;
  public int end;

  /** See {@link AvroInput#marks}. */
  public byte marks;

  /** Whether this is the whole message, and not a record within it. */
  public boolean top;

  /** Whether its Java record holds other values than were read, because its own code says so. */
  boolean altered;

  // Where the runs begin and end. Most records have at most two, and so need no array.
  private int cut0;
  private int cut1;
  private int cut2;
  private int cut3;
  private int[] moreCuts;
  private @Nullable Object value;

  AvroSpan(AvroMessage source, AvroLayout layout, int start) {
    this.source = source;
    this.layout = layout;
    this.start = start;
    this.moreCuts = layout.cuts <= 4 ? NO_CUTS : new int[layout.cuts - 4];
  }

  private AvroSpan(AvroSpan other) {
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
  static AvroSpan ofCopy(AvroDecoder decoder, Object copy, IndexedRecord written) {
    AvroLayout layout = decoder.layouts.of(decoder.writer.schema, (AvroRecord) decoder.shape);
    AvroSpan span = new AvroSpan(new AvroMessage(decoder, new byte[0], 0), layout, 0);
    span.finish(copy, 0, 0);
    span.top = true;
    return span.withValues(written);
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

  public final int cutAt(int which) {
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
  public final boolean standsFor(Object record) {
    return record == value && !altered;
  }

  @Override
  public final @Nullable Object value() {
    return value;
  }

  @Override
  public final Format format() {
    return source.decoder.writer.format();
  }

  @Override
  public final @Nullable String writerTypeName() {
    return AvroSchema.typeName(layout.wire);
  }

  /** A generic value with all that the writer wrote. */
  public @Nullable Object exact() {
    return layout.exact.read(source.bytes, start);
  }

  public CarriedFields carried() {
    return layout.carried();
  }

  /** What to write for a member. Called by generated code. */
  public @Nullable Object restored(int member, @Nullable Object current) {
    return current;
  }

  /** This span with the values to write for its record's members; see {@link ValueRestorer}. */
  public final AvroSpan restoring(@Nullable Object[] members) {
    return new Amended(this, carried().restored(), members, carried().isDecoded ? exact() : null);
  }

  /** This span with its unknown fields taken from a record of the writer's schema. */
  final AvroSpan withValues(IndexedRecord written) {
    return new Amended(this, carried().decoded(), null, written);
  }

  @Override
  public final AvroSpan hiding(String path) {
    CarriedFields left = carried().hiding(path);
    return left == carried()
        ? this
        : new Amended(this, left, null, left.isDecoded ? exact() : null);
  }

  @Override
  public final @Nullable String readAs(String step) {
    return UnknownContent.readAs(layout, step);
  }

  @Override
  public final Object pairing() {
    return layout;
  }

  @Override
  public final @Nullable Extract extract() {
    return layout.shape == null ? null : StoredSpans.extract(this);
  }

  @Override
  public final boolean isEmpty() {
    return names().isEmpty()
        && ValueRestorer.unknownSymbols(this).isEmpty()
        && !layout.isFallback();
  }

  @Override
  public final Set<String> names() {
    return carried().names();
  }

  @Override
  protected final Map<String, ?> content() {
    return UnknownContent.content(this);
  }

  /** A span that differs from how it was read. A class of its own, so that reading pays nothing. */
  private static final class Amended extends AvroSpan {
    private final CarriedFields carried;
    private final @Nullable Object @Nullable [] members;
    private final @Nullable Object decoded;

    Amended(
        AvroSpan span,
        CarriedFields carried,
        @Nullable Object @Nullable [] members,
        @Nullable Object decoded) {
      super(span);
      this.carried = carried;
      this.members = members;
      this.decoded = decoded;
    }

    @Override
    public @Nullable Object exact() {
      return decoded != null ? decoded : super.exact();
    }

    @Override
    public CarriedFields carried() {
      return carried;
    }

    @Override
    public @Nullable Object restored(int member, @Nullable Object current) {
      return members == null || members[member] == null ? current : members[member];
    }
  }
}
