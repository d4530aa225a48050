package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.schema.FieldName;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one record or bean: its own properties, between the carried ones in their order. */
final class JsonObjectWriter {
  private JsonWriteContext writing;
  private JsonObjectCodec shape;
  private Object value;
  private SchemaOutline outline;
  private PropertyTable table;
  private boolean[] written;
  private int unwritten;
  private int size;

  /** Whether the value is of another type than its source was read as. */
  private boolean converted;

  /** Which of the required properties that the type lacks were carried. */
  private @Nullable Set<String> supplied;

  // The carried or intact members that have been passed and not yet copied.
  private int firstKey = IndexedDocument.NONE;
  private int lastKey;

  JsonObjectWriter(
      JsonWriteContext writing, JsonObjectCodec shape, Object value, SchemaOutline outline) {
    this.writing = writing;
    this.shape = shape;
    this.value = value;
    this.outline = outline;
    this.table = shape.tableFor(outline);
    this.written = new boolean[table.names.length];
    this.unwritten = written.length;
  }

  /** Returns whether the value is its source's node, unchanged. */
  boolean write(@Nullable JsonOrigin source) {
    int mark = writing.out.open(JsonNodeType.OBJECT);
    boolean unchanged = source != null && writeMembersOf(source);
    if (unwritten > 0) {
      unchanged &= writeOthers(source != null);
    }
    if (!table.lacking.isEmpty() && (source == null || supplied != null)) {
      unchanged &= writeDefaults(source != null);
    }
    return writing.close(
        JsonNodeType.OBJECT,
        mark,
        size,
        unchanged && source != null ? source.node : IndexedDocument.NONE);
  }

