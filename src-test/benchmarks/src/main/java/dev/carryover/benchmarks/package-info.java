/** Carryover's public serdes, timed beside bare Apache Avro. */
@NullMarked
package dev.carryover.benchmarks;

import org.jspecify.annotations.NullMarked;
