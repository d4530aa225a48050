package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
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
    boolean kept = in.keepsOverridden;
    // A copy could bring back the fields of a type that drops them.
    in.keepsOverridden |= content != read && field.isRepeated() && in.dropping.isEmpty();
    Object seen = readContent(in, content);
    in.keepsOverridden = kept;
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

  /** A nested record, which is seen as its {@link RecordOrigin}. */
  static final class Records extends EmbeddedCodec {
    private final MessageMapping mapping;

    private @Nullable MessageBinding
        binding; // Found late, since types recurse. A race finds it twice.

    Records(FieldDescriptor field, MessageMapping mapping) {
      super(field);
      this.mapping = mapping;
    }

    @Override
    MessageBinding inside() {
      MessageBinding known = binding;
      if (known == null) {
        known = mapping.binding(field.getMessageType());
        binding = known;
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

    @Override
    @Nullable Object encoding() {
      return inner.encoding();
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
        throw new Fault("the text is empty, which the member's type cannot be");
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
}
