/** Avro for Carryover. Applications need nothing from this package: the serdes find it. */
@NullMarked
package dev.carryover.avro;

import org.jspecify.annotations.NullMarked;
