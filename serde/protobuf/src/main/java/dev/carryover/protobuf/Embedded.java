package dev.carryover.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.support.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field that is a message. It is read only at the end, since a later occurrence merges into it.
 */
abstract class Embedded extends Codec {
  Embedded(FieldDescriptor field) {
    super(field);
  }

  /** Reads the content, to which the input is limited. */
  abstract Object readContent(Input in, Range content);

  abstract void writeContent(RecordWriter writer, Object value);

  @Override
  @SuppressWarnings("unchecked") // The list is this method's own.
  final Object read(Input in, int tag, @Nullable Object before) {
    expect(tag);
    Range content = in.content(tag);
    if (before == null) {
      return content;
    }
    List<Object> pieces =
        before instanceof Range ? new ArrayList<>(List.of(before)) : (List<Object>) before;
    pieces.add(content);
    return pieces;
  }

  @Override
  final Object finish(Input in, Object read) {
    Range content = read instanceof Range one ? one : in.join((List<?>) read);
    Range rest = in.visit(content);
    Object seen = readContent(in, content);
    in.resume(rest);
    return seen;
  }

  @Override
  final void write(RecordWriter writer, Object value, @Nullable Object seen) {
    int mark = writer.out.begin(number, wireType);
    writeContent(writer, value);
    writer.out.end(number, wireType, mark);
  }

  @Override
  @Nullable Object zero() {
    return null;
  }

  /** A nested Java record, which is seen as its {@link Span}. */
  static final class Records extends Embedded {
    private final Shape shape;

    private @Nullable Layout layout; // Found late, since types recurse. A race finds it twice.

    Records(FieldDescriptor field, Shape shape) {
      super(field);
      this.shape = shape;
    }

    @Override
    Layout inside() {
      Layout known = layout;
      if (known == null) {
        known = shape.layout(field.getMessageType());
        layout = known;
      }
      return known;
    }

    @Override
    Object readContent(Input in, Range content) {
      return inside().read(in, content);
    }

    @Override
    Object expose(Object seen) {
      return requireNonNull(((Span) seen).value());
    }

    @Override
    boolean isSame(Object value, Object seen) {
      return ((Span) seen).standsFor(value);
    }

    @Override
    void writeContent(RecordWriter writer, Object value) {
      writer.nested(value, inside());
    }
  }

  /** A scalar in one of the wrappers, such as {@code google.protobuf.Int32Value}. */
  static final class Wrapper extends Embedded {
    private final Codec inner;

    Wrapper(FieldDescriptor field, Codec inner) {
      super(field);
      this.inner = inner;
    }

    @Nullable Object unwrappedZero() {
      return inner.zero();
    }

    @Override
    Object readContent(Input in, Range content) {
      Object seen = inner.zero();
      while (in.hasMore()) {
        int tag = in.tag();
        if (tag >>> 3 == 1) {
          seen = inner.read(in, tag, null);
        } else {
          in.skip(tag);
        }
      }
      if (seen == null) {
        throw new Fault("the text is empty, which the component's type cannot be");
      }
      return seen;
    }

    @Override
    Object expose(Object seen) {
      return inner.expose(seen);
    }

    @Override
    boolean isSame(Object value, Object seen) {
      return inner.isSame(value, seen);
    }

    @Override
    void writeContent(RecordWriter writer, Object value) {
      inner.write(writer, value, null);
    }
  }

  /** An {@code Instant} in a {@code Timestamp}, or a {@code Duration} in its namesake. */
  static final class Time extends Embedded {
    private static final int BILLION = 1_000_000_000;

    private final boolean isInstant;

    Time(FieldDescriptor field, boolean isInstant) {
      super(field);
      this.isInstant = isInstant;
    }

    @Override
    Object readContent(Input in, Range content) {
      long seconds = 0;
      int nanos = 0;
      while (in.hasMore()) {
        int tag = in.tag();
        switch (tag) {
          case 1 << 3 -> seconds = in.number(Input.VARINT);
          case 2 << 3 -> nanos = (int) in.number(Input.VARINT);
          default -> in.skip(tag);
        }
      }
      check(seconds, nanos);
      return isInstant ? Instant.ofEpochSecond(seconds, nanos) : Duration.ofSeconds(seconds, nanos);
    }

    @Override
    void writeContent(RecordWriter writer, Object value) {
      Duration time =
          value instanceof Instant instant
              ? Duration.ofSeconds(instant.getEpochSecond(), instant.getNano())
              : (Duration) value;
      long seconds = time.toSeconds();
      int nanos = time.toNanosPart();
      // A Protobuf duration's two parts have one sign.
      if (!isInstant && seconds < 0 && nanos > 0) {
        seconds++;
        nanos -= BILLION;
      }
      check(seconds, nanos);
      put(writer.out, 1, seconds);
      put(writer.out, 2, nanos);
    }

    private static void put(Draft out, int number, long value) {
      if (value != 0) {
        out.putTag(number, Input.VARINT);
        out.putNumber(Input.VARINT, value);
      }
    }

    /** The years 1 to 9999, or 10,000 years either way. */
    private void check(long seconds, int nanos) {
      boolean valid =
          isInstant
              ? seconds >= -62_135_596_800L && seconds <= 253_402_300_799L && nanos >= 0
              : seconds >= -315_576_000_000L && seconds <= 315_576_000_000L && nanos > -BILLION;
      if (!valid || nanos >= BILLION) {
        throw new Fault("the value is outside the range of " + Fields.typeName(field));
      }
    }
  }
}
