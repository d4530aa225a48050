package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.UnknownFields;
import dev.carryover.json.bind.PropertyTable.Found;
import dev.carryover.json.bind.PropertyTable.Slot;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.EncodedKey;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps of reading a record or bean in one pass, which notes where each member's value lies and
 * no more. {@link GeneratedCode} takes the keys that come in the schema's order, and {@link
 * #finish} whatever is left.
 */
final class JsonObjectReader {
  private JsonObjectReader() {}

  static JsonOrigin begin(PropertyTable table, DocumentReader in, DecodedDocument decoded) {
    JsonOrigin origin = new JsonOrigin(decoded, in.position, table);
    // After the members' ranges comes a bit for each declared property that the type lacks.
    origin.ranges = new int[table.rangesLength];
    origin.isPatchable = true;
    origin.left = in.begin(JsonNodeType.OBJECT);
    return origin;
  }

  static boolean takeKey(DocumentReader in, JsonOrigin origin, EncodedKey key) {
    return origin.left != 0 && in.takeKey(key);
  }

  static int position(DocumentReader in) {
    return in.position;
  }

  /** Notes a member whose value has been read from that offset. */
  static void put(
      DocumentReader in, JsonOrigin origin, int index, int from, @Nullable Object memo) {
    origin.ranges[2 * index] = from;
    origin.ranges[2 * index + 1] = in.position;
    origin.memos[index] = memo;
    origin.left = in.next(JsonNodeType.OBJECT, origin.left);
  }

  /** Passes the value of a declared property that the type lacks. */
  static void skip(DocumentReader in, JsonOrigin origin, int bit) {
    if ((origin.ranges[bit >>> 5] & (1 << bit)) != 0) {
      throw DocumentReader.duplicateKey();
    }
    origin.ranges[bit >>> 5] |= 1 << bit;
    in.skip();
    origin.left = in.next(JsonNodeType.OBJECT, origin.left);
  }

  static Fault nullPrimitive() {
    return new Fault("the value is null, which a primitive cannot be");
  }

  /** Reads the rest of the object, and returns the memos of all members, also the missing ones. */
  static @Nullable Object[] finish(PropertyTable table, DocumentReader in, JsonOrigin origin) {
    boolean needsLook = origin.left != 0 && readRest(table, in, origin);
    origin.to = in.position;
    if (needsLook
        || table.hasInlined
        || (origin.decoded.mode() == Mode.KEY && hasStranger(table, origin))) {
      readOthers(table, in, origin);
    }
    for (int index : table.neverImpliedNull) {
      if (origin.ranges[2 * index] == 0) {
        origin.memos[index] = absent(table.names[index].property);
      }
    }
    return origin.memos;
  }

  private static boolean hasStranger(PropertyTable table, JsonOrigin origin) {
    return Arrays.stream(origin.ranges, 2 * table.names.length, table.rangesLength)
        .anyMatch(bits -> bits != 0);
  }

  /** Returns whether an undeclared property needs a second look. */
  private static boolean readRest(PropertyTable table, DocumentReader in, JsonOrigin origin) {
    int firstUndeclared = in.notedKeys();
    boolean needsLook = false;
    Slot expected = table.slots.isEmpty() ? null : table.slots.get(0);
    while (origin.left != 0) {
      Slot slot = table.takeKey(in, expected);
      if (slot == null) {
        needsLook = needsLook || origin.decoded.mode() == Mode.KEY || table.maySpellMember(in);
        in.noteKey();
        in.skip();
        origin.left = in.next(JsonNodeType.OBJECT, origin.left);
        continue;
      }
      expected = slot.next;
      PropertyName name = slot.name;
      if (name == null) {
        skip(in, origin, slot.index);
      } else if (origin.ranges[2 * slot.index] == 0) {
        put(in, origin, slot.index, in.position, readMember(name, in, origin.decoded));
        origin.isPatchable &= slot.isUsual;
      } else {
        throw PropertyTable.underTwoNames(name);
      }
    }
    in.requireDistinctKeys(firstUndeclared);
    return needsLook;
  }

  private static @Nullable Object readMember(
      PropertyName name, DocumentReader in, DecodedDocument decoded) {
    try {
      Object memo = decoded.read(name.codec, in, name.outline);
      if (memo == null && name.property.primitive()) {
        throw nullPrimitive();
      }
      return memo;
    } catch (Fault fault) {
      throw fault.in(name.property.name());
    }
  }

  /**
   * Reads what only the whole object can assign: members under a spelling that no schema declares,
   * and the properties that are left for an {@code @JsonAnyGetter}'s map.
   */
  private static void readOthers(PropertyTable table, DocumentReader in, JsonOrigin origin) {
    JsonObjectCodec codec = table.codec;
    origin.isPatchable = false;
    DecodedDocument decoded = origin.decoded;
    IndexedDocument document = decoded.document();
    in.use(document);
    int node = document.nodeAt(origin.from);
    Found found = table.find(document, node);
    for (int i = 0; i < found.keys.length; i++) {
      PropertyName name = found.names[i];
      if (name != null && origin.ranges[2 * i] != document.from(found.keys[i] + 1)) {
        in.position = document.from(found.keys[i] + 1);
        origin.ranges[2 * i] = in.position;
        origin.memos[i] = readMember(name, in, decoded);
      }
    }
    int[] claimed = found.keys.clone();
    Arrays.sort(claimed);
    int[] others =
        Arrays.stream(document.keys(node))
            .filter(key -> Arrays.binarySearch(claimed, key) < 0)
            .toArray();
    BoundProperty inlined = codec.inlined();
    if (inlined != null) {
      origin.memos[found.keys.length] =
          ((JsonMapCodec) inlined.codec()).readEntries(in, decoded, origin.outline, others);
    } else if (decoded.mode() == Mode.KEY && others.length > 0) {
      throw new Fault("the key has a property that " + codec.simpleName() + " lacks")
          .in(document.text(others[0]));
    }
    in.position = origin.to;
  }

  private static @Nullable Object absent(BoundProperty property) {
    if (property.absent() == null) {
      throw new Fault("the property is missing, and is neither @Nullable nor has a @Default")
          .in(property.name());
    }
    return property.absent().get();
  }

  /** What the record's place is to hold. */
  static Object place(PropertyTable table, JsonOrigin origin) {
    return table.codec.hasPlace() && origin.decoded.keepsUnknownOf(table.codec)
        ? origin
        : UnknownFields.none();
  }

  /** The constructor's arguments as an array, for a type that cannot take them one by one. */
  static @Nullable Object[] arguments(PropertyTable table, JsonOrigin origin) {
    int count = table.names.length;
    List<@Nullable Object> all = new ArrayList<>(count + 2);
    for (int i = 0; i < count; i++) {
      all.add(Memo.valueOf(origin.memos[i]));
    }
    all.add(place(table, origin));
    BoundProperty inlined = table.codec.inlined();
    if (inlined != null) {
      all.add(inlined.index(), Memo.valueOf(origin.memos[count]));
    }
    return all.toArray();
  }

  static JsonOrigin made(JsonOrigin origin, Object record) {
    origin.value = record;
    return origin;
  }
}
