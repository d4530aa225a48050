package dev.carryover.carry;

import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * One record's unknown fields as they are stored. The manual's page on the wire format has the
 * layout, which may change only with a new version.
 *
 * @param names those of the carried fields, which can thus be listed without the schema
 * @param hash the original's hash code, so that the two can be equal
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredForm(
    StoredSource source,
    boolean isEmpty,
    int hash,
    int symbols,
    List<String> names,
    List<String> removed,
    byte[] body) {

  private static final int VERSION = 1;
  private static final int CHECKSUM_SIZE = 8;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  String print() {
    StoredBytes.Output out = new StoredBytes.Output(source.bytes.length + body.length);
    out.write(VERSION);
    out.write(source.bytes);
    out.write(isEmpty ? 0 : 1);
    out.integer(hash);
    out.number(symbols);
    out.texts(names);
    out.texts(removed);
    out.write(body);
    out.write(out.digest(CHECKSUM_SIZE));
    return BASE64.encodeToString(out.toByteArray());
  }

  static StoredForm parse(String text) {
    byte[] all = checked(text);
    StoredBytes.Input in = new StoredBytes.Input(all);
    if (in.next() != VERSION) {
      throw new Fault("they were stored by a later release of Carryover");
    }
    return new StoredForm(
        StoredSource.read(in),
        in.next() == 0,
        in.integer(),
        in.number(),
        in.texts(),
        in.texts(),
        in.rest());
  }

  /** The bytes before the checksum. */
  private static byte[] checked(String text) {
    byte[] all;
    try {
      all = Base64.getUrlDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw damaged();
    }
    int size = all.length - CHECKSUM_SIZE;
    if (size < 0) {
      throw damaged();
    }
    byte[] checksum = StoredBytes.sha256(all, size, CHECKSUM_SIZE);
    // Base64's last character has spare bits, which decoding ignores.
    byte[] lastGroup = Arrays.copyOfRange(all, (all.length - 1) / 3 * 3, all.length);
    if (!Arrays.equals(all, size, all.length, checksum, 0, CHECKSUM_SIZE)
        || !text.endsWith(BASE64.encodeToString(lastGroup))) {
      throw damaged();
    }
    return Arrays.copyOf(all, size);
  }

  static Fault damaged() {
    return new Fault("the text was changed or cut short, or is not one that UnknownFields stored");
  }
}
