package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field that is a message. It is read only at the end, since a later occurrence merges into it.
 */
abstract class EmbeddedCodec extends FieldCodec {
  EmbeddedCodec(FieldDescriptor field) {
    super(field);
  }

  /** Reads the content, to which the input is limited. */
  abstract Object readContent(WireInput in, ByteRange content);

  abstract void writeContent(ProtoRecordWriter writer, Object value);

  @Override
  @SuppressWarnings("unchecked") // The list is this method's own.
  final Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    ByteRange content = in.content(tag);
    if (before == null) {
      return content;
    }
    List<Object> pieces =
        before instanceof ByteRange ? new ArrayList<>(List.of(before)) : (List<Object>) before;
    pieces.add(content);
    return pieces;
  }

  @Override
  final Object finish(WireInput in, Object read) {
    ByteRange content = read instanceof ByteRange one ? one : in.join((List<?>) read);
    ByteRange rest = in.visit(content);
    Object seen = readContent(in, content);
    in.resume(rest);
    return seen;
  }

  @Override
  final void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    int mark = writer.out.begin(number, wireType);
    writeContent(writer, value);
    writer.out.end(number, wireType, mark);
  }

  @Override
  @Nullable Object zero() {
    return null;
  }

  /** A nested Java record, which is seen as its {@link RecordOrigin}. */
  static final class Records extends EmbeddedCodec {
    private final MessageMapping shape;

    private @Nullable MessageBinding
        layout; // Found late, since types recurse. A race finds it twice.

    Records(FieldDescriptor field, MessageMapping shape) {
      super(field);
      this.shape = shape;
    }

    @Override
    MessageBinding inside() {
      MessageBinding known = layout;
      if (known == null) {
        known = shape.layout(field.getMessageType());
        layout = known;
      }
      return known;
    }

    @Override
    Object readContent(WireInput in, ByteRange content) {
      return inside().read(in, content);
    }

    @Override
    Object expose(Object seen) {
      return requireNonNull(((RecordOrigin) seen).value());
    }

    @Override
    boolean isSame(Object value, Object seen) {
      return ((RecordOrigin) seen).standsFor(value);
    }

    @Override
    void writeContent(ProtoRecordWriter writer, Object value) {
      writer.nested(value, inside());
    }
  }

  /** A scalar in one of the wrappers, such as {@code google.protobuf.Int32Value}. */
  static final class Wrapper extends EmbeddedCodec {
    private final FieldCodec inner;

    Wrapper(FieldDescriptor field, FieldCodec inner) {
      super(field);
      this.inner = inner;
    }

    @Nullable Object unwrappedZero() {
      return inner.zero();
    }

    @Override
    Object readContent(WireInput in, ByteRange content) {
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
    void writeContent(ProtoRecordWriter writer, Object value) {
      inner.write(writer, value, null);
    }
  }

  /** An {@code Instant} in a {@code Timestamp}, or a {@code Duration} in its namesake. */
  static final class Time extends EmbeddedCodec {
    private static final int BILLION = 1_000_000_000;

    private final boolean isInstant;

    Time(FieldDescriptor field, boolean isInstant) {
      super(field);
      this.isInstant = isInstant;
    }

    @Override
    Object readContent(WireInput in, ByteRange content) {
      long seconds = 0;
      int nanos = 0;
      while (in.hasMore()) {
        int tag = in.tag();
        switch (tag) {
          case 1 << 3 -> seconds = in.number(WireInput.VARINT);
          case 2 << 3 -> nanos = (int) in.number(WireInput.VARINT);
          default -> in.skip(tag);
        }
      }
      check(seconds, nanos);
      return isInstant ? Instant.ofEpochSecond(seconds, nanos) : Duration.ofSeconds(seconds, nanos);
    }

    @Override
    void writeContent(ProtoRecordWriter writer, Object value) {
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

    private static void put(ProtobufBody out, int number, long value) {
      if (value != 0) {
        out.putTag(number, WireInput.VARINT);
        out.putNumber(WireInput.VARINT, value);
      }
    }

    /** The years 1 to 9999, or 10,000 years either way. */
    private void check(long seconds, int nanos) {
      boolean valid =
          isInstant
              ? seconds >= -62_135_596_800L && seconds <= 253_402_300_799L && nanos >= 0
              : seconds >= -315_576_000_000L && seconds <= 315_576_000_000L && nanos > -BILLION;
      if (!valid || nanos >= BILLION) {
        throw new Fault("the value is outside the range of " + ProtoFields.typeName(field));
      }
    }
  }
}
