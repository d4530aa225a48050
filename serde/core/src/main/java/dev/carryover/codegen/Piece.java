package dev.carryover.codegen;

/** One routine of one codec; see {@link SharedPieces}. Only generated classes extend it. */
public abstract class Piece implements Cloneable {
  /** The instance that this is a copy of. Later codecs find the class for as long as that lives. */
  @SuppressWarnings("unused")
  private final Piece blank = this;

  protected Piece() {}

  /** Sets the fields. They are not final, because pieces may hold each other. */
  protected abstract void link(Object[] values);

  final Piece copy() {
    try {
      return (Piece) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
