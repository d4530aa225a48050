package dev.carryover.registry;

import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.References;
import dev.carryover.registry.internal.open.Registries;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry, safe to share between threads. What does not exist comes back empty; a
 * registry that is down or refuses the caller throws {@link RegistryException}.
 *
 * <p>A soft-deleted version is left out of lists, lookups and compatibility checks, unless {@code
 * includeDeleted} asks for it. Its id still resolves.
 */
public interface SchemaRegistry extends AutoCloseable {
  /** The configuration key that says where the registry is. */
  String URL_CONFIG = "schema.registry.url";

  /**
   * The registry that {@code schema.registry.url} names. Nothing connects until first use, and keys
   * that do not concern a registry are ignored.
   *
   * @throws org.apache.kafka.common.config.ConfigException if a setting is missing or bad
   */
  static SchemaRegistry open(Map<String, ?> config) {
    return Registries.open(config);
  }

  /**
   * Adds the schema to the subject unless it is there already, and returns its id.
   *
   * @throws SchemaRefusedException if the subject's compatibility level refuses it, or it is
   *     invalid
   */
  int register(String subject, SchemaText schema);

  /** The same with metadata. Without any, a new version keeps that of the version before it. */
  default int register(String subject, SchemaText schema, SchemaMetadata metadata) {
    throw new UnsupportedOperationException("This registry keeps no metadata");
  }

  /**
   * Adds a version with the id and number that it has in another registry, without a compatibility
   * check. If the subject has it already, it is live afterwards.
   *
   * @throws SchemaRefusedException if the subject's mode is not {@link RegistryMode#IMPORT}, the id
   *     belongs to another schema, or the schema is invalid
   */
  default void importVersion(SchemaVersion version, @Nullable SchemaMetadata metadata) {
    throw new UnsupportedOperationException("This registry cannot import");
  }

  /** The metadata of the schema with this id, if it has any. */
  default Optional<SchemaMetadata> metadata(int id) {
    return Optional.empty();
  }

  /** The subject's own mode, if it has one, or for null the registry's, which always has one. */
  default Optional<RegistryMode> mode(@Nullable String subject) {
    return subject == null ? Optional.of(RegistryMode.READWRITE) : Optional.empty();
  }

  /**
   * Sets the subject's own mode or, for a null subject, that of subjects which have none. A null
   * mode removes it. What a mode forbids throws {@link SchemaRefusedException}, deletes included.
   */
  default void setMode(@Nullable String subject, @Nullable RegistryMode mode) {
    throw new UnsupportedOperationException("This registry has no modes");
  }

  /** The subject's version with this content. */
  default Optional<SchemaVersion> lookup(String subject, SchemaText schema) {
    return lookup(subject, schema, false);
  }

  Optional<SchemaVersion> lookup(String subject, SchemaText schema, boolean includeDeleted);

  /**
   * This registry as a reader of the subject's records sees it. Each of Confluent's contexts counts
   * its own ids, so an id means nothing without the subject of the record that bears it. The result
   * shares this registry's connection, and is not to be closed.
   *
   * @param subject a subject, or only a context such as {@code :.staging:}
   */
  default SchemaRegistry forSubject(String subject) {
    return this;
  }

  /**
   * The subjects that Confluent's registry associates with the topic's keys or values.
   *
   * @param clusterId the topic's Kafka cluster, or null for any
   */
  default List<String> associatedSubjects(@Nullable String clusterId, String topic, boolean isKey) {
    return List.of();
  }

  /** The schema with this id. If the registry may have contexts, use {@link #forSubject} first. */
  Optional<SchemaText> schema(int id);

  Optional<SchemaText> schema(UUID guid);

  /**
   * Reports that a schema which was fetched is of no use, as when its text does not parse. The
   * answer may have been damaged, so a client that caches answers asks again next time.
   */
  default void forget(SchemaText schema) {}

  /**
   * The GUID of the schema with this id, for the record-header form. Empty too if the registry has
   * no GUIDs.
   */
  Optional<UUID> guid(int id);

