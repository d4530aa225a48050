package dev.carryover.registry.internal.journal;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step in a registry's history. It states an outcome, with ids and versions filled in, so that
 * applying it needs no format and makes no choice.
 */
public sealed interface Change {
  /**
   * Adds a version.
   *
   * @param replaces soft-deleted versions of the same subject that go for good
   */
  record Register(SchemaVersion version, @Nullable SchemaMetadata metadata, List<Integer> replaces)
      implements Change {}

  record Delete(String subject, List<Integer> versions, boolean permanent) implements Change {}

  /**
   * Sets a compatibility level.
   *
   * @param subject null for the global level
   * @param level null to remove the level
   */
  record SetLevel(@Nullable String subject, @Nullable Compatibility level) implements Change {}

  /** Sets a policy: the global one, if the subject is null. */
  record SetPolicy(@Nullable String subject, CompatibilityPolicy policy) implements Change {}

  /** Sets a mode, or removes it if null: the global one, if the subject is null. */
  record SetMode(@Nullable String subject, @Nullable RegistryMode mode) implements Change {}

  /** Makes new schemas get ids above this one. */
  record Reserve(int id) implements Change {}
}
