package dev.carryover.registry;

import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The registry is down or refuses us. The record is not at fault, so it is never safe to skip. */
public class RegistryException extends KafkaException {
  private static final long serialVersionUID = 1;

  public RegistryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
