package dev.carryover.json.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs a type's members with the properties at one place in a schema. The declared properties are
 * paired once, so a writer that declares {@code email_address} is read as fast as one that declares
 * {@code emailAddress}. Only undeclared ones are paired for each object.
 */
final class PropertyTable {
  /** For each member, the key that one object has for it and that key's name, if it has one. */
  static final class Found {
    int[] keys;
    @Nullable PropertyName[] names;

    Found(int properties) {
      keys = new int[properties];
      names = new PropertyName[properties];
    }
  }

  /** A member's name or, without a member, a declared property that the type lacks. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(String text, byte[] bytes, int hash, @Nullable PropertyName name) {}

  /** For each member, the name that the schema has for it, or else its own. */
  final PropertyName[] names;

  /** The properties that the schema always requires, and the type lacks. */
  final List<String> lacking;

  private final List<BoundProperty> properties;
  private final Map<String, PropertyName> byText = new HashMap<>();
  private final Set<String> plainNames;
  private final SchemaOutline outline;

  /** A hash table with linear probing, so that a key is looked up by its bytes. */
  private final @Nullable Entry[] byHash;

  PropertyTable(List<BoundProperty> properties, SchemaOutline outline) {
    this.properties = properties;
    this.outline = outline;
    this.plainNames =
        properties.stream().map(property -> FieldName.plain(property.name())).collect(toSet());
    for (BoundProperty property : properties) {
      property.names().forEach(text -> byText.put(text, new PropertyName(text, property, outline)));
    }
    List<String> declared = outline.declared().stream().sorted().toList();
    int[] partners = pair(properties, declared);
    names = new PropertyName[properties.size()];
    for (BoundProperty property : properties) {
      int partner = partners[property.index()];
      String text = partner < 0 ? property.name() : declared.get(partner);
      PropertyName name =
          byText.computeIfAbsent(text, unused -> new PropertyName(text, property, outline));
      // Another member may have that spelling as an alias.
      names[property.index()] =
          name.property.index() == property.index()
              ? name
              : new PropertyName(property.name(), property, outline);
    }
    lacking = outline.alwaysRequired().stream().filter(text -> named(text) == null).toList();
    byHash = new Entry[8 * Integer.highestOneBit(byText.size() + declared.size() + 1)];
    byText.forEach(this::add);
    declared.stream().filter(text -> named(text) == null).forEach(text -> add(text, null));
  }

  private static int[] pair(List<BoundProperty> properties, List<String> declared) {
    try {
      return FieldName.pair(
          properties.stream()
              .map(property -> new FieldName(property.name(), property.names()))
              .toList(),
          declared.stream().map(FieldName::new).toList(),
          true);
    } catch (Fault unclear) {
      throw new DoesNotFitSchemaException(String.valueOf(unclear.getMessage()));
    }
  }

  private void add(String text, @Nullable PropertyName name) {
    byte[] bytes = text.getBytes(UTF_8);
    Entry entry = new Entry(text, bytes, IndexedDocument.hash(bytes, 0, bytes.length), name);
    int at = entry.hash;
    while (byHash[at & (byHash.length - 1)] != null) {
      at++;
    }
    byHash[at & (byHash.length - 1)] = entry;
  }

  @Nullable PropertyName named(String text) {
    return byText.get(text);
  }

  /** Makes no string of a key, unless it is spelled with escapes. */
  private @Nullable Entry entryOf(IndexedDocument document, int key) {
    int hash = document.hash(key);
    for (int at = hash; ; at++) {
      Entry entry = byHash[at & (byHash.length - 1)];
      if (entry == null
          || (entry.hash == hash
              && (document.spells(key, entry.bytes) || document.text(key).equals(entry.text)))) {
        return entry;
      }
    }
  }

  /** Finds the members among an object's keys. */
  Found find(IndexedDocument document, int object) {
    Found found = new Found(names.length);
    int exact = 0;
    boolean hasUndeclared = false;
    for (int key = object + 1, end = document.after(object);
        key < end;
        key = document.nextKey(key)) {
      Entry entry = entryOf(document, key);
      PropertyName name = entry == null ? null : entry.name;
      hasUndeclared |= entry == null;
      if (name != null) {
        int index = name.property.index();
        if (found.names[index] != null) {
          throw new Fault("the object has this property under two of its names")
              .in(name.property.name());
        }
        found.keys[index] = key;
        found.names[index] = name;
        exact += name.isRespelled ? 0 : 1;
      }
    }
    if (hasUndeclared && exact < names.length) {
      findBySpelling(document, object, found);
    }
    return found;
  }

  private void findBySpelling(IndexedDocument document, int object, Found found) {
    List<Integer> keys = new ArrayList<>();
    for (int key = object + 1; key < document.after(object); key = document.nextKey(key)) {
      if (entryOf(document, key) == null
          && plainNames.contains(FieldName.plain(document.text(key)))) {
        keys.add(key);
      }
    }
    if (keys.isEmpty()) {
      return;
    }
    // A member that has the declared spelling takes part, since a second spelling is an error.
    List<BoundProperty> open = new ArrayList<>();
    for (BoundProperty property : properties) {
      PropertyName name = found.names[property.index()];
      if (name == null || name.isRespelled) {
        open.add(property);
        keys.addAll(name == null ? List.of() : List.of(found.keys[property.index()]));
      }
    }
    List<String> texts = keys.stream().map(document::text).toList();
    int[] partners = pair(open, texts);
    for (int i : IntStream.range(0, partners.length).filter(at -> partners[at] >= 0).toArray()) {
      BoundProperty property = open.get(i);
      found.keys[property.index()] = keys.get(partners[i]);
      found.names[property.index()] = new PropertyName(texts.get(partners[i]), property, outline);
    }
  }
}
