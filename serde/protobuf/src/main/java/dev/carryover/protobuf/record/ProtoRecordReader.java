package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ObjectType;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads one message type into one of the application's records or classes. */
public record ProtoRecordReader(
    MessageBinding binding, Mode mode, Set<Class<?>> dropping, boolean dropsAtTop)
    implements MessageTypeReader {

  public static ProtoRecordReader of(ObjectType type, Descriptor message, Decoder.Options options) {
    Set<Class<?>> dropping =
        type.reachable().stream()
            .filter(each -> each instanceof ObjectType && !options.fillsPlaceOf(each.valueClass()))
            .map(JavaType::valueClass)
            .collect(Collectors.toUnmodifiableSet());
    return new ProtoRecordReader(
        MessageMapping.of(type).binding(message),
        options.mode(),
        dropping,
        options.drops().test(type.valueClass()));
  }

  @Override
  public Object read(byte[] bytes, int start) {
    WireInput in = new WireInput(bytes, start, bytes.length, mode);
    in.dropping = dropping;
    try {
      RecordOrigin origin = binding.read(in, new ByteRange(bytes, start, bytes.length));
      return mode != Mode.WRAP
          ? requireNonNull(origin.value())
          : dropsAtTop ? origin.dropped() : origin;
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, binding.wire).atByte(in.position);
    }
  }

  @Override
  public KnownFields known() {
    return binding;
  }
}
