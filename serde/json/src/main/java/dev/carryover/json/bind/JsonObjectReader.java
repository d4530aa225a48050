package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.UnknownFields;
import dev.carryover.json.bind.PropertyTable.Found;
import dev.carryover.json.bind.PropertyTable.Slot;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a record or bean in one pass. It notes where each member's value begins, and no more. */
final class JsonObjectReader {
  private JsonObjectReader() {}

  /** Returns the record's origin, which is its memo. */
  static JsonOrigin read(
      JsonObjectCodec codec, PropertyTable table, DocumentReader in, DecodedDocument decoded) {
    int count = table.names.length;
    @Nullable Object[] memos = new Object[count + 1];
    // After the members' offsets comes a bit for each declared property that the type lacks.
    int[] starts = new int[count + (table.strangers + 31) / 32];
    int from = in.position;
    int firstUndeclared = in.notedKeys();
    int found = 0;
    int members = 0;
    boolean hasUsualNames = true;
    boolean mayBeRespelled = false;
    Slot expected = table.first;
    for (int left = in.begin(JsonNodeType.OBJECT);
        left != 0;
        left = in.next(JsonNodeType.OBJECT, left)) {
      members++;
      Slot slot = table.takeKey(in, expected);
      if (slot == null) {
        mayBeRespelled = mayBeRespelled || table.maySpellMember(in);
        in.noteKey();
        in.skip();
        continue;
      }
      expected = slot.next;
      PropertyName name = slot.name;
      if (name == null) {
        noteStranger(starts, count, slot.index);
        in.skip();
      } else if (starts[slot.index] == 0) {
        starts[slot.index] = in.position;
        memos[slot.index] = readMember(name, in, decoded);
        hasUsualNames &= slot.isUsual;
        found++;
      } else {
        throw PropertyTable.underTwoNames(name);
      }
    }
    JsonOrigin origin = new JsonOrigin(decoded, from, in.position, codec, table, memos);
    in.requireDistinctKeys(firstUndeclared);
    if (mayBeRespelled
        || codec.inlined() != null
        || (decoded.mode() == Mode.KEY && members > found)) {
      readOthers(codec, table, in, origin, starts);
    } else if (hasUsualNames) {
      origin.starts = starts;
    }
    for (int index : table.neverImpliedNull) {
      if (starts[index] == 0) {
        memos[index] = absent(table.names[index].property);
      }
    }
    Object place =
        codec.hasPlace() && decoded.keepsUnknownOf(codec) ? origin : UnknownFields.none();
    origin.value = codec.construct(arguments(codec, table, memos, place));
    return origin;
  }

  private static void noteStranger(int[] bits, int from, int index) {
    int at = from + (index >>> 5);
    if ((bits[at] & (1 << index)) != 0) {
      throw DocumentReader.duplicateKey();
    }
    bits[at] |= 1 << index;
  }

  private static @Nullable Object readMember(
      PropertyName name, DocumentReader in, DecodedDocument decoded) {
    try {
      Object memo = decoded.read(name.codec, in, name.outline);
      if (memo == null && name.property.primitive()) {
        throw new Fault("the value is null, which a primitive cannot be");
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
  private static void readOthers(
      JsonObjectCodec codec,
      PropertyTable table,
      DocumentReader in,
      JsonOrigin origin,
      int[] starts) {
    DecodedDocument decoded = origin.decoded;
    IndexedDocument document = decoded.document();
    in.use(document);
    int node = document.nodeAt(origin.from);
    Found found = table.find(document, node);
    for (int i = 0; i < found.keys.length; i++) {
      PropertyName name = found.names[i];
      if (name != null && starts[i] != document.from(found.keys[i] + 1)) {
        in.position = starts[i] = document.from(found.keys[i] + 1);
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

  /** The members' values and then the place. The array of memos has room for that. */
  private static @Nullable Object[] arguments(
      JsonObjectCodec codec, PropertyTable table, @Nullable Object[] memos, Object place) {
    int count = table.names.length;
    BoundProperty inlined = codec.inlined();
    @Nullable Object[] values =
        table.mutable.length == 0 && inlined == null ? memos : memos.clone();
    for (int index : table.mutable) {
      values[index] = Memo.valueOf(memos[index]);
    }
    values[count] = place;
    if (inlined == null) {
      return values;
    }
    List<@Nullable Object> all = new ArrayList<>(Arrays.asList(values));
    all.add(inlined.index(), Memo.valueOf(memos[count]));
    return all.toArray();
  }
}
