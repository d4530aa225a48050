package dev.carryover;

import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * This record cannot be read or written, and trying again will not help, so it is safe to send to a
 * dead-letter topic. Trouble with the registry is a {@link
 * dev.carryover.registry.RegistryException} instead.
 */
public final class BadRecordException extends SerializationException {
  private static final long serialVersionUID = 1;

  BadRecordException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
