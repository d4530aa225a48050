package dev.carryover.registry;

/** The registry answered, and will not take this schema under this subject. */
public final class SchemaRefusedException extends RegistryException {
  private static final long serialVersionUID = 1;

  public SchemaRefusedException(String message) {
    super(message, null);
  }
}
