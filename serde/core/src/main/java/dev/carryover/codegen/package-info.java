/** Turns expressions into hidden classes. Not for applications. */
@NullMarked
package dev.carryover.codegen;

import org.jspecify.annotations.NullMarked;
