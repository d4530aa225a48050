package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one value of a body that was read, in a body that was written. It comes from
 * comparing their bytes, so it holds whatever the application and the writer did in between.
 */
public final class Edit {
  /** Each level that turns out to have another shape is indexed again. */
  private static final int MAX_DEPTH = 16;

  /** A walk through both bodies, from one difference to the next. */
  private static final class Comparison {
    private final IndexedDocument before;
    private final byte[] after;

    /** How much later the bytes before the next difference are in the written body. */
    private int shift;

    /** Where the next difference is in the body that was read. */
    private int difference;

    Comparison(IndexedDocument before, byte[] after) {
      this.before = before;
      this.after = after;
      resume(before.from(IndexedDocument.ROOT), 0);
    }

    private void resume(int read, int written) {
      int end = before.to(IndexedDocument.ROOT);
      int same = Arrays.mismatch(before.bytes, read, end, after, written, after.length);
      shift = written - read;
      difference = same < 0 ? Integer.MAX_VALUE : read + same;
    }

    Edit edit(int key, int node, int depth) {
      Edit edit = new Edit(before, key, node, after, before.from(node) + shift);
      JsonNodeType kind = before.kind(node);
      if ((kind == JsonNodeType.OBJECT || kind == JsonNodeType.ARRAY) && depth < MAX_DEPTH) {
        edit.parts = partsOf(node, kind == JsonNodeType.OBJECT, depth);
      }
      if (edit.parts == null) {
        resume(before.to(node), edit.value().to(IndexedDocument.ROOT));
      }
      return edit;
    }

    /** Null if there is a difference between the container's values, such as another key. */
    private @Nullable List<Edit> partsOf(int container, boolean hasKeys, int depth) {
      List<Edit> parts = new ArrayList<>(2);
      int end = before.to(container);
      for (int next = container + 1; difference < end && next < before.after(container); ) {
        int part = hasKeys ? next + 1 : next;
        if (difference < before.from(part) || beginsNoValue(part)) {
          return null;
        }
        // A number that gained digits first differs after its end.
        if (difference < before.to(part)
            || (difference == before.to(part) && before.kind(part) == JsonNodeType.NUMBER)) {
          parts.add(edit(hasKeys ? next : IndexedDocument.NONE, part, depth + 1));
        }
        next = before.after(part);
      }
      return difference < end ? null : parts;
    }

    /** Where a value began, JSON may now have white space, or the end of an empty array. */
    private boolean beginsNoValue(int part) {
      return difference == before.from(part)
          && before.syntax() == Syntax.JSON
          && (after[difference + shift] == ']' || after[difference + shift] <= ' ');
    }
  }

  private final IndexedDocument before;
  private final int key;
  private final int node;
  private final byte[] after;
  private final int start;
  private @Nullable List<Edit> parts;
  private @Nullable IndexedDocument value;

  private Edit(IndexedDocument before, int key, int node, byte[] after, int start) {
    this.before = before;
    this.key = key;
    this.node = node;
    this.after = after;
    this.start = start;
  }

  /** Both bodies have the same syntax. */
  static Edit between(IndexedDocument before, byte[] after) {
    return new Comparison(before, after).edit(IndexedDocument.NONE, IndexedDocument.ROOT, 0);
  }

  /** The whole body that was read. */
  public IndexedDocument before() {
    return before;
  }

  /** The value's node in {@link #before}. */
  public int node() {
    return node;
  }

  /** Its key in {@link #before}, if it is an object's member. */
  public int key() {
    return key;
  }

  /** How many bytes the two bodies have. */
  public long length() {
    return (long) before.to(IndexedDocument.ROOT) + after.length;
  }

  /** The members or elements that changed, if the value still has the same keys or length. */
  public @Nullable List<Edit> parts() {
    return parts;
  }

  /** The written value alone, which is indexed only now. */
  public IndexedDocument value() {
    if (value == null) {
      value = before.syntax().reader(after, start).index();
    }
    return value;
  }
}
