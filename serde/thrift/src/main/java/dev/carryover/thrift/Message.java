package dev.carryover.thrift;

import java.util.Set;

/**
 * A record's bytes, with what was learnt about them while reading. Like the other objects that are
 * made for each record it has no final fields, which would cost a memory fence on ARM.
 */
final class Message {
  byte[] bytes;
  int bodyStart;
  boolean compact;
  ThriftSchema schema;

  /** The types whose unknown fields its reader drops, in a mode that keeps those of the others. */
  Set<Class<?>> dropping;

  /** Values that its own schema does not allow. They go out as they came. */
  Set<Object> disallowed = Set.of();

  /** Whether equal values would be written with other bytes. */
  boolean irregular;

  /** Where the first set or map that was read begins, or -1. */
  int firstUnordered = -1;

  Message(Input in, ThriftSchema schema, Set<Class<?>> dropping) {
    this.bytes = in.bytes;
    this.bodyStart = in.position;
    this.compact = in.compact;
    this.schema = schema;
    this.dropping = dropping;
  }

  boolean drops(Shape shape) {
    return !dropping.isEmpty() && dropping.contains(shape.type);
  }

  Input at(int position) {
    return new Input(bytes, position, compact);
  }
}
