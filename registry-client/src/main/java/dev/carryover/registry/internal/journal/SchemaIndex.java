package dev.carryover.registry.internal.journal;

import static java.util.stream.Collectors.toMap;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.SchemaContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Schemas by id and GUID, readable without a lock. An id stops resolving when its last version is
 * removed, but stays reserved for its schema: records that bear it may still exist.
 *
 * <p>No writer gives an id a second schema, but a topic that mixes two histories can. Such an id is
 * <em>ambiguous</em>: records of both schemas may bear it, so it resolves to neither.
 */
public final class SchemaIndex {
  record Entry(SchemaContent content, UUID guid, int versions) {}

  private static final UUID NO_SCHEMA = new UUID(0, 0);

  private final Map<Integer, Entry> byId = new ConcurrentHashMap<>();

  /** Newest first. An import can bring one schema under several ids. */
  private final Map<UUID, List<Integer>> byGuid = new ConcurrentHashMap<>();

  private final Map<SchemaContent, Integer> byContent = new ConcurrentHashMap<>();
  private final Set<Integer> ambiguous = ConcurrentHashMap.newKeySet();
  private int highestId;

  Optional<Entry> find(int id) {
    if (isAmbiguous(id)) {
      throw new RegistryException(
          ("The registry's topic gives schema id %d two different schemas, as happens when it is"
                  + " recreated while a client runs. Records with that id cannot be read safely")
              .formatted(id),
          null);
    }
    return Optional.ofNullable(byId.get(id)).filter(entry -> entry.versions > 0);
  }

  Optional<Entry> find(UUID guid) {
    for (int id : byGuid.getOrDefault(guid, List.of())) {
      Optional<Entry> entry = find(id);
      if (entry.isPresent()) {
        return entry;
      }
    }
    return Optional.empty();
  }

  /** What the ids that resolve stand for. */
  Stream<SchemaContent> live() {
    return byId.entrySet().stream()
        .filter(id -> id.getValue().versions > 0 && !isAmbiguous(id.getKey()))
        .map(id -> id.getValue().content);
  }

  boolean isAmbiguous(int id) {
    return ambiguous.contains(id);
  }

  /** Whether the id is unused, or has always stood for this content. */
  boolean isFreeFor(int id, SchemaContent content) {
    Entry known = byId.get(id);
    return known == null || (known.content.equals(content) && !isAmbiguous(id));
  }

  /** The id that this content has or, if it is new, would get. */
  int idFor(SchemaContent content) {
    Integer id = byContent.get(content);
    if (id != null && !isAmbiguous(id)) {
      return id;
    }
    if (highestId == Integer.MAX_VALUE) {
      throw new SchemaRefusedException(
          SchemaRefusedException.Reason.NOT_PERMITTED, "The registry has given out its last id");
    }
    return highestId + 1;
  }

  /** Returns the content's GUID. */
  UUID addVersion(int id, SchemaContent content) {
    if (!isFreeFor(id, content)) {
      ambiguous.add(id);
    }
    UUID guid = content.guid();
    byId.merge(
        id, new Entry(content, guid, 1), (e, same) -> new Entry(e.content, e.guid, e.versions + 1));
    byGuid.merge(
        guid,
        List.of(id),
        (older, added) -> Stream.concat(added.stream(), older.stream()).distinct().toList());
    byContent.put(content, id);
    reserve(id);
    return guid;
  }

  void removeVersion(int id) {
    byId.computeIfPresent(id, (unused, e) -> new Entry(e.content, e.guid, e.versions - 1));
  }

  void reserve(int id) {
    highestId = Math.max(highestId, id);
  }

  Inventory.Ids ids() {
    return new Inventory.Ids(
        highestId,
        byId.entrySet().stream()
            .filter(id -> id.getValue().versions == 0 || isAmbiguous(id.getKey()))
            .collect(
                toMap(
                    Map.Entry::getKey,
                    id -> isAmbiguous(id.getKey()) ? NO_SCHEMA : id.getValue().guid)));
  }
}
