package dev.carryover.cli.archive;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.file.DataFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * What an archive says of itself in its metadata. This is stored data, which docs/wire-format.md
 * defines.
 *
 * @param checksum the CRC-32C of the records as they were in the topic
 * @param schemas in the order in which to register them
 */
record Manifest(
    String topic, int partitions, long records, long checksum, List<Manifest.Version> schemas) {
  private static final String VERSION_KEY = "carryover.archive.version";
  private static final String MANIFEST_KEY = "carryover.archive.manifest";
  private static final String LAYOUT = "1";
  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  /**
   * A schema, as keys or values of the topic named it.
   *
   * @param subject the topic's subject that had it, if one did
   * @param level that subject's own level, if it had one
   * @param branch the branch of the union whose encoding is the body itself, if there is one
   */
  record Version(
      boolean key,
      @Nullable Integer id,
      @Nullable UUID guid,
      boolean inHeader,
      @Nullable String subject,
      @Nullable Integer version,
      @Nullable Compatibility level,
      SchemaText schema,
      Map<String, SchemaText> referenced,
      @Nullable Integer branch) {

    Framing framing() {
      return new Framing(id != null ? id : Objects.requireNonNull(guid), inHeader);
    }

    LoadedSchema loaded() {
      return new LoadedSchema(framing().toString(), schema, referenced, null);
    }

    Version inBranch(@Nullable Integer position) {
      return new Version(
          key, id, guid, inHeader, subject, version, level, schema, referenced, position);
    }
  }

  /** Null for a file that another program wrote. */
  static @Nullable Manifest of(ContainerFile file) {
    String layout = file.metadata(VERSION_KEY);
    if (layout == null) {
      if (file.schema().getFullName().equals(ArchiveEntry.NAMESPACE + ".Entry")) {
        throw new Failure(
            file.path() + " is an archive that has lost its metadata, and so its schemas");
      }
      return null;
    }
    if (!layout.equals(LAYOUT)) {
      throw new Failure(
              "%s is an archive of layout %s, and this program knows layout %s"
                  .formatted(file.path(), layout, LAYOUT))
          .advising("Restore it with a newer Carryover.");
    }
    try {
      return JSON.readValue(file.metadata(MANIFEST_KEY), Manifest.class);
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new Failure(file.path() + " is damaged: its manifest cannot be read", e);
    }
  }

  Manifest with(List<Version> placed) {
    return new Manifest(topic, partitions, records, checksum, placed);
  }

  void addTo(DataFileWriter<?> file) throws JsonProcessingException {
    file.setMeta(VERSION_KEY, LAYOUT).setMeta(MANIFEST_KEY, JSON.writeValueAsString(this));
  }
}
