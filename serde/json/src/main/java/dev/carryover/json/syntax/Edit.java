package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one value of a body that was read, in a body that was written. It comes from
 * comparing their bytes, so it holds whatever the application and the writer did in between.
 */
public final class Edit {
  /** Each level that turns out to have another shape is read again. */
  private static final int MAX_DEPTH = 16;

  private static final int NO_DIFFERENCE = Integer.MAX_VALUE;

  /** A walk through the body that was read, which ends at its last difference from the other. */
  private static final class Comparison {
    private DocumentReader in;
    private byte[] after;

    /** How much later the bytes before the next difference are in the written body. */
    private int shift;

    private int difference;

    Comparison(DocumentReader in, byte[] after) {
      this.in = in;
      this.after = after;
      resume(0);
    }

    private void resume(int written) {
      int read = in.position;
      int same = Arrays.mismatch(in.bytes, read, in.bytes.length, after, written, after.length);
      shift = written - read;
      difference = same < 0 ? NO_DIFFERENCE : read + same;
    }

    /** Passes a value that is a part of another, and gives null if it has no difference. */
    private @Nullable Edit ofPart(int key, int depth) {
      int from = in.position;
      int start = from + shift;
      JsonNodeType kind = in.kind();
      if (in.whole != null) { // Then it is quicker to pass a value than to go through it.
        in.skip();
        if (difference > in.position) {
          return null;
        }
        in.position = from;
      }
      List<Edit> parts = depth < MAX_DEPTH ? partsOf(kind, depth) : null;
      if (parts != null) {
        return parts.isEmpty() ? null : new Edit(this, key, from, start, parts);
      }
      in.position = from;
      in.skip();
      // A number that gained digits first differs after its end.
      if (difference > in.position || (difference == in.position && kind != JsonNodeType.NUMBER)) {
        return null;
      }
      Edit edit = new Edit(this, key, from, start, null);
      resume(edit.value().to(IndexedDocument.ROOT));
      return edit;
    }

    /** Null for a scalar, and for a difference between the values, such as another key. */
    private @Nullable List<Edit> partsOf(JsonNodeType kind, int depth) {
      if (kind != JsonNodeType.OBJECT && kind != JsonNodeType.ARRAY) {
        return null;
      }
      List<Edit> parts = List.of();
      for (int left = in.begin(kind); left != 0; left = in.next(kind, left)) {
        int key = in.position;
        if (kind == JsonNodeType.OBJECT) {
          in.hashKey();
        }
        if (difference < in.position || beginsNoValue()) {
          in.leave();
          return null;
        }
        Edit part = ofPart(key, depth + 1);
        if (part != null) {
          parts = parts.isEmpty() ? new ArrayList<>(2) : parts;
          parts.add(part);
          if (difference == NO_DIFFERENCE) {
            return parts;
          }
        }
      }
      return difference < in.position ? null : parts;
    }

    /** Where a value began, JSON may now have white space, or the end of an empty array. */
    private boolean beginsNoValue() {
      return difference == in.position
          && in.syntax() == Syntax.JSON
          && (after[difference + shift] == ']' || after[difference + shift] <= ' ');
    }
  }

  private Comparison bodies;

  // Where the value's key and the value begin in the body that was read, and it in the other.
  private int key;
  private int from;
  private int start;

  private @Nullable List<Edit> parts;
  private @Nullable IndexedDocument original;
  private @Nullable IndexedDocument value;

  private Edit(Comparison bodies, int key, int from, int start, @Nullable List<Edit> parts) {
    this.bodies = bodies;
    this.key = key;
    this.from = from;
    this.start = start;
    this.parts = parts;
  }

  /** The reader is at a whole body's value, and the other body has the same syntax. */
  static Edit between(DocumentReader before, byte[] after) {
    int from = before.position;
    Comparison bodies = new Comparison(before, after);
    return new Edit(bodies, from, from, 0, bodies.partsOf(before.kind(), 0));
  }

  /** How many bytes the two bodies have. */
  public long length() {
    return (long) bodies.in.bytes.length + bodies.after.length;
  }

  /** For a member of an object, its name. */
  public String key() {
    return bodies.in.textAt(key);
  }

  /** The members or elements that changed, if the value still has the same keys or length. */
  public @Nullable List<Edit> parts() {
    return parts;
  }

  public JsonNodeType originalKind() {
    return bodies.in.syntax().kindOf(bodies.in.bytes[from]);
  }

  /** The value as it was read, which is indexed only now. */
  public IndexedDocument original() {
    if (original == null) {
      IndexedDocument whole = start == 0 ? bodies.in.whole : null;
      original = whole != null ? whole : index(bodies.in.bytes, from);
    }
    return original;
  }

  /** The value as it was written, which is indexed only now. */
  public IndexedDocument value() {
    if (value == null) {
      value = index(bodies.after, start);
    }
    return value;
  }

  private IndexedDocument index(byte[] bytes, int at) {
    DocumentReader in = bodies.in.syntax().reader(bytes, at);
    in.skipSpace();
    return new IndexedDocument(in, start == 0 ? bytes.length : 0);
  }

  /**
   * For an object that gained or lost members or white space: the keys in {@link #value} of members
   * that are as they were read. It misses those after one that was added or moved.
   */
  public BitSet keptMembers() {
    BitSet kept = new BitSet();
    IndexedDocument now = value();
    DocumentReader old = now.syntax().reader(bodies.in.bytes, from);
    int left = old.kind() == JsonNodeType.OBJECT ? old.begin(JsonNodeType.OBJECT) : 0;
    for (int member = IndexedDocument.ROOT + 1;
        left != 0 && member < now.size();
        left = old.next(JsonNodeType.OBJECT, left)) {
      old.hashKey();
      if (!isAt(now, member, old.bytes, old.keyFrom)) {
        old.skip();
        continue;
      }
      int end = old.position + now.to(member + 1) - now.from(member + 1);
      boolean isAlike = isAt(now, member + 1, old.bytes, old.position);
      if (isAlike && now.kind(member + 1) != JsonNodeType.NUMBER) {
        old.position = end;
      } else {
        old.skip();
      }
      kept.set(member, isAlike && old.position == end);
      member = now.nextKey(member);
    }
    return kept;
  }

  /** Whether the bytes from there on begin with those of the node. */
  private static boolean isAt(IndexedDocument document, int node, byte[] bytes, int at) {
    int end = Math.min(bytes.length, at + document.to(node) - document.from(node));
    return Arrays.equals(document.bytes, document.from(node), document.to(node), bytes, at, end);
  }
}
