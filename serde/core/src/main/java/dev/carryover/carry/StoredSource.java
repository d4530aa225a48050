package dev.carryover.carry;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.spi.Extract;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Names;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the stored records of one type and one writer share. It is most of a small one's bytes, so
 * it is encoded once and decoded once.
 */
public final class StoredSource {
  private record Use(String typeName, List<String> layout) {}

  private static final int DIGEST_SIZE = 16;
  private static final int GUID_SIZE = 16;

  private static final Cache<ParsedSchema, BoundedCache<Use, StoredSource>> BY_WRITER =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
  private static final BoundedCache<Key, StoredSource> BY_BYTES = new BoundedCache<>();

  @SuppressWarnings("ArrayRecordComponent") // Compared by content.
  private record Key(byte[] bytes) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(bytes);
    }
  }

  /** The schema's id or GUID. */
  public final Object schemaName;

  /** See {@link Provenance#subject}. */
  public final String subject;

  /** The simple name of the type that the record was read into. */
  public final String typeName;

  /** See {@link Extract}. */
  public final List<String> layout;

  final String schemaType;
  final byte[] bytes;
  private final byte[] digest;

  private StoredSource(byte[] bytes) {
    StoredBytes.Input in = new StoredBytes.Input(bytes);
    this.bytes = bytes;
    this.schemaName = in.next() == 0 ? in.integer() : guidIn(ByteBuffer.wrap(in.next(GUID_SIZE)));
    this.digest = in.next(DIGEST_SIZE);
    this.schemaType = in.text();
    this.subject = in.text();
    this.typeName = in.text();
    this.layout = List.copyOf(in.texts());
  }

  private static Object guidIn(ByteBuffer bytes) {
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  static StoredSource read(StoredBytes.Input in) {
    int start = in.offset();
    in.pass((in.next() == 0 ? Integer.BYTES : GUID_SIZE) + DIGEST_SIZE);
    passTexts(in, 3);
    passTexts(in, in.number());
    return BY_BYTES.get(new Key(in.since(start)), key -> new StoredSource(key.bytes));
  }

  private static void passTexts(StoredBytes.Input in, int count) {
    for (int i = 0; i < count; i++) {
      in.pass(in.number());
    }
  }

  /** Null if the writer's schema is in no registry. */
  static @Nullable StoredSource of(Extract extract, String typeName) {
    ParsedSchema writer = extract.writer();
    Provenance from = writer.provenance();
    if (from == null || (from.id() == null && from.guid() == null)) {
      return null;
    }
    return BY_WRITER
        .get(writer, any -> new BoundedCache<>())
        .get(new Use(typeName, extract.layout()), use -> encode(writer, from, use));
  }

  private static StoredSource encode(ParsedSchema writer, Provenance from, Use use) {
    StoredBytes.Output out = new StoredBytes.Output(0);
    if (from.id() != null) {
      out.write(0);
      out.integer(from.id());
    } else {
      UUID guid = requireNonNull(from.guid());
      out.write(1);
      out.write(
          ByteBuffer.allocate(GUID_SIZE)
              .putLong(guid.getMostSignificantBits())
              .putLong(guid.getLeastSignificantBits())
              .array());
    }
    out.write(digestOf(writer));
    out.text(writer.format().schemaType());
    out.text(from.subject());
    out.text(Names.simple(use.typeName));
    out.texts(use.layout);
    return new StoredSource(out.toByteArray());
  }

  /** Tells the schema from the one that another registry has under the same id. */
  public boolean wasWrittenWith(ParsedSchema schema) {
    return Arrays.equals(digest, digestOf(schema));
  }

  private static byte[] digestOf(ParsedSchema schema) {
    StoredBytes.Output out = new StoredBytes.Output(0);
    out.text(schema.text().text());
    new TreeMap<>(requireNonNull(schema.provenance()).referenced())
        .forEach(
            (name, referenced) -> {
              out.text(name);
              out.text(referenced.text());
            });
    return out.digest(DIGEST_SIZE);
  }
}
