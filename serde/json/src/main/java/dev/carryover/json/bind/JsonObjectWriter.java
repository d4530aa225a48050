package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.DeclaredNotation;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes one record or bean key by key: its own properties, between the carried ones in their
 * order.
 */
final class JsonObjectWriter {
  private JsonWriteContext context;
  private JsonObjectCodec codec;
  private Object value;
  private SchemaOutline outline;
  private PropertyTable table;

  /** Whether the value is of another type than its origin was read as. */
  private boolean isOtherType;

  /** Which of the required properties that the type lacks were carried. */
  private @Nullable Set<String> supplied;

  /** The entries of the type's {@code @JsonAnyGetter}, if it has one. */
  private @Nullable InlinedProperties inlined;

  // The first and last of a run of unchanged properties, whose bytes are copied in one go.
  private int firstKey = IndexedDocument.NONE;
  private int lastKey;
  private int runLength;

  JsonObjectWriter(JsonWriteContext context, PropertyTable table, Object value) {
    this.context = context;
    this.codec = table.codec;
    this.value = value;
    this.outline = table.outline;
    this.table = table;
    BoundProperty map = codec.inlined();
    this.inlined = map == null ? null : new InlinedProperties(context, map, value, table, outline);
  }

  /** Returns whether the value is its origin's node, unchanged. */
  static boolean write(
      JsonWriteContext context, PropertyTable table, Object value, @Nullable JsonOrigin origin) {
    int mark = context.out.open();
    if (origin == null) {
      context.spell(table);
      table.freshMembers().write(context, context.out, value);
    }
    boolean unchanged =
        (origin != null || table.needsMoreThanMembers)
            && new JsonObjectWriter(context, table, value).writeRest(origin);
    return context.close(
        JsonNodeType.OBJECT,
        mark,
        unchanged && origin != null ? origin.node() : IndexedDocument.NONE);
  }

  private boolean writeRest(@Nullable JsonOrigin origin) {
    boolean unchanged = origin != null && writeMembersOf(origin);
    if (inlined != null) {
      unchanged &= inlined.writeRest() == 0;
    }
    if (!table.lacking.isEmpty() && (origin == null || supplied != null)) {
      unchanged &= writeDefaults(origin != null);
    }
    return unchanged;
  }

  private boolean writeMembersOf(JsonOrigin origin) {
    DecodedDocument decoded = origin.decoded;
    IndexedDocument document = decoded.document();
    isOtherType = origin.codec != codec;
    Map<Integer, PropertyName> paired = isOtherType ? pairAnew(origin) : Map.of();
    @Nullable Object[] parts = codec.valuesOf(value, new Object[table.names.length]);
    boolean[] written = new boolean[table.names.length];
    IntFunction<@Nullable PropertyName> members =
        key ->
            isOtherType
                ? paired.get(key)
                : decoded.value(key) instanceof PropertyName own ? own : null;
    // Reading has found none in a record that can be patched.
    OtherSpellings spellings =
        isOtherType || !origin.isPatchable ? new OtherSpellings(origin, members) : null;
    HiddenKeys hidden = spellings == null ? origin.hidden : spellings.hiddenBy(parts, isOtherType);
    boolean carriesAll = !isOtherType && !context.isForeign && hidden.isEmpty() && inlined == null;
    supplied = carriesAll ? null : new HashSet<>();
    boolean unchanged = true;
    for (int key = origin.node() + 1, end = document.after(origin.node());
        key < end;
        key = document.nextKey(key)) {
      Object known = decoded.value(key);
      PropertyName name = members.apply(key);
      if (name != null) {
        written[name.property.index()] = true;
        boolean isSame =
            writeKnown(
                name,
                parts[name.property.index()],
                key,
                !decoded.isBlank(key + 1) && (!isOtherType || mayCompare(known, name)));
        if (!isSame && spellings != null) {
          spellings.refuseTwinOf(key);
        }
        unchanged &= isSame;
      } else if (carriesAll) {
        pass(key);
      } else if (inlined != null && inlined.has(document.text(key))) {
        flush();
        unchanged &=
            inlined.write(
                document.text(key), known instanceof String ? key + 1 : IndexedDocument.NONE);
      } else if (known != null || hidden.hides(key)) {
        flush();
        unchanged = false;
        String text = document.text(key);
        context.outgrown |=
            outline.requires(text) && table.named(text) == null && !table.lacking.contains(text);
      } else {
        unchanged &= carry(origin, key, hidden);
      }
    }
    flush();
    return writeOthers(parts, written) && unchanged;
  }

