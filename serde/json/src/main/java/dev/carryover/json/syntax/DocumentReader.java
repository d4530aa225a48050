package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a body from front to back, in either syntax, and checks all that it passes. Each method
 * takes what begins at the position, and refuses a value of another kind.
 *
 * <p>Jackson's parser would not do: what the application does not know must be copied as bytes,
 * never decoded, and that parser's errors quote payload.
 */
public abstract class DocumentReader extends Cursor {
  public static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final long[] NO_KEYS = {};
  private static final int FEW_KEYS = 8;
  private static final int MAX_PROBES = 32;

  // Of the last key that was hashed.
  int keyFrom;
  int keyTo;
  int keyHash;

  /** Where the last key with an escape begins. */
  int lastEscapedKey = IndexedDocument.NONE;

  /** For a schema's text, where the keys begin that their object has had before. */
  @Nullable List<Integer> repeatedKeys;

  /** The offset and hash of the keys that were noted in the objects which are still open. */
  private long[] notedKeys = NO_KEYS;

  private int noted;

  /** See {@link #use}. */
  @Nullable IndexedDocument whole;

  DocumentReader(byte[] bytes, int position) {
    super(bytes, position);
  }

  /** A reader at the value of a whole body. */
  public static DocumentReader of(byte[] bytes, int start) {
    DocumentReader in = Syntax.of(bytes, start).reader(bytes, start);
    in.skipSpace();
    return in;
  }

  /** Checks that the body ends after its value. */
  public final void finish() {
    skipSpace();
    if (position < bytes.length) {
      throw new Fault("there are bytes after the value");
    }
  }

  public abstract Syntax syntax();

  abstract void skipSpace();

  public final JsonNodeType kind() {
    return syntax().kindOf(byteAt(position));
  }

  /**
   * Enters an object or array. The result is 0 if it is empty, and is otherwise for {@link #next}.
   */
  public abstract int begin(JsonNodeType container);

  /** Comes after each member or element, and gives 0 after the last. */
  public abstract int next(JsonNodeType container, int left);

  /** Passes a key if it is this one, spelled in the usual way. */
  public abstract boolean takeKey(EncodedKey key);

  /** Passes a key without making a string of it, and returns its hash. */
  public abstract int hashKey();

  /** Whether that key is this one. */
  public final boolean wasKey(EncodedKey key) {
    return keyHash == key.hash()
        && (lastEscapedKey == keyFrom
            ? textAt(keyFrom).equals(key.text())
            : syntax().spells(bytes, keyFrom, keyTo, key.utf8()));
  }

  /** The text of that key. */
  public final String lastKey() {
    return textAt(keyFrom);
  }

  /** The {@link #letters} of that key, or -1 if only its text can tell. */
  public final int lettersOfKey() {
    // A quote comes first in JSON, and in MessagePack a short text's one byte of length.
    boolean hasShortHead = bytes[keyFrom] == '"' || (bytes[keyFrom] & 0xE0) == 0xA0;
    return hasShortHead && lastEscapedKey != keyFrom ? letters(bytes, keyFrom + 1, keyTo) : -1;
  }

  /** A small hash that ignores case, underscores and quotes, or -1 unless the bytes are ASCII. */
  public static int letters(byte[] bytes, int from, int to) {
    int hash = 0;
    int all = 0;
    for (int i = from; i < to; i++) {
      all |= bytes[i];
      hash = bytes[i] == '_' || bytes[i] == '"' ? hash : 31 * hash + (bytes[i] | 0x20);
    }
    return all < 0 ? -1 : hash & 0xFFF;
  }

  public abstract String key();

  /** Passes a value if it is null. */
  public abstract boolean takeNull();

  public abstract String text();

  public abstract boolean bool();

  /** An integer that is quick to decode. Anything else stays, and gives {@link #NOT_PLAIN}. */
  public abstract long plainInteger();

  /** Whether the number, which stays, is written as an integer. */
  public abstract boolean isInteger();

  public abstract JsonNode number();

  /** The nearest double. */
  public abstract double real();

  /** The nearest float, which that of the nearest double may not be. */
  public abstract float single();

  public byte[] binary() {
    try {
      return Base64.getDecoder().decode(text());
    } catch (IllegalArgumentException e) {
      throw new Fault("the text is not Base64");
    }
  }

  /** Passes a value unless it is an object or array. */
  abstract boolean skipScalar();

  public final void skip() {
    if (skipScalar()) {
      return;
    }
    if (whole == null) {
      scanContainer(null);
    } else {
      position = whole.to(whole.nodeAt(position));
    }
  }

  /** Lets the reader jump over what an index of the whole body has checked already. */
  public final void use(IndexedDocument index) {
    whole = index;
  }

