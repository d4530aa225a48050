package dev.carryover.support;

import java.util.Set;
import java.util.stream.Collectors;

/** Dotted names: the full names of types, and paths through fields. */
public final class Names {
  private Names() {}

  /** A full name less its namespace. */
  public static String simple(String fullName) {
    return fullName.substring(fullName.lastIndexOf('.') + 1);
  }

  /** Empty if the name has none. */
  public static String namespace(String fullName) {
    return fullName.substring(0, Math.max(0, fullName.lastIndexOf('.')));
  }

  /** The rest of those paths that lead through a field. */
  public static Set<String> below(Set<String> paths, String field) {
    if (paths.isEmpty()) {
      return paths;
    }
    return paths.stream()
        .filter(path -> path.startsWith(field + "."))
        .map(path -> path.substring(field.length() + 1))
        .collect(Collectors.toSet());
  }
}
