package dev.carryover.carry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The numbers, texts and digests that a {@link StoredForm} consists of. */
final class StoredBytes {
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(StoredBytes::newDigest);

  private StoredBytes() {}

  /** The first {@code size} bytes of the SHA-256 of an array's first {@code length}. */
  static byte[] sha256(byte[] bytes, int length, int size) {
    MessageDigest digest = SHA_256.get();
    digest.update(bytes, 0, length);
    return Arrays.copyOf(digest.digest(), size);
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  static final class Output {
    private static final int SPARE = 64;

    private byte[] bytes;
    private int size;

    Output(int expected) {
      bytes = new byte[expected + SPARE];
    }

    private byte[] withRoom(int count) {
      if (bytes.length - size < count) {
        bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + count + SPARE));
      }
      return bytes;
    }

    void write(int one) {
      withRoom(1)[size++] = (byte) one;
    }

    void write(byte[] more) {
      System.arraycopy(more, 0, withRoom(more.length), size, more.length);
      size += more.length;
    }

    void integer(int value) {
      ByteBuffer.wrap(withRoom(Integer.BYTES)).putInt(size, value);
      size += Integer.BYTES;
    }

    void number(int value) {
      size = Body.putVarint(withRoom(10), size, value);
    }

    void text(String text) {
      byte[] encoded = text.getBytes(UTF_8);
      number(encoded.length);
      write(encoded);
    }

    void texts(List<String> texts) {
      number(texts.size());
      texts.forEach(this::text);
    }

    byte[] digest(int digestSize) {
      return sha256(bytes, size, digestSize);
    }

    byte[] toByteArray() {
      return Arrays.copyOf(bytes, size);
    }
  }

  static final class Input extends Cursor {
    Input(byte[] bytes) {
      super(bytes, 0);
    }

    byte next() {
      return bytes[take(1)];
    }

    byte[] next(int size) {
      return Arrays.copyOfRange(bytes, take(size), position);
    }

    byte[] rest() {
      return next(bytes.length - position);
    }

    void pass(int size) {
      take(size);
    }

    int offset() {
      return position;
    }

    byte[] since(int offset) {
      return Arrays.copyOfRange(bytes, offset, position);
    }

    int integer() {
      return ByteBuffer.wrap(bytes).getInt(take(Integer.BYTES));
    }

    int number() {
      long value = readVarint();
      if (value < 0 || value > Integer.MAX_VALUE) {
        throw StoredForm.damaged();
      }
      return (int) value;
    }

    String text() {
      int size = number();
      return new String(bytes, take(size), size, UTF_8);
    }

    List<String> texts() {
      List<String> texts = new ArrayList<>();
      for (int left = number(); left > 0; left--) {
        texts.add(text());
      }
      return texts;
    }
  }
}
