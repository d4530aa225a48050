package dev.carryover.thrift.bind;

import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.protocol.RawValue;
import org.jspecify.annotations.Nullable;

/** What lists, sets and maps share in reading and writing their elements. */
final class ContainerElements {
  private ContainerElements() {}

  static @Nullable Object readPart(
      StructReader reader, ThriftCodec codec, IdlType written, int index) {
    try {
      return codec instanceof BaseTypeCodec leaf
          ? leaf.read(reader, written)
          : codec.read(reader, written);
    } catch (Fault fault) {
      throw fault.inElement(index);
    }
  }

  /** It leaves all others to its caller, so that a deep value takes little of the stack. */
  static boolean writeIfLeaf(
      StructWriter writer, ThriftCodec codec, IdlType target, @Nullable Object item) {
    if (item instanceof RawValue kept) {
      writer.transcoder().kept(kept, target);
    } else if (codec instanceof BaseTypeCodec leaf) {
      leaf.write(writer, target, present(item));
    } else {
      return false;
    }
    return true;
  }

  static Fault repeated(int index) {
    return new Fault("two elements of a set or keys of a map are equal as the reader sees them")
        .inElement(index);
  }

  static Object present(@Nullable Object item) {
    if (item == null) {
      throw new Fault("a list, set or map holds null, which Thrift cannot");
    }
    return item;
  }
}
