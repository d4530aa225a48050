package dev.carryover.maven;

import org.jspecify.annotations.Nullable;

/** One {@code <subject>} of the plugin's configuration. Maven sets the fields. */
public final class Subject {
  /** Such as {@code orders-value}. */
  @Nullable String name;

  /** The name of a class, or a schema file. */
  @Nullable String schema;

  /** For a class, the value of {@code carryover.format} that it is written with. */
  @Nullable String format;
}
