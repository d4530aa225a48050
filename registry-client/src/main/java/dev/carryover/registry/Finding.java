package dev.carryover.registry;

/**
 * One thing that a format's {@link SchemaRules} hold against a change of schema.
 *
 * @param path where it is. If the schema is one type, the path starts at its top, as in {@code
 *     items[].sku} or <code>prices{}</code>. If it is a file of several, the path is {@code
 *     Type.field}. It is empty for the schema as a whole
 * @param detail what is wrong there
 * @param message the whole finding, as a registry reports it
 */
public record Finding(Code code, String path, String detail, String message) {
  /** What kind of change it is. Where Confluent's registry has a name for it, that is the name. */
  public enum Code {
    // A reader cannot read all that a writer can write.
    TYPE_CHANGED,
    TYPE_RENAMED,
    SYMBOLS_MISSING,
    AMBIGUOUS_ALIAS,
    NUMBER_CHANGED,
    CONSTRAINT_TIGHTENED,
    /** One side admits properties that it does not declare, which only a strict policy minds. */
    CONTENT_MODEL_CHANGED,
    /** The rules cannot tell, and so refuse. */
    UNDECIDED,
    PACKAGE_CHANGED,
    MESSAGE_REMOVED,
    REQUIRED_FIELD_ADDED,
    REQUIRED_FIELD_REMOVED,
    FIELD_KIND_CHANGED,
    FIELD_SCALAR_KIND_CHANGED,
    FIELD_NAMED_TYPE_CHANGED,
    FIELD_NUMERIC_LABEL_CHANGED,
    ONEOF_FIELD_REMOVED,
    MULTIPLE_FIELDS_MOVED_TO_ONEOF,
    FIELD_MOVED_TO_EXISTING_ONEOF,

    // The data reads, but may come out wrong.
    BAD_DEFAULT,
    ILLEGAL_NAME,
    UNKNOWN_TYPE,
    REPEATED_KEY,
    SCALE_CHANGED,
    UNIT_CHANGED,
    MEANING_CHANGED,
    DIGITS_LOST,
    NARROWED,
    NUMBER_REUSED,
    NUMBER_NOT_RESERVED
  }

  @Override
  public String toString() {
    return message;
  }
}
