package dev.carryover.cli.schema;

import dev.carryover.spi.Decoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * How a key or value names its schema.
 *
 * @param name an {@link Integer} id or a {@link UUID}
 * @param inHeader whether the name is in a record header, and not before the body
 */
public record Framing(Object name, boolean inHeader) {
  private static final byte BY_ID = 0;
  private static final byte BY_GUID = 1;
  private static final int ID_SIZE = 5;
  private static final int GUID_SIZE = 17;

  /** The framings that a payload may have, in the order in which the deserializer tries them. */
  public static List<Framing> candidates(byte[] payload, Headers headers, boolean isKey) {
    List<Framing> found = new ArrayList<>(2);
    byte[] header = header(headers, isKey);
    if (header != null) {
      addIfNamed(found, header, true);
    }
    if (header == null || (payload.length > 0 && payload[0] == BY_ID)) {
      addIfNamed(found, payload, false);
    }
    return found;
  }

  private static void addIfNamed(List<Framing> found, byte[] bytes, boolean inHeader) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length >= ID_SIZE && bytes[0] == BY_ID) {
      found.add(new Framing(in.getInt(1), inHeader));
    } else if (bytes.length >= GUID_SIZE && bytes[0] == BY_GUID) {
      found.add(new Framing(new UUID(in.getLong(1), in.getLong(9)), inHeader));
    }
  }

  public static String headerName(boolean isKey) {
    return isKey ? "__key_schema_id" : "__value_schema_id";
  }

  public static byte @Nullable [] header(Headers headers, boolean isKey) {
    Header header = headers.lastHeader(headerName(isKey));
    return header == null ? null : header.value();
  }

  /** How many bytes the magic byte and the name take. */
  public int size() {
    return name instanceof UUID ? GUID_SIZE : ID_SIZE;
  }

  /** Where in the payload the format's own bytes begin. */
  public int start() {
    return inHeader ? 0 : size();
  }

  /** Whether a payload that seems to have this framing could as well be a big-endian long. */
  public boolean mayBeNumber(byte[] payload) {
    return !inHeader && payload.length == Long.BYTES;
  }

  /** The magic byte and the name, then {@code rest} from the given position on. */
  public byte[] before(byte[] rest, int from) {
    ByteBuffer out = ByteBuffer.allocate(size() + rest.length - from);
    if (name instanceof UUID guid) {
      out.put(BY_GUID).putLong(guid.getMostSignificantBits());
      out.putLong(guid.getLeastSignificantBits());
    } else {
      out.put(BY_ID).putInt((Integer) name);
    }
    return out.put(rest, from, rest.length - from).array();
  }

  /** Reads a payload that has this framing. */
  @Nullable Object read(Decoder decoder, byte[] payload, Headers headers, boolean isKey) {
    byte[] header = inHeader ? header(headers, isKey) : null;
    return header == null ? decoder.read(payload, size()) : decoder.read(header, size(), payload);
  }

  @Override
  public String toString() {
    return (name instanceof UUID ? "schema GUID " : "schema id ") + name;
  }
}
