package dev.carryover;

import java.util.Arrays;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * This record cannot be read or written, and trying again will not help, so it is safe to send to a
 * dead-letter topic. Trouble with the registry is a {@link
 * dev.carryover.registry.RegistryException} instead.
 */
public final class BadRecordException extends SerializationException {
  private static final long serialVersionUID = 1;

  private final boolean registryInDoubt;

  BadRecordException(String message, @Nullable Throwable cause) {
    this(message, cause, false);
  }

  private BadRecordException(String message, @Nullable Throwable cause, boolean registryInDoubt) {
    super(message, cause);
    this.registryInDoubt = registryInDoubt;
  }

  /**
   * Whether the fault may lie with {@code schema.registry.url} and not with the record: ten or more
   * records of the topic have named a schema, and this deserializer could read none. Stop then, or
   * every record of the topic may be set aside.
   */
  public boolean isRegistryInDoubt() {
    return registryInDoubt;
  }

  BadRecordException doubtingRegistry() {
    var doubting =
        new BadRecordException(
            "%s. None of the first %d records that name a schema could be read, so check that %s is the writers' registry"
                .formatted(getMessage(), UnreadTopics.LIMIT, Config.REGISTRY_URL),
            getCause(),
            true);
    Arrays.stream(getSuppressed()).forEach(doubting::addSuppressed);
    return doubting;
  }
}