  private boolean writeMembersOf(JsonOrigin source) {
    DecodedDocument reading = source.reading;
    IndexedDocument document = reading.document();
    converted = source.shape != shape;
    Map<Integer, PropertyName> paired = converted ? pairAnew(source) : Map.of();
    @Nullable Object[] parts = new Object[written.length];
    boolean hasNull = false;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = partOf(table.names[i].slot);
      hasNull |= parts[i] == null;
    }
    HiddenKeys hidden = hasNull ? hidingTwins(source, paired, parts) : source.hidden;
    boolean carriesAll = !converted && !writing.isForeign && hidden.isEmpty();
    supplied = carriesAll ? null : new HashSet<>();
    boolean unchanged = true;
    for (int key = source.node + 1, end = document.after(source.node);
        key < end;
        key = document.nextKey(key)) {
      Object known = reading.value(key);
      PropertyName name = converted ? paired.get(key) : (PropertyName) known;
      if (name != null) {
        unchanged &= writeKnown(name, parts[name.slot.index()], key, known != null);
      } else if (carriesAll) {
        pass(key);
      } else if (known != null || hidden.hides(key)) {
        flush();
        unchanged = false;
        String text = document.text(key);
        writing.outgrown |=
            outline.requires(text) && table.named(text) == null && !table.lacking.contains(text);
      } else {
        unchanged &= carry(document, key, hidden);
      }
    }
    flush();
    return unchanged;
  }

  /** The keys that this type knows, in a node that was read as another. */
  private Map<Integer, PropertyName> pairAnew(JsonOrigin source) {
    PropertyTable.Found found =
        shape.tableFor(source.outline).find(source.reading.document(), source.node);
    Map<Integer, PropertyName> paired = new HashMap<>();
    for (int i = 0; i < found.keys.length; i++) {
      if (found.names[i] != null) {
        paired.put(found.keys[i], found.names[i]);
      }
    }
    return paired;
  }

  /**
   * An object may have had both {@code emailAddress} and {@code email_address}. If the first is
   * cleared, the next reader would take the second for it, unless the writer declares both.
   */
  private HiddenKeys hidingTwins(
      JsonOrigin source, Map<Integer, PropertyName> paired, @Nullable Object[] parts) {
    DecodedDocument reading = source.reading;
    IndexedDocument document = reading.document();
    HiddenKeys hidden = source.hidden;
    Map<String, String> cleared = null;
    for (int key = source.node + 1;
        key < document.after(source.node);
        key = document.nextKey(key)) {
      if ((converted ? paired.get(key) : reading.value(key)) instanceof PropertyName name
          && parts[name.slot.index()] == null
          && (converted || !reading.isNull(key + 1))) {
        cleared = cleared == null ? new HashMap<>() : cleared;
        cleared.put(FieldName.plain(name.slot.name()), name.text);
      }
    }
    Map<String, String> byPlainName = cleared;
    return byPlainName == null
        ? hidden
        : hidden.and(
            Arrays.stream(document.keys(source.node))
                .filter(source::isUnknown)
                .filter(
                    key -> {
                      String text = document.text(key);
                      String twin = byPlainName.get(FieldName.plain(text));
                      return twin != null
                          && !(source.outline.declares(twin) && source.outline.declares(text));
                    }));
  }

  private boolean writeKnown(PropertyName read, @Nullable Object part, int key, boolean wasKnown) {
    written[read.slot.index()] = true;
    unwritten--;
    PropertyName name = writing.isForeign ? underOutput(read) : read;
    writing.renamed |= name != read && !converted;
    writing.spell(name);
    if (part == null && !writing.reading().isNull(key + 1)) {
      // Left out, what was cleared would come back as the schema's default.
      if (hasDefault(name.text)) {
        writing.outgrown |= !outline.property(name.text).allowsNull();
      } else if (isNeedlessNull(name)) {
        flush();
        return false;
      }
    }
    writing.outgrown |= writing.isForeign && !outline.admits(name.text);
    if (wasKnown && name == read && writing.reading().isIntact(name.slot.shape(), part, key + 1)) {
      pass(key);
      return true;
    }
    flush();
    return writeSlot(name, part, wasKnown ? key + 1 : IndexedDocument.NONE) && name == read;
  }

  /** A property keeps the name that it came with, unless another writer's schema has its own. */
  private PropertyName underOutput(PropertyName read) {
    PropertyName declared = table.names[read.slot.index()];
    boolean keeps =
        (writing.isOwnSchema && !converted)
            || outline.declares(read.text)
            || !outline.declares(declared.text);
    return keeps ? read : declared;
  }

  /** Writes the slots that the source lacks, and returns whether all were left out. */
  private boolean writeOthers(boolean wasRead) {
    int before = size;
    for (int i = 0; i < written.length; i++) {
      if (!written[i]) {
        PropertyName name = table.names[i];
        Object part = partOf(name.slot);
        writing.spell(name);
        if (!isLeftOut(name, part, wasRead)) {
          writing.outgrown |= !writing.isOwnSchema && !outline.admits(name.text);
          writeSlot(name, part, IndexedDocument.NONE);
        }
      }
    }
    return size == before;
  }

  /** What was missing stays missing where that means the same, as does a needless null. */
  private boolean isLeftOut(PropertyName name, @Nullable Object part, boolean wasRead) {
    if (!wasRead || (part == null && writing.isForeign)) {
      return part == null && isNeedlessNull(name);
    }
    if (!name.slot.isImplied(part) || (converted && part != null)) {
      return false;
    }
    if (!writing.isForeign) {
      return true;
    }
    JsonNode fallback = outline.property(name.text).fallback();
    return !outline.requires(name.text)
        && (fallback == null || fallback.equals(name.slot.declared()));
  }

  /** Schemas more often make a property optional than nullable. */
  private boolean isNeedlessNull(PropertyName name) {
    String text = name.text;
    boolean matters =
        writing.isKey()
            ? outline.requires(text)
            : (outline.requires(text) || hasDefault(text)) && outline.property(text).allowsNull();
    return !matters
        && (name.slot.absent() == null ? outline.isOptional(text) : name.slot.isImplied(null));
  }

  private boolean hasDefault(String name) {
    JsonNode fallback = outline.property(name).fallback();
    return fallback != null && !fallback.isNull();
  }

  /** Supplies what the schema requires and the record lacks. Returns whether there was nothing. */
  private boolean writeDefaults(boolean wasRead) {
    int before = size;
    for (String name : table.lacking) {
      if (supplied != null && supplied.contains(name)) {
        continue;
      }
      JsonNode fallback = outline.property(name).fallback();
      if (fallback != null && outline.property(name).allows(fallback)) {
        size++;
        writing.out.key(name);
        writing.out.tree(fallback, writing.isKey());
      } else {
        // A wholly new value that breaks its configured schema is an error instead.
        writing.outgrown |= wasRead || writing.wasRead;
      }
    }
    return size == before;
  }

  private boolean writeSlot(PropertyName name, @Nullable Object part, int node) {
    BoundProperty slot = name.slot;
    size++;
    writing.out.key(name.text, name.opening);
    try {
      return writing.write(slot.shape(), part, node, name.in(outline));
    } catch (Fault | ClassCastException e) {
      throw Fault.of(e).in(slot.name());
    }
  }

  private @Nullable Object partOf(BoundProperty slot) {
    try {
      return slot.getter().apply(value);
    } catch (RuntimeException e) {
      throw Fault.of(e).in(slot.name());
    }
  }

  private boolean carry(IndexedDocument document, int key, HiddenKeys hidden) {
    String name = document.text(key);
    if (supplied != null && outline.requires(name)) {
      supplied.add(name);
    }
    if (writing.isForeign) {
      checkUnderOutput(document, key, name, hidden);
    }
    if (!hidden.hidesWithin(document, key + 1)) {
      pass(key);
      return true;
    }
    flush();
    size++;
    writing.outgrown |= hidden.hidesRequired(document, key + 1, outline.property(name));
    writing.out.key(name);
    writing.out.tree(hidden.tree(document, key + 1), false);
    return false;
  }

  private void checkUnderOutput(IndexedDocument document, int key, String name, HiddenKeys hidden) {
    PropertyName taken = table.named(name);
    if (taken != null) {
      throw new DoesNotFitSchemaException(
          "the record carries the property %s, which in this schema is its own %s. Remove it with without"
              .formatted(name, taken.slot.name()));
    }
    writing.outgrown |= !outline.admits(name);
    if (writing.mayMove && !writing.outgrown && outline.declares(name)) {
      JsonNode carried = hidden.tree(document, key + 1);
      SchemaOutline declared = outline.property(name);
      writing.outgrown = !declared.allows(carried) || !declared.admitsAllOf(carried);
    }
  }

  private void pass(int key) {
    size++;
    firstKey = firstKey == IndexedDocument.NONE ? key : firstKey;
    lastKey = key;
  }

  private void flush() {
    if (firstKey != IndexedDocument.NONE) {
      writing.out.copyMembers(writing.reading().document(), firstKey, lastKey);
      firstKey = IndexedDocument.NONE;
    }
  }
}
