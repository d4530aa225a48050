package dev.carryover.protobuf.origin;

import dev.carryover.support.Fault;

/** Reads the bodies of one of a writer's message types into one Java type. */
public interface MessageTypeReader {
  Object read(byte[] bytes, int start);

  KnownFields known();

  static Fault unknownInKey() {
    return new Fault(
        "the key has a field or an enum number that its type lacks, so different keys would become equal");
  }
}