  /** Passes a value, and returns it as a document of its own. */
  public final IndexedDocument index() {
    if (whole != null && position == whole.from(IndexedDocument.ROOT)) {
      skip();
      return whole;
    }
    return new IndexedDocument(this, 0);
  }

  /** Passes a value, and adds its nodes to the index if there is one. */
  final void scan(@Nullable IndexedDocument index) {
    int from = position;
    if (!skipScalar()) {
      scanContainer(index);
    } else if (index != null) {
      index.addScalar(from, position);
    }
  }

  private void scanContainer(@Nullable IndexedDocument index) {
    JsonNodeType kind = kind();
    int node = index == null ? 0 : index.open(position);
    int firstKey = noted;
    for (int left = begin(kind); left != 0; left = next(kind, left)) {
      if (kind == JsonNodeType.OBJECT) {
        hashKey();
        noteKey();
        if (index != null) {
          index.addKey(keyFrom, keyTo, keyHash);
        }
      }
      scan(index);
    }
    requireDistinctKeys(firstKey);
    if (index != null) {
      index.close(node, position);
    }
  }

  /** How many keys are noted. An object's own are those that come after its beginning. */
  public final int notedKeys() {
    return noted;
  }

  /** Notes the key that was hashed last, for {@link #requireDistinctKeys}. */
  public final void noteKey() {
    if (noted == notedKeys.length) {
      notedKeys = Arrays.copyOf(notedKeys, Math.max(FEW_KEYS, 4 * noted));
    }
    notedKeys[noted++] = ((long) keyFrom << 32) | keyHash;
  }

  private String notedKey(int index) {
    return textAt((int) (notedKeys[index] >>> 32));
  }

  /** Checks the noted keys from this one on, and forgets them. */
  public final void requireDistinctKeys(int first) {
    if (noted - first > 1 && !hashesDiffer(first)) {
      Set<String> seen = new HashSet<>();
      for (int i = first; i < noted; i++) {
        if (!seen.add(notedKey(i))) {
          noteRepeated((int) (notedKeys[i] >>> 32));
        }
      }
    }
    noted = first;
  }

  private void noteRepeated(int key) {
    if (repeatedKeys == null) {
      throw at(key, duplicateKey());
    }
    repeatedKeys.add(key);
  }

  /** Readers disagree on which of two equal keys counts, so neither may. */
  public static Fault duplicateKey() {
    return new Fault("an object has a duplicate key");
  }

  private boolean hashesDiffer(int first) {
    if (noted - first <= FEW_KEYS) {
      boolean differ = true;
      for (int i = first + 1; i < noted; i++) {
        for (int j = first; j < i; j++) {
          differ &= (int) notedKeys[i] != (int) notedKeys[j];
        }
      }
      return differ;
    }
    int[] table = new int[Integer.highestOneBit(noted - first) * 4];
    for (int i = first; i < noted; i++) {
      int mark = (int) notedKeys[i] + 1;
      int slot = mark & (table.length - 1);
      for (int probes = 0; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
        if (table[slot] == mark || ++probes > MAX_PROBES) {
          return false;
        }
      }
      table[slot] = mark;
    }
    return true;
  }

  final String textAt(int at) {
    return syntax().reader(bytes, at).text();
  }

  public final void expect(JsonNodeType kind) {
    if (kind() != kind) {
      throw notA(kind);
    }
  }

  final Fault notA(JsonNodeType kind) {
    return new Fault("expected " + describe(kind) + ", and found " + describe(kind()))
        .atByte(position);
  }

  public static String describe(JsonNodeType kind) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case ARRAY, OBJECT -> "an " + name;
      case NULL, BINARY -> name;
      default -> "a " + name;
    };
  }

  /** Notes where reading stopped. */
  final Fault at(int offset, Fault fault) {
    position = offset;
    return fault;
  }

  final int byteAt(int at) {
    if (at >= bytes.length) {
      throw at(bytes.length, truncated());
    }
    return bytes[at];
  }

  /** The eight bytes from here on, the first lowest, and zeros for those past the end. */
  static long word(byte[] bytes, int at) {
    return at <= bytes.length - 8 ? (long) LONG.get(bytes, at) : lastWord(bytes, at);
  }

  private static long lastWord(byte[] bytes, int at) {
    if (bytes.length < 8) {
      return word(Arrays.copyOf(bytes, 8), at);
    }
    int half = 4 * Math.min(8, at - (bytes.length - 8)); // Java cannot shift by 64.
    return (long) LONG.get(bytes, bytes.length - 8) >>> half >>> half;
  }

  /** Decodes a range, which must be UTF-8. */
  final String utf8(int from, int to) {
    String text = text(bytes, from, to - from);
    if (hasReplaced(text, bytes, from, to - from)) {
      throw at(from, new Fault("a string is not valid UTF-8"));
    }
    return text;
  }

  static JsonNode integer(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }
}
