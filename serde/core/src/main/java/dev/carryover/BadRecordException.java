package dev.carryover;

import java.util.Optional;
import java.util.OptionalInt;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * This record cannot be read or written, and trying again will not help, so it is safe to send to a
 * dead-letter topic. Trouble with the registry is a {@link
 * dev.carryover.registry.RegistryException} instead.
 */
public class BadRecordException extends SerializationException {
  private static final long serialVersionUID = 1;

  private final @Nullable String topic;
  private final @Nullable Integer schemaId;
  private final String path;

  /** For a test of your own error handling. */
  public BadRecordException(String message) {
    this(message, null, null, "", null);
  }

  /** The same, with what {@link #topic}, {@link #schemaId} and {@link #path} give. */
  public BadRecordException(
      String message,
      @Nullable String topic,
      @Nullable Integer schemaId,
      String path,
      @Nullable Throwable cause) {
    super(message, cause);
    this.topic = topic;
    this.schemaId = schemaId;
    this.path = path;
  }

  /** Empty if the serde was called without a topic, as some state stores do. */
  public Optional<String> topic() {
    return Optional.ofNullable(topic);
  }

  /** Empty if the record names no schema or names it by GUID, or none was chosen to write under. */
  public OptionalInt schemaId() {
    return schemaId == null ? OptionalInt.empty() : OptionalInt.of(schemaId);
  }

  /** The field at fault, such as {@code Order.items[3].sku}. Empty if it is the whole record. */
  public String path() {
    return path;
  }

  /**
   * Whether the fault may lie with {@code schema.registry.url} and not with the record: ten or more
   * records of the topic have named a schema, and this deserializer could read none. Stop then, or
   * every record of the topic may be set aside.
   */
  public boolean isRegistryInDoubt() {
    return false;
  }
}
