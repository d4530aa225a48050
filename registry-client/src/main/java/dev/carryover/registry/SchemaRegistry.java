package dev.carryover.registry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A schema registry, safe to share between threads. What does not exist comes back empty; a
 * registry that is down or refuses the caller throws {@link RegistryException}.
 */
public interface SchemaRegistry extends AutoCloseable {
  /**
   * Adds the schema to the subject unless it is there already, and returns its id.
   *
   * @throws SchemaRefusedException if the subject's compatibility level refuses it
   */
  int register(String subject, SchemaText schema);

  /** The subject's version with this content. */
  Optional<SchemaVersion> lookup(String subject, SchemaText schema);

  Optional<SchemaText> schema(int id);

  Optional<SchemaText> schema(UUID guid);

  /** The GUID of the schema with this id, for the record-header form. */
  Optional<UUID> guid(int id);

  Optional<SchemaVersion> version(String subject, int version);

  Optional<SchemaVersion> latest(String subject);

  /** The subject's live version numbers, ascending. */
  List<Integer> versions(String subject);

  /** The subjects that have a live version with this id. */
  List<String> subjects(int id);

  /** Everything the schema refers to, directly or not, by name: dependencies first, each once. */
  Map<String, SchemaText> referenced(SchemaText schema);

  @Override
  void close();
}
