package dev.carryover.cli.records;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.schema.LoadedSchema;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What {@code produce} sends: a source of rows, each as the plain JSON of one record. */
public interface Rows extends Closeable {
  /** The next row, or null at the end. Throws a {@link Fault} for a bad one. */
  @Nullable JsonNode next() throws IOException;

  /** The rows' own schema, if they bring one. */
  default @Nullable LoadedSchema schema() {
    return null;
  }

  /** What messages call a row. */
  default String unit() {
    return "line";
  }

  /** The number that the user knows the last row by, good or bad. Numbers rise, with any gaps. */
  long number();

  /** How much there is to read, in bytes or in rows, or 0 if that is not known. */
  long total();

  /** Roughly how much of the total has been read. */
  long position();
}
