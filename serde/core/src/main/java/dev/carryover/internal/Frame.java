package dev.carryover.internal;

import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Confluent's framing. A schema is named by {@code 00} and a four-byte id, or by {@code 01} and a
 * GUID, either before the body or in a record header.
 */
final class Frame {
  private static final byte BY_ID = 0;
  private static final byte BY_GUID = 1;
  private static final int GUID_SIZE = 17;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private Frame() {}

  static boolean startsWithId(byte[] bytes) {
    return bytes.length >= Body.START && bytes[0] == BY_ID;
  }

  static boolean namesSchema(byte[] bytes) {
    return startsWithId(bytes) || (bytes.length >= GUID_SIZE && bytes[0] == BY_GUID);
  }

  static int id(byte[] bytes) {
    return (int) INT.get(bytes, 1);
  }

  /** The schema that the bytes begin by naming: an {@link Integer} or a {@link UUID}. */
  static Object schemaName(byte[] bytes) {
    if (startsWithId(bytes)) {
      return id(bytes);
    }
    if (namesSchema(bytes)) {
      ByteBuffer guid = ByteBuffer.wrap(bytes, 1, 16);
      return new UUID(guid.getLong(), guid.getLong());
    }
    throw new Fault(diagnose(bytes));
  }

  static int sizeOf(Object schemaName) {
    return schemaName instanceof UUID ? GUID_SIZE : Body.START;
  }

  static String describe(Object schemaName) {
    return (schemaName instanceof UUID ? "schema GUID " : "schema id ") + schemaName;
  }

  static byte[] prefixed(Body body, int id) {
    byte[] bytes = body.finish(0);
    bytes[0] = BY_ID;
    INT.set(bytes, 1, id);
    return bytes;
  }

  static byte @Nullable [] header(Headers headers, boolean isKey) {
    Header header = headers.lastHeader(headerName(isKey));
    return header == null ? null : header.value();
  }

  /** A header inherited from an input record would make the next reader misread this one. */
  static void removeHeader(Headers headers, boolean isKey) {
    headers.remove(headerName(isKey));
  }

  static boolean hasHeader(Headers headers, boolean isKey) {
    return headers.lastHeader(headerName(isKey)) != null;
  }

  /** Puts the frame in a record header, and returns what is left for the payload. */
  static byte[] inHeader(Body body, UUID guid, Headers headers, boolean isKey) {
    int framed = body.framed();
    byte[] bytes = body.finish(Body.START);
    byte[] frame =
        ByteBuffer.allocate(GUID_SIZE + framed)
            .put(BY_GUID)
            .putLong(guid.getMostSignificantBits())
            .putLong(guid.getLeastSignificantBits())
            .put(bytes, 0, framed)
            .array();
    // A record that is sent again has its header already, and Kafka has made that read-only.
    if (!Arrays.equals(frame, header(headers, isKey))) {
      removeHeader(headers, isKey);
      headers.add(headerName(isKey), frame);
    }
    return framed == 0 ? bytes : Arrays.copyOfRange(bytes, framed, bytes.length);
  }

  static String headerName(boolean isKey) {
    return isKey ? "__key_schema_id" : "__value_schema_id";
  }

  private static String diagnose(byte[] bytes) {
    int length = bytes.length;
    if (length == 0) {
      return "it is empty (0 bytes) and so has no schema id; a tombstone is null, not empty";
    }
    if (bytes[0] == BY_ID) {
      return "its %d bytes are too few for the five-byte schema header; it may be truncated"
          .formatted(length);
    }
    return "its %d bytes do not start with the magic byte 0; %s".formatted(length, guess(bytes));
  }

  private static String guess(byte[] bytes) {
    int first = bytes[0] & 0xFF;
    int second = bytes.length > 1 ? bytes[1] & 0xFF : -1;
    if (first == 0xC3 && second == 1) {
      return "they look like Avro's single-object encoding";
    }
    if (first == 3 && (second == 0 || second == 5) && bytes.length >= 18) {
      return "they look like the output of AWS Glue's serializer";
    }
    if (bytes.length >= 4 && (int) INT.get(bytes, 0) == 0x4F626A01) {
      return "they look like an Avro container file";
    }
    if (first == '{' || first == '[') {
      return "they look like plain JSON";
    }
    for (int i = 0; i < Math.min(bytes.length, 64); i++) {
      if (bytes[i] < ' ' && !Character.isWhitespace(bytes[i])) {
        return "they were probably written without a schema registry, or lost their record header";
      }
    }
    return "they look like plain text";
  }
}
