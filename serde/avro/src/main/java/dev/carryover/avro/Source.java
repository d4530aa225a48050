package dev.carryover.avro;

/** A message body that was read. */
final class Source {
  Reading reading;
  byte[] bytes;
  int start;

  /** See {@link Input#irregular}. */
  boolean irregular;

  Source(Reading reading, byte[] bytes, int start) {
    this.reading = reading;
    this.bytes = bytes;
    this.start = start;
  }
}
