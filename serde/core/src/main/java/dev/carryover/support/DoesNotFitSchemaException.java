package dev.carryover.support;

/** The value is sound but the schema cannot hold it exactly, so another schema may. */
public final class DoesNotFitSchemaException extends Fault {
  private static final long serialVersionUID = 1;

  public DoesNotFitSchemaException(String problem) {
    super(problem);
  }
}
