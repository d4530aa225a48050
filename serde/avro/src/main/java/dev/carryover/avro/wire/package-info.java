/** Avro's binary encoding of numbers, text and blocks. Not for applications. */
@NullMarked
package dev.carryover.avro.wire;

import org.jspecify.annotations.NullMarked;
