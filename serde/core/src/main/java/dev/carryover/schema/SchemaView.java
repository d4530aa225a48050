package dev.carryover.schema;

import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.StructView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema of any format, for tools that describe it or make something from it. It is read-only,
 * and no verdict, merge or byte rests on it: those are each format's own.
 *
 * @param root the type of every value, or null for a file in which each value names its type
 * @param declared the named types of the schema, used or not. A file lists only its own
 * @param all the declared types, and those that they use from other files
 * @param top the top level as a nameless record, where {@link SchemaDiff} starts. Its fields are
 *     the root or the file's types, and its attributes are the file's, such as its package
 * @param isStructural whether types are only constraints on values, as in JSON Schema. Then an enum
 *     is a string with a rule, and a map is a record with no fields
 */
public record SchemaView(
    @Nullable TypeView root,
    List<NamedView> declared,
    List<NamedView> all,
    StructView top,
    boolean isStructural) {

  public @Nullable NamedView find(String fullName) {
    return all.stream()
        .filter(type -> type.declaration().fullName().equals(fullName))
        .findFirst()
        .orElse(null);
  }
}
