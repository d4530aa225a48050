package dev.carryover.registry.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Schemas by id and GUID, readable without a lock. An id stops resolving when its last version is
 * removed, but stays reserved for its schema: records that bear it may still exist.
 */
public final class SchemaIndex {
  record Entry(SchemaText schema, UUID guid, int versions) {}

  private final Map<Integer, Entry> byId = new ConcurrentHashMap<>();
  private final Map<UUID, Integer> byGuid = new ConcurrentHashMap<>();
  private final Map<SchemaText, Integer> byContent = new ConcurrentHashMap<>();
  private int highestId;

  Optional<Entry> find(int id) {
    return Optional.ofNullable(byId.get(id));
  }

  Optional<Entry> find(UUID guid) {
    return Optional.ofNullable(byGuid.get(guid)).flatMap(this::find);
  }

  /** The id that this content has or, if it is new, would get. */
  int idFor(SchemaText schema) {
    return byContent.getOrDefault(schema, highestId + 1);
  }

  void addVersion(int id, SchemaText schema) {
    UUID guid = guidOf(schema);
    byId.put(id, new Entry(schema, guid, find(id).map(Entry::versions).orElse(0) + 1));
    byGuid.put(guid, id);
    byContent.put(schema, id);
    highestId = Math.max(highestId, id);
  }

  void removeVersion(int id) {
    byId.computeIfPresent(
        id, (unused, e) -> e.versions == 1 ? null : new Entry(e.schema, e.guid, e.versions - 1));
  }

  /** Confluent's GUID: a bare MD5 digest, without the version bits of a name-based UUID. */
  private static UUID guidOf(SchemaText schema) {
    MessageDigest md5;
    try {
      md5 = MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Schema GUIDs need MD5, which this JVM lacks", e);
    }
    md5.update(schema.text().getBytes(UTF_8));
    for (SchemaText.Reference reference : schema.references()) {
      md5.update(reference.name().getBytes(UTF_8));
      md5.update(reference.subject().getBytes(UTF_8));
      md5.update(ByteBuffer.allocate(Integer.BYTES).putInt(reference.version()).array());
    }
    ByteBuffer digest = ByteBuffer.wrap(md5.digest());
    return new UUID(digest.getLong(), digest.getLong());
  }
}
