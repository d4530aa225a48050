package dev.carryover.registry;

/**
 * What a subject demands of a new version. Backward: it reads old data. Forward: old schemas read
 * its data. Full: both. A transitive level checks every live version, the others only the latest.
 */
public enum Compatibility {
  NONE,
  BACKWARD,
  BACKWARD_TRANSITIVE,
  FORWARD,
  FORWARD_TRANSITIVE,
  FULL,
  FULL_TRANSITIVE;

  /** The level of a new registry. */
  public static final Compatibility DEFAULT = BACKWARD;

  public boolean isBackward() {
    return this != NONE && this != FORWARD && this != FORWARD_TRANSITIVE;
  }

  public boolean isForward() {
    return this != NONE && this != BACKWARD && this != BACKWARD_TRANSITIVE;
  }

  public boolean isTransitive() {
    return this == BACKWARD_TRANSITIVE || this == FORWARD_TRANSITIVE || this == FULL_TRANSITIVE;
  }
}
