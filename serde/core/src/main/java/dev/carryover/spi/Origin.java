package dev.carryover.spi;

import dev.carryover.UnknownFields;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a value came from: its writer's schema and its bytes. */
public abstract class Origin extends UnknownFields {
  /** The value as it was handed to the application. */
  public abstract @Nullable Object value();

  /** This origin for a deep copy of the value, given each original's copy by identity. */
  public abstract Origin relinked(Map<Object, Object> copies);

  @Override
  public abstract Origin without(String path);
}
