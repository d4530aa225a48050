package dev.carryover.json.check;

/** Only the library can judge this body. */
final class Undecided extends RuntimeException {
  private static final long serialVersionUID = 1;

  Undecided() {
    super(null, null, false, false);
  }
}
