package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Mode;
import java.util.Set;

/** Reads into a Java record. */
public record ProtoRecordReader(
    MessageBinding layout, Mode mode, Set<Class<?>> dropping, boolean dropsAtTop)
    implements MessageTypeReader {
  @Override
  public Object read(byte[] bytes, int start) {
    WireInput in = new WireInput(bytes, start, bytes.length, mode);
    in.dropping = dropping;
    try {
      RecordOrigin span = layout.read(in, new ByteRange(bytes, start, bytes.length));
      return mode != Mode.WRAP ? requireNonNull(span.value()) : dropsAtTop ? span.dropped() : span;
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, layout.wire).atByte(in.position);
    }
  }

  @Override
  public KnownFields known() {
    return layout;
  }
}
