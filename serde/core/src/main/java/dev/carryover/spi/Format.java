package dev.carryover.spi;

import dev.carryover.bind.Dialect;
import dev.carryover.bind.JavaTypes;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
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

  /** What this format makes of Java types. It is always the same instance. */
  Dialect dialect();

  /** Whether a type that it owns can take any schema, as a generated class cannot. */
  default boolean isGeneric(Class<?> type) {
    return type.isInterface();
  }

  /**
   * Checks at start-up that values can be read into the type.
   *
   * @throws org.apache.kafka.common.config.ConfigException if the format cannot hold the type
   */
  void check(Class<?> type, JavaTypes types);

  /**
   * The schema of a fresh value of the type, which has passed {@link #check} and is neither sealed
   * nor {@linkplain #isGeneric generic}.
   */
  ParsedSchema schemaOf(Class<?> type, JavaTypes types);

  /**
   * For a generated record class: the generated record classes that its fields hold. Null for any
   * other type, and for one that always has a place, such as a Protobuf message.
   */
  default @Nullable List<Class<?>> recordClassesIn(Class<?> type) {
    return null;
  }

  /** The names that the class generated for a type of this full name may have, likeliest first. */
  default List<String> classNames(String typeName) {
    return List.of(typeName);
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

  /** The reverse of {@link Origin#extract}, for the records of one class and one layout. */
  Extract.Restorer restorer(
      ParsedSchema writer, List<String> layout, Class<?> type, JavaTypes types);

  TestSupport testSupport();

  // The rest is asked only about values of types that this format owns.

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

  /**
   * A value that has no {@link #view} less what a dotted path names in it, so that the field stays
   * out wherever the value or its parts go next. The value itself must not change.
   */
  default Object without(Object value, @Nullable Origin lent, String path) {
    return value;
  }

  /**
   * The same for a format that removes only on writing, when it knows all the paths: the value less
   * what the origin is {@linkplain Origin#hiding hiding}.
   */
  default Object withoutHidden(Object value, Origin origin) {
    return value;
  }

  /** A deep copy of a value without a {@link #view}, or the value itself if it cannot change. */
  default Object copy(Object value) {
    return value;
  }
}
