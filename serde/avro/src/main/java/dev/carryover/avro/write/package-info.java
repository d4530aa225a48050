/** Chooses a value's schema, and compiles writers. Not for applications. */
@NullMarked
package dev.carryover.avro.write;

import org.jspecify.annotations.NullMarked;
