package dev.carryover.protobuf.wire;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.util.Arrays;

/** A part of an array. It is no record, since final fields would cost a memory fence. */
public final class ByteRange {
  private byte[] bytes;
  private int start;
  private int end;

  public ByteRange(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  public static ByteRange of(byte[] bytes) {
    return new ByteRange(bytes, 0, bytes.length);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public int size() {
    return end - start;
  }

  public WireInput input() {
    return new WireInput(bytes, start, end);
  }

  /** For protobuf-java's parsers, with the same limit on nesting. */
  public CodedInputStream coded() {
    CodedInputStream in = CodedInputStream.newInstance(bytes, start, size());
    in.setRecursionLimit(Cursor.MAX_DEPTH - 1);
    return in;
  }

  /** For bytes that a message has just written. */
  public Message parsedAs(Message prototype) {
    try {
      return prototype
          .getParserForType()
          .parsePartialFrom(coded(), ProtoExtensions.registryFor(prototype.getDescriptorForType()));
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("the message cannot read its own bytes", e);
    }
  }

  public byte[] copy() {
    return Arrays.copyOfRange(bytes, start, end);
  }
}
