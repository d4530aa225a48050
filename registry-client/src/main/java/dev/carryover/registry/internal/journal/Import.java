package dev.carryover.registry.internal.journal;

import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.SchemaContent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A version that brings its own id and number. Its text is stored as it comes, because its GUID is
 * a digest of that text, and records may name the schema by its GUID.
 */
record Import(Catalog catalog, SchemaVersion version, @Nullable SchemaMetadata metadata) {
  /** Empty if the subject has this version already. */
  Optional<Change> change() {
    String subject = version.subject();
    catalog.requireMode(subject, RegistryMode.IMPORT);
    if (version.id() < 1 || version.version() < 1) {
      throw new SchemaRefusedException(Reason.INVALID, "An id and a version are 1 or more");
    }
    if (!catalog.schemas().isFreeFor(version.id(), new SchemaContent(version.schema(), metadata))) {
      throw new SchemaRefusedException(
          Reason.NOT_PERMITTED, "Id %d belongs to another schema".formatted(version.id()));
    }
    Optional<SchemaVersion> present = catalog.version(subject, version.version(), true);
    if (present.isPresent() && present.get().id() != version.id()) {
      throw new SchemaRefusedException(
          Reason.NOT_PERMITTED,
          "Subject \"%s\" has a version %d already, with id %d"
              .formatted(subject, version.version(), present.get().id()));
    }
    if (catalog.version(subject, version.version(), false).isPresent()) {
      return Optional.empty();
    }
    // Only to refuse a text that does not parse.
    Formats.canonical(version.schema(), catalog.referenced(version.schema()), false);
    return Optional.of(new Change.Register(version, metadata, List.of()));
  }
}
