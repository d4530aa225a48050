package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.util.Arrays;

/**
 * A value that has been checked in full and indexed, in either syntax. It, its parts and the keys
 * of its objects are nodes, numbered in the order of their bytes, so a container's content follows
 * it.
 */
public final class IndexedDocument {
  public static final int NONE = -1;
  public static final int ROOT = 0;

  private static final int START = 0;
  private static final int END = 1;
  private static final int NEXT = 2;
  private static final int HASH = NEXT; // A key has no content.
  private static final int WIDTH = 3;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  public byte[] bytes;

  private Syntax syntax;
  private int[] nodes;
  private int count;
  private int lastEscapedKey;

  /** Indexes the value at a reader's position, which is thought to take that many bytes. */
  IndexedDocument(DocumentReader in, int length) {
    this.bytes = in.bytes;
    this.syntax = in.syntax();
    this.nodes = new int[WIDTH * Math.min(1024, 8 + length / 6)];
    in.scan(this);
    this.lastEscapedKey = in.lastEscapedKey;
  }

  public static IndexedDocument of(byte[] bytes, int start) {
    return ofRest(DocumentReader.of(bytes, start));
  }

  public static IndexedDocument of(String json) {
    return of(Body.utf8(json), 0);
  }

  static IndexedDocument ofRest(DocumentReader in) {
    try {
      IndexedDocument document = new IndexedDocument(in, in.bytes.length - in.position);
      in.finish();
      return document;
    } catch (Fault fault) {
      throw fault.atByte(in.position);
    }
  }

  public Syntax syntax() {
    return syntax;
  }

  public DocumentReader reader(int node) {
    return syntax.reader(bytes, from(node));
  }

  public JsonNodeType kind(int node) {
    return syntax.kindOf(bytes[from(node)]);
  }

  public String text(int node) {
    return reader(node).text();
  }

  public boolean isTrue(int node) {
    return reader(node).bool();
  }

  public JsonNode number(int node) {
    return reader(node).number();
  }

  /** True for a number that is written as an integer, and not for {@code 1.0} or {@code -0}. */
  public boolean isInteger(int node) {
    return reader(node).isInteger();
  }

  /** The nearest double. */
  public double real(int node) {
    return reader(node).real();
  }

  public byte[] binary(int node) {
    return reader(node).binary();
  }

  /** Whether a key is spelled with exactly these bytes. It may say no of one that is. */
  public boolean spells(int key, byte[] name) {
    return lastEscapedKey < from(key) && syntax.spells(bytes, from(key), to(key), name);
  }

  /** The node that begins at this byte. */
  public int nodeAt(int offset) {
    int low = ROOT;
    for (int high = count - 1; from(low) != offset && low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (from(middle) <= offset) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  public int size() {
    return count;
  }

  public int from(int node) {
    return nodes[node * WIDTH + START];
  }

  public int to(int node) {
    return nodes[node * WIDTH + END];
  }

  /** The first node that is not within this value. */
  public int after(int node) {
    return nodes[node * WIDTH + NEXT];
  }

  /** The key that follows this one's value. */
  public int nextKey(int key) {
    return after(key + 1);
  }

  public int hash(int key) {
    return nodes[key * WIDTH + HASH];
  }

  public static int hash(byte[] bytes, int from, int to) {
    long hash = 0;
    int at = from;
    for (; to - at >= 8; at += 8) {
      hash = (hash ^ (long) Cursor.LONG.get(bytes, at)) * MIXER;
    }
    long rest = DocumentReader.word(bytes, at) & ((1L << (8 * (to - at))) - 1);
    hash = (hash ^ rest) * MIXER;
    return (int) (((hash ^ (hash >>> 32)) * MIXER) >>> 34);
  }

  public int length(int array) {
    int size = 0;
    for (int node = array + 1; node < after(array); node = after(node)) {
      size++;
    }
    return size;
  }

  public int members(int object) {
    int size = 0;
    for (int key = object + 1; key < after(object); key = nextKey(key)) {
      size++;
    }
    return size;
  }

  public int[] keys(int object) {
    int[] keys = new int[members(object)];
    for (int i = 0, key = object + 1; i < keys.length; key = nextKey(key)) {
      keys[i++] = key;
    }
    return keys;
  }

  public int[] elements(int array) {
    int[] elements = new int[length(array)];
    for (int i = 0, node = array + 1; i < elements.length; node = after(node)) {
      elements[i++] = node;
    }
    return elements;
  }

  /** Adds a container, which {@link #close} ends. */
  int open(int from) {
    return add(from, from, 0);
  }

  void close(int node, int to) {
    nodes[node * WIDTH + END] = to;
    nodes[node * WIDTH + NEXT] = count;
  }

  void addScalar(int from, int to) {
    add(from, to, count + 1);
  }

  void addKey(int from, int to, int hash) {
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

  public JsonNode tree(int node) {
    return trees(KeyInterner.NONE).tree(node);
  }

  public JsonNodeBuilder trees(KeyInterner vocabulary) {
    return new JsonNodeBuilder(this, vocabulary);
  }
}