  default Optional<SchemaVersion> version(String subject, int version) {
    return version(subject, version, false);
  }

  Optional<SchemaVersion> version(String subject, int version, boolean includeDeleted);

  Optional<SchemaVersion> latest(String subject);

  /** The subject's live version numbers, ascending. */
  default List<Integer> versions(String subject) {
    return versions(subject, false);
  }

  List<Integer> versions(String subject, boolean includeDeleted);

  /** The subjects that have a live version, sorted. */
  default List<String> subjects() {
    return subjects(false);
  }

  List<String> subjects(boolean includeDeleted);

  /** The subjects that have a live version with this id. */
  default List<String> subjects(int id) {
    return usages(id).stream().map(SchemaVersion::subject).distinct().toList();
  }

  /** The live versions that have this id. */
  List<SchemaVersion> usages(int id);

  /** Everything the schema refers to, directly or not, by name: dependencies first, each once. */
  default Map<String, SchemaText> referenced(SchemaText schema) {
    return References.resolve(
        schema,
        reference ->
            version(reference.subject(), reference.version(), true)
                .orElseThrow(() -> new RegistryException(References.missing(reference), null)));
  }

  /** The ids of the live schemas that refer directly to this version, ascending. */
  List<Integer> referencedBy(String subject, int version);

  /** Why {@link #register} would find the schema incompatible; empty if it would not. */
  List<String> incompatibilities(String subject, SchemaText schema);

  /** The same against one version alone; empty too if there is no such version. */
  List<String> incompatibilities(String subject, int version, SchemaText schema);

  /**
   * What {@link #register} would let through although it may corrupt data, such as a Protobuf field
   * number that an earlier version used for something else. Soft-deleted versions count, since
   * their records may remain. A schema that the subject has is checked against those before it.
   */
  default List<String> warnings(String subject, SchemaText schema) {
    int own = lookup(subject, schema).map(SchemaVersion::version).orElse(Integer.MAX_VALUE);
    SortedMap<Integer, SchemaRules.Source> earlier = new TreeMap<>();
    versions(subject, true).stream()
        .filter(number -> number < own)
        .flatMap(number -> version(subject, number, true).stream())
        .filter(old -> old.schema().type().equals(schema.type()))
        .forEach(old -> earlier.put(old.version(), source(old.schema())));
    try {
      return Formats.rules(schema.type())
          .warnings(source(schema), earlier, number -> "version " + number)
          .stream()
          .map(Finding::message)
          .toList();
    } catch (SchemaLimits.Exceeded e) {
      return List.of("UNCHECKED: in one of the subject's versions " + e.getMessage());
    }
  }

  private SchemaRules.Source source(SchemaText schema) {
    return new SchemaRules.Source(schema.text(), referenced(schema));
  }

  /** The level of subjects that have none of their own. */
  Compatibility compatibility();

  /** The subject's own level, if it has one. */
  Optional<Compatibility> compatibility(String subject);

  /** Sets the level of subjects that have none of their own. */
  void setCompatibility(Compatibility level);

  /** Sets the subject's own level, or removes it if null. The subject need not exist yet. */
  void setCompatibility(String subject, @Nullable Compatibility level);

  /** The subject's own policy or, for null, that of subjects which have none. Empty if unset. */
  Optional<CompatibilityPolicy> policy(@Nullable String subject);

  /**
   * Sets the subject's own policy or, for a null subject, that of subjects which have none.
   * Removing a subject's level removes its policy too.
   */
  void setPolicy(@Nullable String subject, CompatibilityPolicy policy);

  /**
   * Soft-deletes the subject's versions, or removes for good a subject that is soft-deleted.
   *
   * @return the versions deleted; empty if there is no such subject
   * @throws DeleteRefusedException if one is referenced, or the two steps come out of order
   */
  List<Integer> deleteSubject(String subject, boolean permanent);

  /**
   * The same for one version.
   *
   * @return whether there was such a version
   */
  boolean deleteVersion(String subject, int version, boolean permanent);

  @Override
  void close();
}
