package dev.carryover.avro.merge;

import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.FieldName;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro schemas for tools. Not for applications: it changes without notice. */
public final class AvroSchemas {
  private AvroSchemas() {}

  /**
   * The first schema, widened by the fields, symbols and branches of the others. A field without a
   * default that only some have becomes nullable. Types that no union can tell apart, such as two
   * fixed types of one name, stay as the first has them, and writing the other's values fails.
   */
  public static Schema merge(List<Schema> writers) {
    return AvroSchemaMerger.ofWriters(writers);
  }

  /** The writer's schema, widened by what values of the reader's may add. */
  public static Schema withReader(Schema writer, Schema reader) {
    return AvroSchemaMerger.merge(writer, SchemaShapes.generic(reader), List.of(), true).schema();
  }

  /**
   * The type, or branch of the reader's union, that reads one of the writer's; null if none does.
   *
   * @param branch {@code written} itself, unless that is a union
   */
  public static @Nullable Schema readerOf(
      Schema written, Schema branch, Schema reader, boolean isTopLevel) {
    AvroShape shape = SchemaShapes.generic(reader);
    AvroShape found =
        SchemaResolution.reader(
            branch, shape, !isTopLevel && SchemaResolution.mayRename(written, shape));
    return found == null ? null : found.schema();
  }

  /** For each field of the reader's record, the position of the writer's that it reads, or -1. */
  public static int[] fields(Schema written, Schema reader) {
    // As in the specification, a writer's aliases do not count.
    return FieldName.pair(
        SchemaTypes.names(reader.getFields()),
        written.getFields().stream().map(field -> new FieldName(field.name())).toList(),
        false);
  }
}
