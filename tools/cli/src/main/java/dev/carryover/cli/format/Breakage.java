package dev.carryover.cli.format;

import dev.carryover.registry.Finding.Code;
import dev.carryover.schema.Edit;
import java.util.Set;

/**
 * A change that breaks readers.
 *
 * @param codes those of all the findings against it
 * @param onlyOldReaders whether new readers can still read old records
 */
public record Breakage(Edit.Kind kind, Set<Code> codes, boolean onlyOldReaders) {
  public static final String NEW_FIELD = "keep the field as it was, and add a new one beside it";

  /**
   * The advice in a format whose fields go by number.
   *
   * @param namespace the format's word for that
   */
  public String adviceForNumberedFields(String namespace) {
    if (codes.contains(Code.MESSAGE_REMOVED)) {
      return onlyOldReaders
          ? "upgrade all readers first, or declare the type in a file of its own"
          : "keep the type's declaration, even if nothing uses it";
    }
    return switch (kind) {
      case ADDED -> "make it optional";
      case REMOVED -> "keep it until all readers have a version in which it is optional";
      case RENUMBERED -> "give it its old number back";
      case RENAMED, RETYPED -> NEW_FIELD + " under a new number";
      case REQUIRED ->
          onlyOldReaders ? "upgrade all readers first, or keep it required" : "leave it optional";
      case TYPE_RENAMED -> "keep the " + namespace;
      default -> "undo the change";
    };
  }
}
