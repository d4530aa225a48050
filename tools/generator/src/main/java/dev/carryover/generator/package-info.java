/** Writes Java and Kotlin types from the view of a schema. It names no format. */
@NullMarked
package dev.carryover.generator;

import org.jspecify.annotations.NullMarked;
