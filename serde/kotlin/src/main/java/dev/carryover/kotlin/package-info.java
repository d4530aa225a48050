/**
 * Tells core what Kotlin's classes consist of. It has no API: being on the class path is enough.
 */
@NullMarked
package dev.carryover.kotlin;

import org.jspecify.annotations.NullMarked;
