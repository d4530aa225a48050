package dev.carryover.spi;

/** What happens to unknown fields. */
public enum Mode {
  /** They travel inside the value. */
  CARRY,
  /** They travel in a {@link dev.carryover.Carried}. */
  WRAP,
  /** They are skipped on read and stripped on write. */
  DROP,
  /** They are an error, because keys that differ must stay different. */
  KEY;

  public boolean keepsUnknown() {
    return this == CARRY || this == WRAP;
  }
}
