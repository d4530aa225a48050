package dev.carryover.spi;

/** What happens to unknown fields. */
public enum Mode {
  /** Each record keeps its own. */
  CARRY,
  /** The same, but a {@link dev.carryover.Carried} keeps those of the top-level value. */
  WRAP,
  /** They are skipped on read and stripped on write. */
  DROP,
  /** They are an error, because keys that differ must stay different. */
  KEY;

  public boolean keepsUnknown() {
    return this == CARRY || this == WRAP;
  }
}
