package dev.carryover.registry;

/** How strictly a {@link Compatibility} level is applied. Only JSON Schema tells the two apart. */
public enum CompatibilityPolicy {
  /** The reader must accept all that the writer allows. The policy of a new registry. */
  STRICT,
  /** Optional properties may come and go, whether an object is open or closed. */
  LENIENT
}
