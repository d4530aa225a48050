/** Errors, caches and names that every other package uses. Not for applications. */
@NullMarked
package dev.carryover.support;

import org.jspecify.annotations.NullMarked;
