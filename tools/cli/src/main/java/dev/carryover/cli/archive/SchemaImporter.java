package dev.carryover.cli.archive;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.SchemaNames;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Gives an archive's schemas their names in the registry that it is restored to. A subject that was
 * there keeps its rules. A new one takes the archive's history as it is, which need not be
 * compatible: it may have gaps, or several event types.
 */
final class SchemaImporter {
  private final Connection connection;
  private final SchemaRegistry registry;
  private final boolean registers;
  private final Map<String, Boolean> isNew = new HashMap<>();
  private final Set<String> unchecked = new HashSet<>();

  SchemaImporter(Connection connection) {
    this.connection = connection;
    this.registry = connection.registry();
    this.registers = connection.registers();
  }

  /** The framing of each of the manifest's schemas, for records of this topic. */
  List<Framing> add(Manifest manifest, String topic) {
    List<Framing> framings = new ArrayList<>();
    Map<String, Compatibility> levels = new HashMap<>();
    Map<Boolean, String> contexts = new HashMap<>();
    try {
      for (Manifest.Version version : manifest.schemas()) {
        // An id holds only in the context where the topic's readers look for it.
        String context =
            contexts.computeIfAbsent(
                version.key(), key -> Contexts.of(connection.idSubject(topic, key)));
        String subject = context + subject(version, manifest.topic(), topic);
        SchemaText text = version.loaded().linked(context, this::locate).orElseThrow();
        int id = locate(subject, text).orElseThrow().id();
        framings.add(
            new Framing(version.guid() == null ? id : guid(subject, id), version.inHeader()));
        if (version.level() != null && isNew.getOrDefault(subject, false)) {
          levels.put(subject, version.level());
        }
      }
    } finally {
      unchecked.forEach(subject -> registry.setCompatibility(subject, null));
    }
    levels.forEach(registry::setCompatibility);
    return framings;
  }

  private static String subject(Manifest.Version version, String source, String topic) {
    if (version.subject() == null) {
      return SchemaNames.subject(topic, version.key());
    }
    String subject = Contexts.bare(version.subject());
    return subject.startsWith(source + "-") ? topic + subject.substring(source.length()) : subject;
  }

  private Object guid(String subject, int id) {
    return registry
        .forSubject(subject)
        .guid(id)
        .orElseThrow(
            () -> new Failure("The archive names schemas by GUID, and this registry has no GUIDs"));
  }

  private Optional<SchemaVersion> locate(String subject, SchemaText text) {
    Optional<SchemaVersion> found =
        registry
            .lookup(subject, text, true)
            .filter(version -> !Contexts.strayed(subject, version.subject()));
    if (found.isPresent()) {
      return found;
    }
    if (!registers) {
      throw new Failure(
          "Subject \"%s\" lacks a schema of the archive, and auto.register.schemas is false"
              .formatted(subject));
    }
    boolean ours =
        isNew.computeIfAbsent(
            subject,
            name -> registry.versions(name).isEmpty() && registry.compatibility(name).isEmpty());
    try {
      if (ours && !registry.incompatibilities(subject, text).isEmpty() && unchecked.add(subject)) {
        registry.setCompatibility(subject, Compatibility.NONE);
      }
      registry.register(subject, text);
    } catch (SchemaRefusedException e) {
      throw new Failure(
              "Subject \"%s\" refuses a schema of the archive: %s"
                  .formatted(subject, Failure.describe(e)),
              e)
          .advising("Nothing was sent. Restore to a new topic, or change the subject's level.");
    }
    return registry.lookup(subject, text);
  }
}
