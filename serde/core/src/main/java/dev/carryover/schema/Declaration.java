package dev.carryover.schema;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a schema says of a named type, apart from its content.
 *
 * @param namespace empty if there is none
 * @param name less the namespace. A nested type has its parents in front, as in {@code Order.Line}.
 *     Where a format needs no names, it may be empty, prose, or that of another type
 * @param spelling what a message calls the type
 * @param aliases full names
 * @param attributes as for a {@link FieldView}
 */
public record Declaration(
    String namespace,
    String name,
    String spelling,
    List<String> aliases,
    @Nullable String doc,
    Map<String, @Nullable String> attributes) {

  public Declaration {
    aliases = List.copyOf(aliases);
    attributes = Collections.unmodifiableMap(new LinkedHashMap<>(attributes));
  }

  public String fullName() {
    return namespace.isEmpty() ? name : namespace + "." + name;
  }
}
