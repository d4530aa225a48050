/** Writes a topic's records, of any formats and versions, as the columns of one Parquet file. */
@NullMarked
package dev.carryover.cli.parquet;

import org.jspecify.annotations.NullMarked;
