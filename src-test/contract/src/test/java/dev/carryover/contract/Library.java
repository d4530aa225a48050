package dev.carryover.contract;

import dev.carryover.contract.Type.Shape;
import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;

/** A format's own library. Bodies are records less their first five bytes. */
interface Library {
  SchemaText schema(Shape shape);

  byte[] write(Shape shape, Map<String, ?> value) throws Exception;

  /** The value in maps and lists, as a consumer sees it that has the reader's schema. */
  Object read(SchemaText writer, SchemaText reader, byte[] body) throws Exception;

  /** For each record type and each of its fields, the field's name and aliases. */
  List<List<List<String>>> fieldNames(SchemaText schema) throws Exception;
}
