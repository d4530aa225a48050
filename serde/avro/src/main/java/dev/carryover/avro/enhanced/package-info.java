/** Copies enhanced classes with their unknown fields. Not for applications. */
@NullMarked
package dev.carryover.avro.enhanced;

import org.jspecify.annotations.NullMarked;
