/** Reads and writes the application's own records and classes. */
@NullMarked
package dev.carryover.protobuf.record;

import org.jspecify.annotations.NullMarked;
