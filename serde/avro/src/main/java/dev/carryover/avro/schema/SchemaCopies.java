package dev.carryover.avro.schema;

import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Schemas that keep another's name, doc, aliases and properties. */
public final class SchemaCopies {
  private SchemaCopies() {}

  /** A record whose fields are still to be set. */
  public static Schema recordLike(Schema model, @Nullable String namespace) {
    return withNames(
        () -> Schema.createRecord(model.getName(), model.getDoc(), namespace, model.isError()),
        model);
  }

  public static Schema enumLike(
      Schema model, @Nullable String namespace, List<String> symbols, @Nullable String fallback) {
    return withNames(
        () -> Schema.createEnum(model.getName(), model.getDoc(), namespace, symbols, fallback),
        model);
  }

  public static Schema fixedLike(Schema model, @Nullable String namespace) {
    return withNames(
        () -> Schema.createFixed(model.getName(), model.getDoc(), namespace, model.getFixedSize()),
        model);
  }

  private static Schema withNames(Supplier<Schema> create, Schema model) {
    return withAnyNames(
        () -> {
          Schema schema = create.get();
          // The aliases are full names, so one without a dot is in no namespace.
          model.getAliases().forEach(alias -> schema.addAlias(alias, ""));
          return withProperties(schema, model);
        });
  }

  /** Avro checks each name that it is given, but what was parsed must be possible to copy. */
  static <T> T withAnyNames(Supplier<T> create) {
    NameValidator usual = Schema.getNameValidator();
    Schema.setNameValidator(NameValidator.NO_VALIDATION);
    try {
      return create.get();
    } finally {
      Schema.setNameValidator(usual);
    }
  }

  public static Schema withProperties(Schema schema, Schema model) {
    schema.addAllProps(model);
    return schema;
  }
}
