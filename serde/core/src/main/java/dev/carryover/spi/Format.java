package dev.carryover.spi;

import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns message bodies into values and back. Found with {@link java.util.ServiceLoader}. */
public interface Format {
  /** The name in {@code carryover.format}. */
  String name();

  SchemaRules rules();

  /** The registry's name for this format's schemas. */
  default String schemaType() {
    return rules().type();
  }

  /** Whether the type comes from this format's library or its code generator. */
  boolean owns(Class<?> type);

  /**
   * Whether only this format can hold the type, and so a record that contains it. It is not asked
   * about the types that another format owns.
   */
  default boolean adopts(Class<?> type) {
    return false;
  }

  /** Whether a type that it owns can take any schema, as a generated class cannot. */
  default boolean isGeneric(Class<?> type) {
    return type.isInterface();
  }

  /**
   * Checks at start-up that values can be read into the type.
   *
   * @throws org.apache.kafka.common.config.ConfigException if the format cannot hold the type
   */
  void check(Class<?> type);

  /**
   * For a record class of the application's that this format owns or adopts, such as a generated
   * class or a bean: the types of its fields, or at least those that hold records. Null for any
   * other type, and for one that always has a place, such as the format's generic type.
   */
  default @Nullable List<? extends Type> fieldTypes(Class<?> type) {
    return null;
  }

  /** What this format's own annotations call a component, so that a path may use those names. */
  default List<String> namesOf(RecordComponent component) {
    return List.of();
  }

  /**
   * Parses a schema, given the texts that it refers to.
   *
   * @throws Fault if it does not parse
   */
  ParsedSchema parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance);

  Decoder decoder(ParsedSchema writer, Decoder.Options options);

  Encoder encoder(Encoder.Options options);

  // The rest is asked only about values of types that this format owns or adopts.

  /** The full name of a record's type, and null for a value that is no record. */
  @Nullable String typeName(Object value);

  /** Null for a value that is no record, or whose place is not an {@code UnknownFields}. */
  default @Nullable RecordView view(Object value) {
    return null;
  }

  /** The origin that a value without a {@link #view} holds within itself, if any. */
  default @Nullable Origin originOf(Object value) {
    return null;
  }

  /** A deep copy of a value without a {@link #view}, or the value itself if it cannot change. */
  default Object copy(Object value) {
    return value;
  }
}
