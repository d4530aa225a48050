package dev.carryover.registry;

/** The registry answered, and will not take this schema under this subject. */
public final class SchemaRefusedException extends RegistryException {
  private static final long serialVersionUID = 1;

  public enum Reason {
    /** The subject's compatibility level forbids it. */
    INCOMPATIBLE,
    /** It does not parse, its type is unknown, or a reference leads nowhere. */
    INVALID,
    BAD_SUBJECT,
    TOO_LARGE,
    /** The subject or the registry is read-only. */
    NOT_PERMITTED
  }

  private final Reason reason;

  public SchemaRefusedException(String message) {
    this(Reason.INCOMPATIBLE, message);
  }

  public SchemaRefusedException(Reason reason, String message) {
    super(message, null);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
