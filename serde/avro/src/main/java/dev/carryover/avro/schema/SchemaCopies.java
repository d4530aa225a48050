package dev.carryover.avro.schema;

import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Schemas that keep another's name, doc, aliases and properties. */
public final class SchemaCopies {
  private SchemaCopies() {}

  /** A record whose fields are still to be set. */
  public static Schema recordLike(Schema model, @Nullable String namespace) {
    return withNames(
        Schema.createRecord(model.getName(), model.getDoc(), namespace, model.isError()), model);
  }

  public static Schema enumLike(
      Schema model, @Nullable String namespace, List<String> symbols, @Nullable String fallback) {
    return withNames(
        Schema.createEnum(model.getName(), model.getDoc(), namespace, symbols, fallback), model);
  }

  private static Schema withNames(Schema schema, Schema model) {
    model.getAliases().forEach(schema::addAlias);
    return withProperties(schema, model);
  }

  public static Schema withProperties(Schema schema, Schema model) {
    schema.addAllProps(model);
    return schema;
  }
}
