package dev.carryover.registry.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that an id stands for. Empty metadata and none have different GUIDs. */
public record SchemaContent(SchemaText schema, @Nullable SchemaMetadata metadata) {
  // Written out, because linking the generated ones delays a JVM's first record.
  @Override
  public boolean equals(Object other) {
    return other instanceof SchemaContent that
        && schema.equals(that.schema)
        && Objects.equals(metadata, that.metadata);
  }

  @Override
  public int hashCode() {
    return Objects.hash(schema, metadata);
  }

  /** Confluent's GUID: a bare MD5 digest, without the version bits of a name-based UUID. */
  public UUID guid() {
    MessageDigest md5;
    try {
      md5 = MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Schema GUIDs need MD5, which this JVM lacks", e);
    }
    Consumer<String> add = text -> md5.update(text.getBytes(UTF_8));
    add.accept(schema.text());
    for (SchemaText.Reference reference : schema.references()) {
      add.accept(reference.name());
      add.accept(reference.subject());
      md5.update(ByteBuffer.allocate(Integer.BYTES).putInt(reference.version()).array());
    }
    if (metadata != null) {
      md5.update((byte) 1);
      metadata
          .tags()
          .forEach(
              (path, tags) -> {
                add.accept(path);
                tags.forEach(add);
              });
      metadata.properties().forEach((key, value) -> add.accept(key + value));
      metadata.sensitive().forEach(add);
    }
    ByteBuffer digest = ByteBuffer.wrap(md5.digest());
    return new UUID(digest.getLong(), digest.getLong());
  }
}
