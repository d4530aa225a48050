package dev.carryover.support;

import java.nio.ByteBuffer;
import java.util.UUID;

/** Conversions of the JDK's value types that every format needs. */
public final class Values {
  private Values() {}

  /**
   * The JDK alone also takes short and overlong groups, and makes another UUID of them.
   *
   * @throws IllegalArgumentException with a message that may quote the text
   */
  public static UUID uuid(String text) {
    UUID uuid = UUID.fromString(text);
    if (!uuid.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException("Invalid UUID string: " + text);
    }
    return uuid;
  }

  /** A copy of what is left in the buffer, whose position stays. */
  public static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }
}
