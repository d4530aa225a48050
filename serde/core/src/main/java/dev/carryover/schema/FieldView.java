package dev.carryover.schema;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A field of a record. One that is not required, is not nullable and has no default reads as zero
 * or empty when the data lacks it.
 *
 * @param number null in a format that goes by names
 * @param required whether data that lacks the field is refused
 * @param nullable whether a reader may find no value, because it is null or was left unset
 * @param defaultJson the default that the schema states, as JSON for the type that is stored. A
 *     symbol is its name, and bytes are a string with one character for each
 * @param oneof the name that it shares with the fields that cannot be set beside it
 * @param attributes all that the schema says of it but its name and number, in the format's own
 *     words and order, with null for what it leaves unsaid. It is for messages and {@link
 *     SchemaDiff}, and always has {@link #TYPE}
 */
public record FieldView(
    String name,
    @Nullable Integer number,
    List<String> aliases,
    @Nullable String doc,
    TypeView type,
    boolean required,
    boolean nullable,
    @Nullable String defaultJson,
    @Nullable String oneof,
    Map<String, @Nullable String> attributes) {

  /** The attribute that spells the field's whole type, such as {@code repeated int32}. */
  public static final String TYPE = "type";

  public FieldView {
    aliases = List.copyOf(aliases);
    attributes = Collections.unmodifiableMap(new LinkedHashMap<>(attributes));
  }
}
