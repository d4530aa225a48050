package dev.carryover.thrift.protocol;

import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.ThriftSchema;

/**
 * What stands between the schema id and the struct: a byte with the framing's version in its high
 * half and the protocol in its low half, then the struct's position in its file as a varint. This
 * is stored data, so a change needs a new version.
 */
public final class ThriftFraming {
  private static final int BINARY = 0x10;
  private static final int COMPACT = 0x11;

  private ThriftFraming() {}

  public static void write(ProtocolWriter out, int structIndex) {
    out.putByte(out.compact ? COMPACT : BINARY);
    out.putVarint(structIndex);
  }

  /** An input for the protocol that the frame names, at the struct's position. */
  public static ProtocolReader open(byte[] bytes, int start) {
    if (start >= bytes.length) {
      throw new Fault("the input ends right after its schema id; it may be truncated");
    }
    if (bytes[start] != BINARY && bytes[start] != COMPACT) {
      throw new Fault(
          "the schema id is not followed by the byte that names the Thrift protocol;"
              + " the producer may use another serializer, or a newer Carryover");
    }
    return new ProtocolReader(bytes, start + 1, bytes[start] == COMPACT);
  }

  public static ThriftSchema readStruct(ProtocolReader in, ThriftSchema file) {
    long index = in.readVarint();
    if (index < 0 || index >= file.structs.size()) {
      throw new Fault(
          "the record names a struct that the schema lacks; the producer may use another registry");
    }
    return file.at((int) index);
  }
}
