package dev.carryover.carry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;

/**
 * One record's unknown fields as they are stored. The manual's page on the wire format has the
 * layout, which may change only with a new version.
 *
 * @param names those of the carried fields, which can thus be listed without the schema
 * @param hash the original's hash code, so that the two can be equal
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredForm(
    Source source,
    boolean isEmpty,
    int hash,
    int symbols,
    List<String> names,
    List<String> removed,
    byte[] body) {

  /**
   * What the records of one type and one writer share.
   *
   * @param schemaName the schema's id or GUID
   * @param subject see {@link Provenance#subject}
   * @param typeName the simple name of the type that the record was read into
   * @param layout see {@link Extract}
   */
  public record Source(
      Object schemaName,
      String digest,
      String schemaType,
      String subject,
      String typeName,
      List<String> layout) {}

  private static final int VERSION = 1;
  private static final int DIGEST_SIZE = 16;
  private static final int CHECKSUM_SIZE = 8;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private static final Cache<ParsedSchema, String> DIGESTS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** Tells the schema from the one that another registry has under the same id. */
  public static String digestOf(ParsedSchema schema) {
    return DIGESTS.get(
        schema,
        unused -> {
          Output out = new Output();
          out.text(schema.text().text());
          new TreeMap<>(requireNonNull(schema.provenance()).referenced())
              .forEach(
                  (name, referenced) -> {
                    out.text(name);
                    out.text(referenced.text());
                  });
          return HexFormat.of().formatHex(sha256(out.toByteArray(), DIGEST_SIZE));
        });
  }

  String print() {
    Output out = new Output();
    out.write(VERSION);
    if (source.schemaName instanceof UUID guid) {
      out.write(1);
      out.writeBytes(
          ByteBuffer.allocate(16)
              .putLong(guid.getMostSignificantBits())
              .putLong(guid.getLeastSignificantBits())
              .array());
    } else {
      out.write(0);
      out.writeBytes(ByteBuffer.allocate(4).putInt((Integer) source.schemaName).array());
    }
    out.writeBytes(HexFormat.of().parseHex(source.digest));
    List.of(source.schemaType, source.subject, source.typeName).forEach(out::text);
    out.texts(source.layout);
    out.write(isEmpty ? 0 : 1);
    out.writeBytes(ByteBuffer.allocate(4).putInt(hash).array());
    out.number(symbols);
    out.texts(names);
    out.texts(removed);
    out.writeBytes(body);
    out.writeBytes(sha256(out.toByteArray(), CHECKSUM_SIZE));
    return BASE64.encodeToString(out.toByteArray());
  }

  static StoredForm parse(String text) {
    Input in = new Input(checked(text));
    if (in.fixed(1).get() != VERSION) {
      throw new Fault("they were stored by a later release of Carryover");
    }
    Object schemaName =
        in.fixed(1).get() == 0
            ? in.fixed(4).getInt()
            : new UUID(in.fixed(8).getLong(), in.fixed(8).getLong());
    return new StoredForm(
        new Source(
            schemaName,
            HexFormat.of().formatHex(in.next(DIGEST_SIZE)),
            in.text(),
            in.text(),
            in.text(),
            in.texts()),
        in.fixed(1).get() == 0,
        in.fixed(4).getInt(),
        in.number(),
        in.texts(),
        in.texts(),
        in.next(in.bytes.length - in.position));
  }

  /** The bytes before the checksum. */
  private static byte[] checked(String text) {
    byte[] all;
    try {
      all = Base64.getUrlDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw damaged();
    }
    byte[] content = Arrays.copyOf(all, Math.max(0, all.length - CHECKSUM_SIZE));
    byte[] checksum = Arrays.copyOfRange(all, content.length, all.length);
    // Base64's last character has spare bits, which decoding ignores.
    if (!Arrays.equals(checksum, sha256(content, CHECKSUM_SIZE))
        || !BASE64.encodeToString(all).equals(text)) {
      throw damaged();
    }
    return content;
  }

  private static Fault damaged() {
    return new Fault("the text was changed or cut short, or is not one that UnknownFields stored");
  }

  private static byte[] sha256(byte[] bytes, int size) {
    try {
      return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(bytes), size);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  private static final class Output extends ByteArrayOutputStream {
    void number(int value) {
      byte[] varint = new byte[10];
      write(varint, 0, Body.putVarint(varint, 0, value));
    }

    void text(String text) {
      byte[] bytes = text.getBytes(UTF_8);
      number(bytes.length);
      writeBytes(bytes);
    }

    void texts(List<String> texts) {
      number(texts.size());
      texts.forEach(this::text);
    }
  }

  private static final class Input extends Cursor {
    Input(byte[] bytes) {
      super(bytes, 0);
    }

    ByteBuffer fixed(int size) {
      return ByteBuffer.wrap(next(size));
    }

    byte[] next(int size) {
      return Arrays.copyOfRange(bytes, take(size), position);
    }

    int number() {
      long value = readVarint();
      if (value < 0 || value > Integer.MAX_VALUE) {
        throw damaged();
      }
      return (int) value;
    }

    String text() {
      return new String(next(number()), UTF_8);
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
