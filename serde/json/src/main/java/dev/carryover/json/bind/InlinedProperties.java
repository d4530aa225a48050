package dev.carryover.json.bind;

import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the entries of one {@code @JsonAnyGetter}'s map as properties of the object that has it.
 */
final class InlinedProperties {
  private JsonWriteContext context;
  private JsonCodec values;
  private SchemaOutline outline;
  private Map<String, @Nullable Object> entries;
  private Set<String> written = new HashSet<>();

  InlinedProperties(
      JsonWriteContext context,
      BoundProperty map,
      Object record,
      PropertyTable table,
      SchemaOutline outline) {
    this.context = context;
    this.values = ((JsonMapCodec) map.codec()).element();
    this.outline = outline;
    this.entries = context.isKey() ? new TreeMap<>() : new LinkedHashMap<>();
    Map<?, ?> given = (Map<?, ?>) map.get(record);
    for (Map.Entry<?, ?> entry : (given == null ? Map.of() : given).entrySet()) {
      if (!(entry.getKey() instanceof String name)) {
        throw new Fault("a map's key is null or no string").in(map.member());
      }
      if (table.named(name) != null) {
        throw new Fault(
                "the map has the key %s, which is the name of another member".formatted(name))
            .in(map.member());
      }
      entries.put(name, entry.getValue());
    }
  }

  boolean has(String name) {
    return entries.containsKey(name);
  }

  /** Writes one entry, and returns whether it is the node that it was read from, unchanged. */
  boolean write(String name, int node) {
    written.add(name);
    context.outgrown |=
        !outline.admits(name) && (context.isForeign || node == IndexedDocument.NONE);
    context.out.key(name);
    try {
      return context.write(values, entries.get(name), node, outline.entry(name));
    } catch (Fault | ClassCastException e) {
      // A name that the schema lacks may be payload.
      throw Fault.of(e).in(outline.declares(name) ? name : "*");
    }
  }

  /** Writes the entries that are left, and returns how many they were. */
  int writeRest() {
    int count = entries.size() - written.size();
    for (String name : entries.keySet()) {
      if (!written.contains(name)) {
        write(name, IndexedDocument.NONE);
      }
    }
    return count;
  }
}
