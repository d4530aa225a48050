package dev.carryover.cli.archive;

import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SchemaNames;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which schemas a topic's keys, or its values, were written with. A big-endian number
 * starts as a schema id does, and must not be given another "id" when it is restored. So a schema
 * counts only if one of the topic's subjects has it, or if it reads most of the payloads. One that
 * only payloads of a long's size name needs both.
 */
final class Census {
  private static final class Tally {
    long named;
    long readable;
    boolean mayBeNumbers = true;
  }

  private final SchemaRegistry registry;
  private final WriterSchemas writers;
  private final String topic;
  private final boolean isKey;
  private final Map<Framing, Tally> tallies = new HashMap<>();
  private long payloads;
  private long framed;
  private @Nullable Framing unread;
  private @Nullable Framing doubtful;

  /** The payloads that may be longs, those that a schema reads, and those that name none. */
  private long longs;

  private long readableLongs;
  private long plainLongs;

  Census(SchemaRegistry registry, WriterSchemas writers, String topic, boolean isKey) {
    this.registry = registry;
    this.writers = writers;
    this.topic = topic;
    this.isKey = isKey;
  }

  /** Gives what the payload turned out to be. */
  WriterSchemas.@Nullable Match count(byte @Nullable [] payload, Headers headers) {
    if (payload == null) {
      return null;
    }
    payloads++;
    WriterSchemas.Match match = writers.match(payload, headers, isKey);
    framed += match != null ? 1 : 0;
    boolean isLong =
        match == null
            ? payload.length == Long.BYTES && payload[0] < 0
            : match.framing().mayBeNumber(payload);
    if (isLong) {
      longs++;
      readableLongs += match != null && match.fault() == null ? 1 : 0;
      plainLongs += match == null || match.writer() == null ? 1 : 0;
    }
    if (match != null && match.fault() != null) {
      unread = match.framing();
    }
    if (match != null && match.writer() != null) {
      Tally tally = tallies.computeIfAbsent(match.framing(), unused -> new Tally());
      tally.named++;
      tally.mayBeNumbers &= isLong;
      tally.readable += match.fault() == null ? 1 : 0;
    }
    return match;
  }

  /** A schema that some payload names, and that the registry lacks or that does not read it. */
  @Nullable Framing unread() {
    return unread;
  }

  /** After {@link #versions}: a schema left out, though the payloads may as well be its own. */
  @Nullable Framing doubtful() {
    return doubtful;
  }

  /** Whether every payload that begins like a schema id may be a long. */
  boolean mayBeNumbers() {
    return longs >= framed;
  }

  /** How many payloads the schema that they name can read. */
  long readable() {
    return tallies.values().stream().mapToLong(tally -> tally.readable).sum();
  }

  /** The schemas that count, oldest first. */
  List<Manifest.Version> versions() {
    List<Manifest.Version> versions = new ArrayList<>();
    tallies.forEach(
        (framing, tally) -> {
          Manifest.Version version = describe(framing);
          if (counts(framing, tally, version.subject() != null)) {
            versions.add(version);
          }
        });
    versions.sort(
        Comparator.comparing((Manifest.Version each) -> orZero(each.version()))
            .thenComparing(each -> orZero(each.id()))
            .thenComparing(each -> each.framing().toString()));
    return versions;
  }

  private boolean counts(Framing framing, Tally tally, boolean topicHasIt) {
    if (!tally.mayBeNumbers) {
      return topicHasIt
          || (isKey
              ? 2 * readable() > payloads
              : 2 * readable() > framed && 2 * tally.readable > tally.named);
    }
    boolean readsMost = 2 * readableLongs > longs;
    if (tally.readable > 0 && (topicHasIt ? !readsMost : readsMost && plainLongs == 0)) {
      doubtful = framing;
    }
    return topicHasIt && readsMost;
  }

  private static int orZero(@Nullable Integer number) {
    return number == null ? 0 : number;
  }

  private Manifest.Version describe(Framing framing) {
    LoadedSchema schema = Objects.requireNonNull(writers.find(framing.name())).schema();
    SchemaVersion source =
        subjects(schema).stream()
            .flatMap(subject -> registry.lookup(subject, schema.text(), true).stream())
            .findFirst()
            .orElse(null);
    return new Manifest.Version(
        isKey,
        framing.name() instanceof Integer id ? id : null,
        framing.name() instanceof UUID guid ? guid : null,
        framing.inHeader(),
        source == null ? null : source.subject(),
        source == null ? null : source.version(),
        source == null ? null : levelOf(source.subject()),
        schema.text(),
        schema.referenced(),
        null);
  }

  /** Those of Confluent's three naming strategies. */
  private List<String> subjects(LoadedSchema schema) {
    String byTopic = SchemaNames.subject(topic, isKey);
    try {
      String type = schema.parsed().typeName();
      return type == null ? List.of(byTopic) : List.of(byTopic, topic + "-" + type, type);
    } catch (Fault invalid) {
      return List.of(byTopic);
    }
  }

  private @Nullable Compatibility levelOf(String subject) {
    try {
      return registry.compatibility(subject).orElse(null);
    } catch (RegistryException e) {
      // A consumer's credentials often allow no look at the levels, and no record depends on them.
      return null;
    }
  }
}
