package dev.carryover.schema;

/** One thing that differs between two versions of a field or type. */
public record Edit(Kind kind, String text) {
  /** Roughly by weight: a change is advised on by the first kind that it has. */
  public enum Kind {
    ADDED,
    REMOVED,
    RENUMBERED,
    RENAMED,
    RETYPED,
    TYPE_RENAMED,
    SYMBOLS_REMOVED,
    SYMBOLS_ADDED,
    REQUIRED,
    OTHER,
    /** Docs and order, which no verdict is about. */
    COSMETIC
  }
}
