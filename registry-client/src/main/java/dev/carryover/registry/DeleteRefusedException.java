package dev.carryover.registry;

/** The registry answered, and will not delete this subject or version. */
public final class DeleteRefusedException extends RegistryException {
  private static final long serialVersionUID = 1;

  public enum Reason {
    /** Another schema refers to it. */
    REFERENCED,
    /** A soft delete came twice. */
    ALREADY_SOFT_DELETED,
    /** A permanent delete came before the soft one. */
    NOT_SOFT_DELETED
  }

  private final Reason reason;

  public DeleteRefusedException(Reason reason, String message) {
    super(message, null);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
