/** Compiles readers, and keeps what a record's type does not know. Not for applications. */
@NullMarked
package dev.carryover.avro.read;

import org.jspecify.annotations.NullMarked;
