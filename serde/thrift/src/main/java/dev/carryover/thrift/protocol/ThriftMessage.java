package dev.carryover.thrift.protocol;

import dev.carryover.thrift.idl.ThriftSchema;
import java.util.Map;
import java.util.Set;

/**
 * A record's bytes, with what was learnt about them while reading. Like the other objects that are
 * made for each record it has no final fields, which would cost a memory fence on ARM.
 */
public final class ThriftMessage {
  public byte[] bytes;
  public int bodyStart;
  public boolean compact;
  public ThriftSchema schema;

  /** The types whose unknown fields its reader drops, in a mode that keeps those of the others. */
  public Set<Class<?>> dropping;

  /** Values that its own schema does not allow. They go out as they came. */
  public Set<Object> disallowed = Set.of();

  /** The text of each time, decimal or the like that printing its value would not give again. */
  public Map<Object, String> spellings = Map.of();

  /** Whether equal values would be written with other bytes. */
  public boolean irregular;

  /** Where the first set or map that was read begins, or -1. */
  public int firstUnordered = -1;

  public ThriftMessage(ProtocolReader in, ThriftSchema schema, Set<Class<?>> dropping) {
    this.bytes = in.bytes;
    this.bodyStart = in.position;
    this.compact = in.compact;
    this.schema = schema;
    this.dropping = dropping;
  }

  public boolean drops(Class<?> type) {
    return !dropping.isEmpty() && dropping.contains(type);
  }

  public ProtocolReader at(int position) {
    return new ProtocolReader(bytes, position, compact);
  }
}
