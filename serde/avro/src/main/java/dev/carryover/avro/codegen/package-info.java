/** Turns expressions into hidden classes. Not for applications. */
@NullMarked
package dev.carryover.avro.codegen;

import org.jspecify.annotations.NullMarked;
