package dev.carryover.avro.read;

import dev.carryover.avro.wire.AvroInput;

/** A message body that was read. */
public final class AvroMessage {
  public AvroDecoder decoder;
  public byte[] bytes;
  public int start;

  /** See {@link AvroInput#irregular}. */
  public boolean irregular;

  /** How deep its records are nested. */
  public int depth;

  AvroMessage(AvroDecoder decoder, byte[] bytes, int start) {
    this.decoder = decoder;
    this.bytes = bytes;
    this.start = start;
  }
}