  /**
   * Whether a value that was read for another type's member may lend its bytes to this one. An
   * unknown symbol must not pass to another enum.
   */
  private static boolean mayCompare(@Nullable Object readAs, PropertyName name) {
    if (!(readAs instanceof PropertyName read)) {
      return false;
    }
    return !(JsonCodecs.innermost(read.property.codec()) instanceof JsonEnumCodec before)
        || !(JsonCodecs.innermost(name.property.codec()) instanceof JsonEnumCodec now)
        || now.hasNameOf(before);
  }

  /** The keys that this type knows, in a node that was read as another. */
  private Map<Integer, PropertyName> pairAnew(JsonOrigin origin) {
    PropertyTable.Found found =
        codec.tableFor(origin.outline).find(origin.decoded.document(), origin.node());
    Map<Integer, PropertyName> paired = new HashMap<>();
    for (int i = 0; i < found.keys.length; i++) {
      if (found.names[i] != null) {
        paired.put(found.keys[i], found.names[i]);
      }
    }
    return paired;
  }

  private boolean writeKnown(
      PropertyName read, @Nullable Object part, int key, boolean mayCompare) {
    PropertyName name = context.isForeign ? underOutput(read) : read;
    context.renamed |= name != read && !isOtherType;
    context.spell(name);
    if (part == null && !context.decoded().isNull(key + 1)) {
      // Left out, what was cleared would come back as the schema's default.
      if (table.hasDefault(name.text)) {
        context.outgrown |= !outline.property(name.text).allowsNull();
      } else if (table.isNeedlessNull(name, context.isKey())) {
        flush();
        return false;
      }
    }
    context.outgrown |= context.isForeign && !outline.admits(name.text);
    boolean mayCopy =
        mayCompare && name == read && !(context.isForeign && name.property.codec().hasNotations());
    if (mayCopy && context.decoded().isIntact(name.property.codec(), part, key + 1)) {
      pass(key);
      return true;
    }
    flush();
    return writeProperty(name, part, mayCompare ? key + 1 : IndexedDocument.NONE) && name == read;
  }

  /** A property keeps the name that it came with, unless another writer's schema has its own. */
  private PropertyName underOutput(PropertyName read) {
    PropertyName declared = table.names[read.property.index()];
    boolean keeps =
        (context.isOwnSchema && !isOtherType)
            || outline.declares(read.text)
            || !outline.declares(declared.text);
    return keeps ? read : declared;
  }

  /** Writes the members that the origin lacks, and returns whether all were left out. */
  boolean writeOthers(@Nullable Object[] parts, boolean[] written) {
    boolean areLeftOut = true;
    for (int i = 0; i < written.length; i++) {
      if (!written[i]) {
        PropertyName name = table.names[i];
        context.spell(name);
        if (!isLeftOut(name, parts[i])) {
          areLeftOut = false;
          if (!outline.admits(name.text)) {
            context.noteRefused();
          }
          writeProperty(name, parts[i], IndexedDocument.NONE);
        }
      }
    }
    return areLeftOut;
  }

