package dev.carryover.thrift.protocol;

import dev.carryover.thrift.idl.IdlType;
import java.util.Set;

/** A value that its reader could not show, and that is written from the bytes it was read from. */
public final class RawValue {
  public final IdlType type;

  /** The paths to leave out of the structs within it. */
  public final Set<String> removed;

  private final byte[] bytes;
  private final int offset;
  private final boolean compact;

  /** The value that the reader is at. */
  public RawValue(ProtocolReader in, IdlType type, Set<String> removed) {
    this.type = type;
    this.removed = removed;
    this.bytes = in.bytes;
    this.offset = in.position;
    this.compact = in.compact;
  }

  public ProtocolReader open() {
    return new ProtocolReader(bytes, offset, compact);
  }
}
