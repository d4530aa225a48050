package dev.carryover.cli.parquet;

import dev.carryover.cli.format.Plain;
import dev.carryover.support.Fault;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Puts rows into the columns of one row group, and estimates the heap that they take there. */
final class RowWriter {
  // Most of this is the value's entry in its column's dictionary.
  private static final int HEAP_PER_NUMBER = 32;
  private static final int HEAP_PER_BINARY = 128;

  private final RecordConsumer out;
  private byte[] payload = {};
  private long heap;

  RowWriter(RecordConsumer out) {
    this.out = out;
  }

  long heap() {
    return heap;
  }

  /** The bytes that the next values were decoded from. */
  void decodedFrom(byte[] bytes) {
    payload = bytes;
  }

  void requireUtf8(String text) {
    Plain.requireUtf8(text, payload);
  }

  void startRow() {
    out.startMessage();
  }

  void endRow() {
    out.endMessage();
  }

  /** Writes the nulls that are still pending. No row may follow. */
  void finish() {
    out.flush();
  }

  void startGroup() {
    out.startGroup();
  }

  void endGroup() {
    out.endGroup();
  }

  /** A null is written by leaving its field out. */
  void field(String name, int position, ColumnMapper.Writer writer, @Nullable Object value) {
    if (value != null) {
      out.startField(name, position);
      writer.write(value, this);
      out.endField(name, position);
    }
  }

  /** A list or a map, whose one field has a group for each item that the writer fills. */
  void repeated(String name, Iterable<?> items, ColumnMapper.Writer writer) {
    out.startGroup();
    int count = 0;
    for (Object item : items) {
      if (count == 0) {
        out.startField(name, 0);
      }
      out.startGroup();
      try {
        writer.write(item, this);
      } catch (Fault fault) {
        throw fault.inElement(count);
      }
      out.endGroup();
      count++;
    }
    if (count > 0) {
      out.endField(name, 0);
    }
    out.endGroup();
    heap += count;
  }

  void add(boolean value) {
    heap++;
    out.addBoolean(value);
  }

  void add(int value) {
    heap += HEAP_PER_NUMBER;
    out.addInteger(value);
  }

  void add(long value) {
    heap += HEAP_PER_NUMBER;
    out.addLong(value);
  }

  void add(float value) {
    heap += HEAP_PER_NUMBER;
    out.addFloat(value);
  }

  void add(double value) {
    heap += HEAP_PER_NUMBER;
    out.addDouble(value);
  }

  /** The array must not change afterwards. */
  void add(byte[] value) {
    heap += HEAP_PER_BINARY + 2L * value.length;
    out.addBinary(Binary.fromConstantByteArray(value));
  }
}
