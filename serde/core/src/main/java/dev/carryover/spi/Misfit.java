package dev.carryover.spi;

/** The value is sound but the schema cannot hold it exactly, so another schema may. */
public final class Misfit extends Fault {
  private static final long serialVersionUID = 1;

  public Misfit(String problem) {
    super(problem);
  }
}
