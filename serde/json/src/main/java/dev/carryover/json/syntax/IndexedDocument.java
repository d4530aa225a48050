package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;

/**
 * A body that has been checked in full and indexed, in either syntax. Its values, and the keys of
 * its objects, are nodes numbered in the order of their bytes, so a container's content follows it.
 *
 * <p>A streaming parser would not do: what the application does not know must be copied as bytes,
 * never decoded, and a parser's errors quote payload.
 */
public abstract class IndexedDocument extends Cursor {
  public static final int NONE = -1;
  public static final int ROOT = 0;
  public static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final int START = 0;
  private static final int END = 1;
  private static final int NEXT = 2;
  private static final int HASH = NEXT; // A key has no content.
  private static final int WIDTH = 3;
  private static final int MAX_PROBES = 32;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** Where the body begins in the array. */
  int start;

  private int[] nodes;
  private int count;

  IndexedDocument(byte[] bytes, int start) {
    super(bytes, start);
    this.start = start;
    this.nodes = new int[WIDTH * Math.min(1024, 8 + (bytes.length - start) / 6)];
  }

  /** JSON begins with ASCII, and MessagePack does not, unless it is one small integer. */
  public static IndexedDocument of(byte[] bytes, int start) {
    IndexedDocument document =
        start < bytes.length && bytes[start] < 0
            ? new MessagePackDocument(bytes, start)
            : new JsonDocument(bytes, start);
    document.scanAll();
    return document;
  }

  public static IndexedDocument of(String json) {
    return of(Body.utf8(json), 0);
  }

  final void scanAll() {
    try {
      position = scan(start);
      if (position < bytes.length) {
        throw new Fault("there are bytes after the value");
      }
    } catch (Fault fault) {
      throw fault.atByte(position);
    }
  }

  /** Checks and indexes the value that begins here, and returns where it ends. */
  abstract int scan(int at);

  public abstract JsonNodeType kind(int node);

  public abstract String text(int node);

  public abstract boolean isTrue(int node);

  public abstract JsonNode number(int node);

  /** An integer that is quick to decode, or {@link #NOT_PLAIN} for any other number. */
  public abstract long plainInteger(int node);

  /** True for a number that is written as an integer, and not for {@code 1.0} or {@code -0}. */
  public abstract boolean isInteger(int node);

  /** The nearest double. */
  public abstract double real(int node);

  /** The nearest float, which that of the nearest double may not be. */
  public abstract float single(int node);

  /** Whether a key is spelled with exactly these bytes. */
  public abstract boolean spells(int key, byte[] name);

  public byte[] binary(int node) {
    try {
      return Base64.getDecoder().decode(text(node));
    } catch (IllegalArgumentException e) {
      throw new Fault("the text is not Base64");
    }
  }

  public final int size() {
    return count;
  }

  public final int from(int node) {
    return nodes[node * WIDTH + START];
  }

  public final int to(int node) {
    return nodes[node * WIDTH + END];
  }

  /** The first node that is not within this value. */
  public final int after(int node) {
    return nodes[node * WIDTH + NEXT];
  }

  /** The key that follows this one's value. */
  public final int nextKey(int key) {
    return after(key + 1);
  }

  public final int hash(int key) {
    return nodes[key * WIDTH + HASH];
  }

  public static int hash(byte[] bytes, int from, int to) {
    long hash = 0;
    int at = from;
    for (; to - at >= 8; at += 8) {
      hash = (hash ^ (long) LONG.get(bytes, at)) * MIXER;
    }
    long rest = word(bytes, at) & ((1L << (8 * (to - at))) - 1);
    hash = (hash ^ rest) * MIXER;
    return (int) (((hash ^ (hash >>> 32)) * MIXER) >>> 34);
  }

  /** The eight bytes from here on, the first lowest, and zeros for those past the end. */
  static long word(byte[] bytes, int at) {
    if (at <= bytes.length - 8) {
      return (long) LONG.get(bytes, at);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = (word << 8) | (bytes[i] & 0xFF);
    }
    return word;
  }

  public final int length(int array) {
    int size = 0;
    for (int node = array + 1; node < after(array); node = after(node)) {
      size++;
    }
    return size;
  }

  public final int members(int object) {
    int size = 0;
    for (int key = object + 1; key < after(object); key = nextKey(key)) {
      size++;
    }
    return size;
  }

  public final int[] keys(int object) {
    int[] keys = new int[members(object)];
    for (int i = 0, key = object + 1; i < keys.length; key = nextKey(key)) {
      keys[i++] = key;
    }
    return keys;
  }

  public final int[] elements(int array) {
    int[] elements = new int[length(array)];
    for (int i = 0, node = array + 1; i < elements.length; node = after(node)) {
      elements[i++] = node;
    }
    return elements;
  }

  /** Adds a container, which {@link #close} ends. */
  final int open(int from) {
    return add(from, from, 0);
  }

  final void close(int node, int to) {
    nodes[node * WIDTH + END] = to;
    nodes[node * WIDTH + NEXT] = count;
  }

  final void addScalar(int from, int to) {
    add(from, to, count + 1);
  }

  final void addKey(int from, int to, int hash) {
    add(from, to, hash);
  }

  private int add(int from, int to, int next) {
    int at = count * WIDTH;
    if (at + WIDTH > nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodes.length);
    }
    int[] all = nodes;
    all[at + START] = from;
    all[at + END] = to;
    all[at + NEXT] = next;
    return count++;
  }

  /** Notes where scanning stopped. */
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

  /** Readers disagree on which of two equal keys counts, so neither may. */
  void repeatedKey(int key) {
    throw at(from(key), new Fault("an object has a duplicate key"));
  }

  final void requireDistinctKeys(int object, int members) {
    if (members < 2 || hashesDiffer(object, members)) {
      return;
    }
    Set<String> seen = new HashSet<>();
    for (int key = object + 1; key < count; key = nextKey(key)) {
      if (!seen.add(text(key))) {
        repeatedKey(key);
      }
    }
  }

  private boolean hashesDiffer(int object, int members) {
    int[] table = new int[Integer.highestOneBit(members) * 4];
    for (int key = object + 1; key < count; key = nextKey(key)) {
      int mark = hash(key) + 1;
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

  final void requireUtf8(int from, int to) {
    if (!isUtf8(ByteBuffer.wrap(bytes, from, to - from))) {
      throw at(from, new Fault("a string is not valid UTF-8"));
    }
  }

  static JsonNode integer(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }

  public final JsonNode tree(int node) {
    return trees(KeyInterner.NONE).tree(node);
  }

  public final JsonNodeBuilder trees(KeyInterner vocabulary) {
    return new JsonNodeBuilder(this, vocabulary);
  }
}