  /** What was missing stays missing where that means the same, as does a needless null. */
  private boolean isLeftOut(PropertyName name, @Nullable Object part) {
    if (part == null && context.isForeign) {
      return table.isNeedlessNull(name, context.isKey());
    }
    if (!name.property.isImplied(part) || (isOtherType && part != null)) {
      return false;
    }
    if (!context.isForeign) {
      return true;
    }
    JsonNode fallback = outline.property(name.text).fallback();
    return !outline.requires(name.text)
        && (fallback == null || fallback.equals(name.property.declared()));
  }

  /** Supplies what the schema requires and the record lacks. Returns whether there was nothing. */
  private boolean writeDefaults(boolean wasRead) {
    boolean isComplete = true;
    for (String name : table.lacking) {
      if ((supplied != null && supplied.contains(name)) || (inlined != null && inlined.has(name))) {
        continue;
      }
      JsonNode fallback = outline.property(name).fallback();
      if (fallback != null && outline.property(name).allows(fallback)) {
        isComplete = false;
        context.out.key(name);
        context.out.tree(fallback, context.isKey());
      } else {
        // A wholly new value that breaks its configured schema is an error instead.
        context.outgrown |= wasRead || context.wasRead;
      }
    }
    return isComplete;
  }

  private boolean writeProperty(PropertyName name, @Nullable Object part, int node) {
    BoundProperty property = name.property;
    context.out.encodedKey(name.key);
    try {
      return context.write(property.codec(), part, node, name.in(outline));
    } catch (Fault | ClassCastException e) {
      throw Fault.of(e).in(property.name());
    }
  }

  private boolean carry(JsonOrigin origin, int key, HiddenKeys hidden) {
    IndexedDocument document = origin.decoded.document();
    String name = document.text(key);
    if (supplied != null && outline.requires(name)) {
      supplied.add(name);
    }
    if (context.isForeign) {
      checkUnderOutput(document, key, name, hidden);
      refuseOtherUnit(origin.outline.property(name).notation(), name);
    }
    if (!hidden.hidesWithin(document, key + 1)) {
      pass(key);
      return true;
    }
    flush();
    context.outgrown |= hidden.hidesRequired(document, key + 1, outline.property(name));
    context.out.key(name);
    context.out.tree(hidden.tree(document, key + 1), false);
    return false;
  }

  private void checkUnderOutput(IndexedDocument document, int key, String name, HiddenKeys hidden) {
    PropertyName taken = table.named(name);
    if (taken != null) {
      throw new DoesNotFitSchemaException(
          "the record carries the property %s, which in this schema is its own %s. Remove it with without"
              .formatted(name, taken.property.name()));
    }
    context.outgrown |= !outline.admits(name);
    if (context.mayMove && !context.outgrown && outline.declares(name)) {
      JsonNode carried = hidden.tree(document, key + 1);
      SchemaOutline declared = outline.property(name);
      context.outgrown = !declared.allows(carried) || !declared.admitsAllOf(carried);
    }
  }

  /**
   * Debezium counts a column in another unit, or at another scale, once its precision is altered.
   */
  private void refuseOtherUnit(DeclaredNotation read, String name) {
    if (read.connectName() == null) {
      return;
    }
    DeclaredNotation now = outline.property(name).notation();
    if (now.connectName() == null
        || (now.connectName().equals(read.connectName())
            && now.connectParameters()
                .path("scale")
                .equals(read.connectParameters().path("scale")))) {
      return;
    }
    context.outgrown = true;
    if (!context.mayMove) {
      throw new DoesNotFitSchemaException(
          "the record carries the property %s as a %s, and this schema gives it another unit or scale"
              .formatted(name, read.connectName()));
    }
  }

  private void pass(int key) {
    runLength++;
    firstKey = firstKey == IndexedDocument.NONE ? key : firstKey;
    lastKey = key;
  }

  private void flush() {
    if (firstKey != IndexedDocument.NONE) {
      context.out.copyMembers(context.decoded().document(), firstKey, lastKey, runLength);
      runLength = 0;
      firstKey = IndexedDocument.NONE;
    }
  }
}
