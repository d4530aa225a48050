package dev.carryover.registry;

import static java.util.Collections.unmodifiableMap;
import static java.util.Collections.unmodifiableSet;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What people note about a schema, as Confluent's registry keeps it. It is part of the schema's
 * identity, and has no effect on how records are read or written. All three parts are sorted.
 *
 * @param tags the tags of each field, by the field's path
 * @param sensitive the names of properties that hold secrets; Carryover does not encrypt them
 */
public record SchemaMetadata(
    Map<String, Set<String>> tags, Map<String, String> properties, Set<String> sensitive) {
  public SchemaMetadata {
    Map<String, Set<String>> sortedTags = new TreeMap<>(tags);
    sortedTags.replaceAll((path, names) -> unmodifiableSet(new TreeSet<>(names)));
    tags = unmodifiableMap(sortedTags);
    properties = unmodifiableMap(new TreeMap<>(properties));
    sensitive = unmodifiableSet(new TreeSet<>(sensitive));
  }
}
