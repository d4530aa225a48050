package dev.carryover.support;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** Conversions of the JDK's value types that every format needs. */
public final class Values {
  /** A format's own map, which finds keys in a way that its copies must keep. */
  public interface SpecialMap {
    Map<Object, Object> emptyCopy();
  }

  private Values() {}

  /** An empty map to copy this one into. It keeps the order of its entries. */
  public static Map<Object, Object> emptyLike(Map<?, ?> map) {
    return map instanceof SpecialMap special ? special.emptyCopy() : new LinkedHashMap<>();
  }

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
