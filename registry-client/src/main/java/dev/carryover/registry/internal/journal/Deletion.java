package dev.carryover.registry.internal.journal;

import dev.carryover.registry.DeleteRefusedException;
import dev.carryover.registry.DeleteRefusedException.Reason;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.journal.Journal.Decision;
import java.util.List;
import java.util.Optional;

/** The rules for deleting: soft before permanent, and nothing that another schema needs. */
record Deletion(Catalog catalog, String subject, boolean permanent) {
  Decision<List<Integer>> ofSubject() {
    return of("Subject \"%s\"".formatted(subject), catalog.versions(subject, true));
  }

  Decision<List<Integer>> ofVersion(int number) {
    return of(
        "Version %d of subject \"%s\"".formatted(number, subject),
        catalog.version(subject, number, true).stream().toList());
  }

  private Decision<List<Integer>> of(String what, List<SchemaVersion> versions) {
    if (versions.isEmpty()) {
      return new Decision<>(List.of(), null);
    }
    catalog.requireWritable(subject);
    List<Integer> all = versions.stream().map(SchemaVersion::version).sorted().toList();
    List<Integer> live =
        all.stream().filter(number -> catalog.version(subject, number, false).isPresent()).toList();
    if (permanent && !live.isEmpty()) {
      throw new DeleteRefusedException(
          Reason.NOT_SOFT_DELETED, what + " must be soft-deleted before it is deleted for good");
    }
    if (!permanent && live.isEmpty()) {
      throw new DeleteRefusedException(
          Reason.ALREADY_SOFT_DELETED, what + " is soft-deleted already");
    }
    List<Integer> doomed = permanent ? all : live;
    Optional<SchemaVersion> referrer =
        doomed.stream()
            .flatMap(number -> catalog.referrers(subject, number, permanent))
            .filter(other -> !(other.subject().equals(subject) && doomed.contains(other.version())))
            .findFirst();
    if (referrer.isPresent()) {
      throw new DeleteRefusedException(
          Reason.REFERENCED,
          "%s is referenced by version %d of subject \"%s\""
              .formatted(what, referrer.get().version(), referrer.get().subject()));
    }
    return new Decision<>(doomed, new Change.Delete(subject, doomed, permanent));
  }
}
